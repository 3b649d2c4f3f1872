import errno
import os
from contextlib import asynccontextmanager, contextmanager

import pytest
from mcp import Client

from gbrig.assembly import open_host
from gbrig.games import offered_tools
from gbrig.settings import Settings
from gen1.rom.practice import SHIPPED_ROM
from hal.bench import BenchHal
from mcp_server.server import build_server
from pokemon.menus.choosing import choose
from pokemon.menus.save_and_options import save_game
from tests.conftest import Agent


def act(host, errand, *arguments):
    return host.act(errand.__name__, {}, lambda session: errand(session, *arguments), lambda: None).content


def every_file(folder):
    return {path.read_bytes() for path in folder.rglob("*.sav")}


@pytest.fixture(scope="session")
def batteries(tmp_path_factory):
    """Saves of the practice cartridge, each by another trainer."""
    folder, made = tmp_path_factory.mktemp("batteries"), []
    for number in range(3):
        save = folder / f"{number}.sav"
        with open_host(Settings(speed=0, perception="ram", save=save, state_dir=folder)) as host:
            host.game.session.wait(50 * number)
            act(host, choose, "NEW GAME")
            assert act(host, save_game)["outcome"] == "done"
        made.append(save.read_bytes())
    return made


@pytest.fixture
def sav(tmp_path, batteries):
    (tmp_path / "games").mkdir()
    (tmp_path / "games" / "game.sav").write_bytes(batteries[0])
    return tmp_path / "games" / "game.sav"


@pytest.fixture
def full_disk(monkeypatch):
    """`with full_disk(folder):` nothing can be written whole in or under that folder."""
    fsync = os.fsync

    @contextmanager
    def filled(folder):
        def fail_there(descriptor):
            if any(os.path.samestat(os.fstat(descriptor), path.stat()) for path in folder.rglob(".*")):
                raise OSError(errno.ENOSPC, "No space left on device")
            fsync(descriptor)

        with monkeypatch.context() as disk:
            disk.setattr("os.fsync", fail_there)
            yield

    return filled


@pytest.fixture
def serve(lock_step):
    """Like `play`, and `unattended` and `save_over` are as gbrig play gives them."""

    @asynccontextmanager
    async def served(*, unattended=False, save_over=False, **changes):
        settings = lock_step(**changes)
        with open_host(settings, unattended=unattended, save_over=save_over) as host:
            async with Client(build_server(host, offered_tools(settings))) as client:
                yield Agent(client, host)

    return served


@pytest.fixture
def left_on(serve, monkeypatch):
    """`with left_on(save) as server:` is a console in lock-step, on which `async with server():` runs `--hal pi`."""

    @contextmanager
    def switched_on(save, rom=SHIPPED_ROM, lag_ms=0):
        bench = BenchHal(rom, save, rig="native", lag_ms=lag_ms)
        with monkeypatch.context() as wiring:
            wiring.setattr("gbrig.assembly.open_hal", lambda *_: bench.pi)
            wiring.setattr(bench.pi, "close", lambda: None)
            try:
                yield lambda **options: serve(hal="pi", **options)
            finally:
                wiring.undo()
                bench.close()

    return switched_on


@pytest.fixture
def console(left_on):
    """One server on a console that has just been switched on, read on as far as the main menu."""

    @asynccontextmanager
    async def switched_on(save, rom=SHIPPED_ROM, lag_ms=0, **options):
        with left_on(save, rom, lag_ms) as server:
            async with server(**options) as agent:
                await agent("do_action", action="text")
                yield agent

    return switched_on


async def go_on(agent):
    await agent("choose", option="CONTINUE")
    return await agent("choose", option="CONTINUE")
