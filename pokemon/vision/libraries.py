"""Chooses which generation's packs read a picture, when no game is named."""

from collections.abc import Sequence
from pathlib import Path

from calibration.screen import Screen
from pokemon.vision.classify import Classification
from pokemon.vision.pack import Library, games_by_generation, load_library


class Libraries:
    """A library for each generation, or just one for the named `games`. All but the first are loaded on first use."""

    def __init__(self, games: Sequence[str] | None, state_dir: Path | None) -> None:
        self._groups = [games] if games else games_by_generation(state_dir)
        self._state_dir = state_dir
        self._loaded = [load_library(self._groups[0], state_dir)]
        self.first = self._loaded[0]

    def others(self, library: Library) -> list[Library]:
        """Return the other generations' libraries."""
        if len(self._loaded) < len(self._groups):
            self._loaded = [self.first, *(load_library(games, self._state_dir) for games in self._groups[1:])]
        return [other for other in self._loaded if other is not library]

    def rival(self, screen: Screen, own: Classification) -> Classification | None:
        """Return another generation's reading of a screen, if it is better than this one.

        The generations share their letters and HP bars, so writing alone does not say whose a screen is.
        """
        if len(self._groups) == 1 or own.is_in_play:
            return None
        rivals = (Classification(screen, other) for other in self.others(own.library))
        return next((one for one in rivals if one.is_distinctive and one.known_kinds > own.known_kinds), None)
