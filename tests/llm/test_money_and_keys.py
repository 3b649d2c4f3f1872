"""`gbrig play` keeps to its limits, and no key gets out."""

import json
import os
import stat

import pytest
from click.testing import CliRunner

from common.errors import BadInput
from gbrig.cli import main
from study.llm.settings import PlaySettings
from study.llm.spending import Limits
from tests.llm.mock_api import KEY, PROVIDERS, Answer, Fault, Page, in_turn, mock_api

WAIT = [("wait", {"seconds": 0})]
DEAR = "prices = { input = 100, output = 500 }"
DEAR_PRICES = {"input": 100, "cached": 100, "cache_write": 125, "output": 500}
LOCAL = {"llm": "local:small", "base_url": "http://127.0.0.1:1/v1", "prices": {"input": 0.5, "output": 2}}


def stored(tmp_path):
    (file,) = (tmp_path / "state" / "play").iterdir()
    return json.loads(file.read_text())


def test_with_no_limit_given_it_stops_within_twenty_dollars_and_says_how_to_go_on(play_command):
    with mock_api(in_turn(*[Answer(calls=WAIT, output_tokens=8000)] * 10)) as api:
        result = play_command(api, settings=DEAR)
    assert 10 < api.billed_usd(**DEAR_PRICES) <= 20
    assert "It stops at $20.00. Raise that with --max-usd." in result.output
    assert result.output.endswith("Raise --max-usd to go on.\n")


def test_a_model_with_no_price_stops_within_ten_million_tokens(play_command):
    with mock_api(in_turn(*[Answer(calls=WAIT, output_tokens=4_000_000)] * 4)) as api:
        result = play_command(api, settings="answer_tokens = 4_000_000\ncontext_tokens = 100_000_000")
    assert 0 < api.billed_tokens <= 10_000_000
    assert "It stops at 10,000,000 tokens. Raise that with --max-tokens." in result.output


def test_only_a_limit_on_spending_takes_the_defaults_place():
    assert Limits(calls=5).or_default(priced=True) == Limits(calls=5, usd=20)
    assert Limits(tokens=5).or_default(priced=True) == Limits(tokens=5)
    assert Limits(usd=0).or_default(priced=True) == Limits(usd=0)


@pytest.mark.parametrize("limit", [1, 7])
def test_neither_a_first_request_nor_a_sudden_long_answer_passes_the_limit(play_command, limit):
    script = in_turn(*[Answer(calls=WAIT)] * 7, *[Answer(calls=WAIT, output_tokens=8000)] * 3)
    with mock_api(script) as api:
        result = play_command(api, "--max-usd", str(limit), settings=DEAR)
    assert api.billed_usd(**DEAR_PRICES) <= limit
    assert bool(api.requests) == (limit > 1)
    assert "The next request could take up to $" in result.output


@pytest.mark.parametrize("provider", PROVIDERS)
def test_billed_answers_that_are_asked_for_again_count_and_stop_at_the_limit(play_command, tmp_path, provider):
    with mock_api(in_turn(*[Answer(ending="failed", output_tokens=8000)] * 7)) as api:
        result = play_command(api, provider=provider, settings=DEAR)
    assert "limit of money" in result.output
    assert stored(tmp_path)["spent"]["usd"] == pytest.approx(api.billed_usd(**DEAR_PRICES))
    assert 10 < api.billed_usd(**DEAR_PRICES) <= 20


@pytest.mark.parametrize("lost", [None, Fault(504), Page('{"id": "cut', "application/json")])
def test_a_request_whose_answer_is_lost_counts_at_its_worst(play_command, lost):
    with mock_api(in_turn(Answer(calls=WAIT), *[lost] * 10)) as api:
        result = play_command(api, settings=DEAR)
    assert len(api.requests) == 5, "a fifth lost one could have cost $4 more than the $20"
    assert "for lost answers" in result.output


def test_a_request_that_a_kill_cut_off_counts_after_the_restart(play_command, tmp_path):
    at_the_kill = []

    def script(_):
        at_the_kill.extend((file, file.read_bytes()) for file in (tmp_path / "state" / "play").iterdir())
        return Answer(calls=WAIT, output_tokens=8000)

    with mock_api(script) as api:
        play_command(api, "--max-usd", "7", settings=DEAR)
        ((file, contents),) = at_the_kill
        for _ in range(2):
            file.write_bytes(contents)
            assert "limit of money" in play_command(api, "--max-usd", "7", settings=DEAR).output
    assert len(api.requests) == 1
    assert file.read_bytes() == contents


