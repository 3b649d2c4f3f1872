"""What a run has spent, and the limits on it."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

Limit = Literal["out_of_calls", "out_of_tokens", "out_of_money"]

MARGIN = 1.25  # for a longer answer, and for tokens that the estimate of a history misses


class Usage(BaseModel):
    """Of one request to the model, or of many."""

    requests: int = 0
    input_tokens: int = 0  # those read from the cache included
    cached_tokens: int = 0
    output_tokens: int = 0
    usd: float | None = None  # None while no price is known

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            requests=self.requests + other.requests,
            input_tokens=self.input_tokens + other.input_tokens,
            cached_tokens=self.cached_tokens + other.cached_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            usd=self.usd if other.usd is None else (self.usd or 0) + other.usd,
        )


@dataclass(frozen=True)
class Limits:
    calls: int | None = None
    tokens: int | None = None
    usd: float | None = None

    def reached(self, calls: int, spent: Usage, last: Usage, next_input_tokens: int) -> Limit | None:
        """A limit is reached once the next request is likely to pass it. It is taken for the `last`, grown."""
        growth = MARGIN * max(1, (next_input_tokens + last.output_tokens) / max(last.tokens, 1))
        if self.calls is not None and calls >= self.calls:
            return "out_of_calls"
        if self.tokens is not None and spent.tokens + last.tokens * growth > self.tokens:
            return "out_of_tokens"
        if self.usd is not None and (spent.usd or 0) + (last.usd or 0) * growth > self.usd:
            return "out_of_money"
        return None
