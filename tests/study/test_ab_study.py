import json
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

import study
from gbrig.cli import main
from gen1.rom.practice import SHIPPED_ROM

EXAMPLE = Path(study.__file__).parent / "plans" / "practice.toml"
GOAL = 'goal = "first-pal"\nseeds = [1]\n'
SHORT = GOAL + "budget.calls = 12\n"  # or the random player would make a thousand
RAM_ARM = '[[arms]]\nname = "ram"\nperception = "ram"\n'
CLIENT = """
import json, sys, anyio, httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

async def main():
    server = json.load(open(sys.argv[1]))["mcpServers"]["gbrig"]
    async with httpx2.AsyncClient(headers=server["headers"], timeout=60) as http:
        async with Client(streamable_http_client(server["url"], http_client=http)) as client:
            print(*(tool.name for tool in (await client.list_tools()).tools), flush=True)
            await client.call_tool("say", {"text": sys.argv[2]})
            for _ in range(50):
                await client.call_tool("press_button", {"button": "b"})

anyio.run(main)
"""


@pytest.fixture
def run_study(tmp_path):
    def run(plan, *flags, out="out"):
        (tmp_path / "plan.toml").write_text(plan)
        return CliRunner().invoke(main, ["study", str(tmp_path / "plan.toml"), "--out", str(tmp_path / out), *flags])

    return run


def rows_of(folder):
    return json.loads((folder / "rows.json").read_text())["rows"]


def without_timings(value):
    if isinstance(value, list):
        return [without_timings(item) for item in value]
    if isinstance(value, dict):
        return {key: without_timings(item) for key, item in value.items() if key != "wall_s"}
    return value


def agent(*command, prompt=""):
    return f"[agent]\ncommand = {json.dumps([sys.executable, *command])}\nprompt = {json.dumps(prompt)}\n"


def test_the_example_plan_runs_with_no_rom_and_reports_on_one_page(run_study, tmp_path):
    assert (
        run_study(EXAMPLE.read_text().replace(", 3, 4, 5, 6, 7, 8]", "]").replace("100\ngame", "60\ngame")).exit_code
        == 0
    )
    rows = rows_of(tmp_path / "out")
    assert [row["ending"] for row in rows] == ["goal"] * 6
    assert len({row["total"]["frames"] for row in rows if row["arm"] == "ram"}) > 1, "a seed changes the luck"
    for row in rows:
        first, *_, last = row["milestones"].values()
        assert 0 < first["frames"] < last["frames"] <= row["total"]["frames"]
        record = tmp_path / "out" / "runs" / row["arm"] / f"seed-{row['seed']}" / "record"
        calls = [json.loads(line) for line in (record / "calls.jsonl").read_text().splitlines()]
        assert len(calls) == row["total"]["calls"], "none is recorded after the goal"
        assert all(cost["frames"] == calls[cost["calls"] - 1]["last_frame"] for cost in row["milestones"].values())
        assert (record / "screens" / f"{last['frames']}.png").exists()
        assert bool(row["agreement"]) == (row["arm"] != "ram")
        if row["agreement"]:
            assert 0 < sum(row["agreement"]["remembered.money"].values()) <= len(calls)
    page = (tmp_path / "out" / "report.html").read_text()
    assert page.count("data:image/svg+xml") == 2
    assert "not a language model" in page
    assert "http" not in page.replace("http-equiv", "").split("base64")[0]


def test_a_study_resumes_without_repeating_a_run_and_another_is_not_overwritten(run_study, tmp_path):
    run_study(SHORT + RAM_ARM)
    first = tmp_path / "out" / "runs" / "ram" / "seed-1" / "row.json"
    written = first.stat().st_mtime_ns
    assert run_study(SHORT.replace("[1]", "[1, 2]") + RAM_ARM).exit_code == 0
    refused = run_study(SHORT + RAM_ARM + 'model = "cgb"\n')
    assert (refused.exit_code, "another study" in refused.stderr) == (1, True)
    assert [row["seed"] for row in rows_of(tmp_path / "out")] == [1, 2]
    assert first.stat().st_mtime_ns == written


def test_a_study_that_release_a6987e8_stored_is_exported_and_resumed_whole(run_study, tmp_path):
    out = tmp_path / "out"
    zipfile.ZipFile(Path(__file__).parents[1] / "saves" / "study-a6987e8.zip").extractall(out)
    (before,) = rows_of(out)
    assert CliRunner().invoke(main, ["export", str(out), "--out", str(tmp_path / "old.zip")]).exit_code == 0
    exported = zipfile.ZipFile(tmp_path / "old.zip")
    assert json.loads(exported.read("rows.json"))["rows"][0]["total"] == before["total"]
    assert len(exported.read("runs/ram/seed-1/calls.jsonl").splitlines()) == before["total"]["calls"]

    assert "another study" in run_study(SHORT + RAM_ARM).stderr
    resumed = run_study("version = 1\n" + SHORT + RAM_ARM + 'model = "cgb"\n')
    assert (resumed.exit_code, "1 of 2 runs remain" in resumed.stderr) == (0, True), "only the floor's"
    (after,) = rows_of(out)
    assert ({key: after[key] for key in before}, after["assist"]) == (before, "full")
    assert json.loads((out / "study.json").read_text())["version"] == 2


