import errno
import os
from contextlib import contextmanager

import pytest

from autopilot.menus.choosing import choose
from autopilot.menus.save_and_options import save_game
from gbrig.assembly import open_host
from gbrig.settings import Settings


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


async def go_on(agent):
    await agent("choose", option="CONTINUE")
    return await agent("choose", option="CONTINUE")
