"""Holds everything that is known about a running game, with no means to change the game."""

from collections.abc import Callable, Sequence
from pathlib import Path

from autopilot.journal import Journal
from autopilot.objectives import Targets
from autopilot.observer import Observer
from autopilot.perception import Perception
from autopilot.profiles.hud import Hud
from autopilot.replies import Reporter
from autopilot.result import Result
from autopilot.stuck import StuckWatch
from autopilot.unfinished import UnfinishedCalls
from common.notices import Notices
from vision.observation import Seen

RESTARTED = "The console has restarted, and all since the last save is lost."


class GameState(Observer[Seen]):
    """Holds what is known of a running game between calls: the newest observation, journal, profile and so on.

    Tools that only observe are handed this.
    """

    def __init__(self, perception: Perception[Seen], first: Seen, folder: Path, notices: Notices | None = None) -> None:
        super().__init__(perception, first, folder, notices)
        self.describe_rig: Callable[[], dict[str, object]] = dict  # the HAL's description, for tools without it
        self.reporter: Reporter[Seen] = Reporter()
        self.stuck: StuckWatch[Seen] = StuckWatch(self)
        self.journal = Journal(self, Targets())
        self.hud = Hud(self)
        self.unfinished = UnfinishedCalls()
        self.followers = self.stuck, self.journal, self.hud, self.unfinished

    @property
    def memory_edits(self) -> Sequence[str]:
        """One sentence for each outside edit that was detected in gbrig's stored knowledge of this game."""
        return ()

    def result_of_restart(self) -> Result:
        """Return the result for an action during which the game went back to its title screen."""
        return Result("interrupted", RESTARTED, cause="restarted")
