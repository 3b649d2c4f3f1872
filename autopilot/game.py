"""The interface through which a game plugs into the play loop and the server. docs/adding-a-game.md has an example."""

from collections.abc import Mapping
from pathlib import Path
from typing import Generic, cast

from autopilot.commentary import Commentator
from autopilot.panels import Panels
from autopilot.session import Link, Session
from autopilot.state import GameState
from autopilot.timing.rules import Timing
from autopilot.tools import Tool
from calibration.screen import Screen
from common.notices import Notices
from hal.interface import Capture
from vision.observation import Observation, Seen


class Game(Generic[Seen]):
    """A game plug-in: how to read one game's screens and play it.

    A subclass overrides what it knows. One instance is made at each power-on.
    """

    name: str | None = None
    observation_type: type[Seen] = cast("type[Seen]", Observation)  # what `read` returns
    timing: Timing[Seen] = Timing()  # when it is at rest, and when it waits for a press
    guide = ""  # lines for the playing guide

    @classmethod
    def tools(cls) -> Mapping[str, Tool]:
        """Return the tools that this game adds to those that every game has."""
        return {}

    @property
    def uses_profiles(self) -> bool:
        """Whether to offer the agent the tools for profiles, which describe a game's screen regions and font.

        They are of use if the game has screens that `read` cannot read.
        """
        return True

    def load(self) -> None:
        """Load now any data that would make a later look slow. It is called only if the game runs in real time."""

    def judge(self, screen: Screen) -> float:
        """Score from 0 to 1 how surely this is a correctly cropped screen of this game. Calibration uses it."""
        return 0

    def read(self, screen: Screen, frame: int) -> Seen:
        """Read a screen into an observation of the game. It is called at each look, with the picture's frame number."""
        return self.observation_type("unknown")

    def start(self, link: Link[Seen], folder: Path, notices: Notices) -> Session[Seen]:
        """Create the session that plays this game, with its state kept in `folder`."""
        state = GameState(link.perception, self.observation_type("unknown"), folder, notices)
        state.game = self.name
        return Session(link, state, self.timing)

    def panels(self, state: GameState[Seen], capture: Capture, settle_frames: int) -> Panels:
        """Return the object that supplies this game's panels on the overlay web page.

        `settle_frames` is how far `state` can be ahead of the picture.
        """
        return Panels()

    def commentator(self) -> Commentator:
        """Return the object that writes this game's title and captions, and finds its milestones."""
        return Commentator()
