"""Checks a rig from the screen alone: which button each line really presses, and how late a press shows."""
