"""The work behind each subcommand. `gbrig/commands/NAME.py` parses the flags, and calls `NAME.py` here."""
