"""The tools of a Pokémon game, one module for each topic."""
