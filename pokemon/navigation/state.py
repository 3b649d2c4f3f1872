"""What navigation keeps from one call to the next."""

from collections import Counter, deque
from dataclasses import dataclass, field

from autopilot.timing.lag import MAX_LAG_FRAMES
from pokemon.navigation.abilities import Need
from pokemon.navigation.goals import Goal
from pokemon.navigation.graph import Leg, Setbacks
from pokemon.observation import Place

ENOUGH_SAMPLES = 3
LOOK_FRAMES = 6
STALL_FRAMES = 14


@dataclass
class NavigationState:
    setbacks: Setbacks = field(default_factory=Setbacks)
    warned_of_ship: bool = False
    blind_walks: int = 0  # how many have been taken to find the position again
    route: list[Leg] = field(default_factory=list)
    goal: Goal | None = None
    looked_at: set[str] = field(default_factory=set)  # the menus opened for this journey
    replanned: Counter[Place] = field(default_factory=Counter)
    told: set[Need] = field(default_factory=set)  # obstacles that the agent has been told it could clear
    met: Need | None = None  # what last spoilt a route of this journey
    dead_end: tuple[object, list[Need]] | None = None  # what was known when no way was seen, and why not
    warned: set[str] = field(default_factory=set)  # the causes for which this journey has stopped once
    last_named: tuple[int | str, int] | None = None  # what the agent last called a map, and which that was
    planned_at: Place | None = None
    messages: int = 0  # how many the game had shown when a journey was last blocked


class Pace:
    """The frames from a press until its step shows, measured as each walk begins."""

    def __init__(self, _: object = None) -> None:
        self._samples: deque[float] = deque(maxlen=7)

    def note(self, frames: float) -> None:
        if -LOOK_FRAMES <= frames <= MAX_LAG_FRAMES + STALL_FRAMES:
            self._samples.append(max(frames, 0))

    def frames(self, lag_frames: int) -> float:
        """A start is often late because the game was busy, and never early. The rig's lag stands in at first."""
        samples = sorted(self._samples if len(self._samples) >= ENOUGH_SAMPLES else [*self._samples, lag_frames])
        return samples[(len(samples) - 1) // 3]
