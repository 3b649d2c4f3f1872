"""A temperature reaches the API or stops the run, and limits give a true bound in dollars."""

import random

import pytest
from pydantic_ai.usage import RequestUsage

from study.llm.model import LanguageModel
from study.llm.prices import Tariff
from study.llm.settings import ModelChoice
from study.llm.spending import Limits
from tests.llm.mock_api import PROVIDERS, Answer, mock_api


@pytest.mark.parametrize(
    ("provider", "llm"),
    [
        ("local", "local:script"),
        ("anthropic", "anthropic:claude-haiku-4-5"),
        ("google", "google:gemini-3-flash-preview"),
    ],
)
def test_a_temperature_of_zero_is_sent(play_command, provider, llm):
    with mock_api(lambda _: Answer(calls=[("wait", {"seconds": 0})])) as api:
        play_command(api, "--llm", llm, "--max-calls", "1", provider=provider, settings="temperature = 0")
    body = api.requests[0].body
    assert body.get("generationConfig", body)["temperature"] == 0


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("provider", ["anthropic", "openai", "google"])
def test_a_model_that_would_ignore_the_temperature_is_sent_nothing(play_command, provider):
    with mock_api(lambda _: Answer("Done.")) as api:
        result = play_command(api, provider=provider, settings='temperature = 0.5\nthinking = "low"')
    assert (result.exit_code, "would ignore the temperature" in result.output, api.requests) == (1, True, [])


@pytest.mark.parametrize("llm", [*(each.llm for each in PROVIDERS.values()), "google:gemini-2.5-pro"])
def test_no_requests_within_a_limit_of_tokens_cost_more_than_its_bound(made_up_keys, llm):
    local = {"base_url": "http://127.0.0.1/v1", "prices": {"input": 9, "output": 2}}
    choice = ModelChoice(llm=llm, **local if llm.startswith("local") else {})
    billing = Tariff.of(choice, LanguageModel(choice).model)
    bound, dice, dearest = Tariff.of(choice).max_usd(Limits(tokens=900_000)), random.Random(0), 0
    for _ in range(30):
        size = dice.choice([100_000, 300_000, 900_000])
        read = dice.choice([1, size // 3, size - 1])
        counted = RequestUsage(input_tokens=read, cache_write_tokens=dice.choice([0, read]), output_tokens=size - read)
        dearest = max(dearest, billing.bill(counted).usd * 900_000 / size)
    assert bound / 2 < dearest <= bound
    assert Tariff.of(choice).max_usd(Limits(tokens=900_000, usd=0.25)) == 0.25
