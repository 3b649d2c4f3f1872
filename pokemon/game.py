"""Plugs Pokémon into the play loop and the server."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from autopilot.game import Game
from autopilot.session import Link
from autopilot.state import GameState
from autopilot.tools import Tool, tools_in
from calibration.screen import Screen
from common.notices import Notices
from hal.interface import Capture
from pokemon import tools
from pokemon.observation import Observation
from pokemon.observer import KnownRelease, ReleaseFinder
from pokemon.overlay.commentary import PokemonCommentator
from pokemon.overlay.panels import PokemonPanels
from pokemon.progress.playthroughs import Playthroughs
from pokemon.progress.save_guard import SaveGuard
from pokemon.progress.trainer_watch import TrainerWatch
from pokemon.reporting import PokemonReporter
from pokemon.session import PokemonSession
from pokemon.state import PokemonState
from pokemon.vision.reader import ScreenReader
from pokemon.vision.shadow import Shadow
from pokemon.vision.tracker import Tracker

WITH_A_SECOND_GAME = "practice"  # which is played through a profile


@dataclass(frozen=True, slots=True)
class SaveKeeping:
    """The settings for in-game saves: how playthroughs are told apart, and which saves may be overwritten."""

    playthroughs: Playthroughs
    battery: Callable[[], bytes] | None  # gives an emulator's last save; a console has only its screen
    on_new_game: Callable[[], None] = lambda: None
    unattended: bool = False  # a game that is begun is the agent's own
    protect: bool = False  # the agent may save over no other


class PokemonGame(Game[Observation]):
    """The plug-in for every Pokémon release that has a pack. With no `name`, it finds the release from pictures."""

    observation_type = Observation
    guide = resources.files("pokemon").joinpath("guide.md").read_text(encoding="utf-8")

    def __init__(
        self,
        name: str | None,
        state_dir: Path | None,
        saves: SaveKeeping | None = None,
        known: KnownRelease | None = None,
        *,
        seen_only: bool = False,
        hints: bool = True,
    ) -> None:
        """Set up the screen readers.

        Pass `known` if the perception reads no pictures, and so cannot find the release.
        """
        self.name, self._saves, self._seen_only, self._hints = name, saves, seen_only, hints
        self.shadow: Shadow | None = None  # for the operator alone, since it knows the RAM
        self._reader = ScreenReader([name] if name else None, state_dir)
        self._tracker = Tracker(name, state_dir)
        self._releases: ReleaseFinder = known or self._tracker

    @classmethod
    def tools(cls) -> Mapping[str, Tool]:
        return tools_in(tools)

    @property
    def uses_profiles(self) -> bool:
        return (facts := self._releases.facts) is None or facts.game == WITH_A_SECOND_GAME

    @property
    def is_another_game(self) -> bool:
        """Whether the pictures have shown that the cartridge has no pack."""
        return self._tracker.is_another_game

    def load(self) -> None:
        for pack in self._reader.library.packs:
            pack.load()
        self._reader.libraries.others(self._reader.library)

    def judge(self, screen: Screen) -> float:
        return self._reader.judge(screen)

    def read(self, screen: Screen, frame: int) -> Observation:
        return self._tracker.see(screen, frame)

    def start(self, link: Link[Observation], folder: Path, notices: Notices) -> PokemonSession:
        state = PokemonState(
            link.perception, self._releases, folder, seen_only=self._seen_only, hints=self._hints, notices=notices
        )
        state.game, state.reporter = self.name, PokemonReporter(state)
        session = PokemonSession(link, state)
        if self._saves:
            _keep_saves(session, self._saves)
        return session

    def panels(self, state: GameState[Observation], capture: Capture, settle_frames: int) -> PokemonPanels:
        assert isinstance(state, PokemonState)
        return PokemonPanels(state, capture, settle_frames, self.shadow)

    def commentator(self) -> PokemonCommentator:
        return PokemonCommentator(self._releases.facts)


def _keep_saves(session: PokemonSession, keeping: SaveKeeping) -> None:
    """Add the followers that identify the playthrough and guard its save, and the check on presses that would save.

    The playthrough is identified before any other follower writes to its folder.
    """
    state = session.state
    state.saves.on_new_game.append(keeping.on_new_game)
    trainer = TrainerWatch(state, keeping.playthroughs, keeping.battery, unattended=keeping.unattended)
    guard = SaveGuard(state, state.saves, trainer, protect=keeping.protect)
    saves, *others = state.followers
    state.followers = saves, trainer, *others, guard
    session.keypad.before_press.append(guard.check_press)
