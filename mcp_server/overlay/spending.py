"""What the agent's client says that it has spent."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError


class Spending(BaseModel):
    """Totals for the whole run."""

    model_config = ConfigDict(allow_inf_nan=False)

    version: Literal[1] = 1
    tokens: int | None = Field(default=None, ge=0, le=10**15)
    usd: float | None = Field(default=None, ge=0, le=10**7)
    limit_usd: float | None = Field(default=None, ge=0, le=10**7)


def shown_spending(reported: object) -> dict[str, object] | None:
    try:
        return Spending.model_validate(reported).model_dump(exclude={"version"}, exclude_none=True) or None
    except ValidationError:
        return None
