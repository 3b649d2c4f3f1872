"""The state that the MCP server shares with the overlay and the operator's controls."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from mcp_server.supervision.lease import PadLease
from mcp_server.supervision.policy import Policy
from mcp_server.supervision.questions import Questions


class RunningCall(NamedTuple):
    """The tool name, arguments and start time of a call that has not returned yet."""

    tool: str
    arguments: Mapping[str, object]
    started_at: float  # Unix time


class Oversight:
    """Holds the supervision state that the MCP server shares with the operator's pages.

    That is the operator's policy, the agent's questions, which client has the buttons, reported spending and the
    running calls.
    """

    def __init__(self, policy: Policy, *, has_overlay: bool = False, questions_file: Path | None = None) -> None:
        self.policy = policy
        self.questions = Questions(on_overlay=has_overlay, file=questions_file)
        self.lease = PadLease(policy.pad_idle_s)
        self.spending: object = None  # as the client last reported it, unchecked
        self.under_way: dict[object, RunningCall] = {}
