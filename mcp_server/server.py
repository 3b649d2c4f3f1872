"""Offers the tools over MCP."""

import asyncio
import inspect
import json
import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib import metadata
from typing import Any

import anyio.from_thread
import anyio.to_thread
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.tools import Tool as SdkTool
from mcp.types import CallToolResult, InputRequiredResult, TextContent, ToolAnnotations
from mcp.types import Tool as ListedTool
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from autopilot.budget import Checkpoint
from autopilot.disclosure import Neutral
from autopilot.result import Result
from autopilot.session import Session
from autopilot.state import GameState
from autopilot.tools import ActTool, Needs, ObserveTool, Tool
from common.errors import BadInput, GbrigError
from mcp_server.brief import Clients, Conversation
from mcp_server.guide import playing_guide
from mcp_server.hangup import until_hangup
from mcp_server.host import HUNG_TIMEOUT_S, Call, Host, Reply
from mcp_server.pictures import image_content
from mcp_server.registry import QuestionTool, Scope, Toolbox, is_read_only, useless_tools
from mcp_server.schemas import strict_tool
from mcp_server.state_resource import StateResource, session_id
from mcp_server.supervision.asking import PROGRESS_EVERY_S, InputNeeded, ask
from mcp_server.supervision.lease import ClientIdentity
from mcp_server.supervision.oversight import Oversight, RunningCall
from mcp_server.supervision.policy import Policy

log = logging.getLogger(__name__)

MAX_RESTRAINED_WAIT_S = 45  # clients commonly give up after a minute
POLL_S = 0.05
MAX_NAME = 80
BRIEF = "brief reply"  # the key under which `_call` hands the brief reply to `_recorded`
SPENDING_KEY, CONVERSATION_KEY = "gbrig/spending", "gbrig/conversation"
IN_PROCESS = ClientIdentity("gbrig.api", None, None), ""

Arguments = dict[str, Any]
Response = CallToolResult | InputRequiredResult


def build_server(host: Host, tools: Toolbox, oversight: Oversight | None = None) -> "GameServer":
    """Return an MCP server that offers these tools on the host's game."""
    return GameServer(host, tools, oversight or Oversight(Policy()))


