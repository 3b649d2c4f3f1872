"""What a run has spent, and the limits on it."""

from dataclasses import dataclass, replace
from typing import Literal, Protocol, Self

from pydantic import BaseModel

from common.errors import GbrigError

Limit = Literal["out_of_calls", "out_of_tokens", "out_of_money"]

DEFAULT_USD = 20
DEFAULT_TOKENS = 10_000_000  # $20 at a mid-priced model's $2 for a million input tokens


class Usage(BaseModel):
    """The tokens and dollars of one request to the model, or of many."""

    requests: int = 0
    input_tokens: int = 0  # those read from the cache included
    cached_tokens: int = 0
    output_tokens: int = 0
    usd: float | None = None  # None while no price is known

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return self._plus(other, 1)

    def __sub__(self, other: "Usage") -> "Usage":
        return self._plus(other, -1) if self.requests > other.requests else Usage()  # leaves no rounding error

    def _plus(self, other: "Usage", sign: int) -> "Usage":
        return Usage(
            requests=self.requests + sign * other.requests,
            input_tokens=self.input_tokens + sign * other.input_tokens,
            cached_tokens=self.cached_tokens + sign * other.cached_tokens,
            output_tokens=self.output_tokens + sign * other.output_tokens,
            usd=self.usd if other.usd is None else (self.usd or 0) + sign * other.usd,
        )


class LimitReached(GbrigError):
    """Raised instead of sending a request that could exceed a spending limit."""

    def __init__(self, limit: Limit, worst: Usage) -> None:
        cost = f"${worst.usd or 0:,.2f}" if limit == "out_of_money" else f"{worst.tokens:,} tokens"
        super().__init__(f"The next request could take up to {cost}, which is more than is left.")
        self.limit = limit


@dataclass(frozen=True)
class Limits:
    """The most tool calls, tokens and dollars that a run may use. None means no limit."""

    calls: int | None = None
    tokens: int | None = None
    usd: float | None = None

    @property
    def caps_spending(self) -> bool:
        return self.tokens is not None or self.usd is not None

    def or_default(self, *, priced: bool) -> Self:
        """Return these limits, with a default in dollars (if `priced`) or tokens when neither is limited."""
        if self.caps_spending:
            return self
        return replace(self, usd=DEFAULT_USD) if priced else replace(self, tokens=DEFAULT_TOKENS)

    def __str__(self) -> str:
        shapes = (("${:,.2f}", self.usd), ("{:,} tokens", self.tokens), ("{:,} calls", self.calls))
        return " or ".join(shape.format(figure) for shape, figure in shapes if figure is not None)


class Account(BaseModel):
    """The spending that counts against the limits: what was billed, and what is reserved for unbilled requests."""

    spent: Usage = Usage()  # as the API billed it
    unconfirmed: Usage = Usage()  # the worst case of each request that was sent and has had no bill

    def require_room(self, worst: Usage, limits: Limits) -> None:
        """Raise LimitReached if a request that costs `worst` would pass a limit."""
        total = self.spent + self.unconfirmed + worst
        if limits.tokens is not None and total.tokens > limits.tokens:
            raise LimitReached("out_of_tokens", worst)
        if limits.usd is not None and (total.usd or 0) > limits.usd:
            raise LimitReached("out_of_money", worst)

    def reserve(self, worst: Usage, limits: Limits) -> None:
        self.require_room(worst, limits)
        self.unconfirmed += worst

    def settle(self, worst: Usage, billed: Usage) -> None:
        self.unconfirmed -= worst
        self.spent += billed


class Meter(Protocol):
    """Counts spending on disk. A reserved cost counts until it is settled, so a limit holds even after a crash."""

    def reserve(self, worst: Usage) -> None:
        """Set aside the most that a request can cost, or raise if there is no room for it."""

    def settle(self, worst: Usage, billed: Usage) -> None:
        """Replace the reserved cost `worst` with what the request was really billed."""
