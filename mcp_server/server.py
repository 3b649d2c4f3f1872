"""Offers the tools over MCP."""

import inspect
import json
import time
from collections.abc import Callable, Mapping
from importlib import metadata, resources
from typing import Any

import anyio.from_thread
import anyio.to_thread
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.tools import Tool as SdkTool
from mcp.types import CallToolResult, TextContent, ToolAnnotations

from hal.errors import GbrigError
from mcp_server.host import Call, Host, Reply
from mcp_server.pictures import image_content
from mcp_server.registry import ActTool, ObserveTool, Tool
from mcp_server.schemas import strict_tool

PROGRESS_EVERY_S = 2


def playing_guide() -> str:
    return resources.files("mcp_server").joinpath("guide.md").read_text(encoding="utf-8")


def build_server(host: Host, tools: Mapping[str, Tool]) -> MCPServer:
    offered = [_offer(host, name, tool) for name, tool in tools.items()]
    version = metadata.version("gbrig")
    return MCPServer("gbrig", instructions=playing_guide(), version=version, tools=offered, log_level=None)


def _offer(host: Host, name: str, tool: Tool) -> SdkTool:
    async def handler(context: Context[Any, Any], **arguments: Any) -> CallToolResult:
        reply = await anyio.to_thread.run_sync(_call, host, name, tool, arguments, _checkpoint(context))
        text = TextContent(type="text", text=json.dumps(reply.content, ensure_ascii=False, separators=(",", ":")))
        return CallToolResult(content=[text, *map(image_content, reply.pictures)], structured_content=reply.content)

    # The agent sees the tool's own arguments, without the first, which the server supplies.
    _, *parameters = inspect.signature(tool.run).parameters.values()
    context = inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=Context)
    handler.__signature__ = inspect.Signature([*parameters, context])  # type: ignore[attr-defined]
    read_only = isinstance(tool, ObserveTool) and tool.read_only
    return strict_tool(handler, name, tool.run.__doc__ or "", ToolAnnotations(read_only_hint=read_only))


def _checkpoint(context: Context[Any, Any]) -> Callable[[], None]:
    """For a tool's thread to call often: it raises if the call was cancelled, and reports progress."""
    began = reported = time.monotonic()

    def checkpoint() -> None:
        nonlocal reported
        anyio.from_thread.check_cancelled()
        if time.monotonic() - reported >= PROGRESS_EVERY_S:
            reported = time.monotonic()
            anyio.from_thread.run(context.report_progress, round(reported - began), None, "Playing")

    return checkpoint


def _call(host: Host, name: str, tool: Tool, arguments: dict[str, Any], checkpoint: Callable[[], None]) -> Reply:
    started_at, began, first_frame = time.time(), time.monotonic(), _frame(host)
    content: Mapping[str, object] = {"error": "The call was cancelled, or failed."}
    try:
        reply = _dispatch(host, name, tool, arguments, checkpoint)
        content = reply.content
        return reply
    except (GbrigError, OSError) as error:
        content = {"error": str(error)}
        raise ToolError(str(error)) from error
    finally:
        call = Call(name, arguments, content, started_at, time.monotonic() - began, first_frame, _frame(host))
        for listener in host.on_call:
            listener(call)


def _dispatch(host: Host, name: str, tool: Tool, arguments: dict[str, Any], checkpoint: Callable[[], None]) -> Reply:
    if isinstance(tool, ActTool):
        return host.act(name, arguments, lambda session: tool.run(session, **arguments), checkpoint)
    if isinstance(tool, ObserveTool):
        watcher = host.game.watcher
        with watcher.lock:
            return host.answer(tool.run(watcher, **arguments))
    with host.turn(checkpoint):
        if host.restraint:
            return Reply({"outcome": "interrupted", "reason": host.restraint})
        return host.answer(tool.run(host, **arguments))


def _frame(host: Host) -> int:
    game = host.running
    return game.watcher.now if game else 0
