"""Plugs a cartridge that has no pack into the play loop and the server."""

from collections.abc import Mapping
from importlib import resources
from pathlib import Path

from autopilot.game import Game
from autopilot.mapping.panels import MapPanels
from autopilot.nopack import tools
from autopilot.nopack.observation import NoPackObservation, Picture
from autopilot.nopack.replies import NoPackReporter
from autopilot.nopack.session import NoPackSession
from autopilot.nopack.state import NoPackState
from autopilot.session import Link
from autopilot.state import GameState
from autopilot.tools import Tool, tools_in
from calibration.screen import Screen
from common.notices import Notices
from hal.interface import Capture


class NoPackGame(Game[NoPackObservation]):
    """The plug-in for any cartridge. `why` says why it has no pack."""

    observation_type = NoPackObservation
    guide = resources.files("autopilot.nopack").joinpath("guide.md").read_text(encoding="utf-8")

    def __init__(self, why: str) -> None:
        self._why = why

    @classmethod
    def tools(cls) -> Mapping[str, Tool]:
        return tools_in(tools)

    def read(self, screen: Screen, frame: int) -> NoPackObservation:
        """Pass the picture on to the state's readers, which need what is stored in the playthrough's folder."""
        return NoPackObservation("unknown", picture=Picture(screen, frame))

    def start(self, link: Link[NoPackObservation], folder: Path, notices: Notices) -> NoPackSession:
        state = NoPackState(link.perception, folder, notices)
        state.no_pack, state.reporter = self._why, NoPackReporter()
        return NoPackSession(link, state)

    def panels(self, state: GameState[NoPackObservation], capture: Capture, settle_frames: int) -> MapPanels:
        assert isinstance(state, NoPackState)
        return MapPanels(state, state.walks)
