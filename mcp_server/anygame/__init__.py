"""Implements the tools that work on any game: timed button scripts, strips of screenshots, and waits."""
