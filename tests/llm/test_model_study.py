import csv
import json
import zipfile

import pytest
from click.testing import CliRunner

from gbrig.cli import main
from tests.llm.mock_api import Answer, Fault, mock_api
from tests.llm.scripted import practice_player

KEY = "made-up-key-0123456789"
PLAN = """
goal = "first-pal"
seeds = [1]
budget = {{ tokens = 60000, game_minutes = 1 }}
agent = {{ llm = "local:script", base_url = "{url}/v1", prices = {{ input = 2, output = 2 }} }}
arms = [{{ name = "ram", perception = "ram" }}, {{ name = "pictures", perception = "screenshot" }}]
"""


def test_a_study_bills_a_model_to_each_milestone_and_an_outage_counts_against_no_arm(tmp_path, monkeypatch):
    monkeypatch.setenv("GBRIG_LLM_API_KEY", KEY)
    out, has_credit = tmp_path / "out", False

    def script(request):
        if "talk_to" in request.tools:
            return practice_player(request)
        if not has_credit:
            return Fault(429, f"{KEY} has no credit", "insufficient_quota")
        return Answer(calls=[("press_button", {"button": "b", "include_image": True, "wait_frames": 0})])

    with mock_api(script) as api:
        (tmp_path / "plan.toml").write_text(PLAN.format(url=api.url))
        command = ["study", str(tmp_path / "plan.toml"), "--out", str(out), "--jobs", "1"]
        stopped = CliRunner().invoke(main, command)
        assert (stopped.exit_code, [path.name for path in (out / "runs").iterdir()]) == (1, ["ram"])
        assert "out of credit" in stopped.output
        assert KEY not in stopped.output
        has_credit = True
        assert CliRunner().invoke(main, command).exit_code == 0

    ram, pictures = json.loads((out / "rows.json").read_text())["rows"]
    assert (ram["ending"], pictures["ending"]) == ("goal", "out_of_tokens")
    assert ram["milestones"]["first-pal"]["tokens"] + pictures["total"]["tokens"] == api.billed_tokens
    assert api.requests[-1].pictures > 1
    assert '"brief"' in (out / "runs" / "ram" / "seed-1" / "record" / "calls.jsonl").read_text()
    line, _ = csv.DictReader((out / "rows.csv").read_text(encoding="utf-8-sig").splitlines())
    assert float(line["first-pal.usd"]) == round(int(line["first-pal.tokens"]) * 2e-6, 6) > 0
    page = (out / "report.html").read_text()
    assert all(words in page for words in ("local:script", "Cost (US$)", f"{ram['total']['tokens']:,}"))
    assert [path for path in out.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()] == []


def test_a_study_with_no_budget_stops_within_twenty_dollars_for_all_its_runs(tmp_path):
    prices = {"input": 1, "cached": 1, "output": 750}
    plan = PLAN.replace("tokens = 60000", "calls = 5").replace("2, output = 2", "1, output = 750")
    command = ["study", str(tmp_path / "plan.toml"), "--out", str(tmp_path / "out"), "--jobs", "1"]
    with mock_api(lambda _: Answer(calls=[("wait", {"seconds": 0})], output_tokens=8000)) as api:
        (tmp_path / "plan.toml").write_text(plan.format(url=api.url))
        result = CliRunner().invoke(main, command)
    assert 12 < api.billed_usd(**prices) <= 20
    assert "may cost at most $20.00." in result.output
    assert "The whole study stops at $20.00" in result.output
    assert "has reached its limit of $20.00. Raise it with --max-usd." in result.output
    assert [path.name for path in (tmp_path / "out" / "runs").iterdir()] == ["ram"], "the cut run counts against no arm"
    ledger = json.loads((tmp_path / "out" / "spending.json").read_text())
    assert ledger["spent"]["usd"] == pytest.approx(api.billed_usd(**prices))


CROSSED = """
tasks = ["practice/first-pal"]
seeds = [1]
budget = {{ calls = 2, tokens = 50000 }}
agent = {{ base_url = "{url}/v1", prices = {{ input = 2, output = 10 }} }}
arms = [{{ name = "small", llm = "local:small", assist = "basic", perception = "ram" }}]
cross = {{ temperature = [0, 1], prompt = {{ terse = "Be terse." }} }}
"""


def test_each_arm_gets_its_own_model_temperature_and_prompt_and_the_export_has_the_conversation(tmp_path, monkeypatch):
    monkeypatch.setenv("GBRIG_LLM_API_KEY", KEY)
    command = ["study", str(tmp_path / "plan.toml"), "--out", str(tmp_path / "out"), "--jobs", "1"]
    with mock_api(lambda _: Answer(f"I have {KEY}.", [("wait", {"seconds": 0})])) as api:
        (tmp_path / "plan.toml").write_text(CROSSED.format(url=api.url))
        dry = CliRunner().invoke(main, [*command, "--dry-run"])
        assert "The 2 runs of a model that remain may cost at most $1.00." in dry.output
        assert not (api.requests or (tmp_path / "out").exists())
        assert CliRunner().invoke(main, command).exit_code == 0
    assert [(each.body["model"], each.body["temperature"]) for each in api.requests[::2]] == [
        ("small", 0),
        ("small", 1),
    ]
    assert len(api.requests) == 4, "the budget of two calls is all the model's"
    assert api.requests[0].texts[0].startswith("Be terse.\n\nSomeone in this room")

    CliRunner().invoke(main, ["export", str(tmp_path / "out"), "--out", str(tmp_path / "study.zip")])
    exported, run = zipfile.ZipFile(tmp_path / "study.zip"), "runs/small-t1-terse/practice_first-pal/seed-1"
    lines = [json.loads(line) for line in exported.read(f"{run}/transcript.jsonl").splitlines()]
    assert [line["role"] for line in lines] == ["system", "user", "user", "assistant", "tool", "assistant"]
    described = json.loads(exported.read(f"{run}/run.json"))
    assert (lines[1]["text"], lines[3]["text"]) == (described["prompt"], "I have [key].")
    offered = json.loads(exported.read(described["tools"]))["tools"]
    assert sorted(tool["name"] for tool in offered) == api.requests[-1].tools
    assert not any(api.url.encode() in exported.read(name) for name in exported.namelist())
