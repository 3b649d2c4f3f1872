"""Holds all that lasts from run to run: the areas, the kinds of tile and of sprite, and what the player looks like."""

import struct
from collections.abc import Mapping

import numpy as np

from common.versions import check_version
from hal.frame import HEIGHT
from vision.motion.area import Area, TileKinds
from vision.motion.joining import find_join, lay_together
from vision.motion.passages import Join, Passages
from vision.motion.player import Player
from vision.motion.poses import PoseBank
from vision.motion.presses import PressLog

VERSION = 1
MAX_THING_POSES = 768

Key = tuple[int, int, int]  # an area's number and a chunk's place, or for all else one of those below
_VERSION, _ANIMATIONS, _THINGS, _PLAYER_POSES, _PLAYER, _PASSAGES, _JOINS = ((0, 0, part) for part in range(7))
_BARS = -1  # with an area's number
_PLAYER_FORMAT, _BARS_FORMAT = "<3h?", "<2h"


class Atlas:
    """What has been learnt of one playthrough. It is stored as rows of bytes, which are only ever added or replaced."""

    def __init__(self, presses: PressLog) -> None:
        self._presses = presses
        self.areas: dict[int, Area] = {}
        self.tiles, self.things, self.player = TileKinds(), PoseBank(MAX_THING_POSES), Player(presses)
        self.passages = Passages()
        self.joins: list[Join] = []  # the oldest first
        self._saved: dict[Key, bytes] = {}  # the small rows, as last given out

    def add(self, area: Area) -> int:
        """Keep an area, and return the number that it is given."""
        number = len(self.areas) + len(self.joins) + 1
        self._keep(area, number)
        return number

    def join(self, area: Area) -> Join | None:
        """If an area has grown into another, make the newer of the two a part of the older, and return how."""
        if join := find_join(area, self.areas.values(), self.tiles, self.passages):
            lay_together(self.areas.pop(join.area), self.areas[join.into], join, self.tiles)
            self.passages.join(join)
            self.joins.append(join)
        return join

    def take_changes(self) -> dict[Key, bytes]:
        """Return the rows that have changed since this was last called."""
        if not self.areas:
            return {}
        small = {
            _VERSION: bytes([VERSION]),
            _ANIMATIONS: np.array(list(self.tiles.aliases.items()), "<i8").tobytes(),
            _PASSAGES: self.passages.export(),
            _JOINS: np.array(self.joins, "<i4").tobytes(),
            _PLAYER: struct.pack(_PLAYER_FORMAT, *self.player.size, self.player.vote.votes, self.player.jumps),
        }
        small |= {(_BARS, number, 0): struct.pack(_BARS_FORMAT, *area.rows) for number, area in self.areas.items()}
        rows = {key: data for key, data in small.items() if self._saved.get(key) != data}
        self._saved = small
        for key, bank in ((_THINGS, self.things), (_PLAYER_POSES, self.player.poses)):
            rows |= {key: bank.export()} if bank.is_unsaved else {}
        for number, area in self.areas.items():
            rows |= {(number, *place): area.export(place) for place in area.unsaved}
            area.unsaved.clear()
        return rows

    def restore(self, rows: Mapping[Key, bytes]) -> None:
        """Replace all that is known by what `take_changes` gave. Raises BadInput if a newer gbrig wrote it."""
        check_version({"version": rows.get(_VERSION, b"\0")[0]}, VERSION, "The stored map")
        self.areas, self.tiles, self.player, self._saved = {}, TileKinds(), Player(self._presses), {}
        self.tiles.aliases = dict(np.frombuffer(rows.get(_ANIMATIONS, b""), "<i8").reshape(-1, 2).tolist())
        self.passages.restore(rows.get(_PASSAGES, b""))
        self.joins = [Join(*row) for row in np.frombuffer(rows.get(_JOINS, b""), "<i4").reshape(-1, 4).tolist()]
        self.things.restore(rows.get(_THINGS, b""))
        self.player.poses.restore(rows.get(_PLAYER_POSES, b""))
        if _PLAYER in rows:
            width, height, self.player.vote.votes, self.player.jumps = struct.unpack(_PLAYER_FORMAT, rows[_PLAYER])
            self.player.size = width, height
            self.player.sizes.extend([self.player.size] * 8)
        areas: dict[int, Area] = {}
        joined = {join.area for join in self.joins}
        for (number, x, y), data in rows.items():
            if number > 0 and number not in joined:
                if number not in areas:
                    bars = rows.get((_BARS, number, 0))
                    areas[number] = Area(self.tiles, struct.unpack(_BARS_FORMAT, bars) if bars else (0, HEIGHT))
                areas[number].restore((x, y), data)
        for number, area in sorted(areas.items()):
            self._keep(area, number)

    def _keep(self, area: Area, number: int) -> None:
        area.number, self.areas[number] = number, area
        for kinds in area.kinds.values():
            self.tiles.recount(kinds[:0], kinds)
