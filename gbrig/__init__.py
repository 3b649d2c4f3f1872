"""The `gbrig` command and Python API, which read the settings and assemble the other packages into a running game."""
