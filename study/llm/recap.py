"""Converts a conversation's turns to plain text, for when the API rejects them in their usual form."""

from collections.abc import Iterator, Sequence

from pydantic_ai.messages import ModelMessage, TextPart, ToolCallPart, ToolReturnPart

from study.llm import prompts


def recap(messages: Sequence[ModelMessage]) -> Iterator[str]:
    """Yield the model's words, its calls and their replies, in order and without pictures."""
    for part in (part for message in messages for part in message.parts):
        if isinstance(part, TextPart) and part.content.strip():
            yield f"You said: {part.content}"
        elif isinstance(part, ToolCallPart):
            yield prompts.RECAP_CALL.format(tool=part.tool_name, arguments=part.args_as_json_str())
        elif isinstance(part, ToolReturnPart):
            yield str(part.content[0] if isinstance(part.content, list) else part.content)
