"""Measures how much 20 viewers of the overlay page slow the play loop.

    python benchmarks/viewers.py [--rom red.gb --save FILE.sav] [--hal bench] [--speed 1]

The same walk is played in short spells, by turns unwatched and watched, and the looks a second are compared. The
viewers are another process: two have the operator view, and one never reads. At speed 0 a second is one of CPU time,
of all the server's threads together, as if it had one core. The exit status is 1 over 10%.
"""

import ctypes
import multiprocessing
import selectors
import shutil
import socket
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import anyio
import click
from mcp import Client

from gbrig.assembly import open_host
from gbrig.options import with_settings
from gbrig.settings import Settings
from gbrig.supervision import Supervised, supervised
from mcp_server.host import Host
from mcp_server.web.settings import LOOPBACK, WebSettings

VIEWS = ["stream"] * 18 + ["operator"] * 2
PAIRS, SPELL_S, MAX_COST = 15, 1.5, 0.1
SETTLE_S = 0.5  # for the server to see the viewers come or go


def read_for_ever(connections: list[socket.socket], pictures: ctypes.c_int) -> None:
    ready = selectors.DefaultSelector()
    for connection in connections:
        ready.register(connection, selectors.EVENT_READ, connection)
    while True:
        for key, _ in ready.select():
            pictures.value += key.data.recv(1 << 20).count(b"event: picture")


@contextmanager
def watched(port: int, pictures: ctypes.c_int) -> Iterator[None]:
    connections = [socket.create_connection((LOOPBACK, port)) for _ in VIEWS]
    for connection, view in zip(connections, VIEWS, strict=True):
        connection.sendall(f"GET /events?view={view} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        assert connection.recv(12) == b"HTTP/1.1 200"
    reader = multiprocessing.get_context("fork").Process(target=read_for_ever, args=[connections[1:], pictures])
    reader.start()
    try:
        yield
    finally:
        reader.kill()
        reader.join()
        for connection in connections:
            connection.close()


async def compare(host: Host, served: Supervised) -> float:
    looks: list[object] = []
    host.game.state.on_look.append(lambda _: looks.append(None))
    port, pictures = urlsplit(served.url).port or 0, multiprocessing.RawValue(ctypes.c_int)
    clock = time.monotonic if host.game.session.real_time else time.process_time
    async with Client(served.server) as client:

        async def spell() -> tuple[float, float]:
            looks.clear()
            began, wall_began = clock(), time.monotonic()
            while clock() - began < SPELL_S:
                await client.call_tool("press_buttons", {"buttons": ["left", "left", "right", "right"]})
            return len(looks) / (clock() - began), time.monotonic() - wall_began

        while host.game.state.seen.scene != "overworld":
            await client.call_tool("press_button", {"button": "a"})
        await spell()
        rates, picture_rates = [], []
        for _ in range(PAIRS):
            await anyio.sleep(SETTLE_S)
            alone, _ = await spell()
            with watched(port, pictures):
                await anyio.sleep(SETTLE_S)
                pictures.value = 0
                in_view, seconds = await spell()
            rates.append((alone, in_view))
            picture_rates.append(pictures.value / seconds / (len(VIEWS) - 1))
    costs = [1 - in_view / alone for alone, in_view in rates]
    low, cost, high = statistics.quantiles(costs)
    print(f"Unwatched: {statistics.median(alone for alone, _ in rates):.0f} looks a second.")
    print(f"{len(VIEWS)} viewers cost {cost:.1%} (the median of {PAIRS} pairs; quartiles {low:.1%} and {high:.1%}).")
    print(f"Each got {statistics.median(picture_rates):.1f} new pictures a second.")
    return cost


@click.command()
@with_settings("hal", "perception", "rom", "save", "rig", "speed", speed=0)
def main(settings: Settings) -> None:
    with tempfile.TemporaryDirectory() as state:
        save = settings.save and Path(shutil.copy(settings.save, state))
        settings = settings.model_copy(update={"state_dir": Path(state), "save": save, "web": WebSettings(overlay="0")})
        with open_host(settings) as host, supervised(settings, host) as served:
            cost = anyio.run(compare, host, served)
    sys.exit(cost > MAX_COST)


if __name__ == "__main__":
    main()
