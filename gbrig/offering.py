"""Picks the tools that exist at the settings' level of assistance and perception."""

from collections.abc import Mapping
from dataclasses import replace

from autopilot.disclosure import Role
from autopilot.tools import ActTool, Needs, Tool, tagged, tools_at
from gbrig.settings import Settings

TELL_FACTS = {Needs.PERCEPTION, Needs.MESSAGES, Needs.PROFILE, Needs.HINTS}


def tools_for(settings: Settings, tools: Mapping[str, Tool]) -> dict[str, Tool]:
    """Return the tools that these settings give the agent, each in the form that it has there."""
    at_level = tools_at(settings.assist_level, tools)
    if settings.perception == "screenshot":
        at_level = {name: _for_pictures(tool) for name, tool in at_level.items() if _suits_pictures(tool)}
    if settings.seen_only or not settings.hints:
        at_level = {name: tool for name, tool in at_level.items() if Needs.HINTS not in tool.tags}
    return {name: tool if tool.level == "buttons" else tagged(Role.SKILL)(tool) for name, tool in at_level.items()}


def _suits_pictures(tool: Tool) -> bool:
    """Say whether the tool has a use besides telling facts. Above the level of buttons, only one that plays has."""
    return not tool.tags & TELL_FACTS and (tool.level == "buttons" or isinstance(tool, ActTool))


def _for_pictures(tool: Tool) -> Tool:
    return replace(tool, run=tool.for_pictures) if tool.for_pictures else tool
