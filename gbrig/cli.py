"""The `gbrig` command."""

import importlib
import pkgutil
from typing import Any

import click

from common.errors import GbrigError
from gbrig import commands
from gbrig.process import importing_quickly, log_verbosely, start_quickly

verbose = click.option(
    "-v",
    "--verbose",
    count=True,
    expose_value=False,
    callback=lambda _context, _option, count: log_verbosely(count),
    help="Log each tool call to stderr. Twice, also each press, screen and message.",
)


class Commands(click.Group):
    """Imports a subcommand only when it is asked for, so that each starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        with importing_quickly():
            command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command if any(each.name == "verbose" for each in command.params) else verbose(command)

    def invoke(self, ctx: click.Context) -> Any:
        start_quickly()
        try:
            return super().invoke(ctx)
        except GbrigError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly on this one
        except OSError as error:
            raise click.ClickException(f"{error}. Check the path, its permissions and the free space.") from error


@click.group(cls=Commands)
@verbose
@click.version_option(package_name="gbrig")
def main() -> None:
    """Let an AI agent play a Game Boy, real or emulated, over MCP."""
