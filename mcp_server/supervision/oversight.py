"""What the MCP server shares with those who watch it."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from mcp_server.supervision.lease import PadLease
from mcp_server.supervision.policy import Policy
from mcp_server.supervision.questions import Questions


class Begun(NamedTuple):
    tool: str
    arguments: Mapping[str, object]
    started_at: float  # Unix time


class Oversight:
    def __init__(self, policy: Policy, *, has_overlay: bool = False, questions_file: Path | None = None) -> None:
        self.policy = policy
        self.questions = Questions(on_overlay=has_overlay, file=questions_file)
        self.lease = PadLease(policy.pad_idle_s)
        self.spending: object = None  # as the client last reported it, unchecked
        self.under_way: dict[object, Begun] = {}
