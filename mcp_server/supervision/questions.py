"""The agent's question to a person, from its asking until the agent has the answer."""

import secrets
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from hal.errors import BadInput

LONGEST_ANSWER = 1000
PRESENCE_S = 12  # an unlocked operator view calls in every five seconds


@dataclass(slots=True, eq=False)
class Question:
    text: str
    id: str = field(default_factory=lambda: secrets.token_hex(4))  # not a count, which a restart would repeat
    answer: str | None = None
    answered_by: str | None = None
    waiters: int = 0


class Questions:
    """One is open at a time. It outlives the call that asked it, and a late answer rides on the next report."""

    def __init__(self, *, on_overlay: bool = False) -> None:
        self.on_overlay = on_overlay
        self.on_answer: list[Callable[[str, Mapping[str, object]], None]] = []
        self.open: Question | None = None
        self._undelivered: list[Question] = []
        self._operator_until = 0.0
        self._lock = threading.Lock()

    @property
    def operator_is_watching(self) -> bool:
        return time.monotonic() < self._operator_until

    def see_operator(self) -> None:
        self._operator_until = time.monotonic() + PRESENCE_S

    def post(self, text: str) -> Question:
        """Asking the same again goes on with the same question."""
        with self._lock:
            for question in [*self._undelivered, self.open]:
                if question and question.text == text:
                    return question
            self.open = Question(text)
            return self.open

    def answer(self, question_id: str, text: str, by: str) -> None:
        with self._lock:
            question = self.open
            if question is None or question.id != question_id:
                raise BadInput("That question has been answered or replaced.")
            question.answered_by, question.answer = by, text[:LONGEST_ANSWER]
            self._undelivered.append(question)
            self.open = None
        for listener in self.on_answer:
            listener("answer", {"question": question.text, "answer": question.answer, "answered_by": by})

    def deliver(self, question: Question) -> None:
        with self._lock:
            self._undelivered = [other for other in self._undelivered if other is not question]

    def remark(self) -> dict[str, object]:
        with self._lock:
            late = [question for question in self._undelivered if not question.waiters]
            self._undelivered = [question for question in self._undelivered if question.waiters]
        return {"human_answers": [{"question": one.text, "answer": one.answer} for one in late]} if late else {}