class GameServer(MCPServer):
    """The MCP server. It runs each tool on the host, records every call, and shortens replies if set to."""

    def __init__(self, host: Host, tools: Toolbox, oversight: Oversight) -> None:
        self._host, self._toolbox, self._oversight = host, tools, oversight
        self._offers: dict[tuple[str, Tool], SdkTool] = {}
        state = StateResource(host)
        super().__init__(
            "gbrig",
            instructions=self._guide(),
            version=metadata.version("gbrig"),
            subscriptions=state,
            log_level=None,
            middleware=[self._greet],
        )
        self._clients = Clients()
        self._announced = self._listed(), host.game.plugin.guide  # as clients last learnt them
        self._subscriber = state
        host.on_game.append(lambda _: self._clients.forget())
        state.offer_on(self)
        host.news.append(oversight.questions.remark)

    @property
    def _tools(self) -> Mapping[str, Tool]:
        """The tools of the game that is running."""
        game = self._host.running
        return self._toolbox.no_pack if game and game.state.no_pack is not None else self._toolbox

    def _listed(self) -> dict[str, Tool]:
        """Return the tools to list. With brief replies, those of no use in this game are left out."""
        hidden = useless_tools(self._tools, self._host.running) if self._host.brief_replies else set()
        return {name: tool for name, tool in self._tools.items() if name not in hidden}

    def _guide(self) -> str:
        """Return the playing guide for the game that is running."""
        game = self._host.running
        usable = self._tools.keys() - useless_tools(self._tools, game)
        return playing_guide(game.plugin.guide, usable, game.state.disclosure) if game else playing_guide("", usable)

    async def list_tools(self) -> list[ListedTool]:
        offers = (self._offer(name, tool) for name, tool in self._listed().items())
        return [
            ListedTool(
                name=one.name, description=one.description, input_schema=one.parameters, annotations=one.annotations
            )
            for one in offers
        ]

    async def _greet(self, ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
        """Give a client that connects the present guide. One with no session has restarted, and is told all afresh."""
        if ctx.method == "server/discover":
            self._clients.forget_sessionless(_name(ctx))
        elif ctx.method == "initialize" and ctx.request is None:
            self._clients.forget_sessionless(None)
        result = await call_next(ctx)
        if ctx.method in ("server/discover", "initialize") and isinstance(result, dict):
            return result | {"instructions": self._guide()}
        return result

    async def _follow_the_game(self, reply: Reply, context: Context[Any, Any]) -> Reply:
        """If the game has changed its tools, tell the client so, and add any new guide to the reply."""
        if not self._host.running or (listed := self._listed()) == self._announced[0]:
            return reply
        is_another_game = self._host.game.plugin.guide != self._announced[1]
        self._announced = listed, self._host.game.plugin.guide
        await _announce_tools(context)
        return replace(reply, content=reply.content | {"guide": self._guide()}) if is_another_game else reply

    async def call_tool(self, name: str, arguments: Arguments, context: Context[Any, Any] | None = None) -> Response:
        """Call a tool. A call with an unknown name or bad arguments never reaches one, so it is recorded here."""
        # A tool that needs a pack is not listed without one, but a call to it is told why.
        tool = self._tools.get(name) or self._toolbox.get(name)
        try:
            if tool is None:
                raise ToolError(f"Unknown tool: {name}")
            context = context or Context(mcp_server=self, subscriptions=self._subscriber)
            response: Response = await self._offer(name, tool).run(arguments, context, convert_result=True)
            return response
        except ToolError as error:
            if tool is None or isinstance(error.__cause__, ValidationError):
                with self._recorded(name[:MAX_NAME], arguments) as told:
                    told["error"] = str(error)
            raise

    def call_in_process(self, name: str, arguments: Arguments) -> dict[str, Any] | None:
        """Run a tool on this thread, without the protocol's cost, and return its fields. A refusal raises ToolError.

        Return None, having done nothing, for a call that needs the protocol: a question, or one that is malformed.
        """
        if name not in self._tools or isinstance(tool := self._tools[name], QuestionTool):
            return None
        try:
            checked = self._offer(name, tool).fn_metadata.validate_arguments(arguments)
        except ValidationError:
            return None
        reply = self._call(name, tool, checked, IN_PROCESS, lambda: None, self._host.now)
        fields: dict[str, Any] = json.loads(json.dumps(reply.content))  # plain lists and strings, as a client gets
        return fields

    def _offer(self, name: str, tool: Tool) -> SdkTool:
        """Return the MCP SDK's form of a tool, which is made when it is first needed."""
        if (name, tool) not in self._offers:
            self._offers[name, tool] = self._wrap(name, tool)
        return self._offers[name, tool]

    def _wrap(self, name: str, tool: Tool) -> SdkTool:
        """Wrap one of gbrig's tools as a tool of the MCP SDK."""

        async def handler(context: Context[Any, Any], **arguments: Any) -> Response:
            with until_hangup(context.request_context):
                return await answer(context, arguments)
            raise ToolError("The client's connection closed.")

        async def answer(context: Context[Any, Any], arguments: Arguments) -> Response:
            if (meta := context.request_context.meta) and SPENDING_KEY in meta:
                self._oversight.spending = dict(meta)[SPENDING_KEY]
            if isinstance(tool, QuestionTool):
                return await self._ask(name, tool, arguments, context)
            client = _caller(context), str(dict(meta or {}).get(CONVERSATION_KEY, ""))[:MAX_NAME]
            call = partial(self._call, name, tool, arguments, client, _checkpoint(context), self._host.now)
            return _result(await self._follow_the_game(await _in_a_thread(self._host, call), context))

        # The agent sees the tool's own arguments, without the first, which the server supplies.
        _, *parameters = inspect.signature(tool.run).parameters.values()
        context = inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=Context)
        handler.__signature__ = inspect.Signature([*parameters, context])  # type: ignore[attr-defined]
        return strict_tool(handler, name, tool.run.__doc__ or "", ToolAnnotations(read_only_hint=is_read_only(tool)))

    async def _ask(self, name: str, tool: QuestionTool, arguments: Arguments, context: Context[Any, Any]) -> Response:
        """Run a tool that puts a question to a person, and record the call."""
        questions, wait_s = self._oversight.questions, self._oversight.policy.answer_wait_s
        asker = partial(ask, questions, context, wait_s, asker=_caller(context).name)
        with self._recorded(name, arguments) as told:
            try:
                told |= (await tool.run(asker, **arguments)).details
            except InputNeeded as needed:
                told["outcome"] = "input_required"
                return needed.result
        return _result(Reply(told))

    def _call(
        self, name: str, tool: Tool, arguments: Arguments, client: Conversation, checkpoint: Checkpoint, arrived_at: int
    ) -> Reply:
        """Run a tool on this thread, record the call, and return the reply, shortened if brief replies are on."""
        with self._recorded(name, arguments) as told:
            if isinstance(tool, ObserveTool):
                game_state = self._host.game.state
                with game_state.lock:
                    _check_needs(tool, game_state)
                    reply = self._host.answer(tool.run(game_state, **arguments), tool.tags)
            else:
                with self._oversight.lease.held_by(client[0]):
                    reply = _act(self._host, name, tool, arguments, checkpoint, arrived_at)
            told |= reply.content
            if self._host.brief_replies and reply.report:
                memory = self._clients.told(client, self._host.game.state.reporter.new_client)
                reply = Reply(memory.reply(reply.report), reply.pictures)
                told[BRIEF] = reply.content
        return reply

    @contextmanager
    def _recorded(self, name: str, arguments: Mapping[str, object]) -> Iterator[dict[str, Any]]:
        """Time a call, and pass it to the host's listeners however it ends. The block fills the yielded reply."""
        started_at, began, first_frame = time.time(), time.monotonic(), _frame(self._host)
        told: dict[str, Any] = {}
        self._oversight.under_way[ticket := object()] = RunningCall(name, arguments, started_at)
        try:
            yield told
        except (GbrigError, OSError) as error:
            told["error"] = str(error)
            raise ToolError(str(error)) from error
        except BaseException:
            told["error"] = "The call was cancelled, or failed."
            raise
        finally:
            del self._oversight.under_way[ticket]
            seconds, brief = time.monotonic() - began, told.pop(BRIEF, None)
            call = Call(name, arguments, told, started_at, seconds, first_frame, _frame(self._host), brief)
            ending = told.get("error") or told.get("cause") or told.get("outcome", "answered")
            log.info("%s %r: %s in %.2f s", name, arguments, ending, call.seconds)
            for listener in self._host.on_call:
                listener(call)


