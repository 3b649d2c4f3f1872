"""Puts a question to a person: on the overlay, and through the client where it has elicitation."""

import logging
import time
from contextlib import suppress
from typing import Any

import anyio
from mcp.server.mcpserver import Context
from mcp.shared.exceptions import MCPError
from mcp.types import ElicitRequest, ElicitRequestFormParams, ElicitResult, InputRequiredResult
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from autopilot.answer import Answer
from common.errors import BadInput
from mcp_server.supervision.questions import Question, Questions

log = logging.getLogger(__name__)

POLL_S = 0.05
PROGRESS_EVERY_S = 2
FORM = {"type": "object", "properties": {"answer": {"type": "string", "title": "Your answer"}}, "required": ["answer"]}
NOBODY = "Nobody answered, and this server has no operator. Go on as well as you can, or stop and tell your user."
NOT_YET = (
    "Nobody has answered yet. The question stays on the overlay: ask the same again to wait longer, "
    "or go on, and the answer will come as human_answers."
)
EARLIER = "A person has answered what you asked before: see human_answers. If that does not settle it, ask this again."


class InputNeeded(Exception):
    """Ends a call with a question for the client's user, as the newer protocol asks. The client then calls again."""

    def __init__(self, question: Question) -> None:
        request = ElicitRequest(params=ElicitRequestFormParams(message=_message(question), requested_schema=FORM))
        self.result = InputRequiredResult(input_requests={"answer": request}, request_state=question.id)


async def ask(questions: Questions, context: Context[Any, Any], wait_s: float, text: str, asker: str = "") -> Answer:
    """Put a question to a person, wait up to `wait_s` for the answer, and return the tool's reply."""
    question = questions.post(text, asker)
    if question.answer is None and not context.request_state and (earlier := questions.collect(asker)):
        return Answer({"outcome": "interrupted", "reason": EARLIER, "cause": "earlier_answer", **earlier})
    modern = context.protocol_version in MODERN_PROTOCOL_VERSIONS
    if context.request_state:
        _take(questions, question, (context.input_responses or {}).get("answer"))
    elif modern and _can_elicit(context) and question.answer is None and not questions.operator_is_watching:
        raise InputNeeded(question)  # not while an operator watches: their answer could not end the client's dialog
    question.waiters += 1
    try:
        with anyio.move_on_after(wait_s):
            await _await_answer(questions, question, context, elicit=not modern and _can_elicit(context))
    finally:
        question.waiters -= 1
    if question.answer is None:
        reason = NOT_YET if questions.on_overlay else NOBODY
        return Answer({"outcome": "timeout", "reason": reason, "cause": "no_answer"})
    if question.asker == asker:
        questions.deliver(question)
    return Answer({"outcome": "done", "answer": question.answer, "answered_by": question.answered_by})


async def _await_answer(questions: Questions, question: Question, context: Context[Any, Any], *, elicit: bool) -> None:
    """Wait until the question is answered or nobody can answer it. With `elicit`, also ask through the client."""

    async def ask_the_client() -> None:
        nonlocal elicit
        try:
            _take(questions, question, await context.session.elicit_form(_message(question), FORM, context.request_id))
        except (MCPError, ValueError) as error:
            log.warning("The client could not put the question to its user: %r", str(error))
        elicit = False

    began = reported = time.monotonic()
    async with anyio.create_task_group() as group:
        if elicit and question.answer is None:
            group.start_soon(ask_the_client)
        while questions.open is question and (elicit or questions.on_overlay):
            await anyio.sleep(POLL_S)
            if time.monotonic() - reported >= PROGRESS_EVERY_S:
                reported = time.monotonic()
                await context.report_progress(round(reported - began), None, "Waiting for a person")
        group.cancel_scope.cancel()


def _can_elicit(context: Context[Any, Any]) -> bool:
    """Say whether the client can show its user a form."""
    offer = context.client_capabilities.elicitation if context.client_capabilities else None
    return offer is not None and (offer.form is not None or offer.url is None)  # naming no mode means forms


def _message(question: Question) -> str:
    """Return the question as the client shows it. Control characters go, since many print it in a terminal."""
    return "The agent asks: " + "".join(letter if letter.isprintable() else " " for letter in question.text)


def _take(questions: Questions, question: Question, response: object) -> None:
    """Record the client's response as the answer, if its user accepted and typed one."""
    if isinstance(response, ElicitResult) and response.action == "accept":
        text = (response.content or {}).get("answer")
        if isinstance(text, str) and text.strip():
            with suppress(BadInput):  # the operator was quicker
                questions.answer(question.id, text.strip(), by="client")
