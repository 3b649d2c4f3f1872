"""What is known about the first Pokémon games: observations, facts, screens and RAM."""
