"""The tool with which an agent keeps regions and scripts of its own."""

from typing import Any

from autopilot.answer import Answer
from autopilot.state import GameState
from autopilot.tools import Needs, assist, note_tool, tagged


@assist("buttons")
@tagged(Needs.PROFILE)
@note_tool
def define(state: GameState[Any], name: str, region: str | None = None, script: str | None = None) -> Answer:
    """Keep a region ("x,y,width,height"), which replies read into `hud`, or a script with {parameters}, for `action`.
    With neither, forget the name. list_profiles lists them."""
    state.hud.define(name.strip(), region, script)
    return Answer({"outcome": "done"} | state.hud.definitions.summary())
