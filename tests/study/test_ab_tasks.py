"""A study of short tasks, from its plan to its export."""

import json
import sys
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from distributed import LocalCluster

from common.errors import GbrigError
from gbrig.cli import main
from study.ab import batch
from study.ab.export import Scrubber
from study.ab.plan import Plan
from study.ab.sealed_run import RunInputs
from study.ab.study import Study
from tests.study.test_ab_study import CLIENT, without_timings

KEY = "made-up-key-0123456789"
PLAN = """
tasks = ["practice/back-out"]
seeds = [1]
cross.assist = ["buttons", "full"]
arms = [
    { name = "pictures", perception = "screenshot" },
    { name = "bench", hal = "bench", rig = "native", lag_ms = 100, faults = { jitter_ms = 30, dropped = 0.1 } },
]
"""


@pytest.fixture(scope="module")
def cluster():
    # Threads suffice, as every run is a process of its own in any case.
    options = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as workers:
        yield workers.scheduler_address


def run_study(folder, plan, out, *flags):
    (folder / "plan.toml").write_text(plan)
    (folder / "settings.toml").write_text('state_dir = "state"')
    files = [str(folder / "plan.toml"), "--settings", str(folder / "settings.toml"), "--out", str(folder / out)]
    result = CliRunner().invoke(main, ["study", *files, *flags])
    assert result.exit_code == 0, result.output
    return json.loads((folder / out / "rows.json").read_text())


def test_a_cross_of_tasks_gives_the_same_rows_on_two_dask_workers_as_on_local_cores(tmp_path, cluster):
    local = run_study(tmp_path, PLAN, "local", "--jobs", "1")
    assert without_timings(run_study(tmp_path, PLAN, "cluster", "--scheduler", cluster)) == without_timings(local)
    assert [(row["arm"], row["assist"], row["ending"]) for row in local["rows"]] == [
        (f"{arm}-{assist}", assist, "goal") for arm in ("pictures", "bench") for assist in ("buttons", "full")
    ]
    (floor,) = local["floor"]
    assert (floor["assist"], floor["start"]) == ("buttons", local["rows"][0]["start"])
    assert floor["total"]["calls"] > 0


def test_a_paid_run_that_dask_repeats_is_not_made_again(cluster, monkeypatch):
    from distributed import Client

    monkeypatch.setattr(batch, "run_sealed", lambda _: "ran")
    paid, free = Study.of(Plan(goal="first-pal", seeds=[1], arms=[{"name": "a", "llm": "local:a"}])).trials()
    paid, free = (RunInputs(trial.model_dump_json(exclude_unset=True), {}, "") for trial in (paid, free))
    with Client(cluster) as client:

        def attempt(inputs):
            return client.submit(batch._run_on_a_worker, inputs, "one ticket", pure=False).result()

        assert [attempt(free), attempt(free), attempt(paid)] == ["ran"] * 3
        with pytest.raises(GbrigError, match="worker was lost"):
            attempt(paid)


def test_an_export_has_no_rom_save_state_key_token_or_path(tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    words = f"{KEY}, {{token}} and {tmp_path / 'My Games' / 'red.gb'}."
    command = json.dumps([sys.executable, "-c", CLIENT, "{mcp_config}", words])
    plan = (
        f'tasks = ["practice/back-out"]\nseeds = [1]\nbudget.calls = 2\narms = [{{ name = "a", command = {command} }}]'
    )
    run_study(tmp_path, plan, "out", "--jobs", "1")
    run = "runs/a/practice_back-out/seed-1"
    for name in ("start.sav", "end.state", "game.gb"):
        (tmp_path / "out" / run / "record" / name).write_bytes(b"private")
    export = ["export", str(tmp_path / "out"), "--out", str(tmp_path / "study.zip")]
    assert [CliRunner().invoke(main, export).exit_code for _ in range(2)] == [0, 1], "a file is never overwritten"

    exported = zipfile.ZipFile(tmp_path / "study.zip")
    names = {Path(name).name for name in exported.namelist() if not name.startswith("tools/")}
    assert names == {"manifest.json", "rows.json", "rows.csv", "floor.csv", "run.json", "calls.jsonl", "inputs.txt"}
    everything = b"".join(map(exported.read, exported.namelist())).decode()
    assert not [private for private in (KEY, str(tmp_path.parent), sys.prefix, "Games") if private in everything]
    said = json.loads(exported.read(f"{run}/calls.jsonl").splitlines()[0])
    assert said["arguments"]["text"] == "[key], [key] and [path]"
    manifest, described = (json.loads(exported.read(name)) for name in ("manifest.json", f"{run}/run.json"))
    assert (manifest["version"], manifest["runs"]) == (1, {"planned": 2, "finished": 2})
    assert described["prompt"] == manifest["problems"][0]["instruction"]
    assert {"gbrig", "pyboy", "python"} <= described["versions"].keys()
    briefing = json.loads((tmp_path / "out" / run / "briefing.json").read_text())
    assert json.loads(exported.read(described["tools"])) == {key: briefing[key] for key in ("instructions", "tools")}


@pytest.mark.parametrize(
    "path",
    ["/home/jo/red.gb", "/Users/Jo Smith/My Games/red.gb", r"C:\Users\Jo Smith\red.gb", "~/red.gb", r"\\nas\jo\a"],
)
def test_a_path_is_hidden_and_other_slashes_are_not(path, tmp_path):
    kept = "red/menus has HP 12/20, yes/no/maybe, POKé/ITEM and https://example.org/a/b"
    assert Scrubber(tmp_path)({"a": [f"No file '{path}' here", kept]}) == {"a": ["No file '[path]' here", kept]}
