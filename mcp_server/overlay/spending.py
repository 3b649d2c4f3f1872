"""Validates the tokens and money that the agent's client reports having spent."""

from typing import Literal

from pydantic import BaseModel, Field, ValidationError


class Spending(BaseModel, allow_inf_nan=False):
    """The tokens and dollars that a client has spent in the whole run, and its limit."""

    version: Literal[1] = 1
    tokens: int | None = Field(default=None, ge=0, le=10**15)
    usd: float | None = Field(default=None, ge=0, le=10**7)
    limit_usd: float | None = Field(default=None, ge=0, le=10**7)


def shown_spending(reported: object) -> dict[str, object] | None:
    """Return the reported figures for the overlay, or None if there are none or they are invalid."""
    try:
        return Spending.model_validate(reported).model_dump(exclude={"version"}, exclude_none=True) or None
    except ValidationError:
        return None
