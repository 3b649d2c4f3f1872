"""From a grid of symbols to an Observation. Both perceptions share this, so they cannot disagree about a layout."""

from gen1.screens.parser import parse

__all__ = ["parse"]
