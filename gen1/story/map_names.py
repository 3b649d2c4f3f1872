"""Moved to pokemon.story.map_names."""

from pokemon.story.map_names import find_map  # noqa: F401
