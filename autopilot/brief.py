"""Makes brief replies: of each report, only what one client does not know yet."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple

from vision.observation import Observation

if TYPE_CHECKING:
    from autopilot.replies import Reporter

POSITION = ("scene", "map_id", "map", "player")
STALE_S = 600  # the age of a younger fact is not worth its characters
MAX_SPEECHES = 20_000  # several times what a long game has


class Message(NamedTuple):
    """A message of the game, with what is known of who says it."""

    text: str
    narration: bool = False  # a battle's course, a menu's prompt, or what an event tells in full
    in_menus: bool = False  # in the player's own menus, where nobody speaks


class News(NamedTuple):
    """What happened during an action."""

    messages: tuple[Message, ...] = ()
    events: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Report:
    """What a reply about the game's state was made from, so that a brief one can be made too."""

    seen: Observation
    reporter: "Reporter[Any]"
    rest: Mapping[str, object]  # every key but the state's and `heard`
    tags: frozenset[Enum]  # what the tool declares
    news: News | None = None  # None unless it was an action


class ClientMemory:
    """Remembers what one client has been told of one game, and leaves that out of its replies."""

    lasting: tuple[tuple[str, ...], ...] = (("map_id", "map"), ("player",))  # each is told whole, or not at all

    def __init__(self) -> None:
        self._state: dict[str, Any] = {}
        self._speeches: set[str] = set()

    def reply(self, report: Report) -> dict[str, Any]:
        """Return the brief reply, and remember it as told."""
        state = report.reporter.short_state(report.seen)
        if report.news is not None:
            return self._changes(state, report) | self._rest(report) | self._heard(report, report.news.messages)
        self._state = {key: self._state[key] for key in POSITION if key in self._state} | state
        return report.reporter.full_state(report.seen) | dict(report.rest)

    def _changes(self, state: dict[str, Any], report: Report) -> dict[str, Any]:
        """Return the state without what is unchanged, and with a list of what is no longer known."""
        unknown, followed = [], set(self._state)  # a change to a fact that was told has just been seen
        for keys in self.lasting:
            if keys[0] not in state:
                unknown += [key for key in keys if self._state.pop(key, None) is not None]
            elif all(state.get(key) == self._state.get(key) for key in keys):
                for key in keys:
                    state.pop(key, None)
            else:
                self._state |= {key: state.get(key) for key in keys}
        first_told = state.keys() - followed
        ages = {key: age for key, age in state.pop("age_s", {}).items() if key in first_told and age >= STALE_S}
        return state | {key: value for key, value in {"age_s": ages, "unknown": unknown}.items() if value}

    def _rest(self, report: Report) -> dict[str, Any]:
        """Return the reply's keys that are not state."""
        return dict(report.rest)

    def _speech(self, report: Report, messages: tuple[Message, ...]) -> list[str]:
        """Return the messages that somebody said."""
        return [message.text for message in messages if not message.narration]

    def _is_worth_repeating(self, report: Report, said: list[str]) -> bool:
        """Say whether this speech is news although each of its lines has been heard before."""
        return False

    def _heard(self, report: Report, messages: tuple[Message, ...]) -> dict[str, Any]:
        """Return the speech that is new to this client, and a count of what is not."""
        said = self._speech(report, messages)
        heard = [text for text in dict.fromkeys(said) if text not in self._speeches]
        if self._is_worth_repeating(report, said) and not heard:
            heard = said.copy()
        before = len(said) - len(heard)
        if (question := _waiting_question(report.seen, messages)) and question not in heard:
            heard.append(question)
            before -= question in said
        if len(self._speeches) < MAX_SPEECHES:
            self._speeches.update(heard)
        return {key: value for key, value in {"heard": heard, "heard_before": before}.items() if value}


def _waiting_question(seen: Observation, messages: tuple[Message, ...]) -> str | None:
    """Return the whole of the question on screen, if `dialogue` has only its end."""
    last = messages[-1].text if messages else ""
    return last if seen.menu and seen.dialogue and last.endswith(f" {seen.dialogue}") else None
