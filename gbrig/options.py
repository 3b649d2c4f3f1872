"""The command-line flags that several commands share. Each takes its help from the setting of the same name."""

import functools
from collections.abc import Callable
from pathlib import Path
from types import NoneType
from typing import Any, get_args

import click

from common.documents import expand_home
from gbrig.settings import Settings, load_settings
from hal.bench.rigs import RIGS

Command = Callable[..., Any]


class FullPath(click.Path):
    """A click path that expands ~, and is made absolute from the working folder.

    Left relative, it would be taken from the settings file's folder, as the paths in that file are.
    """

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        try:
            path = expand_home(Path(value))
        except ValueError as error:
            self.fail(f"{error}.", param, ctx)
        return Path(super().convert(path, param, ctx)).absolute()  # type: ignore[arg-type]


FILE, FOLDER = FullPath(dir_okay=False, path_type=Path), FullPath(file_okay=False, path_type=Path)


def _choice(setting: str) -> dict[str, Any]:
    """Return the click arguments that limit a flag to the values of its setting."""
    values = get_args(Settings.model_fields[setting].annotation)
    return {"type": click.Choice(get_args(values[0]) if NoneType in values else values, case_sensitive=False)}


FLAGS: dict[str, dict[str, Any]] = {
    "hal": _choice("hal"),
    "perception": _choice("perception"),
    "assist": _choice("assist"),
    "replies": _choice("replies"),
    "rom": {"type": FILE},
    "game": {"metavar": "NAME|none"},
    "save": {"type": FILE},
    "playthrough": {"metavar": "NAME"},
    "model": _choice("model"),
    "rig": {"type": click.Choice(list(RIGS))},
    "lag_ms": {"type": int},
    "speed": {"type": float},
    "seed": {"type": int},
    "shadow": {"is_flag": True},
    "ram_scope": _choice("ram_scope"),
    "seen_only": {"is_flag": True},
    "hints": {"is_flag": True},
    "window": {"is_flag": True},
    "record": {"type": FOLDER},
    "state_dir": {"type": FOLDER},
    "profile_folders": {"type": FOLDER, "multiple": True},
    "rom_folders": {"type": FOLDER, "multiple": True},
}


def with_settings(*names: str, **defaults: Any) -> Callable[[Command], Command]:
    """Give a command --settings and the named flags (or all), and pass it the loaded Settings as `settings`."""
    names = names or tuple(FLAGS)

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(settings_file: Path | None, **arguments: Any) -> Any:
            flags = {name: value for name in names if (value := arguments.pop(name)) not in (None, ())}
            return command(settings=load_settings(settings_file, flags, defaults), **arguments)

        about_file = "A TOML file of settings. The default is settings.toml in your configuration folder."
        decorated: Command = click.option("--settings", "settings_file", type=FILE, help=about_file)(run)
        for name in reversed(names):
            decorated = _option(name, defaults)(decorated)
        return decorated

    return decorate


def _option(name: str, defaults: dict[str, Any]) -> Callable[[Command], Command]:
    """Return the click option for a setting. Its value is None unless the flag is given, so the file can set it."""
    setting, shape = Settings.model_fields[name], FLAGS[name]
    flag = "--" + name.replace("_", "-").removesuffix("s" if shape.get("multiple") else "")
    if shape.get("is_flag"):
        flag += "/--no" + flag[1:]
    default = defaults.get(name, setting.default)
    shown = f"  [default: {default}]" if isinstance(default, str | int | float) and not shape.get("is_flag") else ""
    return click.option(flag, name, default=None, help=f"{setting.description}{shown}", **shape)
