"""Sorts the errors of a model's API into those worth retrying and those that are final."""

import re

from pydantic_ai import exceptions

from common.errors import GbrigError
from study.llm.keys import cleaned

MAX_ERROR_CHARACTERS = 400
# Anthropic's SDK retries 408, 409 and 429. Gemini gives 499 for a request that it cancelled itself.
TEMPORARY_STATUSES = (408, 409, 425, 429, 499)
# The first is OpenAI's 429 for one request over the tokens a minute, and the others are llama.cpp's.
TOO_LONG = re.compile(r"request too large|exceeds the available context|context size has been exceeded", re.IGNORECASE)
ADVICE = {
    exceptions.ModelAuthenticationError: "Check the key in the environment.",
    exceptions.ModelNotFoundError: "Check the model's name, and the base URL if there is one.",
    exceptions.ModelQuotaExceededError: "The account is out of credit or quota.",
    exceptions.ModelConnectionError: "Check the network, and the base URL if there is one.",
}
REFUSALS = (exceptions.ModelRequestRejectedError, exceptions.ContentFilterError)


class ModelFailed(GbrigError):
    """The model's API refused a request, or stayed down for too long."""


class RequestRefused(ModelFailed):
    """The API refused a request, and something in the history may be the cause."""


class HistoryTooLong(RequestRefused):
    """The request does not fit the model's window, or the account's tokens a minute."""


def status_of(error: BaseException) -> int | None:
    return error.status_code if isinstance(error, exceptions.ModelHTTPError) else None


def is_temporary(error: BaseException) -> bool:
    """Return whether an error is temporary, so that the same request may succeed later."""
    if isinstance(error, (*REFUSALS, exceptions.ModelQuotaExceededError)) or _is_too_long(error):
        return False
    if status := status_of(error):
        return status >= 500 or status in TEMPORARY_STATUSES
    return isinstance(error, (exceptions.ModelAPIError, exceptions.UnexpectedModelBehavior))


def was_never_sent(error: BaseException) -> bool:
    """Return whether the request failed before it reached the API, and so cost nothing."""
    unconnected = isinstance(error, exceptions.ModelConnectionError) and error.phase in ("pool", "connect")
    return unconnected or isinstance(error, exceptions.UserError)


def failure(name: str, error: BaseException) -> ModelFailed:
    """Convert a final API error into a ModelFailed that says what to do about it."""
    if _is_too_long(error):
        return HistoryTooLong(
            f"{name} needs a larger window or rate limit for this request, or a lower answer_tokens: {describe(error)}."
        )
    advice = next((words for kind, words in ADVICE.items() if isinstance(error, kind)), "")
    kind = RequestRefused if isinstance(error, REFUSALS) and not advice else ModelFailed
    return kind(f"{name} failed: {describe(error)}. {advice}".strip())


def describe(error: BaseException | None) -> str:
    """Return an error's message as one short line, with any API key hidden."""
    return " ".join(cleaned(str(error)).split())[:MAX_ERROR_CHARACTERS].rstrip(".")


def _is_too_long(error: BaseException) -> bool:
    by_status = status_of(error) == 413 or (status_of(error) is not None and bool(TOO_LONG.search(str(error))))
    return by_status or isinstance(error, exceptions.ModelContextWindowExceededError)
