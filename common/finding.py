"""One line of `gbrig doctor`'s report."""

from dataclasses import dataclass
from typing import Literal

State = Literal["ok", "warning", "fault", "unchecked"]


@dataclass(frozen=True, slots=True)
class Finding:
    """The result of one of `gbrig doctor`'s checks."""

    state: State
    subject: str
    text: str  # what was found and, unless it is ok, what to do
