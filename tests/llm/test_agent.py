import itertools
import json

import anyio
import pytest

from common.errors import BadInput
from study.llm import prompts
from study.llm.faults import ModelFailed
from study.llm.history import History, set_aside
from study.llm.spending import Limits
from tests.llm.mock_api import KEY, PROVIDERS, Answer, Fault, Page, in_turn

pytestmark = pytest.mark.anyio

WAIT = Answer(calls=[("wait", {"seconds": 0})])
SOON = {"retry-after-ms": "10"}
TOO_LONG = Fault(400, "This model's maximum context length is 4096 tokens.", "context_length_exceeded")


def without_cache_marks(value):
    if isinstance(value, list):
        return [without_cache_marks(item) for item in value]
    if isinstance(value, dict):
        return {key: without_cache_marks(item) for key, item in value.items() if "cache" not in key}
    return value


@pytest.mark.parametrize(
    ("llm", "path", "variable", "header"),
    [
        ("anthropic:claude-sonnet-5-5", "", "ANTHROPIC_API_KEY", "authorization"),
        ("openai:gpt-6.1-sol", "/v1", "OPENAI_API_KEY", "authorization"),
        ("gemini:gemini-3.8-flash", "", "GEMINI_API_KEY", "x-goog-api-key"),
        ("local:script", "/v1", "GBRIG_LLM_API_KEY", "authorization"),
    ],
)
async def test_each_provider_works_by_configuration_alone(agent_of, monkeypatch, llm, path, variable, header):
    monkeypatch.delenv("GOOGLE_API_KEY", raising=False)
    monkeypatch.setenv(variable, f"{KEY}\r\n")
    look = Answer("A look.", [("press_button", {"button": "b", "include_image": True})])
    script = in_turn(Fault(429, headers=SOON), look, Fault(503, headers=SOON), Answer(calls=[("wait", {"hours": 1})]))
    async with agent_of(script, llm=llm, path=path, perception="screenshot") as agent:
        assert await agent.play("Look about.") == "agent_stopped"
    requests, spent = agent.api.requests, agent.history.spent
    assert all(request.headers[header].endswith(KEY) for request in requests)
    assert "press_button" in requests[0].tools
    assert "navigate_to" not in requests[0].tools
    assert [request.pictures for request in requests[:3]] == [1, 1, 2]
    assert "wait takes seconds" in requests[4].texts[-1]
    for earlier, later in itertools.pairwise(without_cache_marks(request.turns) for request in requests):
        assert later[: len(earlier)] == earlier, "what was sent stays as it was, for the cache"
    assert ("cache_control" in json.dumps(requests[0].body)) == llm.startswith("anthropic")
    assert (spent.requests, spent.tokens) == (5, agent.api.billed_tokens)
    assert 0 < spent.cached_tokens < spent.input_tokens
    assert spent.usd is None if llm.startswith("local") else 0 < spent.usd < 0.1


@pytest.mark.parametrize(
    ("limits", "ending"),
    [(Limits(calls=3), "out_of_calls"), (Limits(tokens=30_000), "out_of_tokens"), (Limits(usd=0.03), "out_of_money")],
)
async def test_it_stops_within_a_limit_which_a_restart_does_not_renew(agent_of, limits, ending):
    twice, prices = Answer(calls=WAIT.calls * 2), {"input": 1, "output": 1}
    async with agent_of(lambda _: twice, limits, prices=prices) as agent:
        assert await agent.play("Wait.") == ending
    history = agent.history
    assert history.calls == 3 if limits.calls else 15_000 < history.spent.tokens <= 30_000
    assert history.spent.usd == pytest.approx(history.spent.tokens / 1e6)
    async with agent_of(lambda _: twice, limits, prices=prices) as agent:
        assert await agent.play("Wait.") == ending
    assert agent.api.requests == []


async def test_a_compaction_keeps_the_task_summary_objectives_and_notes(agent_of):
    plan = Answer(
        calls=[("objectives", {"action": "add", "text": "Find tea"}), ("notes", {"topic": "a", "text": "Up"})]
    )
    script = in_turn(plan, WAIT, Answer("Mere chatter.", WAIT.calls), WAIT, Answer("I have waited twice."), WAIT)
    async with agent_of(script, Limits(calls=5), context_tokens=1000) as agent:
        await agent.play("Light the lamp.")
    *_, asking, after = agent.api.requests
    assert asking.texts[-1] == prompts.SUMMARISE
    assert asking.body["tool_choice"] == "none", "since it made a call when it was first asked"
    assert asking.body["tools"] == after.body["tools"]
    kept = " ".join(after.texts)
    assert all(words in kept for words in ("Light the lamp.", "waited twice", "Find tea", '"Up"', '"scene"'))
    assert "Mere chatter" not in kept


@pytest.mark.parametrize("fault", [TOO_LONG, Fault(400), Fault(413), Fault(429, "Request too large for it")])
async def test_a_history_that_the_api_will_not_take_is_summarised_from_plain_text(agent_of, fault):
    script = in_turn(Answer("Early.", WAIT.calls), Answer("Late.", WAIT.calls), fault, Answer("So far."), WAIT)
    async with agent_of(script, Limits(calls=3), force_calls=True) as agent:
        assert await agent.play("Wait.") == "out_of_calls"
    *_, summarising, after = agent.api.requests
    assert {"You said: Early.", "You said: Late."} <= {*summarising.texts}
    assert summarising.tools == []
    assert after.texts[1] == prompts.SUMMARY.format(summary="So far.")
    assert after.body["tool_choice"] == "required"


