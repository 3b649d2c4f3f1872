"""Defines the tools with which the agent keeps its objectives and notes across restarts."""

from typing import Annotated, Any, Literal

from pydantic import Field

from autopilot.answer import Answer
from autopilot.objectives import Kind
from autopilot.state import GameState
from autopilot.tools import AnyCase, assist, note_tool
from common.errors import BadInput


@assist("buttons")
@note_tool
def objectives(
    state: GameState[Any],
    action: Annotated[Literal["list", "add", "done", "drop"], AnyCase] = "list",
    kind: Annotated[Kind, AnyCase] = "story",
    text: Annotated[str, Field(max_length=200)] = "",
    target: Annotated[str, Field(max_length=40, coerce_numbers_to_str=True)] | None = None,
    id: Annotated[int, Field(ge=1, le=1_000_000)] | None = None,
) -> Answer:
    """Your goals, kept across restarts. One with a target finishes itself: a badge (gym), level (grind), map
    (explore) or item (story)."""
    journal = state.journal
    if action == "add":
        if not text.strip():
            raise BadInput("Say in `text` what the objective is.")
        journal.add(kind, text.strip(), target)
    elif action != "list":
        if id is None:
            raise BadInput("Give the objective's `id`; action=list shows them.")
        (journal.finish if action == "done" else journal.drop)(id)
    return Answer({"objectives": journal.objectives()})


@assist("buttons")
@note_tool
def notes(
    state: GameState[Any],
    topic: Annotated[str, Field(max_length=40)] = "",
    text: Annotated[str, Field(max_length=1000)] | None = None,
) -> Answer:
    """Your notes, kept across restarts. Text replaces a topic's note, and "" removes it; with no text, read."""
    journal, topic = state.journal, topic.strip()
    if text is None:
        return Answer({"notes": {name: note for name, note in journal.notes.items() if topic.lower() in name.lower()}})
    if not topic:
        raise BadInput("Give the note a `topic`.")
    journal.note(topic, text.strip())
    return Answer({"topics": list(journal.notes)})
