"""Observes a Pokémon game: which release it is, what it says, and what earlier screens showed."""

from pathlib import Path
from typing import Protocol

from autopilot.observer import NEEDS_PACK
from autopilot.perception import Perception
from autopilot.state import GameState
from common.errors import BadInput
from common.notices import Notices
from pokemon.clock import GameClock
from pokemon.facts import GameFacts
from pokemon.memory.recall import Recall
from pokemon.observation import UNREADABLE_SCENES, Observation, ScreenName
from pokemon.transcript import Transcript

NOT_RECOGNISED = (
    "No game with a pack has been recognised on screen. Get past the opening with press_button; "
    "for any other game, use the button tools and get_screenshot."
)
UNSUPPORTED = (
    "The title screen or the menus are of a release that gbrig does not support. "
    "If that is wrong, the owner can name the release with --game."
)


class ReleaseFinder(Protocol):
    """Knows which release is running. On a console that is found from pictures, and related releases look the same."""

    @property
    def facts(self) -> GameFacts | None:
        """The facts of a release that fits all that was seen. None until a game is recognised."""

    @property
    def possible_facts(self) -> tuple[GameFacts, ...]:
        """The facts of each release that may be running. Tell the agent only what all of them agree on."""

    @property
    def game_on_screen(self) -> str | None:
        """The release's name if the pictures alone settle it, ignoring any `expect_release`, and else None."""

    def expect_release(self, game: str | None) -> None:
        """Take the game for this release whenever the pictures allow it. None withdraws the expectation."""


class KnownRelease:
    """A ReleaseFinder for a release already known from its ROM. `facts` is None if the game is not to be read."""

    def __init__(self, facts: GameFacts | None, game: str | None = None) -> None:
        self.facts = facts
        self.possible_facts = (facts,) if facts else ()
        self.game_on_screen = facts.game if facts else game

    def expect_release(self, game: str | None) -> None:
        pass


class PokemonObserver(GameState[Observation]):
    """The state of any game, with the release's facts, whole messages, and the party and bag as last seen."""

    def __init__(
        self, perception: Perception[Observation], releases: ReleaseFinder, folder: Path, notices: Notices | None = None
    ) -> None:
        super().__init__(perception, Observation("unknown"), folder, notices)
        self.releases = releases
        self.recall: Recall | None = None
        self._clock: GameClock | None = None
        self._recall_facts: GameFacts | None = None
        self._transcript = Transcript()

    @property
    def is_recognised(self) -> bool:
        return self.releases.facts is not None

    @property
    def known_facts(self) -> GameFacts | None:
        """The release's facts, or None until a game is recognised."""
        return self.releases.facts

    @property
    def facts(self) -> GameFacts:
        """The release's facts. Raises BadInput, for the agent, until a game is recognised."""
        if (facts := self.releases.facts) is None:
            self.require_pack()
            raise BadInput(NOT_RECOGNISED)
        return facts

    def require_pack(self) -> None:
        if self.seen.screen == ScreenName.UNSUPPORTED:
            raise BadInput(NEEDS_PACK.format(UNSUPPORTED))

    def _messages_ended_by(self, seen: Observation) -> list[str]:
        if seen.game or seen.scene not in UNREADABLE_SCENES or seen.screen == ScreenName.UNSUPPORTED:
            self.game = seen.game  # before anything is heard, since the followers read it
        return self._told_to_clock(self._transcript.feed(seen, self.now))

    def _messages_standing(self) -> list[str]:
        return self._told_to_clock(self._transcript.flush())

    def _told_to_clock(self, messages: list[str]) -> list[str]:
        if self._clock:
            for message in messages:
                self._clock.hear(message, self.now)
        return messages

    def _with_memory(self, seen: Observation) -> Observation:
        facts = self.releases.facts
        if facts is not self._recall_facts:
            self.recall, self._recall_facts = Recall(facts) if facts else None, facts
            new_clock = facts and facts.generation.new_clock
            self._clock = new_clock() if new_clock else None
        seen = self.recall.feed(seen, self.now) if self.recall else seen
        return self._clock.with_time(seen, self.now) if self._clock else seen
