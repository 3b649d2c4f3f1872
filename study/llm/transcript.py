"""Writes all that a model was told and all that it answered, as JSON lines."""

import json
from collections.abc import Iterator
from typing import TextIO

from pydantic_ai.messages import (
    BinaryContent,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    TextPart,
    ThinkingPart,
    ToolReturnPart,
)

from study.llm.keys import cleaned
from study.llm.spending import Usage

Line = dict[str, object]


class Transcript:
    """Appends each request's new messages, and the answer, to a file. Pictures are counted, and not stored."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._instructions: str | None = None

    def __call__(self, asked: list[ModelMessage], answer: ModelResponse, billed: Usage) -> None:
        request = asked[-1]
        assert isinstance(request, ModelRequest)
        lines = [*_told(request), _answered(answer, billed)]
        if len(asked) == 1 or request.instructions != self._instructions:  # the first begins a new conversation
            lines.insert(0, {"role": "system", "text": request.instructions or "", "earlier_messages": len(asked) - 1})
        self._instructions = request.instructions
        self._file.writelines(cleaned(json.dumps(line, ensure_ascii=False)) + "\n" for line in lines)
        self._file.flush()


def _told(request: ModelRequest) -> Iterator[Line]:
    for part in request.parts:
        content = getattr(part, "content", "")
        items = content if isinstance(content, list) else [content]
        texts = [str(item) for item in items if not isinstance(item, BinaryContent)]
        sender = {"role": "tool", "tool": part.tool_name} if isinstance(part, ToolReturnPart) else {"role": "user"}
        yield {**sender, "text": "\n".join(texts), "pictures": len(items) - len(texts)}


def _answered(answer: ModelResponse, billed: Usage) -> Line:
    return {
        "role": "assistant",
        "model": answer.model_name,  # as the API names it, often with a date
        "thinking": "".join(part.content for part in answer.parts if isinstance(part, ThinkingPart)),
        "text": "".join(part.content for part in answer.parts if isinstance(part, TextPart)),
        "calls": [{"tool": call.tool_name, "arguments": call.args_as_json_str()} for call in answer.tool_calls],
        "usage": billed.model_dump(exclude={"requests"}),
    }
