"""Retells turns as plain text, for when the API will not take them as they are."""

from collections.abc import Iterator, Sequence

from pydantic_ai.messages import ModelMessage, TextPart, ToolCallPart, ToolReturnPart

from study.llm import prompts
from study.llm.sizes import BYTES_PER_TOKEN


def recap(messages: Sequence[ModelMessage], max_tokens: int) -> list[str]:
    """Return the model's words, its calls and their replies, without pictures: the latest that fit, in order."""
    kept, room = list[str](), max_tokens * BYTES_PER_TOKEN
    for text in reversed([*_texts(messages)]):
        if (room := room - len(text)) < 0:
            break
        kept.append(text)
    return [prompts.RECAP, *reversed(kept)] if kept else []


def _texts(messages: Sequence[ModelMessage]) -> Iterator[str]:
    for part in (part for message in messages for part in message.parts):
        if isinstance(part, TextPart) and part.content.strip():
            yield f"You said: {part.content}"
        elif isinstance(part, ToolCallPart):
            yield prompts.RECAP_CALL.format(tool=part.tool_name, arguments=part.args_as_json_str())
        elif isinstance(part, ToolReturnPart):
            yield str(part.content[0] if isinstance(part.content, list) else part.content)
