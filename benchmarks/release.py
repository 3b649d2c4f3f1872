"""How long a held button takes to reach the console as released, after each way of ending a call.

    python benchmarks/release.py

The server is a process on real stdio, with the bench in real time. Its record tells when the console saw the change.
The exit status is 1 if any took over 200 ms.
"""

import json
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

Server = subprocess.Popen[str]
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "0"}}
RUNS, HOLD_FRAMES, TIMEOUT_S = 5, 600, 60
LIMIT_MS = 200


def send(server: Server, **message: object) -> None:
    assert server.stdin
    print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)


def leave(server: Server) -> None:
    assert server.stdin
    server.stdin.close()


ENDINGS: dict[str, Callable[[Server], None]] = {
    "the call is cancelled": lambda server: send(server, method="notifications/cancelled", params={"requestId": 2}),
    "the client leaves": leave,
    "SIGTERM": lambda server: server.send_signal(signal.SIGTERM),
}


def wait_for(condition: Callable[[], bool], server: Server) -> None:
    give_up = time.monotonic() + TIMEOUT_S
    while not condition():
        if time.monotonic() > give_up:
            server.kill()
            raise TimeoutError("The console did not see the button change.")
        time.sleep(0.001)


def release_ms(end: Callable[[Server], None], folder: Path, rig: str = "gbahd-720p-mjpeg") -> float:
    inputs = folder / "run" / "inputs.txt"
    serve = ["-m", "gbrig", "serve", "--hal", "bench", "--rig", rig]
    serve += ["--state-dir", str(folder), "--record", str(inputs.parent)]
    with subprocess.Popen([sys.executable, *serve], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        send(server, id=1, method="initialize", params=HELLO)
        server.stdout.readline()
        send(server, method="notifications/initialized")
        send(server, id=3, method="tools/call", params={"name": "wait", "arguments": {"seconds": 2}})
        while json.loads(server.stdout.readline()).get("id") != 3:
            pass
        hold = {"name": "hold_button", "arguments": {"button": "b", "frames": HOLD_FRAMES}}
        send(server, id=2, method="tools/call", params=hold)
        wait_for(lambda: " b" in inputs.read_text(), server)
        began = time.perf_counter()
        end(server)
        wait_for(lambda: len(inputs.read_text().splitlines()) >= 3, server)  # the press, its end, the last frame
        elapsed_s = time.perf_counter() - began
        leave(server)
        server.stdout.read()
    return elapsed_s * 1000


if __name__ == "__main__":
    worst_ms = 0.0
    for name, ending in ENDINGS.items():
        times = []
        for _ in range(RUNS):
            with tempfile.TemporaryDirectory() as scratch:
                times.append(release_ms(ending, Path(scratch)))
        print(f"{name}: at worst {max(times):.0f} ms of {RUNS}")
        worst_ms = max(worst_ms, *times)
    sys.exit(worst_ms > LIMIT_MS)
