"""Tools to look at the game, to speak to viewers, and to ask a person."""

from typing import Annotated, Any

from pydantic import Field

from autopilot.answer import Answer
from autopilot.observer import MAX_RECENT_MESSAGES
from autopilot.state import GameState
from autopilot.tools import Needs, assist, note_tool, observe_tool, tagged
from mcp_server.pictures import screenshot
from mcp_server.registry import Ask, question_tool


@assist("buttons")
@tagged(Needs.PERCEPTION)
@observe_tool
def get_game_state(state: GameState[Any]) -> Answer:
    """All that is known: scene, position, text, menu, battle, party with moves, bag, money, badges and boxes."""
    return Answer(state.reporter.background(), with_state=True)


@assist("buttons")
@tagged(Needs.MESSAGES)
@observe_tool
def get_heard(state: GameState[Any], count: Annotated[int, Field(ge=1, le=MAX_RECENT_MESSAGES)] = 20) -> Answer:
    """The game's latest messages in full, battle narration included."""
    return Answer({"heard": list(state.recent_messages)[-count:]})


@assist("buttons")
@observe_tool
def get_screenshot(state: GameState[Any]) -> Answer:
    """The screen as a picture."""
    stale = (
        {"picture": "There is no signal. This is the last that was seen."} if state.seen.scene == "no_signal" else {}
    )
    return Answer({"scene": state.shown.scene, **stale}, (screenshot(state),))


@assist("buttons")
@observe_tool
def get_emulator_info(state: GameState[Any]) -> Answer:
    """The console or emulator, the game, the frame count and the lag."""
    about = state.describe_rig() | {"frame": state.now} | ({"game": state.game} if state.game else {})
    if state.pictures_only:
        about.pop("playthrough", None)  # it has the trainer's name, which is read from the game
    return Answer(about)


@assist("buttons")
@note_tool
def say(state: GameState[Any], text: Annotated[str, Field(min_length=1, max_length=1000)]) -> Answer:
    """Tell those who watch what you are doing."""
    return Answer({"outcome": "done"})  # the overlay, the audit trail and the record each take it from the call


@assist("buttons")
@question_tool
async def ask_human(ask: Ask, question: Annotated[str, Field(min_length=1, max_length=1000)]) -> Answer:
    """Ask a person, and wait for the answer. Use it freely when stuck."""
    return await ask(question)
