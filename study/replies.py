"""Reads the reply to a tool call, for any MCP client of gbrig."""

import json
from typing import Any

from mcp.types import CallToolResult, TextContent


def text_of(result: CallToolResult) -> str:
    """Return the reply's text: its JSON, or the words of a refusal."""
    return " ".join(part.text for part in result.content if isinstance(part, TextContent))


def fields_of(result: CallToolResult) -> dict[str, Any]:
    """Return the reply's fields, or none for a refusal. A reply with pictures has them in its text alone."""
    return {} if result.is_error else result.structured_content or json.loads(text_of(result))
