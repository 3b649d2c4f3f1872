"""A study's runs as processes: ending them, timing them, and what comes back from them."""

import io
import os
import select
import subprocess
import sys
import zipfile
from concurrent.futures import Future
from contextlib import suppress
from unittest.mock import Mock

import psutil
import pytest

from common.errors import BadInput, GbrigError
from study.ab import batch, launcher, processes
from study.ab.plan import Plan, load_plan
from study.ab.sealed_run import RunInputs, run_sealed
from study.ab.study import Study

KEY = "made-up-key-0123456789"
ARM = {"name": "a", "perception": "ram"}
STAND_IN = """
import os, pathlib, sys, time
runs, imported_by = [], os.getpid()
def run_trial(folder):
    os.chdir(folder)
    exec((folder / "program.py").read_text())
"""
LEAVES_AN_ORPHAN = "os.system('sleep 600 & echo $!'); "
PARENT = """
import subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "input()"], start_new_session=True)
print(child.pid, flush=True)
child.wait()
"""


@pytest.mark.parametrize("platform", [sys.platform, "win32"])
def test_a_run_is_killed_with_all_that_it_started(monkeypatch, platform):
    monkeypatch.setattr(processes, "sys", Mock(platform=platform))
    if platform == "win32":
        monkeypatch.delattr(os, "killpg")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", PARENT], start_new_session=True, **pipes) as parent:
        assert psutil.pid_exists(int(parent.stdout.readline()))
        processes.kill_tree(parent.pid)
        assert parent.wait(30) != 0
        assert select.select([parent.stdout], [], [], 30)[0], "the pipe closes once the child has gone too"


@pytest.fixture
def run_program(tmp_path, monkeypatch):
    """Runs a small program in a run's place. It starts in the run's folder."""

    def run(program, wall_minutes=1, forks=True):
        (tmp_path / "stand_in.py").write_text(STAND_IN + "sys.modules['__main__'].CAN_FORK = False" * (not forks))
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
        plan = Plan(goal="first-pal", seeds=[1], arms=[ARM], budget={"wall_minutes": wall_minutes})
        trial = Study.of(plan).trials()[0].model_dump_json(exclude_unset=True)
        return run_sealed(RunInputs(trial, {"program.py": program.encode()}, "stand_in"))

    yield run
    launcher.stop_launchers()


@pytest.mark.skipif(not launcher.CAN_FORK, reason="only Linux forks its runs")
def test_runs_share_one_import_and_nothing_else_and_a_crash_or_a_hang_costs_only_its_own(run_program):
    count = "runs.append(1); exit(f'{len(runs)} {imported_by}')"
    first, _ = run_program(count)
    assert run_program("os.kill(os.getpid(), 9)")[0].ending == "crashed"
    assert run_program(count)[0].note == first.note
    assert first.note.startswith("1 ")
    hung, archive = run_program(LEAVES_AN_ORPHAN + "time.sleep(600)", wall_minutes=0.03)
    assert hung.ending == "hung"
    after, later_archive = run_program(LEAVES_AN_ORPHAN + count)
    assert after.note.startswith("1 ")
    for log in (archive, later_archive):
        orphan = int(zipfile.ZipFile(io.BytesIO(log)).read("log.txt").split()[0])
        with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
            psutil.Process(orphan).wait(0.2)
        assert not psutil.pid_exists(orphan) or psutil.Process(orphan).status() == psutil.STATUS_ZOMBIE


def test_a_launcher_that_cannot_fork_makes_one_run_itself(run_program):
    rows = [run_program("exit(str(os.getpid() == imported_by))", forks=False)[0] for _ in range(2)]
    assert [(row.ending, row.note) for row in rows] == [("crashed", "True")] * 2


def test_time_that_a_run_waits_for_its_api_does_not_make_it_hung(run_program):
    row, _ = run_program("pathlib.Path('waited.txt').write_text('60'); time.sleep(1.3); exit('Done.')", 0.02)
    assert (row.ending, row.note) == ("crashed", "Done.")


def test_a_key_that_a_run_prints_does_not_come_back(run_program, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    row, archive = run_program("exit('I have ' + os.environ['ANTHROPIC_API_KEY'])")
    assert row.note == zipfile.ZipFile(io.BytesIO(archive)).read("log.txt").decode().strip() == "I have [key]"


def test_a_failure_begins_no_more_runs_and_keeps_those_under_way():
    failed, under_way, queued = futures = Future(), Future(), Future()
    failed.set_exception(GbrigError("No credit."))
    under_way.set_running_or_notify_cancel()
    queued.add_done_callback(lambda _: under_way.set_result(("row", b"zip")))
    folder = Mock()
    with pytest.raises(GbrigError, match="No credit"):
        list(batch.run_trials([Mock()] * 3, Mock(), Mock(side_effect=futures), folder))
    assert queued.cancelled()
    folder.store.assert_called_once_with("row", b"zip")


@pytest.mark.parametrize(
    ("lines", "only_fault"),
    [
        ('seeds = [1]\narms = [{ name = "a", perception = "ram", lag = 1 }]', "unknown key 'arms.0.lag'"),
        ('seeds = [-1]\narms = [{ name = "a", perception = "ram" }]', "seeds.0"),
        ('seeds = [1]\narms = [{ name = "a", perception = "ram" }]\nagent.command = [1]', "agent.command.0"),
        ("seeds = [1]\narms = []", "arms: "),
    ],
)
def test_a_fault_in_a_lists_only_item_is_the_only_one_named(tmp_path, lines, only_fault):
    (tmp_path / "plan.toml").write_text(f'goal = "first-pal"\n{lines}')
    with pytest.raises(BadInput, match=only_fault) as refusal:
        load_plan(tmp_path / "plan.toml")
    assert ";" not in str(refusal.value)
