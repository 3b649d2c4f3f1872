"""The play loop, the interface through which a game plugs into it, and the means to play a game that has no plug-in."""
