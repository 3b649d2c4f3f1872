"""A run's conversation and spending, stored after every step so that a kill loses neither."""

import itertools
import json
import logging
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError, ValidatorFunctionWrapHandler, field_validator
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, ToolCallPart, ToolReturnPart

from hal.errors import BadInput
from hal.files import write_atomically
from study.llm.spending import Usage

log = logging.getLogger(__name__)

HISTORY_VERSION = 1


class History(BaseModel, ser_json_bytes="base64", val_json_bytes="base64"):
    version: int = HISTORY_VERSION
    task: str = ""
    summary: str = ""  # the model's own, from the last compaction
    compactions: int = 0
    calls: int = 0
    spent: Usage = Usage()
    last: Usage = Usage()  # of the latest request
    size_tokens: int = 0  # of the next request
    pictures: int = 0  # in `messages`
    messages: list[ModelMessage] = []

    @field_validator("messages", mode="wrap")
    @classmethod
    def _unless_unreadable(cls, stored: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        """Their format is pydantic-ai's. Should it change, the run goes on as after a compaction."""
        try:
            return validate(stored)
        except ValidationError:
            log.warning("The stored conversation cannot be read. Play goes on from its last summary.")
            return []

    @classmethod
    def load(cls, path: Path) -> Self:
        if not path.exists():
            return cls()
        data = path.read_bytes()
        try:
            if (version := json.loads(data)["version"]) > HISTORY_VERSION:
                raise BadInput(f"{path} has version {version}, and this gbrig reads {HISTORY_VERSION}. Upgrade gbrig.")
            return cls.model_validate_json(data)
        except (ValueError, KeyError, TypeError, RecursionError):
            raise BadInput(f"{path} is damaged. Start again with --fresh, which keeps it under another name.") from None

    def store(self, path: Path) -> None:
        write_atomically(path, self.model_dump_json().encode())

    @property
    def unanswered(self) -> list[ToolCallPart]:
        """The model's latest calls that have no result yet."""
        answered = set()
        for message in reversed(self.messages):
            if isinstance(message, ModelResponse):
                return [call for call in message.tool_calls if call.tool_call_id not in answered]
            answered |= {part.tool_call_id for part in message.parts if isinstance(part, ToolReturnPart)}
        return []

    def next_request(self, instructions: str) -> ModelRequest:
        """The request that is being put together. All that was sent before it stays as it was, for the cache."""
        if not (self.messages and isinstance(request := self.messages[-1], ModelRequest)):
            self.messages.append(request := ModelRequest([], instructions=instructions))
        return request


def set_aside(path: Path) -> None:
    if path.exists():
        names = (path.with_suffix(f".earlier-{number}.json") for number in itertools.count(1))
        path.rename(next(name for name in names if not name.exists()))
