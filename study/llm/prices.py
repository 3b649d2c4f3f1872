"""Turns a request's tokens into dollars, by the owner's prices or by pydantic-ai's list."""

from contextlib import suppress
from dataclasses import dataclass, replace

from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import Model
from pydantic_ai.usage import RequestUsage

from study.llm.settings import LOCAL, Prices
from study.llm.spending import Usage

CACHE_WRITE_FACTOR = 1.25  # of the price of input: Anthropic's and OpenAI's rate on that list


@dataclass(frozen=True)
class Tariff:
    """Prices one model's requests, by the owner's prices if there are any."""

    model: Model
    own_prices: Prices | None

    @property
    def is_known(self) -> bool:
        return self.worst_case(1, 1).usd is not None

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
        model = self.model
        if model.system == LOCAL:
            return None
        asked = ModelResponse([], model_name=model.model_name, provider_name=model.system, provider_url=model.base_url)
        for priced_as in filter(None, (response, asked)):  # an API may answer under a dated name that the list lacks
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
