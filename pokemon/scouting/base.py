"""Shares the ground out among scouts, and writes their findings to the playthrough's world memory."""

from dataclasses import dataclass

from hal.frame import Pixels
from pokemon.facts import GameFacts
from pokemon.observation import Place
from pokemon.scouting.dispatch import Contradiction, Dispatch, Orders, Patch, Task
from pokemon.world.memory import Known, WorldMemory


@dataclass
class Standing:
    """The latest state reported by one scout (an emulator that explores the maps): its place, totals and picture."""

    here: Place | None = None
    patch: Patch | None = None
    frames: int = 0
    squares: int = 0  # that it was the first to walk on
    contradictions: int = 0
    picture: Pixels | None = None
    ending: str | None = None
    told: int = 0  # how many of the finished tasks it has been sent
    waiting: bool = False


class Base:
    """Coordinates the scouts, the emulators that explore the maps: collects their reports and answers each with orders.

    It is the only writer of the world memory.
    """

    def __init__(self, facts: GameFacts, memory: WorldMemory, scouts: int) -> None:
        self.facts, self.memory = facts, memory
        self.scouts = [Standing() for _ in range(scouts)]
        self.contradictions: dict[tuple[Place, str], Contradiction] = {}
        self.walls = self.warps = 0  # new to the memory
        self.wants_pictures = False
        self._finished: list[Task] = []
        for map_id in facts.maps:
            for spot in (Place(map_id, *square) for square, known in memory.squares(map_id).items() if known.walked):
                self._finished += [Task("stand", spot), *([Task("cross", spot)] if memory.warp_from(spot) else [])]

    @property
    def squares(self) -> int:
        return sum(scout.squares for scout in self.scouts)

    def hear(self, number: int, news: Dispatch) -> Orders:
        """Record a scout's report, and return its next orders."""
        scout = self.scouts[number]
        for spot, known in news.squares.items():
            self._remember(scout, spot, known)
        for start, end in news.warps.items():
            self.warps += self.memory.warp_from(start) is None
            self.memory.warped(start, end)
        for found in news.contradictions:
            scout.contradictions += (found.start, found.direction) not in self.contradictions
            self.contradictions[found.start, found.direction] = found
        self._finished += news.finished
        taken = frozenset(other.patch for other in self.scouts if other.patch and other is not scout)
        scout.patch = None if news.ending or news.waiting or news.patch in taken else news.patch
        scout.here, scout.frames, scout.ending = news.here or scout.here, news.frames or scout.frames, news.ending
        scout.picture = scout.picture if news.picture is None else news.picture
        scout.waiting = news.waiting
        fresh, scout.told = self._finished[scout.told :], len(self._finished)
        return Orders(fresh, taken, self.wants_pictures)

    def _remember(self, scout: Standing, spot: Place, known: Known) -> None:
        before = self.memory.known(spot) or Known()
        if known.bumped:
            self.walls += not before.bumped
            self.memory.bumped(spot)
            return
        scout.squares += not before.walked
        self.memory.walked(spot)
        if known.passable:
            self.memory.saw_ground(spot, True)
        if known.battles and not before.battles:
            self.memory.met_wild(spot)
