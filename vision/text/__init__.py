"""Finds and reads writing in any game's font, with no teaching."""
