"""Judges which kinds of tile can be walked on, from the steps and bumps on tiles that look the same."""

from collections import Counter, defaultdict
from enum import IntEnum
from typing import NamedTuple

from autopilot.mapping.places import Pair
from vision.observation import STEPS, Direction

BITS: dict[Direction, int] = {direction: 1 << index for index, direction in enumerate(STEPS)}
MAX_STEPS_PER_BUMP = 3  # ground that was walked more often than this, for each bump, is no ledge or doorway
MAX_RARE_NODES = 12  # what is more common in an area is not taken for a door, nor for ground after one step


class Surface(IntEnum):
    """What is known of the ground at a node."""

    UNSEEN = 0
    GROUND = 1
    UNTRIED = 2  # nothing that looks like it has been walked on or into
    DOUBTFUL = 3  # it shares a tile with a wall
    WALL = 4
    DOOR = 5  # it is a door, or looks like one
    PROMISING = 6  # untried, with colours like those of ground


class Mark(NamedTuple):
    """The directions, as BITS, in which one footing was entered or bumped into, and the tiles that it showed."""

    directions: int
    left: int
    right: int

    @property
    def pair(self) -> Pair:
        return self.left, self.right


class Tally:
    """Counts the marks on each pair of kinds: in all, and by direction."""

    def __init__(self) -> None:
        self.pairs: Counter[Pair] = Counter()
        self.kinds: Counter[int] = Counter()
        self._ways: defaultdict[Pair, Counter[int]] = defaultdict(Counter)

    def add(self, mark: Mark, count: int = 1) -> None:
        """Count a mark, or with -1 take it back. One on unseen tiles says nothing of any kind."""
        if mark.directions and all(mark.pair):
            self.pairs[mark.pair] += count
            for kind in set(mark.pair):
                self.kinds[kind] += count
            for bit in BITS.values():
                self._ways[mark.pair][bit] += count if mark.directions & bit else 0

    def directions(self, pair: Pair) -> int:
        """Return the BITS of every direction with a mark on this pair."""
        return sum(bit for bit, count in self._ways.get(pair, {}).items() if count)


class GroundRules:
    """What a playthrough's steps, bumps and doors say of each pair of kinds, in every area."""

    def __init__(self, steps: Tally, bumps: Tally, doors: Counter[Pair], *, on_grid: bool) -> None:
        self._steps, self._bumps, self._doors, self._on_grid = steps, bumps, doors, on_grid
        blamed = [{kind for kind in pair if not steps.kinds[kind]} for pair in +bumps.pairs]
        self._walls = {kind for kinds in blamed if len(kinds) == 1 for kind in kinds}
        self.ground = set(+steps.kinds)
        self.suspects = {kind for kinds in blamed for kind in kinds}

    def surface(self, pair: Pair, alike: int = 1) -> Surface:
        """Judge a pair of kinds that `alike` nodes of an area show."""
        steps = self._steps
        if alike <= MAX_RARE_NODES and self._doors[pair] * MAX_STEPS_PER_BUMP > steps.pairs[pair]:
            return Surface.DOOR
        if steps.pairs[pair] == 1 and alike > MAX_RARE_NODES:  # one misread place must not open a whole fence
            return Surface.WALL if self._bumps.pairs[pair] > 1 else Surface.PROMISING
        if steps.pairs[pair]:
            return Surface.GROUND
        familiar = all(steps.kinds[kind] for kind in pair)
        # Off a grid, a bump on familiar tiles is more likely to be the player's shoulder on a wall beside them.
        if self._bumps.pairs[pair] and (self._on_grid or not familiar):
            return Surface.WALL
        if self._walls.intersection(pair):
            return Surface.WALL
        if not all(pair):
            return Surface.UNSEEN
        if familiar:
            return Surface.GROUND
        return Surface.DOUBTFUL if self.suspects.intersection(pair) else Surface.UNTRIED

    def closed(self, pair: Pair) -> int:
        """Return the BITS of the directions in which ground such as a ledge has been bumped into, and never entered."""
        if not 0 < self._steps.pairs[pair] <= MAX_STEPS_PER_BUMP * self._bumps.pairs[pair]:
            return 0
        return self._bumps.directions(pair) & ~self._steps.directions(pair)
