"""Starts the processes of a study's runs.

Importing gbrig takes longer than a short task does. So on Linux a launcher process imports it once, and forks a new
copy of itself for each run. Elsewhere forking is absent or unsafe, and a launcher makes one run itself and exits.
"""

import gc
import importlib
import os
import queue
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from study.ab.processes import kill_group, kill_tree

CAN_FORK = sys.platform == "linux"
ONE_THREAD = dict.fromkeys(("OPENCV_FOR_THREADS_NUM", "OPENBLAS_NUM_THREADS"), "1")  # each worker has one core
LOG_PATH = Path("kept", "log.txt")  # in a run's folder

_launchers: set["Launcher"] = set()
_lock = threading.Lock()


class Launcher:
    """A process that calls `run_trial(folder)` of a module, for one folder at a time."""

    def __init__(self, module: str, log: Path) -> None:
        self.key, self.is_busy = (module, dict(os.environ)), True
        self._statuses: queue.SimpleQueue[int] = queue.SimpleQueue()
        with log.open("ab") as errors:  # a failed import is then in the first run's log
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, module],
                stdin=subprocess.PIPE,  # it and its run end when this closes, so none outlives a study that is killed
                stdout=subprocess.PIPE,
                stderr=errors,
                env=os.environ | ONE_THREAD,
                start_new_session=True,
            )
        threading.Thread(target=self._collect_statuses, daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def start(self, folder: Path) -> None:
        assert self._process.stdin
        with suppress(OSError):  # it has died, and `wait` gives its status
            os.write(self._process.stdin.fileno(), os.fsencode(folder) + b"\n")

    def wait(self, seconds: float) -> int | None:
        """Return the run's exit status, or None if it does not end within this time."""
        with suppress(queue.Empty):
            return self._statuses.get(timeout=seconds)
        return None

    def kill(self) -> None:
        """Kill the launcher, its run, and whatever the run's agent started."""
        if self.is_alive:
            kill_tree(self._process.pid)
        kill_group(self._process.pid)
        self._process.wait()
        assert self._process.stdin
        self._process.stdin.close()

    def _collect_statuses(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                self._statuses.put(int(line))
        self._statuses.put(self._process.wait())


@contextmanager
def launched(module: str, folder: Path) -> Iterator[Callable[[float], int | None]]:
    """Start a run, and yield `Launcher.wait` for it. A run that has not ended when the block does is killed."""
    launcher, status = _idle_launcher(module, folder / LOG_PATH), None

    def wait(seconds: float) -> int | None:
        nonlocal status
        return (status := launcher.wait(seconds))

    try:
        launcher.start(folder)
        yield wait
    finally:
        if status is not None and launcher.is_alive:
            launcher.is_busy = False
        else:
            launcher.kill()
            with _lock:
                _launchers.discard(launcher)


def stop_launchers() -> None:
    """Kill every launcher of this process, with any run that is under way."""
    with _lock:
        while _launchers:
            _launchers.pop().kill()


def _idle_launcher(module: str, log: Path) -> Launcher:
    """Take an idle launcher that has this module and the present environment, or else start one."""
    with _lock:
        for launcher in _launchers.copy():
            if not launcher.is_busy and launcher.is_alive and launcher.key == (module, dict(os.environ)):
                launcher.is_busy = True
                return launcher
        _launchers.add(launcher := Launcher(module, log))
        return launcher


def _serve(module_name: str) -> None:
    """Make a run for each folder that is named on stdin, and write each one's exit status to stdout."""
    # Nothing else may use the two pipes. On Windows, a waiting read also blocks all else that touches stdin.
    orders, statuses = os.fdopen(os.dup(0), "rb", buffering=0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    gc.disable()
    module = importlib.import_module(module_name)
    for line in orders:
        folder = Path(os.fsdecode(line.removesuffix(b"\n")))
        getattr(module, "warm_up", lambda _: None)(folder)
        gc.freeze()  # so that no run's collector scans, and thereby copies, what was imported
        if sys.platform == "win32" or not CAN_FORK:  # mypy follows only the first test
            os._exit(_run(module.run_trial, folder, orders.fileno()))
        if not (pid := os.fork()):
            os.setsid()
            os.close(statuses)
            os._exit(_run(module.run_trial, folder, orders.fileno()))
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        kill_group(pid)
        os.write(statuses, b"%d\n" % status)


def _run(run_trial: Callable[[Path], None], folder: Path, study_pipe: int) -> int:
    """Make one run in this process, with its output in its log, and return its exit status."""

    def die_with_the_study() -> None:
        os.read(study_pipe, 1)  # the study sends nothing during a run
        kill_tree(os.getpid())

    try:
        log = os.open(folder / LOG_PATH, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        os.dup2(log, 1)
        os.dup2(log, 2)
        threading.Thread(target=die_with_the_study, daemon=True).start()
        gc.enable()
        run_trial(folder)
    except SystemExit as stop:
        if not isinstance(stop.code, int):
            print(stop.code, file=sys.stderr)
        return stop.code if isinstance(stop.code, int) else 1
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 0


if __name__ == "__main__":
    _serve(sys.argv[1])
