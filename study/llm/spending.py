"""What a run has spent, and the limits on it."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

Limit = Literal["out_of_calls", "out_of_tokens", "out_of_money"]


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

    def reached(self, calls: int, spent: Usage, last: Usage) -> Limit | None:
        """A limit is reached once another request like the `last` would pass it."""
        expected = spent + last
        if self.calls is not None and calls >= self.calls:
            return "out_of_calls"
        if self.tokens is not None and expected.tokens > self.tokens:
            return "out_of_tokens"
        if self.usd is not None and (expected.usd or 0) > self.usd:
            return "out_of_money"
        return None
