"""Looking at the game, and talking to those who watch."""

from typing import Annotated

from pydantic import Field

from autopilot.progress.listener import MOST_MESSAGES
from autopilot.watcher import Watcher
from autopilot.world.hints import story_so_far
from mcp_server.pictures import screenshot
from mcp_server.registry import Answer, note_tool, observe_tool


@observe_tool
def get_game_state(watcher: Watcher) -> Answer:
    """All that is known: scene, position, text, menu, battle, party with moves, bag, money, badges and boxes."""
    story = story_so_far(watcher) if watcher.known_facts else None
    return Answer(watcher.boxes.summary() | ({"story": story} if story else {}), with_state=True)


@observe_tool
def get_heard(watcher: Watcher, count: Annotated[int, Field(ge=1, le=MOST_MESSAGES)] = 20) -> Answer:
    """The game's latest messages in full, battle narration included."""
    return Answer({"heard": list(watcher.listener.recent)[-count:]})


@observe_tool
def get_screenshot(watcher: Watcher) -> Answer:
    """The screen as a picture."""
    stale = (
        {"picture": "There is no signal. This is the last that was seen."} if watcher.seen.scene == "no_signal" else {}
    )
    return Answer({"scene": watcher.seen.scene, **stale}, (screenshot(watcher),))


@observe_tool
def get_emulator_info(watcher: Watcher) -> Answer:
    """The console or emulator, the game, the frame count and the lag."""
    return Answer(watcher.rig.facts() | {"frame": watcher.now} | ({"game": watcher.game} if watcher.game else {}))


@note_tool
def say(watcher: Watcher, text: Annotated[str, Field(min_length=1, max_length=1000)]) -> Answer:
    """Tell those who watch what you are doing."""
    return Answer({"outcome": "done"})  # the overlay, the audit trail and the record each take it from the call
