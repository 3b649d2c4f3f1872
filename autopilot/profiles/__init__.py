"""Profiles for games with no pack: where to look on the screen, the font, and scripts to play."""
