"""Says what the agent is told of a Pokémon game's state."""

from typing import Any

from autopilot.brief import ClientMemory, News
from autopilot.follower import FinishedAction
from autopilot.replies import Reporter
from pokemon.brief import BATTLE_COMMANDS, PokemonClientMemory
from pokemon.machines import machine_moves
from pokemon.observation import Observation
from pokemon.state import PokemonState
from pokemon.world.hints import story_so_far

TOLD_WHEN_CHANGED = ("money", "badges", "unnamed_badges")
SHORT_MEMBER = ("species", "name", "level", "hp", "max_hp", "status")
TOLD_ONCE_A_BATTLE = ("map_id", "map", "player", "party")


class PokemonReporter(Reporter[Observation]):
    """Makes Pokémon's replies: it shortens the party, the bag and a battle, and adds each action's events."""

    hidden = (*Reporter.hidden, "walkable", "npcs", "places")  # get_collision_map draws these

    def __init__(self, state: PokemonState) -> None:
        self._state = state
        self._told: dict[str, object] = {}
        self._told_of_battle = False

    def full_state(self, seen: Observation) -> dict[str, Any]:
        state, facts = super().full_state(seen), self._state.known_facts
        for member in state.get("party", ()):
            if member in _sides(state):
                continue
            if member.get("species") and member.get("name") == member["species"]:
                del member["name"]
            if "hp" in member and "max_hp" in member:
                member.pop("hp_fraction", None)
        moves = machine_moves(facts) if facts and self._state.assist == "full" else {}
        for item in (*state.get("bag", ()), *state.get("items", ())):
            if item["name"] in moves:
                item["teaches"] = moves[item["name"]]
        return state

    def short_state(self, seen: Observation) -> dict[str, Any]:
        """Return the state without the bag, and with little of each party member."""
        state = self.full_state(seen)
        state.pop("bag", None)
        if "party" in state:
            state["party"] = [{key: one[key] for key in SHORT_MEMBER if key in one} for one in state["party"]]
        for side in _sides(state):
            side.pop("stats", None)
            if seen.screen in BATTLE_COMMANDS and self._state.assist == "full":  # here the advice lists the moves
                side.pop("moves", None)
            if side.get("species") == side.get("name"):
                side.pop("species", None)
        return state

    def state_after_action(self, seen: Observation) -> dict[str, Any]:
        """Return the short state, with money and badges only when they change, and the party once in a battle."""
        state = self.short_state(seen)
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

    def background(self) -> dict[str, object]:
        story = story_so_far(self._state) if self._state.known_facts and self._state.assist == "full" else None
        return self._state.boxes.summary() | ({"story": story} if story else {})

    def take_news(self, action: FinishedAction) -> News:
        return self._state.listener.take_news()

    def new_client(self) -> ClientMemory:
        return PokemonClientMemory()


def _sides(state: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the enemy's and the player's entries of the state's battle, if there is one."""
    return [state["battle"][side] for side in ("enemy", "player") if side in state.get("battle", {})]
