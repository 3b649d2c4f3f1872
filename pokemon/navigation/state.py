"""What navigation keeps from one call to the next."""

from collections import Counter, deque
from dataclasses import dataclass, field

from autopilot.timing.lag import MAX_LAG_FRAMES
from pokemon.navigation.abilities import Need
from pokemon.navigation.goals import Goal
from pokemon.navigation.legs import Leg, Setbacks
from pokemon.observation import Place

MIN_SAMPLES = 3
LOOK_FRAMES = 6  # between looks during a walk
BATTLE_OPENING_FRAMES = 400  # at most. Between its flashes the map can show with no sprites, and with no position
STALL_FRAMES = 14  # with no movement for this long, a walk has stalled. Less than one step


class Pace:
    """Measures the frames from a press until its step shows on screen, at the start of each walk."""

    def __init__(self) -> None:
        self._samples: deque[float] = deque(maxlen=7)

    def note(self, frames: float) -> None:
        """Record one measured delay, unless it is implausible."""
        if -LOOK_FRAMES <= frames <= MAX_LAG_FRAMES + STALL_FRAMES:
            self._samples.append(max(frames, 0))

    def frames(self, lag_frames: int) -> float:
        """Return the estimated delay. The rig's lag counts as a sample until there are enough.

        It takes a low quantile, because a busy game makes a step late and nothing makes one early.
        """
        samples = sorted(self._samples if len(self._samples) >= MIN_SAMPLES else [*self._samples, lag_frames])
        return samples[(len(samples) - 1) // 3]


@dataclass
class NavigationState:
    """The kept route, the setbacks and the warnings already given, which last between tool calls."""

    setbacks: Setbacks = field(default_factory=Setbacks)
    pace: Pace = field(default_factory=Pace)
    warned_of_ship: bool = False
    blind_walks: int = 0  # how many have been taken to find the position again
    route: list[Leg] = field(default_factory=list)
    goal: Goal | None = None
    looked_at: set[str] = field(default_factory=set)  # the menus opened for this journey
    replanned: Counter[Place] = field(default_factory=Counter)
    told: set[Need] = field(default_factory=set)  # obstacles that the agent has been told it could clear
    met: Need | None = None  # the obstacle that last closed a route of this journey
    dead_end: tuple[object, list[Need]] | None = None  # what was known when no way was seen, and why not
    warned: set[str] = field(default_factory=set)  # the causes for which this journey has stopped once
    last_named: tuple[int | str, int] | None = None  # what the agent last called a map, and which that was
    planned_at: Place | None = None
    messages: int = 0  # how many the game had shown when a journey was last blocked
