"""Which release a console is running, as far as its pictures have settled it."""

import numpy as np

from gen1.observation import Observation, ScreenName
from vision.classify import Classification
from vision.fingerprint import UNKNOWN
from vision.pack import Library, Pack

_NAME_ROWS = np.s_[:9]  # of the title screen: the logo and the version's name, and no sprite
_LEAST_LOGO_TILES, _LEAST_FOREIGN_TILES = 60, 2
_AT_REST_FRAMES = 12
_STEADY_FRAMES = 90  # longer than the logo or the name pauses while sliding in
_LAST_ENTRIES = 3  # of the start menu, which come after the player's name; and all of the main menu


class Identity:
    """Each picture rules releases out. One that rules out all that were left is of another cartridge."""

    def __init__(self, library: Library, *, told: bool) -> None:
        self._told = told
        self.candidates: list[Pack] = library.packs
        self.unsupported = False
        self.expected: str | None = None  # the release that this console held when it was last played
        self._recognised = told
        self._name_rows, self._name_rows_since = b"", 0

    @property
    def possible(self) -> list[Pack]:
        """The expected release if the pictures allow it, and otherwise all that they allow."""
        if self.unsupported or not self._recognised:
            return []
        return [pack for pack in self.candidates if pack.game == self.expected] or self.candidates

    @property
    def game(self) -> str | None:
        return _only_game(self.possible)

    @property
    def game_on_screen(self) -> str | None:
        return None if self.unsupported else _only_game(self.candidates)

    def see(self, glance: Classification, frame: int) -> None:
        if self._told or not (glance.writing or glance.views):
            return
        self._recognised = True
        if glance.writing and glance.writing.scene == "title":
            self._see_title(glance, frame)
            return
        self.candidates = glance.packs
        if glance.writing and self.game_on_screen is None:
            self.unsupported |= _is_in_another_language(glance.writing, glance.packs)

    def _see_title(self, glance: Classification, frame: int) -> None:
        tiling = glance.tiling
        if (rows := tiling.words[:, _NAME_ROWS].tobytes()) != self._name_rows:
            self._name_rows, self._name_rows_since = rows, frame
        # As one logo bounces in it can lie as another does, but the rest of the picture is then unknown.
        if frame - self._name_rows_since >= _AT_REST_FRAMES or glance.known_share == 1:
            self.candidates = glance.packs
        pictures = tiling.pictures[_NAME_ROWS][tiling.patterned[_NAME_ROWS]]
        foreign = int(np.count_nonzero((pictures == UNKNOWN) | ~glance.pack.knows.take(pictures)))
        if len(pictures) - foreign >= _LEAST_LOGO_TILES and frame - self._name_rows_since >= _STEADY_FRAMES:
            self.unsupported = foreign >= _LEAST_FOREIGN_TILES


def _only_game(packs: list[Pack]) -> str | None:
    return packs[0].game if len(packs) == 1 else None


def _is_in_another_language(seen: Observation, packs: list[Pack]) -> bool:
    """Italian, say, has Spanish's font, and only its words tell it apart."""
    if not seen.menu or seen.screen not in (ScreenName.MAIN_MENU, ScreenName.START_MENU):
        return False
    labels = set(seen.menu.options[-_LAST_ENTRIES:])
    return len(labels) > 1 and all(labels.isdisjoint(pack.language.menu_words) for pack in packs)
