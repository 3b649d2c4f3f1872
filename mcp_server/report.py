"""What an agent is told of the game's state: all of it when asked, and little after an action."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from autopilot.progress.listener import Message
from gen1.facts import GameFacts
from gen1.machines import machine_moves
from gen1.observation import Observation, ScreenName
from gen1.serialise import as_dict

# The grids come from get_collision_map; the rest is there for the autopilot.
NEVER_TOLD = ("game", "text", "walkable", "npcs", "dialogue_lines", "prompt", "places")
TOLD_WHEN_CHANGED = ("money", "badges")
BRIEF_MEMBER = ("species", "name", "level", "hp", "max_hp", "status")
TOLD_ONCE_A_BATTLE = ("map_id", "map", "player", "party")
BATTLE_COMMANDS = (ScreenName.BATTLE_MENU, ScreenName.MOVES)  # here the advice lists the moves


def full_state(seen: Observation, facts: GameFacts | None = None) -> dict[str, Any]:
    state = {key: value for key, value in as_dict(seen).items() if key not in NEVER_TOLD and value != []}
    state.get("player", {}).pop("stride", None)
    for key in ("cursor", "columns", "marked"):
        state.get("menu", {}).pop(key, None)
    for member in [*state.get("party", ()), *_sides(state)]:
        if member.get("species") and member.get("name") == member["species"] and member not in _sides(state):
            del member["name"]
        if "hp" in member and "max_hp" in member and member not in _sides(state):
            member.pop("hp_fraction", None)
    moves = machine_moves(facts) if facts else {}
    for item in (*state.get("bag", ()), *state.get("items", ())):
        if item["name"] in moves:
            item["teaches"] = moves[item["name"]]
    if seen.scene in ("menu", "unknown", "title") and not (seen.menu or seen.dialogue):
        state["lines"] = [" ".join(row.split()) for row in seen.text if row.strip()]
    return {key: value for key, value in state.items() if value not in ([], {})}


def _sides(state: dict[str, Any]) -> list[dict[str, Any]]:
    return [state["battle"][side] for side in ("enemy", "player") if side in state.get("battle", {})]


def _shorten_side(side: dict[str, Any], *, with_moves: bool) -> None:
    side.pop("stats", None)
    if not with_moves:
        side.pop("moves", None)
    if side.get("species") == side.get("name"):
        side.pop("species", None)


def short_state(seen: Observation, facts: GameFacts | None = None) -> dict[str, Any]:
    """Without the bag, and with little of each party member."""
    state = full_state(seen, facts)
    state.pop("bag", None)
    if "party" in state:
        state["party"] = [{key: one[key] for key in BRIEF_MEMBER if key in one} for one in state["party"]]
    for side in _sides(state):
        _shorten_side(side, with_moves=seen.screen not in BATTLE_COMMANDS)
    return state


@dataclass(frozen=True, slots=True)
class Report:
    """What a reply about the game's state is made from, so that a brief one can be made too."""

    seen: Observation
    rest: Mapping[str, object]  # every key but the state's and `heard`
    messages: tuple[Message, ...] = ()
    is_action: bool = False
    facts: GameFacts | None = None


class Briefing:
    """Shortens the state that follows each action, in full replies."""

    def __init__(self) -> None:
        self._told: dict[str, object] = {}
        self._told_of_battle = False

    def brief_state(self, seen: Observation, facts: GameFacts | None = None) -> dict[str, Any]:
        state = short_state(seen, facts)
        for key in TOLD_WHEN_CHANGED:
            value = state.get(key)
            if value == self._told.get(key):
                state.pop(key, None)
            self._told[key] = value
        for key in TOLD_ONCE_A_BATTLE if self._told_of_battle and seen.screen in BATTLE_COMMANDS else ():
            state.pop(key, None)
        self._told_of_battle = seen.scene == "battle" and (self._told_of_battle or seen.screen in BATTLE_COMMANDS)
        ages = {key: age for key, age in state.pop("age_s", {}).items() if key in state and age}
        return state | ({"age_s": ages} if ages else {})
