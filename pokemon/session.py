"""The session that Pokémon's act tools are handed."""

from autopilot.session import Link, Session
from pokemon.facts import GameFacts
from pokemon.observation import Observation
from pokemon.state import PokemonState
from pokemon.timing import PokemonTiming


class PokemonSession(Session[Observation]):
    """The play loop, with shortcuts to the map, story, battle adviser and boxes that Pokémon's tools use."""

    state: PokemonState

    def __init__(self, link: Link[Observation], state: PokemonState) -> None:
        super().__init__(link, state, PokemonTiming())
        self.map_tracker = state.map_tracker
        self.story = state.map_tracker.story
        self.adviser = state.adviser
        self.boxes = state.boxes
        self.navigation = state.navigation

    @property
    def facts(self) -> GameFacts:
        return self.state.facts
