"""The MCP client through which a language model calls the game's tools."""

import base64
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib import metadata
from typing import Any, cast

from mcp import Client
from mcp.server.mcpserver import MCPServer
from mcp.shared.exceptions import MCPError
from mcp.types import ImageContent, Implementation, RequestParamsMeta
from pydantic_ai.messages import BinaryContent
from pydantic_ai.tools import ToolDefinition

from study.client import open_client
from study.replies import fields_of, text_of


@dataclass(frozen=True)
class ToolReply:
    """The result of one tool call. `refused` means that the server returned an error."""

    text: str
    fields: dict[str, Any]
    pictures: list[BinaryContent]
    refused: bool


class GameTools:
    """Lists and calls the server's tools for a language model."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self.guide = client.instructions or ""
        self.definitions: list[ToolDefinition] = []
        self.spending: dict[str, float] = {}  # goes with each call, for the overlay and a study's referee
        self._conversation = uuid.uuid4().hex

    def __contains__(self, name: str) -> bool:
        return any(tool.name == name for tool in self.definitions)

    def begin_conversation(self) -> None:
        """Tell the server that the model has forgotten earlier replies, so that the next brief one is complete."""
        self._conversation = uuid.uuid4().hex

    async def refresh(self) -> None:
        """Fetch the list of tools. It is sorted by name, so that the provider's prompt cache stays valid."""
        listed = sorted((await self._client.list_tools()).tools, key=lambda tool: tool.name)
        self.definitions = [
            ToolDefinition(name=tool.name, description=tool.description, parameters_json_schema=tool.input_schema)
            for tool in listed
        ]

    async def call(self, name: str, /, **arguments: Any) -> ToolReply:
        """Call a tool. A protocol error comes back as a refused reply, for the model to read."""
        meta = {"gbrig/spending": self.spending, "gbrig/conversation": self._conversation}
        try:
            result = await self._client.call_tool(name, arguments, meta=cast("RequestParamsMeta", meta))
        except MCPError as error:
            return ToolReply(str(error), {}, [], refused=True)
        self.guide = fields_of(result).get("guide", self.guide)  # it comes when another game is running
        images = [part for part in result.content if isinstance(part, ImageContent)]
        return ToolReply(
            text=text_of(result),
            fields=fields_of(result),
            pictures=[BinaryContent(base64.b64decode(image.data), media_type=image.mime_type) for image in images],
            refused=bool(result.is_error),
        )


@asynccontextmanager
async def connect(server: MCPServer) -> AsyncIterator[GameTools]:
    about = Implementation(name="gbrig play", version=metadata.version("gbrig"))
    async with open_client(server, client_info=about, cache=None) as client:
        yield GameTools(client)
