"""Works out which release a console is running, and notices when it is none that has a pack.

The thresholds were chosen by trial.
"""

import logging

import numpy as np

from pokemon.observation import Observation, ScreenName
from pokemon.vision.classify import Classification
from pokemon.vision.contradictions import contradictions, has_fixed_facts
from pokemon.vision.pack import Library, Pack
from vision.tiles import ALIGNED

log = logging.getLogger(__name__)

_NAME_ROWS = np.s_[:9]  # of the title screen: the logo and the version's name, and no sprite
_MIN_LOGO_TILES = 60
_AT_REST_FRAMES = 12
_FOREIGN_FRAMES = 30  # no supported title holds a foreign tile for more than a few frames as it slides in
_COMPLETE_FRAMES = 90  # longer than the logo waits for the version's name
_LAST_ENTRIES = 3  # of the start menu, which come after the player's name; and all of the main menu
_FACT_FRAMES = 30  # a move's box is redrawn a few frames after the cursor has left it
_MIN_BLURRED_CONTRADICTIONS = 3  # noise can turn one digit into another, but hardly in three different facts
_UNKNOWN_FRAMES = 240  # a supported release is recognised by its first picture after the console's own logo
_READ_FRAMES = 90  # the copyright notice is read for longer, and after that no unknown picture counts
_MIN_PICTURE_TILES = 20  # the console's logo has fewer
_POWER_CUT_FRAMES = 120  # with no picture, in which the cartridge may have been changed


class Identity:
    """Narrows down which release is running, as each picture rules some out.

    A picture that rules out all those left is taken to be from another cartridge. With `told`, nothing is checked.
    """

    def __init__(self, library: Library, *, told: bool) -> None:
        self._told = told
        self.candidates: list[Pack] = library.packs
        self.unsupported = False
        self.expected: str | None = None  # the release that this console held when it was last played
        self._recognised = told
        self._name_rows, self._name_rows_since = b"", 0
        self._title_is_genuine = False
        self._judged: Observation | None = None
        self._on_screen, self._on_screen_since = frozenset[str](), 0
        self._contradictions: set[str] = set()
        self._read_frames = self._unknown_frames = 0  # since power-on, and since the last picture that was read

    @property
    def is_another_game(self) -> bool:
        """Whether the cartridge has no pack: it contradicts them all, or none has recognised it since power-on."""
        return self.unsupported or self._unknown_frames >= _UNKNOWN_FRAMES

    @property
    def possible(self) -> list[Pack]:
        """The packs that may be running: the expected release if the pictures allow it, and otherwise all that they
        allow.
        """
        if self.unsupported or not self._recognised:
            return []
        return [pack for pack in self.candidates if pack.game == self.expected] or self.candidates

    @property
    def game(self) -> str | None:
        """The release's name, if only one is possible."""
        return _only_game(self.possible)

    @property
    def game_on_screen(self) -> str | None:
        """The release's name, if the pictures alone leave only one."""
        return None if self.unsupported else _only_game(self.candidates)

    def see(self, classification: Classification, frame: int) -> None:
        """Update the possible releases from one classified screen."""
        if self._told:
            return
        self._check_facts(classification, frame)
        if not (classification.writing or classification.views):
            return
        self._recognised = True
        if classification.writing and classification.writing.scene == "title":
            self._see_title(classification, frame)
            return
        self.candidates, self._name_rows, self._title_is_genuine = classification.packs, b"", False
        if classification.writing and (self.game_on_screen is None or classification.library.ranked):
            self.unsupported |= _is_in_another_language(classification.writing, classification.packs)

    def count_frames(self, classification: Classification, elapsed: int, *, was_read: bool) -> None:
        """Count the time since the last picture towards a pack's game, or if it was not read, towards another."""
        if elapsed > _POWER_CUT_FRAMES:
            self._read_frames = elapsed = 0
        if was_read:
            self._read_frames, self._unknown_frames = self._read_frames + elapsed, 0
        elif self._read_frames < _READ_FRAMES and classification.tiling.patterned.sum() >= _MIN_PICTURE_TILES:
            self._unknown_frames += elapsed

    def _see_title(self, classification: Classification, frame: int) -> None:
        """Narrow the releases by the title screen's logo, and drop the pack if the logo steadily has foreign tiles."""
        if classification.library.ranked:  # sprites and changing palettes spoil tiles of these titles, which never rest
            self.candidates, self.unsupported = classification.packs, False
            return
        tiling = classification.tiling
        if (rows := tiling.pictures[_NAME_ROWS].tobytes()) != self._name_rows:
            self._name_rows, self._name_rows_since = rows, frame
        steady_frames = frame - self._name_rows_since
        # As one logo bounces in it can lie as another does, but the rest of the picture is then unknown.
        if steady_frames >= _AT_REST_FRAMES or classification.known_share == 1:
            self.candidates = classification.packs
        patterned = tiling.patterned[_NAME_ROWS]
        foreign = patterned & ~classification.pack.knows.take(tiling.pictures[_NAME_ROWS])
        if tiling.offset != ALIGNED or np.count_nonzero(patterned & ~foreign) < _MIN_LOGO_TILES:
            self._title_is_genuine = False
            return
        # A soft capture leaves tiles of a true title unknown too, but never without some unsure pixels.
        blurred = np.count_nonzero(foreign & classification.unsure_tiles[_NAME_ROWS])
        if np.count_nonzero(foreign) > 2 * blurred:
            if steady_frames >= _FOREIGN_FRAMES and not self._title_is_genuine:
                self._drop_pack("the title screen")
        elif steady_frames >= _COMPLETE_FRAMES:
            self._title_is_genuine, self.unsupported = not blurred, False
            self._contradictions.clear()

    def _check_facts(self, classification: Classification, frame: int) -> None:
        """Drop the pack if the screen steadily shows a price, a PP or a type that no possible release has."""
        if (seen := classification.writing) is not self._judged:
            can_tell = seen and has_fixed_facts(seen)
            found = (
                contradictions(seen, [pack.facts for pack in classification.packs])
                if seen and can_tell
                else frozenset()
            )
            if found != self._on_screen:
                self._on_screen, self._on_screen_since = found, frame
            self._judged = seen
        if self._on_screen and frame - self._on_screen_since >= _FACT_FRAMES:
            self._contradictions |= self._on_screen
            if not classification.unsure_tiles.any() or len(self._contradictions) >= _MIN_BLURRED_CONTRADICTIONS:
                self._drop_pack(", ".join(sorted(self._contradictions)))

    def _drop_pack(self, evidence: str) -> None:
        """Mark the cartridge as unsupported, and log the evidence once."""
        if not self.unsupported:
            log.warning("This cartridge is a hack or an unsupported release: no game pack agrees with %s.", evidence)
        self.unsupported = True


def _only_game(packs: list[Pack]) -> str | None:
    return packs[0].game if len(packs) == 1 else None


def _is_in_another_language(seen: Observation, packs: list[Pack]) -> bool:
    """Return whether a main or start menu has none of these packs' words. Italian, for one, uses Spanish's font."""
    if not seen.menu or seen.screen not in (ScreenName.MAIN_MENU, ScreenName.START_MENU):
        return False
    labels = set(seen.menu.options[-_LAST_ENTRIES:])
    return len(labels) > 1 and all(labels.isdisjoint(pack.language.menu_words) for pack in packs)
