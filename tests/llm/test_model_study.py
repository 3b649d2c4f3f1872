import csv
import json

import pytest
from click.testing import CliRunner

from gbrig.cli import main
from tests.llm.mock_api import Answer, Fault, mock_api
from tests.llm.scripted import practice_player

KEY = "made-up-key-0123456789"
PLAN = """
goal = "first-pal"
seeds = [1]
budget = {{ tokens = 60000 }}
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
    plan = PLAN.replace("budget = {{ tokens = 60000 }}", "budget = {{ calls = 5 }}").replace(
        "2, output = 2", "1, output = 750"
    )
    command = ["study", str(tmp_path / "plan.toml"), "--out", str(tmp_path / "out"), "--jobs", "1"]
    with mock_api(lambda _: Answer(calls=[("wait", {"seconds": 0})], output_tokens=8000)) as api:
        (tmp_path / "plan.toml").write_text(plan.format(url=api.url))
        result = CliRunner().invoke(main, command)
    assert 12 < api.billed_usd(**prices) <= 20
    assert "The whole study stops at $20.00" in result.output
    assert "has reached its limit of $20.00. Raise it with --max-usd." in result.output
    assert [path.name for path in (tmp_path / "out" / "runs").iterdir()] == ["ram"], "the cut run counts against no arm"
    ledger = json.loads((tmp_path / "out" / "spending.json").read_text())
    assert ledger["spent"]["usd"] == pytest.approx(api.billed_usd(**prices))
