"""Remembers what this playthrough has seen of the world. Only observations are written to it."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, cast

from common.errors import BadInput
from common.notices import Notices
from pokemon.facts import Square
from pokemon.observation import Place
from pokemon.world.store import Corruption, Store

MAX_READING = 160  # characters
_FILE_ERRORS = (sqlite3.Error, OSError, BadInput)


class Known(NamedTuple):
    """What is remembered of one map square: whether it is walkable, was walked on or bumped into, and its battles."""

    passable: int | None = None  # what the screen showed, only where that is not what the pack has
    walked: int = 0
    bumped: int = 0
    battles: int = 0  # wild ones that began here


class WorldMemory:
    """The squares, warps and signs that a playthrough has seen, kept in a file that shows outside edits."""

    def __init__(self, folder: Path, notices: Notices | None = None) -> None:
        self.edits: list[str] = []  # a report of each edit from outside, for the operator
        self.on_square: list[Callable[[Place], None]] = []
        self.on_warp: list[Callable[[Place, Place], None]] = []
        self._store = Store(folder)
        self._maps: defaultdict[int, dict[Square, Known]] = defaultdict(dict)
        self._doubts: defaultdict[int, dict[Square, Known]] = defaultdict(dict)
        self._notices = notices or Notices()
        self._guarded(self._load, (sqlite3.Error, OSError))

    def move_to(self, folder: Path) -> None:
        """Switch to another playthrough's folder."""
        self.close()
        self._store = Store(folder)
        self._maps.clear()
        self._doubts.clear()
        self._guarded(self._load)

    def squares(self, map_id: int) -> Mapping[Square, Known]:
        return self._maps.get(map_id, {})

    def exceptions(self, map_id: int) -> Mapping[Square, Known]:
        """Return the squares of a map where the screen or a bump has contradicted the pack."""
        return self._doubts.get(map_id, {})

    def known(self, spot: Place) -> Known | None:
        return self.squares(spot.map_id).get(spot.square)

    def visited(self, map_id: int) -> bool:
        return any(known.walked for known in self.squares(map_id).values())

    @property
    def warp_count(self) -> int:
        return len(self._store.rows["warps"])

    def warp_from(self, spot: Place) -> Place | None:
        values = self._store.rows["warps"].get(spot)
        return Place(*cast("tuple[int, int, int]", values)) if values else None

    def readings(self, map_id: int) -> dict[Square, tuple[str, str]]:
        """Return, by square, whether a sign or a person was read there, and the start of the text."""
        rows = self._store.rows["readings"].items()
        return {(x, y): (str(kind), str(text)) for (owner, x, y), (kind, text) in rows if owner == map_id}

    def saw(self, spot: Place) -> None:
        if not self.known(spot):
            self._put(spot, Known())

    def saw_ground(self, spot: Place, passable: bool | None) -> None:
        """Record whether the screen showed a square as walkable. Pass None if it agreed with the pack."""
        self._put(spot, self._at(spot)._replace(passable=None if passable is None else int(passable)))

    def walked(self, spot: Place) -> None:
        known = self._at(spot)
        self._put(spot, known._replace(walked=1, bumped=0, passable=known.passable or None))

    def bumped(self, spot: Place) -> None:
        self._put(spot, self._at(spot)._replace(bumped=1))

    def met_wild(self, spot: Place) -> None:
        self._put(spot, self._at(spot)._replace(battles=self._at(spot).battles + 1))

    def warped(self, start: Place, end: Place) -> None:
        self._store.put("warps", start, tuple(end))
        for listener in self.on_warp:
            listener(start, end)

    def read(self, spot: Place, kind: str, text: str) -> None:
        self._store.put("readings", spot, (kind, text[:MAX_READING]))

    def save(self, *, with_copy: bool = True) -> None:
        """Write the changes to the file. `with_copy` may also renew the backup, which waits for the disk."""
        self._guarded(lambda: self._save(copy=with_copy, closing=False))

    def close(self) -> None:
        self._guarded(lambda: self._save(copy=True, closing=True))

    def _at(self, spot: Place) -> Known:
        return self.known(spot) or Known()

    def _put(self, spot: Place, known: Known) -> None:
        if known != self.known(spot):
            self._index(spot, known)
            self._store.put("squares", spot, tuple(known))
            for listener in self.on_square:
                listener(spot)

    def _index(self, spot: Place, known: Known) -> None:
        self._maps[spot.map_id][spot.square] = known
        if known.passable is not None or known.bumped:
            self._doubts[spot.map_id][spot.square] = known
        else:
            self._doubts[spot.map_id].pop(spot.square, None)

    def _load(self) -> None:
        self._report(self._store.load())
        for key, values in self._store.rows["squares"].items():
            self._index(Place(*key), Known(*cast("tuple[int, ...]", values)))
        self._store.save()

    def _save(self, *, copy: bool, closing: bool) -> None:
        if not self._store.loaded:
            self._load()
        self._report(self._store.check())  # apart, so that a write that fails cannot hide it
        self._report(self._store.save())
        if copy:
            self._store.keep_copy(whatever_changed=closing)

    def _guarded(self, use_file: Callable[[], None], passing: tuple[type[Exception], ...] = _FILE_ERRORS) -> None:
        """Run a file operation, turning the errors in `passing` into a notice so that play goes on."""
        try:
            use_file()
        except passing as error:
            cause = error.strerror if isinstance(error, OSError) and error.strerror else error
            text = f"The world memory {self._store.path} cannot be used ({cause}). Play goes on, and it is tried again."
            self._notices.begin("world_file", text)
        else:
            self._notices.end("world_file")

    def _report(self, fault: str | None) -> None:
        """Tell the operator that the file was damaged or edited, if there is a fault."""
        if not fault:
            return
        if isinstance(fault, Corruption):
            text = f"The world memory was damaged: {fault}."
        else:
            text = f"The world memory was edited from outside: {fault}. The edit is not trusted."
            self.edits.append(text)
        kept = f"{len(self._store.rows['squares'])} squares of it are kept, and anything else has to be seen again."
        self._notices.tell("world", f"{text} {kept} The file is {self._store.path}.")
