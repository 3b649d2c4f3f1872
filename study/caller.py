"""The reference player's line to the server: tool calls, counted, with the last report kept."""

from typing import Any

from mcp import Client
from mcp.types import TextContent

from study.route import State

MOST_REPEATS = 60  # of one call that keeps running out of time


class Setback(Exception):
    """The step has to be begun again."""


class Defeat(Setback):
    """The party blacked out."""


class Caller:
    def __init__(self, client: Client) -> None:
        self._client = client
        self.state: State = {}  # as of the last action
        self.count = 0

    @property
    def in_battle(self) -> bool:
        return self.state.get("scene") == "battle"

    async def act(self, tool: str, **arguments: Any) -> None:
        """See it through. A battle that begins, or a question, is the caller's to deal with."""
        for _ in range(MOST_REPEATS):
            self.state = await self.ask(tool, **arguments)
            if self.state["outcome"] != "timeout":
                break
        reason = self.state.get("reason", "")
        if self.state.get("cause") == "blacked_out":
            raise Defeat(reason)
        if self.state["outcome"] != "done" and not self.in_battle:
            raise Setback(f"{tool}: {reason}")

    async def ask(self, tool: str, **arguments: Any) -> State:
        self.count += 1
        result = await self._client.call_tool(tool, arguments)
        if result.is_error:
            raise Setback(" ".join(part.text for part in result.content if isinstance(part, TextContent)))
        return result.structured_content or {}
