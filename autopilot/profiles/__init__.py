"""Profiles, which describe a game that has no plug-in: where to look on the screen, the font, and scripts to play."""
