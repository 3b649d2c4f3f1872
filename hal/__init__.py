"""Buttons out, stamped frames in, and the clock. Knows no game."""
