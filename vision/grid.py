"""The screen as a grid of 8×8 tiles."""

ROWS, COLUMNS = 18, 20
