"""Sends requests to the model, retries them through outages, and accounts for their cost."""

import itertools
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import anyio
from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.usage import RequestUsage

from common.errors import BadInput
from study.llm import faults, prompts
from study.llm.answers import tidy
from study.llm.prices import Tariff
from study.llm.providers import Connection
from study.llm.settings import LOCAL, ModelChoice
from study.llm.sizes import InputBound, Request, likely_tokens
from study.llm.spending import Limits, Meter, Usage

REQUEST_TIMEOUT_S = 600
FIRST_PAUSE_S, MAX_PAUSE_S, MAX_ASKED_PAUSE_S = 1, 300, 3600
MAX_FIRST_TRIES = 3  # an address that has never answered is more likely misspelt than down
PROBE_AFTER_S = 30  # of a local server's 500s: longer than it takes to restart
ANTHROPIC_VERSION_WITH_TEMPERATURE = "2023-06-01"  # the API rejects one from version 2026-10-21 on

Calls = Literal["wanted", "unwanted", "forbidden"]  # whether to call tools; forbidding it may void the prompt cache
API_ERRORS = (exceptions.AgentRunError, exceptions.UserError)


@dataclass(frozen=True)
class Retry:
    """A failed request that will be sent again after a pause."""

    fault: str
    pause_s: float
    lost_s: float  # the failed request's time, and the pause


class LanguageModel:
    """One provider's model, with its prices and its context window."""

    def __init__(self, choice: ModelChoice) -> None:
        self._choice, self._connection = choice, Connection(choice)
        self.model = self._connection.model
        self.name = choice.llm or self.model.model_name
        self._tariff, self._bound = Tariff.of(choice, self.model), InputBound()
        window = self.model.context_window
        self.context_tokens = min(choice.context_tokens, window * 3 // 4) if window else choice.context_tokens

    def limits(self, given: Limits) -> Limits:
        """Return the given limits, or the default. Raise BadInput for a limit in dollars if no price is known."""
        return self._tariff.limits(given)

    def worst_case(self, request: Request) -> Usage:
        """Return the most that a request can cost."""
        return self._tariff.worst_case(self._bound.max_tokens(request), self._choice.answer_tokens)

    async def ask(
        self,
        messages: Sequence[ModelMessage],
        tools: list[ToolDefinition],
        meter: Meter,
        *,
        calls: Calls,
        answered_before: bool,
        on_retry: Callable[[Retry], None],
    ) -> tuple[ModelResponse, Usage]:
        """Return the model's answer and its cost, retrying temporary errors.

        The tools are sent even if calls are forbidden, since they are part of the cached prompt.
        """
        began, server_is_up = time.monotonic(), False
        for tries in itertools.count(1):
            sent = time.monotonic()
            try:
                return await self._send(messages, tools, meter, calls)
            except API_ERRORS as error:
                waited_s = time.monotonic() - began
                never_reached = not answered_before and isinstance(error, exceptions.ModelConnectionError)
                out_of_time = waited_s >= self._choice.retry_minutes * 60
                if not faults.is_temporary(error) or out_of_time or (never_reached and tries >= MAX_FIRST_TRIES):
                    raise faults.failure(self.name, error) from None
                # A local server also answers 500 to what it cannot take, such as a picture for a model without sight.
                suspect = self.model.system == LOCAL and faults.status_of(error) == 500 and waited_s >= PROBE_AFTER_S
                if suspect and server_is_up:
                    raise faults.RequestRefused(
                        f"{self.name} fails on this history: {faults.describe(error)}."
                    ) from None
                server_is_up = suspect and await self._answers_without_history(meter)
                pause_s = 0 if server_is_up else _pause_s(error, tries)
                on_retry(Retry(faults.describe(error), pause_s, time.monotonic() - sent + pause_s))
            await anyio.sleep(pause_s)
        raise AssertionError("unreachable")

    async def _answers_without_history(self, meter: Meter) -> bool:
        """Return whether the API answers a trivial request. If it does, the history is what it fails on."""
        try:
            await self._send([ModelRequest.user_text_prompt(prompts.PROBE)], [], meter, "unwanted")
        except API_ERRORS:
            return False
        return True

    async def _send(
        self, messages: Sequence[ModelMessage], tools: list[ToolDefinition], meter: Meter, calls: Calls
    ) -> tuple[ModelResponse, Usage]:
        """Send one request, and charge it to the meter.

        If its cost is unknown, the highest possible cost stays counted.
        """
        request = Request.of(messages, tools)
        meter.reserve(worst := self.worst_case(request))
        self._connection.last_reply = None
        try:
            response = await model_request(
                self.model,
                messages,
                model_settings=self._settings(calls),
                model_request_parameters=ModelRequestParameters(function_tools=tools),
            )
        except Exception as error:
            if self._connection.dropped_temperature:
                meter.settle(worst, Usage())  # it was not sent
                raise BadInput(
                    f'{self.name} would ignore the temperature. Leave it out, or try thinking = "off".'
                ) from None
            if (billed := self._bill_of_failure(error)) is not None:
                meter.settle(worst, billed)
            if isinstance(error, API_ERRORS) or self._connection.last_reply is None:
                raise
            # The SDKs raise whatever comes of reading JSON that has another shape than their API's.
            raise exceptions.ModelAPIError(self.name, f"The answer cannot be read: {error!r}") from error
        tidy(response)
        counted = response.usage
        if counted.input_tokens:
            self._bound.learn(request, counted)
        else:  # some local servers count nothing, and the limits must hold all the same
            counted = RequestUsage(input_tokens=request.likely_tokens, output_tokens=likely_tokens(response.parts))
        meter.settle(worst, billed := self._tariff.bill(counted, response))
        return response, billed

    def _bill_of_failure(self, error: Exception) -> Usage | None:
        """Return what a failed request cost, or None if that is not known."""
        reply = self._connection.last_reply
        if reply and (counted := reply.usage):
            return self._tariff.bill(counted)
        is_free = reply.is_free if reply else faults.was_never_sent(error) or faults.status_of(error) is not None
        return Usage() if is_free else None

    def _settings(self, calls: Calls) -> ModelSettings:
        choice = self._choice
        settings = ModelSettings(
            max_tokens=choice.answer_tokens, cache=True, max_retries=0, request_timeout=REQUEST_TIMEOUT_S
        )
        if choice.temperature is not None:
            settings["temperature"] = choice.temperature
            if choice.provider == "anthropic":
                settings["extra_headers"] = {"anthropic-version": ANTHROPIC_VERSION_WITH_TEMPERATURE}
        if choice.thinking:
            settings["thinking"] = False if choice.thinking == "off" else choice.thinking
        if calls == "forbidden":
            settings["tool_choice"] = "none"
        elif calls == "wanted" and choice.force_calls:
            settings["tool_choice"] = "required"
        return settings


def _pause_s(error: Exception, tries: int) -> float:
    """Return the seconds to wait before a retry: what the API asks for, or else exponential backoff with jitter."""
    if isinstance(error, exceptions.ModelAPIError) and error.retry_after:
        return min(error.retry_after, MAX_ASKED_PAUSE_S)
    return min(FIRST_PAUSE_S * 2.0 ** min(tries - 1, 20) * random.uniform(1, 1.5), MAX_PAUSE_S)
