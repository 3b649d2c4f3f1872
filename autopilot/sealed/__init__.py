"""Keeps what has been seen of a game's world in a file that shows outside edits."""
