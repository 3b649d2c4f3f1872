"""The size of the screen in 8×8 tiles."""

ROWS, COLUMNS = 18, 20
NO_TEXT = ("",) * ROWS  # an observation's `text` when nothing is written
