"""The tool that answers from the walkthrough, which the setting `hints` offers."""

from typing import Annotated

from pydantic import Field

from autopilot.answer import Answer
from autopilot.tools import Needs, observe_tool, tagged
from pokemon.state import PokemonState
from pokemon.world import hints


@tagged(Needs.HINTS)
@observe_tool
def get_hint(state: PokemonState, about: Annotated[str, Field(min_length=1, max_length=60)] | None = None) -> Answer:
    """What the story wants next. about: where an item, TM's move, Pokémon or person is; a mart; gifts; trades."""
    return Answer({"hint": hints.where_is(state, about) if about else hints.what_is_next(state)})
