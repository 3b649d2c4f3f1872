"""Requests to the model: any provider, through outages, with what each cost."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

import anyio
import tenacity
from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelMessage, ModelMessagesTypeAdapter, ModelResponse, TextPart
from pydantic_ai.models import Model, ModelRequestParameters, infer_model
from pydantic_ai.providers import Provider, infer_provider_class
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.usage import RequestUsage

from hal.errors import BadInput, GbrigError
from study.llm.keys import trim_keys, without_keys
from study.llm.settings import ModelChoice
from study.llm.spending import Usage

LOCAL, LOCAL_KEY = "local", "GBRIG_LLM_API_KEY"
KEY_VARIABLES = {
    "anthropic": ("ANTHROPIC_API_KEY",),
    "openai": ("OPENAI_API_KEY",),
    "google": ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
}
CHARACTERS_PER_TOKEN = 3  # JSON is denser than prose, and to guess too many tokens is the safe side
REQUEST_PATIENCE_S = 600
LONGEST_PAUSE_S, LONGEST_ASKED_PAUSE_S = 300, 3600
FEW_TRIES = 3
LONGEST_ERROR = 400
PASSING_FAULTS = (
    exceptions.ModelRateLimitError,
    exceptions.ModelUnavailableError,
    exceptions.ModelServerError,
    exceptions.ModelConnectionError,
    exceptions.ModelRequestTimeout,
    exceptions.ModelEmptyResponseError,
    exceptions.ModelInvalidResponseError,
)
ADVICE = {
    exceptions.ModelAuthenticationError: "Check the key in the environment.",
    exceptions.ModelNotFoundError: "Check the model's name, and the base URL if there is one.",
    exceptions.ModelQuotaExceededError: "The account is out of credit or quota.",
    exceptions.ModelConnectionError: "Check the network, and the base URL if there is one.",
}

Calls = Literal["wanted", "unwanted", "forbidden"]  # to forbid them may cost the cached history


class ModelFailed(GbrigError):
    """The model's API refused a request, or stayed down for too long."""


class RequestRefused(ModelFailed):
    """Something in the history may be the cause."""


class HistoryTooLong(RequestRefused):
    """The request does not fit the model's window."""


