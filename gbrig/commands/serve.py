"""gbrig serve"""

import click

from gbrig.options import with_settings
from gbrig.settings import Settings


@click.command("serve")
@with_settings()
def command(settings: Settings) -> None:
    """Run the game, and offer it to an agent over MCP on stdio."""
    from gbrig.assembly import offered_tools, open_host
    from gbrig.process import close_on_signal, log_to_stderr
    from mcp_server.server import build_server

    log_to_stderr()
    with open_host(settings) as host:
        close_on_signal(host.close)
        build_server(host, offered_tools(settings)).run()
