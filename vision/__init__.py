"""Turns a Game Boy's picture into tiles and observations. It uses pixels alone, and knows no game."""
