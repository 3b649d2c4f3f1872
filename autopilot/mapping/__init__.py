"""Maps a game with no pack from what its presses do, and walks through it."""
