"""Estimates a request's size in tokens without a tokenizer, both as a likely size and as an upper bound."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic_ai.messages import (
    BinaryContent,
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponsePart,
    ToolCallPart,
)
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.usage import RequestUsage

BYTES_PER_TOKEN = 3  # JSON is denser than prose
MIN_BYTES_PER_PREFIX_TOKEN = 2  # the guide and the schemas are our own plain English; other text may take one a byte
PICTURE_TOKENS = 400
MAX_PICTURE_TOKENS = 8500  # one tile on gpt-4o-mini; most models take under 1,200
PART_BYTES = 100  # for the role, ids and markup around each part
PREFIX_BYTES = 2000  # for what a provider itself tells the model about tools

Part = ModelRequestPart | ModelResponsePart


@dataclass(frozen=True)
class Request:
    """The contents of one request to the model, split into its fixed prefix and the parts of its messages."""

    prefix: str  # the instructions and the tools
    parts: Sequence[Part]

    @classmethod
    def of(cls, messages: Sequence[ModelMessage], tools: Sequence[ToolDefinition]) -> "Request":
        instructions = [message.instructions for message in messages if isinstance(message, ModelRequest)][-1:]
        schemas = [(tool.name, tool.description, tool.parameters_json_schema) for tool in tools]
        return cls(json.dumps([instructions, schemas]), [part for message in messages for part in message.parts])

    @property
    def likely_tokens(self) -> int:
        return len(self.prefix) // BYTES_PER_TOKEN + likely_tokens(self.parts)


class InputBound:
    """Gives an upper bound on a request's input tokens.

    If the request extends the last one that the API counted, only the added parts are estimated.
    """

    def __init__(self) -> None:
        self._last: Request | None = None
        self._last_tokens = 0

    def learn(self, request: Request, counted: RequestUsage) -> None:
        """Remember the API's count of tokens for a request."""
        self._last, self._last_tokens = request, counted.total_tokens  # hidden thinking may be sent back as input

    def max_tokens(self, request: Request) -> int:
        last, parts = self._last, request.parts
        if last and last.prefix == request.prefix and parts[: len(last.parts)] == last.parts:
            return self._last_tokens + _max_tokens(parts[len(last.parts) :])
        return (len(request.prefix) + PREFIX_BYTES) // MIN_BYTES_PER_PREFIX_TOKEN + _max_tokens(parts)


def likely_tokens(parts: Sequence[Part]) -> int:
    return sum(size // BYTES_PER_TOKEN + pictures * PICTURE_TOKENS for size, pictures in map(_measure, parts))


def _max_tokens(parts: Sequence[Part]) -> int:
    return sum(PART_BYTES + size + pictures * MAX_PICTURE_TOKENS for size, pictures in map(_measure, parts))


def _measure(part: Part) -> tuple[int, int]:
    """Return a part's bytes of text, and its number of pictures."""
    if isinstance(part, ToolCallPart):
        return len((part.tool_name + part.args_as_json_str()).encode()), 0
    content = getattr(part, "content", "")
    items = content if isinstance(content, list) else [content]
    texts = [str(item) for item in items if not isinstance(item, BinaryContent)]
    sealed = getattr(part, "signature", None) or ""  # thinking that comes back encrypted
    return len(sealed) + sum(len(text.encode()) for text in texts), len(items) - len(texts)
