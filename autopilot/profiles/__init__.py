"""What is known about a game that has no pack: where to look, its font, and its scripts."""
