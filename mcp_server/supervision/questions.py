"""Keeps the agent's question to a person, from its asking until the agent has the answer."""

import secrets
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from common.errors import BadInput
from mcp_server.supervision.keeping import keep, recall

MAX_ANSWER = 1000
PRESENCE_S = 12  # an unlocked operator view calls in every five seconds


@dataclass(slots=True, eq=False)
class Question:
    """A question from the agent, and its answer once there is one."""

    text: str
    id: str = field(default_factory=lambda: secrets.token_hex(4))  # not a count, which a restart would repeat
    answer: str | None = None
    answered_by: str | None = None
    waiters: int = 0
    asker: str = ""  # the client's name


class StoredQuestions(BaseModel):
    """The contents of the file that keeps questions across a restart."""

    version: Literal[1] = 1
    open: Question | None = None
    undelivered: list[Question] = []


class Questions:
    """Keeps the one open question, and the answers that the agent has yet to get.

    A question outlives the call that asked it, and a late answer is added to the next reply.
    """

    def __init__(self, *, on_overlay: bool = False, file: Path | None = None) -> None:
        self._file = file
        stored = recall(file, StoredQuestions, "any question or answer in it is lost") or StoredQuestions()
        self.on_overlay = on_overlay
        self.on_answer: list[Callable[[str, Mapping[str, object]], None]] = []
        self.open, self._undelivered = stored.open, stored.undelivered
        self._operator_until = 0.0
        self._lock = threading.Lock()

    @property
    def operator_is_watching(self) -> bool:
        return time.monotonic() < self._operator_until

    def see_operator(self) -> None:
        """Record that an operator has the unlocked page open now."""
        self._operator_until = time.monotonic() + PRESENCE_S

    def post(self, text: str, asker: str = "") -> Question:
        """Open a question in place of any other, and return it. The same text returns the existing one."""
        with self._lock:
            for question in [*self._undelivered, self.open]:
                if question and question.text == text:
                    return question
            self.open = Question(text, asker=asker)
            self._store()
            return self.open

    def answer(self, question_id: str, text: str, by: str) -> None:
        """Record the answer to the open question. Raises BadInput if that id is no longer open."""
        with self._lock:
            question = self.open
            if question is None or question.id != question_id:
                raise BadInput("That question has been answered or replaced.")
            question.answered_by, question.answer = by, text[:MAX_ANSWER]
            self._undelivered.append(question)
            self.open = None
            self._store()
        for listener in self.on_answer:
            listener("answer", {"question": question.text, "answer": question.answer, "answered_by": by})

    def deliver(self, question: Question) -> None:
        """Mark the question's answer as given to the agent."""
        self._take(lambda other: other is question)

    def collect(self, asker: str) -> dict[str, object]:
        """Return the late answers to that client's questions as reply fields, and mark them delivered."""
        return _told(self._take(lambda question: not question.waiters and question.asker == asker))

    def remark(self, keep: bool = False) -> dict[str, object]:
        """Return all late answers as reply fields. Unless `keep` is set, mark them delivered."""
        if keep:
            return _told([question for question in self._undelivered if not question.waiters])
        return _told(self._take(lambda question: not question.waiters))

    def _take(self, wanted: Callable[[Question], bool]) -> list[Question]:
        """Remove and return the undelivered answers that are `wanted`."""
        with self._lock:
            if taken := list(filter(wanted, self._undelivered)):
                self._undelivered = [question for question in self._undelivered if question not in taken]
                self._store()
            return taken

    def _store(self) -> None:
        undelivered = [replace(question, waiters=0) for question in self._undelivered]
        stored = StoredQuestions(open=self.open and replace(self.open, waiters=0), undelivered=undelivered)
        keep(self._file, stored, "the question or its answer")


def _told(late: list[Question]) -> dict[str, object]:
    """Return answered questions as a reply's `human_answers` field."""
    return {"human_answers": [{"question": one.text, "answer": one.answer} for one in late]} if late else {}
