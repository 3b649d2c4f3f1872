"""The flags and help of `gbrig play`."""

from collections.abc import Callable
from typing import Any

import click

from gbrig.options import with_settings
from gbrig.settings import Settings
from mcp_server.web.settings import WebSettings
from study.llm.settings import PlaySettings, require_extra


def _flag(name: str, **shape: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Return a click option for one field of the [play] settings, with that field's description as its help."""
    about = PlaySettings.model_fields[name].description
    return click.option(f"--{name.replace('_', '-')}", name, default=None, help=about, **shape)


@click.command("play")
@_flag("llm", metavar="PROVIDER:MODEL")
@_flag("base_url", metavar="URL")
@_flag("prompt")
@click.option("--goal", help="Stop at this milestone of `gbrig simulate`, and exit 0 only if it was reached.")
@_flag("max_calls", metavar="N")
@_flag("max_tokens", metavar="N")
@_flag("max_usd", metavar="DOLLARS")
@_flag("context_tokens", metavar="N")
@_flag("force_calls", is_flag=True)
@_flag("save_over", is_flag=True)
@click.option("--fresh", is_flag=True, help="Begin a new conversation and count from zero. The game's save stays.")
@click.option("--overlay", metavar="[HOST:]PORT", help="Serve the overlay on [HOST:]PORT.")
@with_settings(replies="brief")
def command(settings: Settings, goal: str | None, fresh: bool, overlay: str | None, **flags: object) -> None:
    """Have a language model play, unattended. Repeat the command to go on where it stopped."""
    given = {name: value for name, value in flags.items() if value is not None}
    chosen = settings.play.with_flags(given)
    # The model is the only client, so an address that the settings give to MCP serves the overlay alone.
    web: WebSettings = settings.web.with_flags(None, overlay or settings.web.overlay or settings.web.http)
    require_extra()

    from gbrig.runners.play import play

    if not play(settings.model_copy(update={"play": chosen, "web": web}), goal, fresh=fresh):
        raise SystemExit(1)
