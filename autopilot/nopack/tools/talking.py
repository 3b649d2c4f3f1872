"""The tools that read speech and answer menus in a game with no pack."""

from typing import Annotated, Literal

from pydantic import Field

from autopilot.disclosure import Neutral
from autopilot.labels import as_option
from autopilot.mapping.journey import walk_straight
from autopilot.mapping.walker import Walker
from autopilot.nopack import choosing
from autopilot.nopack.session import NoPackSession
from autopilot.nopack.speech import read_speech
from autopilot.result import Result
from autopilot.tools import AnyCase, act_tool, assist
from common.errors import BadInput
from vision.observation import Direction


@assist("basic")
@act_tool
def do_action(
    session: NoPackSession,
    action: Annotated[Literal["walk", "text"], AnyCase],
    count: Annotated[int, Field(ge=1, le=200)] = 1,
    direction: Annotated[Direction, AnyCase] | None = None,
) -> Result:
    """walk: count steps in a direction (16 pixels each, or the game's own). text: read the whole speech into `heard`,
    stopping at a choice."""
    if action == "text":
        return read_speech(session)
    if direction is None:
        raise BadInput(Neutral("To walk, give a direction: up, down, left or right."))
    return walk_straight(Walker(session, session.state.walks), direction, count)


@assist("basic")
@act_tool
def choose(
    session: NoPackSession, option: Annotated[str, Field(min_length=1, max_length=64, coerce_numbers_to_str=True)]
) -> Result:
    """Choose a menu entry by label (scrolls to it) or place in view ("1" is first), and read on. It works wherever a
    cursor can be seen to move, even with no `menu`."""
    return choosing.choose(session, as_option(option))
