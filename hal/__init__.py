"""Buttons out, stamped frames in, and the clock. Knows no game."""

from hal import aliases

aliases.install()
