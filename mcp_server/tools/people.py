"""The cheapest way out of being stuck."""

from typing import Annotated

from pydantic import Field

from autopilot.answer import Answer
from mcp_server.registry import Ask, question_tool


@question_tool
async def ask_human(ask: Ask, question: Annotated[str, Field(min_length=1, max_length=1000)]) -> Answer:
    """Ask a person, and wait for the answer. Use it freely when stuck."""
    return await ask(question)
