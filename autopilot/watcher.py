"""Everything that is known about the game, with no means to change it."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

from autopilot.battle.adviser import Adviser
from autopilot.menus.origin import MenuOrigin
from autopilot.navigation.state import NavigationState, Pace
from autopilot.observer import Observer
from autopilot.profiles.hud import Hud
from autopilot.progress.box_memory import BoxMemory
from autopilot.progress.journal import Journal
from autopilot.progress.listener import Listener
from autopilot.progress.stuck import StuckWatch
from autopilot.sight import Sight
from autopilot.unfinished import UnfinishedCalls
from autopilot.world.surveyor import Surveyor
from hal.notices import Notices

Part = TypeVar("Part")


class RigInfo:
    """Facts about the rig, for an observe tool that may not touch the HAL."""

    def __init__(self, watcher: Observer) -> None:
        self.sources: list[Callable[[], dict[str, object]]] = []

    def facts(self) -> dict[str, object]:
        return {key: value for source in self.sources for key, value in source().items()}


class Watcher(Observer):
    """An observer, and all the state that outlives a call. Listeners are called in the order of these attributes."""

    def __init__(
        self, sight: Sight, folder: Path, *, seen_only: bool = False, hints: bool = True, notices: Notices | None = None
    ) -> None:
        super().__init__(sight, folder, seen_only=seen_only, hints=hints, notices=notices)
        self.surveyor = Surveyor(self)
        self.adviser = Adviser(self)
        self.stuck = StuckWatch(self)
        self.journal = Journal(self)
        self.listener = Listener(self)
        self.boxes = BoxMemory(self, self.surveyor.story)
        self.menu_origin = MenuOrigin(self)
        self.hud = Hud(self)
        self.rig = RigInfo(self)
        self.pace = Pace()
        self.navigation = NavigationState()
        self.unfinished = UnfinishedCalls(self)
        self._parts: dict[object, object] = {}

    def part(self, make: Callable[["Watcher"], Part]) -> Part:
        """For programs outside gbrig: this game's one `make(watcher)`. A class of ours gives that attribute."""
        with self.lock:
            if make not in self._parts:
                own = next((each for each in vars(self).values() if type(each) is cast("object", make)), None)
                self._parts[make] = make(self) if own is None else own
            return cast("Part", self._parts[make])