def test_an_earlier_releases_run_is_billed_whole_and_finds_its_rom_after_a_move(run_study, tmp_path):
    shutil.copyfile(SHIPPED_ROM, tmp_path / "mine.gb")
    run_study(SHORT + 'rom = "mine.gb"\n' + RAM_ARM)
    run, rows = tmp_path / "out" / "runs" / "ram" / "seed-1", rows_of(tmp_path / "out")
    assert json.loads((run / "record" / "record.json").read_text())["rom"] == str(tmp_path / "mine.gb")
    row = json.loads((run / "row.json").read_text())
    assert row["milestones"] == rows[0]["milestones"]
    row["milestones"]["first-pal"]["frames"] -= 5
    (run / "row.json").write_text(json.dumps(row))
    (tmp_path / "mine.gb").rename(tmp_path / "moved.gb")
    run_study(SHORT + 'rom = "moved.gb"\n' + RAM_ARM)
    assert without_timings(rows_of(tmp_path / "out")) == without_timings(rows)
    assert json.loads((run / "record" / "record.json").read_text())["rom"] == str(tmp_path / "moved.gb")
    replayed = CliRunner().invoke(main, ["replay", str(run), "--out", str(tmp_path / "run.gif"), "--speed", "99"])
    assert replayed.exit_code == 0, replayed.output


def test_a_separate_client_plays_the_screenshot_arm_within_its_budget_and_its_words_stay_text(run_study, tmp_path):
    words = "=<img src=x onerror=alert(1)> $(touch x) {url}"
    plan = GOAL + "[budget]\ncalls = 4\n" + agent("-c", CLIENT, "{mcp_config}", "{prompt}", prompt=words)
    assert run_study(plan + '[[arms]]\nname = "pictures"\nperception = "screenshot"\n').exit_code == 0
    (row,) = rows_of(tmp_path / "out")
    assert (row["ending"], row["total"]["calls"], row["note"]) == ("out_of_calls", 4, words)
    offered = (tmp_path / "out" / "runs" / "pictures" / "seed-1" / "agent.txt").read_text().split()
    assert "press_button" in offered
    assert not {"navigate_to", "load_rom"} & {*offered}
    assert "<img src=x" not in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.parametrize(
    ("tables", "ending"),
    [
        (agent("-c", "raise SystemExit(3)"), "crashed"),
        (agent("-c", "pass"), "agent_stopped"),
        ("budget.wall_minutes = 0.05\n" + agent("-c", "import time; time.sleep(600)"), "hung"),
        ("budget.game_minutes = 0.1\n", "out_of_game_time"),
    ],
    ids=lambda value: value if " " not in value else "",
)
def test_a_run_that_fails_is_a_failure_and_not_missing(run_study, tmp_path, tables, ending):
    assert run_study(SHORT + tables + RAM_ARM).exit_code == 0
    assert [(row["ending"], row["reached"]) for row in rows_of(tmp_path / "out")] == [(ending, False)]


@pytest.mark.parametrize(
    ("plan", "named"),
    [
        (SHORT + RAM_ARM + "lagms = 3", "did you mean 'lag_ms'"),
        (SHORT + RAM_ARM + "lag_ms = 100", "lag_ms has no effect"),
        (SHORT + RAM_ARM + 'hal = "pi"', "RAM cannot be read"),
        (SHORT + RAM_ARM + 'hal = "bench"\nrig = "vhs"', "rig 'vhs'"),
        (SHORT + RAM_ARM + RAM_ARM, "'ram' twice"),
        (SHORT + RAM_ARM.replace('name = "ram"', 'name = "../up"'), "arms.0.name"),
        (SHORT + 'rom = "absent.gb"\n' + RAM_ARM, "no ROM file"),
        (SHORT + 'save = "absent.sav"\n' + RAM_ARM, "no save"),
        (SHORT + RAM_ARM.replace('perception = "ram"', 'perception = "screenshot"'), "cannot look at pictures"),
        (SHORT + '[agent]\ncommand = ["no-such-agent"]\n' + RAM_ARM, "no-such-agent"),
        (SHORT.replace("first-pal", "boulder-badge") + RAM_ARM, "your own cartridge"),
        (SHORT.replace("first-pal", "moon") + RAM_ARM, "no goal called"),
    ],
)
def test_a_plan_that_cannot_run_is_refused_before_anything_starts(run_study, tmp_path, plan, named):
    result = run_study(plan)
    assert (result.exit_code, named in result.stderr) == (1, True), result.stderr
    assert not (tmp_path / "out").exists()
