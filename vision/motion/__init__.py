"""Follows movement in any game from its pictures alone: the view, the map, the sprites and the player."""
