"""Objectives and notes."""

from typing import Annotated, Literal

from pydantic import Field

from autopilot.progress.objectives import Kind
from autopilot.watcher import Watcher
from hal.errors import BadInput
from mcp_server.registry import Answer, AnyCase, note_tool


@note_tool
def objectives(
    watcher: Watcher,
    action: Annotated[Literal["list", "add", "done", "drop"], AnyCase] = "list",
    kind: Annotated[Kind, AnyCase] = "story",
    text: Annotated[str, Field(max_length=200)] = "",
    target: Annotated[str, Field(max_length=40, coerce_numbers_to_str=True)] | None = None,
    id: Annotated[int, Field(ge=1, le=1_000_000)] | None = None,
) -> Answer:
    """Your goals, kept across restarts. One with a target finishes itself: a badge (gym), level (grind), map
    (explore) or item (story)."""
    journal = watcher.journal
    if action == "add":
        if not text.strip():
            raise BadInput("Say in `text` what the objective is.")
        journal.add(kind, text.strip(), target)
    elif action != "list":
        if id is None:
            raise BadInput("Give the objective's `id`; action=list shows them.")
        (journal.finish if action == "done" else journal.drop)(id)
    return Answer({"objectives": journal.objectives()})


@note_tool
def notes(
    watcher: Watcher,
    topic: Annotated[str, Field(max_length=40)] = "",
    text: Annotated[str, Field(max_length=1000)] | None = None,
) -> Answer:
    """Your notes, kept across restarts. Text replaces a topic's note, and "" removes it; with no text, read."""
    journal, topic = watcher.journal, topic.strip()
    if text is None:
        return Answer({"notes": {name: note for name, note in journal.notes.items() if topic.lower() in name.lower()}})
    if not topic:
        raise BadInput("Give the note a `topic`.")
    journal.note(topic, text.strip())
    return Answer({"topics": list(journal.notes)})