def test_the_owner_may_price_writes_to_the_cache(play_command, tmp_path):
    with mock_api(in_turn()) as api:
        play_command(api, provider="anthropic", settings="prices = { input = 1, cache_write = 7, output = 1 }")
    assert stored(tmp_path)["spent"]["usd"] == pytest.approx(api.billed_usd(input=1, cached=1, cache_write=7, output=1))


@pytest.mark.parametrize(
    ("llm", "kept"),
    [("anthropic:claude-sonnet-5-5", set()), ("local:other", {"base_url"}), ("Local: small", {"base_url", "prices"})],
)
def test_prices_stay_with_their_model_and_an_address_with_its_provider(llm, kept):
    chosen = PlaySettings(**LOCAL).with_flags({"llm": llm})
    assert {key for key in ("base_url", "prices") if getattr(chosen, key)} == kept


@pytest.mark.parametrize("key", ["base_url", "prices"])
def test_an_address_or_prices_with_no_model_are_not_taken_for_a_named_provider(key):
    with pytest.raises(BadInput, match=f"{key} under .play. with no llm"):
        PlaySettings(**{key: LOCAL[key]}).with_flags({"llm": "anthropic:claude-sonnet-5-5"})


def test_another_model_on_the_command_line_is_billed_at_its_own_prices(play_command, tmp_path, monkeypatch):
    with mock_api(in_turn()) as local, mock_api(in_turn()) as anthropic:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", anthropic.url)
        play_command(local, "--llm", PROVIDERS["anthropic"].llm, settings="prices = { input = 0, output = 0 }")
    assert local.requests == []
    assert stored(tmp_path)["spent"]["usd"] > 0


@pytest.mark.parametrize("provider", PROVIDERS)
def test_no_key_and_no_lone_surrogate_in_an_answer_reaches_anything(play_command, tmp_path, provider):
    words = f"It is {KEY} \ud83d."
    calls = [("notes", {"topic": "key", "text": words}), (KEY, {KEY: [{"deep": words}]})]
    escaped = [("say", '{"text": "\\u006d' + KEY[1:] + '"}')] if provider in ("openai", "local") else WAIT
    script = in_turn(Answer(words, calls, thinking=words), Fault(503, words), Answer(calls=escaped))
    umask = os.umask(0o077)
    try:
        with mock_api(script) as api:
            result = play_command(api, "--record", str(tmp_path / "record"), provider=provider)
    finally:
        os.umask(umask)
    assert result.exit_code == 0, result.output
    assert "text='It is [key] ?.'" in result.output
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path for path in files if KEY[1:].encode() in path.read_bytes()] == []
    assert KEY[1:] not in result.output + json.dumps(api.requests[-1].body)
    assert {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "state" / "play").iterdir()} == {0o600}


def test_a_damaged_history_is_refused_plainly_when_there_is_a_goal(play_command, tmp_path):
    with mock_api(in_turn()) as api:
        play_command(api)
        (file,) = (tmp_path / "state" / "play").iterdir()
        file.write_text("{")
        assert "--fresh" in play_command(api, "--goal", "lamp-badge").output


@pytest.mark.parametrize(
    ("agent", "flags", "cause"),
    [
        ("", ["--max-usd", "5"], "needs agent.llm"),
        ('agent = { llm = "local:a", base_url = "URL" }', ["--max-usd", "5"], "No price is known"),
        ('agent = { llm = "local:a", base_url = "URL" }', ["--max-usd", "nan"], "max_usd"),
        ('agent = { llm = "local:a", base_url = "URL" }', ["--scheduler", "URL"], "under [budget]"),
    ],
)
def test_a_study_that_could_not_keep_its_limit_is_refused(tmp_path, agent, flags, cause):
    with mock_api(in_turn()) as api:
        plan = f'goal = "first-pal"\nseeds = [1]\narms = [{{ name = "a", perception = "ram" }}]\n{agent}'
        (tmp_path / "plan.toml").write_text(plan.replace("URL", api.url))
        flags = [flag.replace("URL", api.url) for flag in flags]
        result = CliRunner().invoke(
            main, ["study", str(tmp_path / "plan.toml"), "--out", str(tmp_path / "out"), *flags]
        )
    assert (result.exit_code, api.requests) == (1, [])
    assert cause in result.output
