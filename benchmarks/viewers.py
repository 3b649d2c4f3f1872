"""What 20 viewers of the overlay cost the play loop.

    python benchmarks/viewers.py [--rom red.gb --save FILE.sav] [--hal bench] [--speed 1]

The same walk is played in short spells, by turns unwatched and watched, and the looks a second are compared. The
viewers are another process: two have the operator view, and one never reads. The exit status is 1 over 10%.
"""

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
from multiprocessing.sharedctypes import Synchronized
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
PAIRS, SPELL_S, MOST_COST = 15, 2, 0.1


def read_for_ever(connections: list[socket.socket], pictures: "Synchronized[int]") -> None:
    ready = selectors.DefaultSelector()
    for connection in connections:
        ready.register(connection, selectors.EVENT_READ, connection)
    while True:
        for key, _ in ready.select():
            pictures.value += key.data.recv(1 << 20).count(b"event: picture")


@contextmanager
def watched(port: int, pictures: "Synchronized[int]") -> Iterator[None]:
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
    host.game.watcher.on_look.append(lambda _: looks.append(None))
    port, pictures = urlsplit(served.url).port or 0, multiprocessing.Value("i", 0)
    async with Client(served.server) as client:

        async def spell() -> tuple[float, float]:
            looks.clear()
            began = time.monotonic()
            while time.monotonic() - began < SPELL_S:
                await client.call_tool("press_buttons", {"buttons": ["left", "left", "right", "right"]})
            seconds = time.monotonic() - began
            return len(looks) / seconds, seconds

        while host.game.watcher.seen.scene != "overworld":
            await client.call_tool("press_button", {"button": "a"})
        await spell()
        rates, watched_s = [], 0.0
        for _ in range(PAIRS):
            await anyio.sleep(0.2)  # for the server to see the viewers leave
            alone, _ = await spell()
            with watched(port, pictures):
                in_view, seconds = await spell()
            rates.append((alone, in_view))
            watched_s += seconds
    costs = [1 - in_view / alone for alone, in_view in rates]
    low, cost, high = statistics.quantiles(costs)
    print(f"Unwatched: {statistics.median(alone for alone, _ in rates):.0f} looks a second.")
    print(f"{len(VIEWS)} viewers cost {cost:.1%} (the median of {PAIRS} pairs; quartiles {low:.1%} and {high:.1%}).")
    print(f"Each got {pictures.value / watched_s / (len(VIEWS) - 1):.1f} new pictures a second.")
    return cost


@click.command()
@with_settings("hal", "perception", "rom", "save", "rig", "speed", speed=0)
def main(settings: Settings) -> None:
    with tempfile.TemporaryDirectory() as state:
        save = settings.save and Path(shutil.copy(settings.save, state))
        settings = settings.model_copy(update={"state_dir": Path(state), "save": save, "web": WebSettings(overlay="0")})
        with open_host(settings) as host, supervised(settings, host) as served:
            cost = anyio.run(compare, host, served)
    sys.exit(cost > MOST_COST)


if __name__ == "__main__":
    main()
