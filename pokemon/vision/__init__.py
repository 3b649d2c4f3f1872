"""Reads a Pokémon screen with a game pack, and follows the player from one to the next."""
