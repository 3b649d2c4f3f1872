"""Find the Game Boy's picture in a capture and recover its pixels. Knows no game."""
