"""Times tools through gbrig.api, stdio and HTTP. The time is CPU time, the client's and the server's together."""

import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from benchmarks.interfaces.floors import emulate
from gbrig.api import open_rig
from study.replies import fields_of

WAYS = ("api", "stdio", "http")
Call = Callable[[str, dict[str, Any]], dict[str, Any]]
Step = tuple[str, dict[str, Any]]


class Case(NamedTuple):
    """Tool calls to time. They are repeated often enough for the system's CPU clock, which ticks every 10 ms."""

    feature: str
    size: str
    steps: Sequence[Step]
    repeats: int
    perceptions: tuple[str, ...] = ("vision",)


SHOT: Step = "get_screenshot", {}
EVERY_PERCEPTION = ("screenshot", "ram", "vision")
TURNS = ["left"] * 4 + ["right"] * 4
SHORT_PRESSES = [step for way in TURNS for step in (("press_button_fast", {"button": way}), SHOT)]
CASES = (
    Case("press and screenshot", "1 press", SHORT_PRESSES, 20, EVERY_PERCEPTION),
    Case(
        "press and screenshot",
        "96 presses",
        [("press_buttons_fast", {"buttons": TURNS * 12}), SHOT],
        2,
        EVERY_PERCEPTION,
    ),
    Case("play_script", "0.5 s", [("play_script", {"script": "tap:left wait:200 tap:right wait:100 shot"})], 20),
    Case("play_script", "30 s", [("play_script", {"script": "tap:left wait:400 tap:right wait:400 shot " * 30})], 1),
    Case("refresh_state", "card", [("refresh_state", {"what": "card"})], 6),
    Case("refresh_state", "all", [("refresh_state", {})], 2),
    Case("save_game", "", [("save_game", {})], 3),
    Case("navigation", "out and to a nurse", [("navigate_smart", {"target_type": way}) for way in ("exit", "heal")], 2),
    Case("navigation and battle", "3 battles", [("navigate_smart", {"target_type": "grass", "on_battle": "fight"})], 4),
)


def measure(rom: Path, save: Path, way: str, perception: str) -> Iterator[tuple[Case, float]]:
    """Time each set of tool calls that suits the perception, and yield its cost relative to bare PyBoy's frames."""
    battery = save.read_bytes()
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "played.sav")
        copy.write_bytes(battery)
        settings = {"rom": rom, "save": copy, "state_dir": scratch, "speed": 0, "perception": perception}
        with _through_api(settings) if way == "api" else _through_mcp(settings, http=way == "http") as call:
            call("play_script", {"script": "tap:a wait:600 " * 60 + "tap:b wait:600 " * 10})  # past CONTINUE
            for case in (case for case in CASES if perception in case.perceptions):
                first, began = call("get_emulator_info", {})["frame"], _cpu_seconds()
                for tool, arguments in [*case.steps] * case.repeats:
                    call(tool, arguments)
                seconds, frames = _cpu_seconds() - began, call("get_emulator_info", {})["frame"] - first
                actions = sum(step is not SHOT for step in case.steps) * case.repeats
                yield case, seconds / emulate(rom, battery, frames, actions)


def _cpu_seconds() -> float:
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())


@contextmanager
def _through_api(settings: dict[str, Any]) -> Iterator[Call]:
    with open_rig(**settings) as rig:

        def call(tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
            return {"pixels": rig.screenshot()} if tool == SHOT[0] else rig.call(tool, **arguments)

        yield call


@contextmanager
def _through_mcp(settings: dict[str, Any], *, http: bool) -> Iterator[Call]:
    flags = [word for key, value in settings.items() for word in (f"--{key.replace('_', '-')}", str(value))]
    server: StdioServerParameters | str = StdioServerParameters(
        command=sys.executable, args=["-m", "gbrig", "serve", *flags]
    )
    with ExitStack() as parts:
        if http:
            server = parts.enter_context(_http_server(flags))
        portal = parts.enter_context(start_blocking_portal())
        client = parts.enter_context(portal.wrap_async_context_manager(Client(server)))
        yield lambda tool, arguments: fields_of(portal.call(client.call_tool, tool, arguments))


@contextmanager
def _http_server(flags: list[str]) -> Iterator[str]:
    """Start a server on a free port of this machine, and yield its address once it listens."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [sys.executable, "-m", "gbrig", "serve", "--http", str(port), *flags]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            while not any(each.laddr.port == port for each in psutil.Process(process.pid).net_connections()):
                if process.poll() is not None:
                    raise RuntimeError(f"The server ended with status {process.returncode}.")
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/mcp"
        finally:
            process.terminate()
