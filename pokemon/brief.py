"""Shortens replies in a Pokémon game by leaving out what the client has already been told."""

from typing import Any

from autopilot.brief import POSITION, ClientMemory, Message, Report
from pokemon.observation import ScreenName
from pokemon.tools.tags import Purpose

BATTLE_COMMANDS = (ScreenName.BATTLE_MENU, ScreenName.MOVES)
MAX_ANSWER_MESSAGES = 2  # a bin, a quiz or a rod says no more


class PokemonClientMemory(ClientMemory):
    """Leaves out of one client's replies the party, money, badges, time, people and items that it already knows."""

    lasting = (*ClientMemory.lasting, ("party",), ("money",), ("badges",), ("time_of_day",), ("weekday",))

    def __init__(self) -> None:
        super().__init__()
        self._people: dict[int | None, object] = {}  # `here`, by map
        self._passed: set[str] = set()
        self._answers: dict[object, list[str]] = {}  # the last short one at each place

    def reply(self, report: Report) -> dict[str, Any]:
        if Purpose.DRAWS_MAP not in report.tags:
            return super().reply(report)
        position = {key: value for key, value in report.reporter.short_state(report.seen).items() if key in POSITION}
        self._state |= position
        return position | dict(report.rest)

    def _changes(self, state: dict[str, Any], report: Report) -> dict[str, Any]:
        if report.seen.screen in BATTLE_COMMANDS and self._only_fighter_changed(state):
            state["party"] = self._state["party"]  # `battle` has the one who fights
        return super()._changes(state, report)

    def _only_fighter_changed(self, state: dict[str, Any]) -> bool:
        """Say whether the party is as this client was last told, but for the member who is fighting."""
        told, party = self._state.get("party", ()), state.get("party", ())
        fighter = state.get("battle", {}).get("player", {}).get("name")
        changed = [now for now, then in zip(party, told, strict=False) if now != then]
        return 0 < len(told) == len(party) and all(one.get("name", one.get("species")) == fighter for one in changed)

    def _rest(self, report: Report) -> dict[str, Any]:
        """Return a reply's fields other than the game state, less the people and item balls that this client knows."""
        rest = super()._rest(report)
        if "here" in rest and self._people.get(report.seen.map_id) == rest["here"]:
            del rest["here"]
        elif "here" in rest:
            self._people[report.seen.map_id] = rest["here"]
        passed = [ball for ball in rest.pop("passed", ()) if ball not in self._passed]
        self._passed.update(passed)
        return rest | ({"passed": passed} if passed else {})

    def _speech(self, report: Report, messages: tuple[Message, ...]) -> list[str]:
        errand_is_done = Purpose.ERRAND in report.tags and report.rest.get("outcome") == "done"
        menus_are_noise = Purpose.USES_MENUS_BY_THE_WAY in report.tags or errand_is_done
        return super()._speech(report, tuple(one for one in messages if not (one.in_menus and menus_are_noise)))

    def _is_worth_repeating(self, report: Report, said: list[str]) -> bool:
        """Return whether to include a short game message in a brief reply, such as a fishing rod's result.

        It is included if it differs from the last one on this square.
        """
        seen, is_an_answer = report.seen, not report.tags & {Purpose.ERRAND, Purpose.TRAVELS}
        if not (is_an_answer and 0 < len(said) <= MAX_ANSWER_MESSAGES and seen.scene == "overworld"):
            return False
        place = seen.map_id, seen.player
        earlier, self._answers[place] = self._answers.get(place), said
        return earlier != said and "events" not in report.rest
