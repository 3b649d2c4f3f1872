"""Defines the settings by which the operator limits the agent, such as which tools it is offered."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Policy(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    read_only: bool = False
    """Offer only the tools that change nothing."""
    act_tools: tuple[str, ...] | None = None
    """The act tools that exist. The default is all of them."""
    tripwire: Literal["flag", "hold"] = "flag"
    """When the agent speaks of editing memory, saves or RAM: flag it, or also hold its actions for a person."""
    answer_wait_s: float = Field(default=40, ge=0, le=3600)
    """How long one call of ask_human waits. The question stays on the overlay afterwards."""
    pad_idle_s: float = Field(default=30, ge=0, le=3600)
    """How long a client keeps the pad after its last action."""
