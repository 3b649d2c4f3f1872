"""Makes brief replies, which leave out what a client has already been told."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple

from vision.observation import Observation

if TYPE_CHECKING:
    from autopilot.replies import Reporter

POSITION = ("scene", "map_id", "map", "player")
STALE_S = 600  # a remembered fact's age is reported only from this many seconds
MAX_SPEECHES = 20_000  # several times what a long game has


class Message(NamedTuple):
    """One message from the game's text box, marked if it is narration or a menu's text rather than speech."""

    text: str
    narration: bool = False  # a battle's course, a menu's prompt, or what an event tells in full
    in_menus: bool = False  # in the player's own menus, where nobody speaks


class News(NamedTuple):
    """The game's messages during an action, and the events found in them."""

    messages: tuple[Message, ...] = ()
    events: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Report:
    """The parts of a reply that tells the game's state, kept apart so that a brief reply can be made from them."""

    seen: Observation
    reporter: "Reporter[Any]"
    rest: Mapping[str, object]  # every key but the state's and `heard`
    tags: frozenset[Enum]  # what the tool declares
    news: News | None = None  # None unless it was an action


class ClientMemory:
    """Remembers what one client has been told of one game, and leaves that out of its replies."""

    lasting: tuple[tuple[str, ...], ...] = (("map_id", "map"), ("player",))  # groups of keys, sent only on a change

    def __init__(self) -> None:
        self._state: dict[str, Any] = {}
        self._speeches: set[str] = set()

    def reply(self, report: Report) -> dict[str, Any]:
        """Build a shortened reply that omits what this client already knows, and remember what it was told."""
        state = report.reporter.short_state(report.seen)
        if report.news is not None:
            return self._changes(state, report) | self._rest(report) | self._heard(report, report.news.messages)
        self._state = {key: self._state[key] for key in POSITION if key in self._state} | state
        return report.reporter.full_state(report.seen) | dict(report.rest)

    def _changes(self, state: dict[str, Any], report: Report) -> dict[str, Any]:
        """Return the game's state without fields that the client already has, and list any that are no longer known."""
        unknown, followed = [], set(self._state)  # a fact that was told before is fresh if it has changed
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
        """Return the reply's fields other than the game's state, such as `outcome`."""
        return dict(report.rest)

    def _speech(self, report: Report, messages: tuple[Message, ...]) -> list[str]:
        """Return the text of the messages that are speech, leaving out narration."""
        return [message.text for message in messages if not message.narration]

    def _is_worth_repeating(self, report: Report, said: list[str]) -> bool:
        """Say whether to send this dialogue to the client again, though it has had every line. By default, never."""
        return False

    def _heard(self, report: Report, messages: tuple[Message, ...]) -> dict[str, Any]:
        """Return reply fields with the dialogue that is new to this client, and a count of the messages left out."""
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
    """Return the full text of the question on screen, if the text box now shows only its last lines."""
    last = messages[-1].text if messages else ""
    return last if seen.menu and seen.dialogue and last.endswith(f" {seen.dialogue}") else None
