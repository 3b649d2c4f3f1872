"""Finding out, from the screen alone, which button each of the eight lines really presses."""
