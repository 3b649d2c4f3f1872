"""Writes the pages that are made from the code. Run it as `uv run python docs/generate.py`."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import anyio
import click
from mcp.types import Tool
from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from autopilot.assist import LEVELS
from gbrig.assembly import open_server
from gbrig.cli import main
from gbrig.games import all_tools
from gbrig.settings import Settings
from mcp_server.guide import playing_guide
from mcp_server.registry import acts
from pokemon.game import PokemonGame
from study.ab.plan import Plan

ROOT = Path(__file__).parent.parent
GENERATED = "<!-- Written by docs/generate.py: edit the code, not this page. -->"
SKILL_HEADER = """---
name: play-game-boy
description: Play Pokémon Red, or another Game Boy game, through the gbrig MCP server's tools.
---
"""
LIMITS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "maxLength": "length ≤", "maxItems": "count ≤"}


class InlineEnums(GenerateJsonSchema):
    """A JSON schema generator that lists an enum's values in place, with no reference."""

    def generate_inner(self, schema: Any) -> JsonSchemaValue:
        if schema["type"] == "enum":
            return {"enum": [member.value for member in schema["members"]]}
        return super().generate_inner(schema)


def pages() -> dict[Path, str]:
    """Return the text of each generated page, by its path."""
    return {
        ROOT / "docs/reference/tools.md": _page("Tools", _tools()),
        ROOT / "docs/reference/commands.md": _page("Commands", _commands()),
        ROOT / "docs/reference/settings.md": _page("Settings", _keys(Settings)),
        ROOT / "docs/reference/plans.md": _page("Study plans", _keys(Plan)),
        ROOT / ".claude/skills/play-game-boy/SKILL.md": f"{SKILL_HEADER}\n{playing_guide(PokemonGame.guide)}",
    }


def _page(title: str, blocks: Iterator[str]) -> str:
    return "\n\n".join([f"# {title}", GENERATED, *blocks]) + "\n"


def _tools() -> Iterator[str]:
    """Yield each tool as it is at full assistance, and then those that differ in a game with no pack."""
    with_pack, no_pack = (_listed(game=game) for game in (None, "none"))
    yield "Each tool is shown at `full`. At a lower [level of assistance](../assistance.md) it may do less."
    acting = {name for name, tool in all_tools().items() if acts(tool)}
    for heading, does_act in (("Tools that cannot press", False), ("Act tools", True)):
        yield f"## {heading}"
        yield from (text for name, text in with_pack.items() if (name in acting) == does_act)
    yield "## Tools of a game with no pack"
    yield from (text for name, text in no_pack.items() if text != with_pack.get(name))


def _listed(game: str | None) -> dict[str, str]:
    """Return the description of each tool that a server lists for this game, with the lowest level that has it."""
    described: dict[str, str] = {}
    lowest: dict[str, str] = {}
    for level in LEVELS:
        with tempfile.TemporaryDirectory() as state:
            settings = Settings(speed=0, state_dir=Path(state), game=game, assist=level)
            with open_server(settings) as server:
                listed = anyio.run(server.list_tools)
        described = {tool.name: _tool(tool, lowest.setdefault(tool.name, level)) for tool in listed}
    return described


def _tool(tool: Tool, level: str) -> str:
    required, arguments = tool.input_schema.get("required", ()), tool.input_schema.get("properties", {})
    lines = [f"- `{name}`{' (required)' * (name in required)}: {_shape(shape)}" for name, shape in arguments.items()]
    return "\n\n".join(filter(None, [f"### {tool.name}", f"From `{level}`. {tool.description}", "\n".join(lines)]))


def _shape(schema: dict[str, Any]) -> str:
    """Describe a JSON schema's type, limits and default in one line of Markdown."""
    if "enum" in schema:
        kind = " | ".join(f"`{choice}`" for choice in schema["enum"])
    elif "anyOf" in schema:
        kind = " or ".join(_shape(choice) for choice in schema["anyOf"] if choice.get("type") != "null")
    else:
        kind = (
            f"list of {_shape(schema['items'])}" if "items" in schema else schema.get("format", schema.get("type", ""))
        )
    limits = [f"{sign} {schema[key]}" for key, sign in LIMITS.items() if key in schema]
    default = schema.get("default")
    shown = str(default).lower() if isinstance(default, bool) else default
    return ", ".join([kind, *limits, *([] if default in (None, [], "") else [f"default `{shown}`"])])


def _commands() -> Iterator[str]:
    top = click.Context(main, info_name="gbrig", terminal_width=116, max_content_width=116)
    for name in main.list_commands(top):
        if command := main.get_command(top, name):
            yield f"## gbrig {name}\n\n```\n{command.get_help(click.Context(command, top, info_name=name))}\n```"


def _keys(model: type[BaseModel], prefix: str = "") -> Iterator[str]:
    """Yield a Markdown table of a model's keys, then a section for each nested model."""
    schemas, rows, tables = model.model_json_schema(schema_generator=InlineEnums)["properties"], [], {}
    for name, field in model.model_fields.items():
        kind, heading = (*get_args(field.annotation), field.annotation)[0], f"[{prefix}{name}]"
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            tables[name, heading if kind is field.annotation else f"[{heading}]"] = kind
        elif (model, name) != (Settings, "start"):  # only a task may set that
            meaning = " ".join((field.description or "").split())
            rows.append(f"| `{name}` | {_shape(schemas[name]).replace(' | ', ', ')} | {meaning} |")
    yield "\n".join(["| Key | Value | Meaning |", "|---|---|---|", *rows])
    for (name, heading), table in tables.items():
        yield f"## `{heading}`"
        yield from _keys(table, f"{name}.")


if __name__ == "__main__":
    for path, text in pages().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
