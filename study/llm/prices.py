"""Turns a request's tokens into dollars, by the owner's prices or by pydantic-ai's list."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import Model
from pydantic_ai.usage import RequestUsage

from common.errors import BadInput
from study.llm.settings import LOCAL, ModelChoice, Prices
from study.llm.spending import Limits, Usage

CACHE_WRITE_FACTOR = 1.25  # of the price of input: Anthropic's and OpenAI's rate on that list


@dataclass(frozen=True)
class Tariff:
    """Prices one model's requests, by the owner's prices if there are any."""

    name: str
    listed_as: ModelResponse | None  # an empty answer of the model, which is how the list is asked for its prices
    own_prices: Prices | None

    @classmethod
    def of(cls, choice: ModelChoice, model: Model | None = None) -> Self:
        """Return the tariff of a choice of model. Without the opened `model`, which needs a key, it goes by name."""
        provider, _, name = (choice.llm or "").partition(":")
        listed = ModelResponse([], model_name=name, provider_name=provider, provider_url=choice.base_url)
        if model:
            listed = replace(
                listed, model_name=model.model_name, provider_name=model.system, provider_url=model.base_url
            )
        return cls(choice.llm or name, None if provider == LOCAL else listed, choice.prices)

    @property
    def is_known(self) -> bool:
        return self.worst_case(1, 1).usd is not None

    def limits(self, given: Limits) -> Limits:
        """Return the given limits, or the default. Raise BadInput for a limit in dollars if no price is known."""
        if given.usd is not None and not self.is_known:
            raise BadInput(
                f"No price is known for {self.name}, so a limit in dollars could not be kept. "
                "Set prices = { input = ..., output = ... } in dollars a million tokens, or limit the tokens instead."
            )
        return given.or_default(priced=self.is_known)

    def max_usd(self, limits: Limits) -> float | None:
        """Return the most that any requests within these limits can cost, or None if no price is known."""
        if not self.is_known:
            return None
        if (tokens := limits.tokens) is None:
            return limits.usd
        # Every token at the dearer of the two rates, as they are in the longest request, which may be priced higher.
        as_input, as_both = (self.worst_case(tokens, output).usd or 0 for output in (0, tokens))
        return min(max(as_input, as_both - as_input), math.inf if limits.usd is None else limits.usd)

    def bill(self, counted: RequestUsage, response: ModelResponse | None = None) -> Usage:
        """Return what one request cost. Its `response` may name another model or service tier."""
        return Usage(
            requests=1,
            input_tokens=counted.input_tokens,
            cached_tokens=counted.cache_read_tokens,
            output_tokens=counted.output_tokens,
            usd=self._usd(counted, response),
        )

    def worst_case(self, input_tokens: int, output_tokens: int) -> Usage:
        """Return the highest possible cost of a request: nothing read from the cache, and perhaps all written to it."""
        bills = (
            self.bill(RequestUsage(input_tokens=input_tokens, cache_write_tokens=written, output_tokens=output_tokens))
            for written in (0, input_tokens)
        )
        return max(bills, key=lambda bill: bill.usd or 0)

    def _usd(self, counted: RequestUsage, response: ModelResponse | None) -> float | None:
        if self.own_prices:
            return _at_own_prices(counted, self.own_prices)
        if counted.cost is not None:
            return float(counted.cost)
        if self.listed_as is None:
            return None
        for priced_as in filter(None, (response, self.listed_as)):  # an API may answer under a name that the list lacks
            with suppress(LookupError, ValueError):
                return float(replace(priced_as, usage=counted).cost().total_price)
        return None


def _at_own_prices(counted: RequestUsage, prices: Prices) -> float:
    read, written = counted.cache_read_tokens, counted.cache_write_tokens
    read_price = prices.input if prices.cached is None else prices.cached
    write_price = prices.input * CACHE_WRITE_FACTOR if prices.cache_write is None else prices.cache_write
    plain = counted.input_tokens - read - written
    return (
        plain * prices.input + read * read_price + written * write_price + counted.output_tokens * prices.output
    ) / 1e6
