"""Adds the audit trail, the operator's controls and the web server to a running game."""

import logging
import math
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field

from mcp.server.mcpserver import MCPServer

from common.errors import BadInput
from gbrig.games import offered_tools
from gbrig.settings import Settings
from hal.interface import FRAMES_PER_SECOND
from mcp_server.host import Host
from mcp_server.server import build_server
from mcp_server.supervision.audit import AuditTrail
from mcp_server.supervision.controls import Controls
from mcp_server.supervision.edits import report_edits
from mcp_server.supervision.oversight import Oversight
from mcp_server.supervision.policy import Policy
from mcp_server.web.tokens import Tokens, digest_of, new_token, with_token

log = logging.getLogger(__name__)

AUDIT_FILE, LATCH_FILE, QUESTIONS_FILE = "audit.jsonl", "controls.json", "questions.json"
NOBODY_CAN_RESUME = (
    "An earlier run left the controls at %r, so the agent cannot act, and this server has no operator to change that. "
    "Run `gbrig serve --http 8765` at a terminal with the same state folder, and resume play in the operator view."
)
RAM_LEAD_FRAMES = 10  # from a change in memory to its showing on screen


@dataclass(frozen=True, slots=True)
class Supervised:
    """An MCP server that is under supervision, with the address and tokens of its web pages."""

    server: MCPServer
    origin: str | None = None  # such as http://127.0.0.1:8765; None with no overlay
    token: str | None = field(default=None, repr=False)
    operator_token: str | None = field(default=None, repr=False)  # only if one was made for this run

    @property
    def url(self) -> str:
        """The address of the stream view, with the access token."""
        return with_token(f"{self.origin}/", self.token)

    @property
    def operator_url(self) -> str:
        """The address of the operator view. Its token is in the fragment, which browsers never send to a server."""
        return with_token(f"{self.origin}/operator", self.token) + (
            f"#{self.operator_token}" if self.operator_token else ""
        )


@contextmanager
def supervised(settings: Settings, host: Host, *, operator_is_here: bool = True) -> Iterator[Supervised]:
    """Build the MCP server with its audit trail and controls, and serve the web pages if an address is set.

    Set `operator_is_here` if a token can be shown to a person in private. One is then made if the settings have none.
    """
    web, address = settings.web, settings.web.address
    made = new_token() if address and operator_is_here and not web.operator_token_sha256 else None
    tokens = Tokens(web.token, digest_of(made) if made else web.operator_token_sha256)
    has_operator = bool(address and tokens.operator_digest)
    _check_tokens(tokens, settings.policy, has_operator=has_operator)
    oversight = Oversight(settings.policy, has_overlay=has_operator, questions_file=settings.state_dir / QUESTIONS_FILE)
    server = build_server(host, offered_tools(settings), oversight)
    with ExitStack() as parts:
        audit = parts.enter_context(closing(AuditTrail(settings.state_dir / AUDIT_FILE)))
        host.on_call.append(audit.call)
        controls = Controls(host, settings.state_dir / LATCH_FILE, tripwire_holds=settings.policy.tripwire == "hold")
        parts.callback(controls.close)
        if controls.mode != "agent" and not has_operator:
            log.warning(NOBODY_CAN_RESUME, controls.mode)
        controls.on_event.append(audit.event)
        oversight.questions.on_answer.append(audit.event)
        _audit_notices(host, audit)
        report_edits(host, audit.event)
        site = _on_the_web(settings, tokens, host, server, oversight, controls)
        yield Supervised(server, parts.enter_context(site) if address else None, web.token, made)


def _audit_notices(host: Host, audit: AuditTrail) -> None:
    """Write the host's current and future notices to the audit trail."""

    def note(kind: str, text: str) -> None:
        audit.event("notice", {"kind": kind, "text": text})

    host.notices.on_notice.append(note)
    for kind, text in host.notices.current.items():
        note(kind, text)


def _check_tokens(tokens: Tokens, policy: Policy, *, has_operator: bool) -> None:
    """Raise BadInput if the agent has the operator's token, or if a tripwire would hold with no operator."""
    if tokens.access and tokens.is_operator(tokens.access):
        raise BadInput("The operator's token is the same as the agent's. Make another with `gbrig token`.")
    if policy.tripwire == "hold" and not has_operator:
        raise BadInput(
            'policy.tripwire = "hold" needs an operator who can clear it: '
            "use --http or --overlay, and set web.operator_token_sha256 from `gbrig token`."
        )


@contextmanager
def _on_the_web(
    settings: Settings, tokens: Tokens, host: Host, server: MCPServer, oversight: Oversight, controls: Controls
) -> Iterator[str]:
    """Serve the overlay, the controls and, with --http, MCP. Yield the site's origin."""
    # Imported here, since FastAPI would slow the start of every plain stdio server.
    from mcp_server.overlay.routes import control_routes, page_routes
    from mcp_server.overlay.sampler import OverlaySampler
    from mcp_server.web.app import McpEndpoint
    from mcp_server.web.site import published

    lead_frames = RAM_LEAD_FRAMES + math.ceil(settings.lag_ms * FRAMES_PER_SECOND / 1000)
    settle_frames = lead_frames if settings.perception == "ram" else 0
    sampler = OverlaySampler(host, oversight, controls, settle_frames=settle_frames)
    routes = page_routes(sampler.feed)
    routes.include_router(control_routes(controls, oversight.questions))
    mcp = McpEndpoint(server, oversight.lease) if settings.web.http else None
    address = settings.web.address
    assert address
    with sampler, published(settings.web, address, routes, tokens, mcp=mcp, before_closing=sampler.close) as origin:
        yield origin
