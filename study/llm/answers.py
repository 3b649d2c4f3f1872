"""Cleans a model's answer so that it is safe to show, store and send back, and detects unusable answers."""

import dataclasses
import json
from contextlib import suppress
from typing import Any, Literal

from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart

from study.llm.keys import cleaned

Defect = Literal["cut off", "malformed", "filtered", "empty"]
DEFECTS: dict[str | None, Defect] = {"length": "cut off", "error": "malformed", "content_filter": "filtered"}


def tidy(response: ModelResponse) -> None:
    """Remove API keys and lone surrogates from an answer, and any thinking at its end that no text or call follows."""
    for call in response.tool_calls:
        if isinstance(call.args, str):
            with suppress(ValueError, RecursionError):  # JSON's escapes can spell either
                if (arguments := _clean(given := json.loads(call.args))) != given:
                    call.args = json.dumps(arguments)
    _clean(response)
    parts = list(response.parts)
    # OpenAI refuses a history in which a reasoning item has no message or call after it.
    while parts and not (
        isinstance(last := parts[-1], ToolCallPart) or (isinstance(last, TextPart) and last.content.strip())
    ):
        parts.pop()
    response.parts = parts


def defect_of(response: ModelResponse) -> Defect | None:
    """Return why a tidied answer is unusable, or None. A call in one that was cut off may lack some arguments."""
    if defect := DEFECTS.get(response.finish_reason):
        return defect
    if response.state != "complete" or (response.provider_details or {}).get("finish_reason") == "incomplete":
        return "cut off"
    return None if response.parts else "empty"


def _clean(value: Any) -> Any:
    """Remove API keys and lone surrogates from every string in a nested value. Dataclasses are changed in place."""
    if isinstance(value, str):
        return cleaned(value)
    if isinstance(value, list):
        return [_clean(item) for item in value]
    if isinstance(value, dict):
        return {_clean(key): _clean(item) for key, item in value.items()}
    if dataclasses.is_dataclass(value):
        for name, item in vars(value).copy().items():
            if (clean := _clean(item)) != item:
                setattr(value, name, clean)
    return value
