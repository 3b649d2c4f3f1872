"""Remembers what this playthrough has seen of the world. Only observations are written to it."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, cast

from autopilot.sealed.memory import SealedMemory
from autopilot.sealed.store import Schema
from common.notices import Notices
from pokemon.facts import Square
from pokemon.observation import Place

MAX_READING = 160  # characters
SCHEMA = Schema(
    "world",
    version=1,
    tables={
        "squares": ("passable", "walked", "bumped", "battles"),
        "warps": ("to_map", "to_x", "to_y"),
        "readings": ("kind", "text"),
    },
)


class Known(NamedTuple):
    """What is remembered of one map square: whether it is walkable, was walked on or bumped into, and its battles."""

    passable: int | None = None  # what the screen showed, only where that is not what the pack has
    walked: int = 0
    bumped: int = 0
    battles: int = 0  # wild ones that began here


class WorldMemory(SealedMemory):
    """The squares, warps and signs that a playthrough has seen, kept in a file that shows outside edits."""

    def __init__(self, folder: Path, notices: Notices | None = None) -> None:
        self.on_square: list[Callable[[Place], None]] = []
        self.on_warp: list[Callable[[Place, Place], None]] = []
        self._maps: defaultdict[int, dict[Square, Known]] = defaultdict(dict)
        self._doubts: defaultdict[int, dict[Square, Known]] = defaultdict(dict)
        super().__init__(folder, SCHEMA, notices)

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

    def _index_all(self) -> None:
        self._maps.clear()
        self._doubts.clear()
        for key, values in self._store.rows["squares"].items():
            self._index(Place(*key), Known(*cast("tuple[int, ...]", values)))
