"""The `gbrig serve` command, which runs the MCP server."""

import sys
import threading
from typing import TYPE_CHECKING

import click

from common.errors import StillRunning
from gbrig.options import with_settings
from gbrig.process import close_on_signal, exit_soon, importing_quickly, log_to_stderr
from gbrig.settings import Settings
from mcp_server.supervision.policy import Policy
from mcp_server.web.settings import WebSettings

if TYPE_CHECKING:
    from gbrig.supervision import Supervised


@click.command("serve")
@with_settings()
@click.option("--http", metavar="[HOST:]PORT", help=WebSettings.model_fields["http"].description)
@click.option("--overlay", metavar="[HOST:]PORT", help=WebSettings.model_fields["overlay"].description)
@click.option("--read-only", is_flag=True, help=Policy.model_fields["read_only"].description)
def command(settings: Settings, http: str | None, overlay: str | None, read_only: bool) -> None:
    """Run the game, and offer it to an agent over MCP: on stdio, or on HTTP with the overlay."""
    with importing_quickly():
        from gbrig.assembly import open_host
        from gbrig.supervision import supervised

    policy = settings.policy.model_copy(update={"read_only": read_only or settings.policy.read_only})
    settings = settings.model_copy(update={"web": settings.web.with_flags(http, overlay), "policy": policy})
    # A client reads its stdio server's stderr, and an agent may read a log, so only a terminal is shown a token.
    at_a_terminal = bool(settings.web.http) and sys.stderr.isatty()
    log_to_stderr()
    try:
        with open_host(settings) as host:
            close_on_signal(host.close)
            with supervised(settings, host, operator_is_here=at_a_terminal) as served:
                if served.origin:
                    _print_addresses(settings.web, served, with_tokens=at_a_terminal)
                if settings.web.http:
                    threading.Event().wait()
                else:
                    served.server.run()
    except StillRunning:
        exit_soon()
        raise


def _print_addresses(web: WebSettings, served: "Supervised", *, with_tokens: bool) -> None:
    lines = [f"MCP            {served.origin}/mcp"] if web.http else []
    lines.append(f"Stream view    {served.url if with_tokens else f'{served.origin}/'}")
    lines.append(f"Operator view  {served.operator_url if with_tokens else f'{served.origin}/operator'}")
    if not (served.operator_token or web.operator_token_sha256):
        lines.append("The controls are locked, as there is no operator's token. `gbrig token` makes one.")
    click.echo("\n".join(lines), err=True)