class LanguageModel:
    def __init__(self, choice: ModelChoice, model: Model | None = None) -> None:
        """`model` stands in for the one that `choice` names."""
        self._choice = choice
        self.model = model or _open(choice)
        self.name = choice.llm or self.model.model_name
        window = self.model.context_window
        self.context_tokens = min(choice.context_tokens, window * 3 // 4) if window else choice.context_tokens

    def require_price(self) -> None:
        sample = ModelResponse(
            [],
            usage=RequestUsage(input_tokens=1),
            model_name=self.model.model_name,
            provider_name=self.model.system,
            provider_url=self.model.base_url,
        )
        if self._price(sample, sample.usage) is None:
            raise BadInput(
                f"No price is known for {self.name}, so a limit in dollars could not be kept. "
                "Set prices = { input = ..., output = ... } in dollars a million tokens, or limit the tokens instead."
            )

    async def ask(
        self,
        messages: Sequence[ModelMessage],
        tools: list[ToolDefinition],
        *,
        calls: Calls,
        answered_before: bool,
        on_retry: Callable[[str, float], None],
    ) -> tuple[ModelResponse, Usage]:
        """The tools are sent even where it may not call them, since they are part of the cached prefix."""

        def give_up(state: tenacity.RetryCallState) -> bool:
            """An API that has never answered is more likely misspelt than down."""
            unheard_of = not answered_before and isinstance(_fault(state), exceptions.ModelConnectionError)
            hopeless = unheard_of or self._is_refusal(_fault(state))
            out_of_patience = (state.seconds_since_start or 0) >= self._choice.retry_minutes * 60
            return out_of_patience or (hopeless and state.attempt_number >= FEW_TRIES)

        retrying = tenacity.AsyncRetrying(
            sleep=anyio.sleep,
            retry=tenacity.retry_if_exception_type(PASSING_FAULTS),
            wait=_pause_s,
            stop=give_up,
            before_sleep=lambda state: on_retry(_words(_fault(state)), state.upcoming_sleep),
            reraise=True,
        )
        try:
            response: ModelResponse = await retrying(
                model_request,
                self.model,
                messages,
                model_settings=self._settings(calls),
                model_request_parameters=ModelRequestParameters(function_tools=tools),
            )
        except exceptions.ModelContextWindowExceededError as error:
            raise HistoryTooLong(f"{self.name} needs a larger window for this request: {_words(error)}.") from None
        except (exceptions.AgentRunError, exceptions.UserError) as error:
            advice = next((words for kind, words in ADVICE.items() if isinstance(error, kind)), "")
            failure = RequestRefused if self._is_refusal(error) and not advice else ModelFailed
            raise failure(f"{self.name} failed: {_words(error)}. {advice}".strip()) from None
        for part in response.parts:
            if isinstance(part, TextPart):
                part.content = without_keys(part.content)
        return response, self._usage(messages, tools, response)

    def _is_refusal(self, error: BaseException | None) -> bool:
        """A local server answers 500 to what it cannot take, such as a picture for a model without sight."""
        local_fault = self.model.system == LOCAL and isinstance(error, exceptions.ModelServerError)
        return local_fault or isinstance(error, exceptions.ModelRequestRejectedError)

    def _settings(self, calls: Calls) -> ModelSettings:
        choice = self._choice
        settings = ModelSettings(
            max_tokens=choice.answer_tokens, cache=True, max_retries=0, request_timeout=REQUEST_PATIENCE_S
        )
        if choice.thinking:
            settings["thinking"] = False if choice.thinking == "off" else choice.thinking
        if calls == "forbidden":
            settings["tool_choice"] = "none"
        elif calls == "wanted" and choice.force_calls:
            settings["tool_choice"] = "required"
        return settings

    def _usage(self, messages: Sequence[ModelMessage], tools: list[ToolDefinition], response: ModelResponse) -> Usage:
        counted = response.usage
        if not counted.input_tokens:  # some local servers count nothing, and the limits must hold all the same
            schemas = sum(len(f"{tool.description}{tool.parameters_json_schema}") for tool in tools)
            sent, written = (len(ModelMessagesTypeAdapter.dump_json([*each])) for each in (messages, [response]))
            counted = RequestUsage(
                input_tokens=(schemas + sent) // CHARACTERS_PER_TOKEN, output_tokens=written // CHARACTERS_PER_TOKEN
            )
        return Usage(
            requests=1,
            input_tokens=counted.input_tokens,
            cached_tokens=counted.cache_read_tokens,
            output_tokens=counted.output_tokens,
            usd=self._price(response, counted),
        )

    def _price(self, response: ModelResponse, usage: RequestUsage) -> float | None:
        if prices := self._choice.prices:
            cached = prices.input if prices.cached is None else prices.cached
            read = (usage.input_tokens - usage.cache_read_tokens) * prices.input + usage.cache_read_tokens * cached
            return (read + usage.output_tokens * prices.output) / 1e6
        if usage.cost is not None:
            return float(usage.cost)
        # An API may answer under a dated name that the price list lacks.
        for name in (response.model_name, self.model.model_name) if self.model.system != LOCAL else ():
            with suppress(LookupError, ValueError):
                return float(replace(response, model_name=name, usage=usage).cost().total_price)
        return None


def _open(choice: ModelChoice) -> Model:
    if choice.llm is None:
        raise BadInput("Name the model with --llm PROVIDER:MODEL.")
    trim_keys()
    provider, _, name = choice.llm.partition(":")
    if provider == LOCAL:
        return _open_local(name, choice.base_url)
    variables = KEY_VARIABLES.get(provider)
    if variables and not any(map(os.environ.get, variables)):
        raise BadInput(f"There is no key for {provider}. Put it in the environment, as {variables[0]}.")

    def connect(provider: str) -> Provider[Any]:
        address = {"base_url": choice.base_url} if choice.base_url else {}
        return infer_provider_class(provider)(**address)

    try:
        return infer_model(choice.llm, connect)
    except (exceptions.UserError, ImportError, ValueError, TypeError) as error:
        raise BadInput(
            f"{choice.llm} cannot be used: {_words(error)}. Providers include anthropic, openai, google and local."
        ) from None


def _open_local(name: str, base_url: str | None) -> Model:
    """With a key of its own, so that OpenAI's is never sent to another server."""
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    if base_url is None:
        raise BadInput("A local model needs its server's address, such as --base-url http://127.0.0.1:8080/v1.")
    provider = OpenAICompatibleProvider(LOCAL, base_url=base_url, api_key=os.environ.get(LOCAL_KEY))
    return OpenAIChatModel(name, provider=provider)


def _fault(state: tenacity.RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def _pause_s(state: tenacity.RetryCallState) -> float:
    fault = _fault(state)
    if isinstance(fault, exceptions.ModelAPIError) and fault.retry_after:
        return min(fault.retry_after, LONGEST_ASKED_PAUSE_S)
    return tenacity.wait_exponential_jitter(max=LONGEST_PAUSE_S)(state)


def _words(error: BaseException | None) -> str:
    return " ".join(without_keys(str(error)).split())[:LONGEST_ERROR].rstrip(".")
