"""The play loop, the interface through which a game plugs into it, and play with no game pack."""
