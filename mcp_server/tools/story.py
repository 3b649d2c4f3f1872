"""The walkthrough, which the setting `hints` offers."""

from typing import Annotated

from pydantic import Field

from autopilot.watcher import Watcher
from autopilot.world import hints
from mcp_server.answer import Answer
from mcp_server.registry import observe_tool


@observe_tool
def get_hint(watcher: Watcher, about: Annotated[str, Field(min_length=1, max_length=60)] | None = None) -> Answer:
    """What the story wants next. about: where an item, TM's move, Pokémon or person is; a mart; gifts; trades."""
    return Answer({"hint": hints.where_is(watcher, about) if about else hints.what_is_next(watcher)})
