"""A run's conversation and spending, stored after every step so that a kill loses neither."""

import itertools
import json
import logging
from pathlib import Path
from typing import Any, Self

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, field_validator
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, ToolCallPart, ToolReturnPart

from common.errors import BadInput, GbrigError
from common.files import write_atomically
from common.versions import check_version
from study.llm.spending import Account

log = logging.getLogger(__name__)

HISTORY_VERSION = 1


class History(Account, ser_json_bytes="base64", val_json_bytes="base64"):
    """A model's conversation, with its task, last summary and spending."""

    version: int = HISTORY_VERSION
    task: str = ""
    summary: str = ""  # the model's own, from the last compaction
    compactions: int = 0
    calls: int = 0
    size_tokens: int = 0  # of the next request
    pictures: int = 0  # in `messages`
    messages: list[ModelMessage] = Field(default_factory=list)

    @field_validator("messages", mode="wrap")
    @classmethod
    def _unless_unreadable(cls, stored: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        """Drop messages that cannot be read: their format is pydantic-ai's, and may change."""
        try:
            return validate(stored)
        except ValidationError:
            return []

    @classmethod
    def load(cls, path: Path) -> Self:
        """Load a stored history, or return an empty one. Raise BadInput if the file is damaged or too new."""
        if not path.exists():
            return cls()
        data = path.read_bytes()
        try:
            stored = json.loads(data)
            if check_version(stored, HISTORY_VERSION, path) is None:
                raise ValueError("it has no version")
            history = cls.model_validate_json(data)
        except (ValueError, TypeError, RecursionError):
            raise BadInput(f"{path} is damaged. Start again with --fresh, which keeps it under another name.") from None
        if stored.get("messages") and not history.messages:
            write_atomically(copy := _unused_name(path), data, private=True)
            history.store(path)
            log.warning("The conversation cannot be read, and is kept as %s. Play goes on from its summary.", copy)
        return history

    def store(self, path: Path) -> None:
        try:
            write_atomically(path, self.model_dump_json().encode(), private=True)
        except OSError as error:
            raise GbrigError(
                f"{path} cannot be written ({error.strerror or error}), so spending could not be counted. "
                "Check the free space, and repeat the command."
            ) from None

    @property
    def turns(self) -> int:
        return sum(isinstance(message, ModelResponse) for message in self.messages)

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
        """Return the unsent request at the end of the messages, adding one if need be."""
        if not (self.messages and isinstance(request := self.messages[-1], ModelRequest)):
            self.messages.append(request := ModelRequest([], instructions=instructions))
        return request


def set_aside(path: Path) -> None:
    """Rename a history file to NAME.earlier-N.json, so that a new run starts empty and nothing is lost."""
    if path.exists():
        path.rename(_unused_name(path))


def _unused_name(path: Path) -> Path:
    names = (path.with_suffix(f".earlier-{number}.json") for number in itertools.count(1))
    return next(name for name in names if not name.exists())
