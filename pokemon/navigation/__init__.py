"""Getting from one square to another, anywhere in the game."""
