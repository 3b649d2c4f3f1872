"""Walking every square of a save's unexplored ground, to fill the world memory and to check the game pack."""
