"""The tools that read speech and answer menus in a game with no pack."""

from typing import Annotated, Literal

from pydantic import Field

from autopilot.labels import as_option
from autopilot.nopack import choosing
from autopilot.nopack.session import NoPackSession
from autopilot.nopack.speech import read_speech
from autopilot.result import Result
from autopilot.tools import AnyCase, act_tool, assist


@assist("basic")
@act_tool
def do_action(session: NoPackSession, action: Annotated[Literal["text"], AnyCase]) -> Result:
    """text: read the whole speech into `heard`, stopping at a choice."""
    return read_speech(session)


@assist("basic")
@act_tool
def choose(
    session: NoPackSession, option: Annotated[str, Field(min_length=1, max_length=64, coerce_numbers_to_str=True)]
) -> Result:
    """Choose a menu entry by label (scrolls to it) or place in view ("1" is first), and read on. It works wherever a
    cursor can be seen to move, even with no `menu`."""
    return choosing.choose(session, as_option(option))
