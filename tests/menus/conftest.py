import shutil
from contextlib import contextmanager

import pytest

from tests.flows.conftest import console  # noqa: F401
from tests.matrix.console import switched_on


@pytest.fixture
def continued(rom, shared, tmp_path):
    """`with continued("red", "saves/celadon") as game:` plays a copy of that save. `edit` may change the copy first."""

    @contextmanager
    def play(game, name, edit=lambda save: None, **settings):
        save = tmp_path / "game.sav"
        shutil.copyfile(shared / f"{name}.sav", save)
        edit(save)
        with switched_on(game, rom=rom(game), save=save, state_dir=tmp_path / "state", **settings) as running:
            running.call("continue_game")
            yield running

    return play