async def test_a_local_server_that_fails_only_on_the_history_is_told_from_one_that_is_down(
    agent_of, made_up_keys, monkeypatch
):
    monkeypatch.setattr("study.llm.model.PROBE_AFTER_S", 0)
    look = Answer("A look.", [("press_button", {"button": "b", "include_image": True})])
    answers = in_turn(WAIT, *[Fault(500)] * 10, WAIT, WAIT, look, Answer("OK"), Answer("I waited."), WAIT)
    async with agent_of(lambda request: Fault(500) if request.pictures else answers(request), Limits(calls=5)) as agent:
        assert await agent.play("Wait.") == "out_of_calls"
    assert (agent.history.compactions, agent.history.summary) == (1, "I waited.")
    assert "You said: A look." in agent.api.requests[-2].texts


@pytest.mark.parametrize("provider", PROVIDERS.values(), ids=PROVIDERS)
async def test_json_that_is_no_answer_is_asked_for_again(agent_of, made_up_keys, provider):
    pages = [Page(text, "application/json") for text in ("{}", "[]", "null", '{"usage": 7}', "<html>")]
    async with agent_of(in_turn(*pages, WAIT), Limits(calls=1), llm=provider.llm, path=provider.path) as agent:
        assert await agent.play("Wait.") == "out_of_calls"
    assert agent.history.compactions == 0


@pytest.mark.parametrize(
    ("fault", "choice", "advice"),
    [
        (Fault(401, f"{KEY} is not a key", "invalid_api_key"), {}, "Check the key"),
        (Fault(429, "No credit", "insufficient_quota"), {}, "out of credit"),
        (Fault(503), {"retry_minutes": 0}, "503"),
        (TOO_LONG, {}, "larger window"),
    ],
)
async def test_a_lasting_fault_ends_the_run_with_its_cause_and_no_key(agent_of, monkeypatch, fault, choice, advice):
    monkeypatch.setenv("GBRIG_LLM_API_KEY", KEY)
    async with agent_of(lambda _: fault, **choice) as agent:
        with pytest.raises(ModelFailed, match=advice) as failure:
            await agent.play("Wait.")
    assert KEY not in str(failure.value)
    assert len(agent.api.requests) == 1


async def test_a_models_slips_are_answered_and_play_goes_on(agent_of):
    slips = [("fly", {}), ("wait", '{"seconds": '), ("press_button", {"button": "b", "wait_frames": None})]
    planned = Answer("\x1b[2J[bold]", [("press_button", {"button": "z"}), *WAIT.calls])
    async with agent_of(in_turn(*(Answer(calls=[slip]) for slip in slips), planned)) as agent:
        await agent.play("Wait.")
    unknown, broken, with_null, skipped = (request.texts[-1] for request in agent.api.requests[1:5])
    assert "fly" in unknown
    assert prompts.NOT_JSON in broken
    assert '"outcome"' in with_null
    assert prompts.SKIPPED in skipped
    assert " [2J[bold]" in agent.shown.getvalue()


async def test_a_pause_costs_no_tokens(agent_of):
    async with agent_of(lambda _: WAIT, Limits(calls=1)) as agent, anyio.create_task_group() as tasks:
        agent.api.script = lambda _: Answer(calls=[("press_button", {"button": "b"})])
        agent.host.remarks.append(lambda: {"controls": agent.host.restraint} if agent.host.restraint else {})
        agent.host.restrain("test", "Paused.")
        tasks.start_soon(agent.play, "Press.")
        with anyio.fail_after(30):
            while "Waiting" not in agent.shown.getvalue():
                await anyio.sleep(0.01)
        agent.host.restrain("test", None)
    assert len(agent.api.requests) == 1
    assert "given them back" in agent.history.messages[-1].parts[0].content


async def test_a_call_that_a_kill_cut_off_is_not_made_again(agent_of, tmp_path):
    file = tmp_path / "history.json"
    async with agent_of(lambda _: WAIT, Limits(calls=1), perception="screenshot") as agent:
        during = []
        agent.host.on_call.append(lambda call: during.append(file.read_bytes()) if call.tool == "wait" else None)
        await agent.play("Wait.")
    file.write_bytes(during[0])
    async with agent_of(in_turn(), perception="screenshot") as agent:
        await agent.play("Rest.")
    first = agent.api.requests[0]
    assert all(words in " ".join(first.texts) for words in (prompts.CUT_OFF, prompts.RESTARTED, "now: Rest."))
    assert (first.pictures, agent.history.calls) == (2, 0)


def test_a_stored_history_is_never_lost_or_misread(tmp_path):
    file = tmp_path / "history.json"
    file.write_text(json.dumps({"version": 1, "calls": 7, "summary": "North.", "messages": [{"kind": "later"}]}))
    assert History.load(file) == History(calls=7, summary="North.")
    (copy,) = tmp_path.glob("*.earlier-1.json")
    assert "later" in copy.read_text()
    copy.unlink()
    for text, cause in (('{"version": 2}', "Upgrade gbrig"), ('{"vers', "--fresh"), ("[]", "--fresh")):
        file.write_text(text)
        with pytest.raises(BadInput, match=cause):
            History.load(file)
        set_aside(file)
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["[]", '{"vers', '{"version": 2}']
