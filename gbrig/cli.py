"""The `gbrig` command."""

import importlib
import pkgutil
from typing import Any

import click

from gbrig import commands
from gbrig.process import importing_quickly, start_quickly
from hal.errors import GbrigError


class Commands(click.Group):
    """Imports a subcommand only when it is asked for, so that each starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        with importing_quickly():
            command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command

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
@click.version_option(package_name="gbrig")
def main() -> None:
    """Let an AI agent play a Game Boy, real or emulated, over MCP."""
