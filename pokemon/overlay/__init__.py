"""The overlay's panels for a Pokémon game."""
