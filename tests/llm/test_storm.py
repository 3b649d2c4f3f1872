"""`gbrig play` through a seeded storm of everything that an API does wrong. GBRIG_STORM_SEEDS=N tries more seeds."""

import itertools
import json
import os
import random

import pytest

from study.llm import prompts
from tests.llm.mock_api import KEY, PROVIDERS, Answer, Fault, Page, mock_api
from tests.llm.scripted import errand, practice_player

SEEDS = range(int(os.environ.get("GBRIG_STORM_SEEDS", "1")))
PRICES = {"input": 3, "cached": 0.3, "cache_write": 3.75, "output": 15}
NEVER = ("press_button", {"button": "select"})  # only in answers that must not be acted on
SQUALLS = [
    [Answer(thinking="If I go north, then", ending="cut off", output_tokens=8000)] * 3,
    [Answer("Never this.", [NEVER], ending="cut off")],
    [Answer(calls=[NEVER], ending="malformed")] * 3,
    [Answer(calls=[NEVER], ending="filtered")],
    [Answer(ending="failed")] * 2,
    [Answer(thinking="Nothing comes after this.")],
    [Fault(500)] * 5,
    [Fault(502)] * 5,
    [Fault(499, "The operation was cancelled.")],
    [Fault(409)],
    [Fault(429, f"Slow down, {KEY}.", "rate_limit_exceeded", {"retry-after-ms": "1"})],
    [Page()] * 2,
    "too large",
]


class Storm:
    """Puts two squalls before each of the scripted model's answers, in a seeded order."""

    def __init__(self, seed):
        self.to_come = random.Random(seed).sample(SQUALLS, len(SQUALLS))
        self.api, self.now, self.answered = None, [], []

    def __call__(self, request):
        if self.now:
            return self.now.pop()
        self.answered.append(request)
        # The limit must leave room for a conversation's opening, as a real account's does.
        ready = [squall for squall in self.to_come if squall != "too large" or len(request.turns) > 8]
        for squall in ready[:2]:
            self.to_come.remove(squall)
            if squall == "too large":
                self.api.tokens_per_minute = request.tokens + 100
            else:
                self.now += squall
        return practice_player(request)


@pytest.mark.parametrize(("provider", "seed"), [(name, 4 * n + k) for k, name in enumerate(PROVIDERS) for n in SEEDS])
def test_it_wins_with_its_history_whole_and_its_spending_equal_to_the_bill(play_command, tmp_path, provider, seed):
    storm, record = Storm(seed), tmp_path / "record"
    with mock_api(storm) as api:
        storm.api = api
        prices = "prices = { input = 3, cached = 0.3, output = 15 }"
        result = play_command(
            api,
            "--goal",
            "lamp-badge",
            "--max-calls",
            "40",
            "--record",
            str(record),
            provider=provider,
            settings=prices,
        )

    assert result.exit_code == 0, result.output
    assert (storm.to_come, storm.now) == ([], [])
    assert {refusal.status for refusal in api.refusals} == {429}, "too large, and never a history that breaks a rule"
    assert "press_button" not in (record / "calls.jsonl").read_text()
    (stored,) = (tmp_path / "state" / "play").iterdir()
    history = json.loads(stored.read_text())
    assert history["spent"]["input_tokens"] + history["spent"]["output_tokens"] == api.billed_tokens
    assert history["spent"]["usd"] == pytest.approx(api.billed_usd(**PRICES))
    assert history["unconfirmed"]["requests"] == 0

    summarised = {text for request in storm.answered if prompts.SUMMARISE in request.texts for text in request.texts}
    playing = [request for request in storm.answered if prompts.SUMMARISE not in request.texts]
    assert history["compactions"] > 0
    for earlier, later in itertools.pairwise(playing):
        assert errand(later) >= errand(earlier), "the model never forgets how far it is"
        played = [text for text in earlier.texts if text.startswith("{") or "Trying errand" in text]
        kept = "\n".join([*later.texts, *summarised])
        assert [text for text in played if text not in kept] == [], "each turn is still there, or went into a summary"
