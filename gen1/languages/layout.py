"""Where a language's screens put things."""

from pokemon.language.layout import EMPTY_MOVE_SLOTS, Layout, Span

__all__ = ["EMPTY_MOVE_SLOTS", "Layout", "Span"]
