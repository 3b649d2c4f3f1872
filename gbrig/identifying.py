"""Has a console's tools find out whose game it is, before they use or add to a playthrough's memory."""

import functools
from dataclasses import replace

from autopilot.progress.trainer_id import look_at_trainer_id
from autopilot.result import Result
from autopilot.session import Session
from mcp_server.registry import ActTool, Tool

# These open menus or travel by themselves. A tool that makes the agent's own presses must make no others.
LOOK_BEFORE = {
    *("navigate_to", "navigate_smart", "talk_to", "hunt", "train"),
    *("refresh_state", "save_game", "manage_item", "manage_party", "use_item", "use_field_move"),
    "set_battle_policy",  # the policy is kept with the playthrough
}
LOOK_AFTER = {"continue_game"}


def identifying(name: str, tool: Tool) -> Tool:
    """The same tool, which also looks at the trainer's ID if it is one of those that may."""
    if not isinstance(tool, ActTool) or name not in LOOK_BEFORE | LOOK_AFTER:
        return tool
    act = tool.run

    @functools.wraps(act)
    def run(session: Session, /, *arguments: object, **named: object) -> Result:
        if name in LOOK_BEFORE:
            look_at_trainer_id(session)
        result = act(session, *arguments, **named)
        if name in LOOK_AFTER and result.done:
            look_at_trainer_id(session)
        return result

    return replace(tool, run=run)