async def _in_a_thread(host: Host, call: Callable[[], Reply]) -> Reply:
    """Run the call on a worker thread. If the emulator hangs, abandon the thread and raise ToolError."""

    async def give_up_if_hung(scope: anyio.CancelScope) -> None:
        hung_polls = 0
        while hung_polls <= HUNG_TIMEOUT_S:
            await anyio.sleep(1)
            hung_polls = hung_polls + 1 if host.hang else 0
        scope.cancel()

    with anyio.CancelScope() as scope:
        watch = asyncio.create_task(give_up_if_hung(scope))
        try:
            return await anyio.to_thread.run_sync(call, abandon_on_cancel=True)
        finally:
            watch.cancel()
    raise ToolError(host.hang)


def _act(host: Host, name: str, tool: Tool, arguments: Arguments, checkpoint: Checkpoint, arrived_at: int) -> Reply:
    """Run a tool that presses buttons or switches the emulator on or off.

    While the agent may not act, as in an operator's pause, the `wait` tool waits until it may.
    """
    if name == "wait" and host.restraint:
        _wait_for_release(host, arguments["seconds"], checkpoint)
        arguments, arrived_at = {"seconds": 0}, host.now
    if isinstance(tool, ActTool):
        return host.act(name, arguments, partial(_play, tool, arguments), checkpoint, arrived_at, tool.tags)
    with host.turn(checkpoint):
        if host.restraint:
            return Reply({"outcome": "interrupted", "reason": host.restraint, "cause": "restrained"})
        return host.answer(tool.run(host, **arguments))


def _play(tool: ActTool, arguments: Arguments, session: Session[Any]) -> Result:
    """Run a tool that plays the game, after checking that the game has what the tool needs."""
    _check_needs(tool, session.state)
    return tool.run(session, **arguments)


def _check_needs(tool: Tool, state: GameState[Any]) -> None:
    """Raise BadInput if the tool needs a game pack (a plug-in that reads the screens) and the cartridge has none.

    The reverse can happen too, to a call that was waiting while the game changed.
    """
    if Needs.PACK in tool.tags and state.no_pack:
        state.require_pack()
    if Scope.NO_PACK in tool.tags and not state.no_pack:
        raise BadInput(Neutral("The game has changed, and its tools with it. Call again."))


def _wait_for_release(host: Host, seconds: float, checkpoint: Checkpoint) -> None:
    """Sleep until the agent may act again, for `seconds` at most, so that it need not keep calling."""
    end = time.monotonic() + min(seconds, MAX_RESTRAINED_WAIT_S)
    while host.restraint and host.running and time.monotonic() < end:
        checkpoint()
        time.sleep(POLL_S)


def _checkpoint(context: Context[Any, Any]) -> Checkpoint:
    """Return a function for a tool's thread to call often.

    It raises if the call was cancelled, and reports progress.
    """
    began = reported = time.monotonic()

    def checkpoint() -> None:
        nonlocal reported
        anyio.from_thread.check_cancelled()
        if time.monotonic() - reported >= PROGRESS_EVERY_S:
            reported = time.monotonic()
            anyio.from_thread.run(context.report_progress, round(reported - began), None, "Playing")

    return checkpoint


def _caller(context: Context[Any, Any]) -> ClientIdentity:
    """Return who made this call: the client's name, its machine and its session."""
    asked = context.request_context
    return ClientIdentity(_name(asked), asked.request.client.host if asked.request else None, session_id(asked))


def _name(context: ServerRequestContext[Any, Any]) -> str:
    """Return the name that the client gave itself."""
    about = context.session.client_params
    return about.client_info.name[:MAX_NAME] if about else "unnamed"


async def _announce_tools(context: Context[Any, Any]) -> None:
    """Tell the client that the list of tools has changed, in its version of the protocol."""
    if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
        await context.notify_tools_changed()
    else:
        await context.session.send_tool_list_changed()


def _result(reply: Reply) -> CallToolResult:
    """Turn a reply into an MCP result: JSON text, with either pictures or structured content."""
    text = TextContent(type="text", text=json.dumps(reply.content, ensure_ascii=False, separators=(",", ":")))
    if reply.pictures:  # Codex and opencode forward only structured content when there is any, and drop the pictures
        return CallToolResult(content=[text, *map(image_content, reply.pictures)])
    return CallToolResult(content=[text], structured_content=reply.content)


def _frame(host: Host) -> int:
    """Return the frame of the last look at the game, or 0 if it is off."""
    game = host.running
    return game.state.now if game else 0
