from dataclasses import replace
from types import SimpleNamespace

import pytest

from autopilot.session import Link
from pokemon.navigation.goals import on_map, on_square
from pokemon.navigation.navigator import Navigator
from pokemon.observation import Item, Move, Npc, Observation, Place, Pokemon
from pokemon.observer import KnownRelease
from pokemon.packs import load_facts
from pokemon.session import PokemonSession
from pokemon.state import PokemonState
from pokemon.terrain import terrain
from tests.ground import walkable_view
from vision.observation import Player


class Kanto:
    """Red's shipped facts with no game behind them: it is shown made-up observations, and plans routes."""

    real_time = False

    def __init__(
        self, folder, moves=("CUT", "SURF", "STRENGTH"), badges=8, bag=(), seen_only=False, hints=True, game="red"
    ):
        self.facts = load_facts(game)
        self.holdings = {
            "party": (Pokemon("PAL", hp=9, max_hp=9, moves=tuple(map(Move, ("TACKLE", *moves)))),),
            "bag": tuple(map(Item, bag)),
            "badges": self.facts.badges[:badges],
        }
        perception = SimpleNamespace(look=lambda: self._shown)
        self.state = PokemonState(perception, KnownRelease(self.facts), folder, seen_only=seen_only, hints=hints)
        self.session = PokemonSession(Link(None, self, perception), self.state)  # it has no pad
        self.story = self.state.map_tracker.story
        self.memory = self.state.map_tracker.memory

    def __getattr__(self, name):
        """It can stand in for its session."""
        return getattr(self.session, name)

    def spot(self, name, x, y):
        return Place(self.facts.map_named[name].id, x, y)

    def view(self, name, x, y, **changes):
        map_id = self.facts.map_named[name].id
        walkable = walkable_view(terrain(self.facts, map_id), x, y)
        seen = Observation("overworld", map_id=map_id, player=Player(x, y, "down"), walkable=walkable, **self.holdings)
        return replace(seen, **changes)

    def show(self, seen, frames=4):
        self._shown = seen
        for _ in range(frames // 4):
            self.state.look(self.state.now + 4)

    def stand(self, name, x, y, **changes):
        self.show(self.view(name, x, y, **changes))
        self.here = self.spot(name, x, y)
        return self

    def watch(self, name, x, y, *people):
        """Stand there for a second, with sprites on these squares."""
        kinds = {(each.x, each.y): each.kind for each in self.facts.map_named[name].objects}
        npcs = tuple(Npc(at[0] - x, at[1] - y, "ball" if kinds.get(at) == "ball" else "person") for at in people)
        self.show(self.view(name, x, y, npcs=npcs), frames=84)
        self.here = self.spot(name, x, y)
        return self

    def hear(self, text):
        self.show(Observation("dialogue", dialogue=text, dialogue_lines=(text, ""), **self.holdings), frames=20)
        self.state.hear_out()
        return self

    def route(self, name, *square, leave="none"):
        goal = on_square(self.spot(name, *square), name) if square else on_map(self.facts.map_named[name].id, name)
        goal = replace(goal, leave=leave)
        return [leg.move for leg in Navigator(self.state).route(self, self.here, goal)]


@pytest.fixture
def kanto(tmp_path):
    return lambda **holdings: Kanto(tmp_path, **holdings)


def square(state):
    return state["map_id"], state["player"]["x"], state["player"]["y"]
