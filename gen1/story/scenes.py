"""Moved to pokemon.story.figures."""

from pokemon.story.figures import may_start_scene  # noqa: F401
