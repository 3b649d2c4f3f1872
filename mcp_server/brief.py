"""Brief replies: of each report, only what one client does not know yet."""

from collections import OrderedDict
from typing import Any

from mcp_server.report import BATTLE_COMMANDS, Report, full_state, short_state
from mcp_server.supervision.lease import ClientIdentity

LASTING = (("map_id", "map"), ("player",), ("party",), ("money",), ("badges",))  # each is told whole, or not at all
POSITION = ("scene", "map_id", "map", "player")
MAP_TOOLS = ("get_collision_map", "get_wide_map")
ERRANDS = ("save_game", "manage_item", "manage_party", "refresh_state")  # `done` says all that their menus did
TRAVEL = ("navigate_to", "navigate_smart", "train", "hunt")
JOURNEYS = (*TRAVEL, "talk_to", "battle")  # they use menus by the way
STALE_S = 600  # the age of a younger fact is not worth its characters
SHORT_ANSWER = 2  # messages
MOST_CLIENTS = 16
MOST_SPEECHES = 20_000  # several times what a whole game has

Conversation = tuple[ClientIdentity, str]  # a client may name its conversations, so that each is told afresh


class Told:
    """What one client has been told of one game."""

    def __init__(self) -> None:
        self._state: dict[str, Any] = {}
        self._speeches: set[str] = set()
        self._people: dict[int | None, object] = {}  # `here`, by map
        self._passed: set[str] = set()
        self._answers: dict[object, list[str]] = {}  # the last short one at each place

    def reply(self, tool: str, report: Report) -> dict[str, Any]:
        state = short_state(report.seen, report.facts)
        if report.is_action:
            return self._changes(state, report) | self._sights(report) | self._heard(tool, report)
        if tool in MAP_TOOLS:
            self._state |= (position := {key: state[key] for key in POSITION if key in state})
            return position | dict(report.rest)
        self._state = {key: self._state[key] for key in POSITION if key in self._state} | state
        return full_state(report.seen, report.facts) | dict(report.rest)

    def _changes(self, state: dict[str, Any], report: Report) -> dict[str, Any]:
        unknown, followed = [], set(self._state)  # a change to a fact that was told has just been seen
        if report.seen.screen in BATTLE_COMMANDS and self._knows_the_bench(state):
            state["party"] = self._state["party"]  # `battle` has the one who fights
        for keys in LASTING:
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

    def _knows_the_bench(self, state: dict[str, Any]) -> bool:
        """Say whether the party is as this client was last told, but for the member who is fighting."""
        told, party = self._state.get("party", ()), state.get("party", ())
        fighter = state.get("battle", {}).get("player", {}).get("name")
        changed = [now for now, then in zip(party, told, strict=False) if now != then]
        return 0 < len(told) == len(party) and all(one.get("name", one.get("species")) == fighter for one in changed)

    def _sights(self, report: Report) -> dict[str, Any]:
        """The report's other keys, less the people and item balls that this client knows of."""
        rest: dict[str, Any] = dict(report.rest)
        if "here" in rest and self._people.get(report.seen.map_id) == rest["here"]:
            del rest["here"]
        elif "here" in rest:
            self._people[report.seen.map_id] = rest["here"]
        passed = [ball for ball in rest.pop("passed", ()) if ball not in self._passed]
        self._passed.update(passed)
        return rest | ({"passed": passed} if passed else {})

    def _heard(self, tool: str, report: Report) -> dict[str, Any]:
        menus_are_noise = tool in JOURNEYS or (tool in ERRANDS and report.rest.get("outcome") == "done")
        said = [
            text for text, narration, in_menus in report.messages if not (narration or (in_menus and menus_are_noise))
        ]
        heard = [text for text in dict.fromkeys(said) if text not in self._speeches]
        if self._is_another_answer(tool, said, report) and not heard:
            heard = said.copy()
        before = len(said) - len(heard)
        if (question := _waiting_question(report)) and question not in heard:
            heard.append(question)
            before -= question in said
        if len(self._speeches) < MOST_SPEECHES:
            self._speeches.update(heard)
        return {key: value for key, value in {"heard": heard, "heard_before": before}.items() if value}

    def _is_another_answer(self, tool: str, said: list[str], report: Report) -> bool:
        """Which of its few old lines a bin, a quiz or a rod gives is news, unless it gave the same here last time."""
        seen = report.seen
        if tool in (*ERRANDS, *TRAVEL) or not 0 < len(said) <= SHORT_ANSWER or seen.scene != "overworld":
            return False
        place = seen.map_id, seen.player
        earlier, self._answers[place] = self._answers.get(place), said
        return earlier != said and "events" not in report.rest


def _waiting_question(report: Report) -> str | None:
    """If `dialogue` has only the end of it."""
    seen, last = report.seen, report.messages[-1].text if report.messages else ""
    return last if seen.menu and seen.dialogue and last.endswith(f" {seen.dialogue}") else None


class Clients:
    """A client that is forgotten is only told more than it needs."""

    def __init__(self) -> None:
        self._told: OrderedDict[Conversation, Told] = OrderedDict()

    def told(self, client: Conversation) -> Told:
        self._told[client] = told = self._told.pop(client, None) or Told()
        if len(self._told) > MOST_CLIENTS:
            self._told.popitem(last=False)
        return told

    def forget(self) -> None:
        self._told.clear()

    def forget_sessionless(self, name: str | None) -> None:
        """Those of that name, or of any."""
        for client, conversation in self._told.copy():
            if name in (None, client.name) and not (client.session or conversation):
                self._told.pop((client, conversation), None)
