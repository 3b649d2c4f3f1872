"""Saving, killing, restarting, swapping the file and failing writes, in any order."""

import os
import random
import shutil
from contextlib import ExitStack, suppress

import pytest

from common.errors import DeviceError
from gbrig.assembly import open_host
from pokemon.menus.choosing import choose
from pokemon.menus.save_and_options import save_game
from tests.saves.conftest import act, every_file

STEPS = 24


class Owner:
    """A kill is a picture of the disk at some moment, which is put back once the server has gone."""

    def __init__(self, settings, disk, luck, batteries, full_disk, monkeypatch):
        self.settings, self.disk, self.luck, self.batteries = settings, disk, luck, batteries
        self.full_disk, self.monkeypatch = full_disk, monkeypatch
        self.given = {settings.save.read_bytes()}
        self.told = None  # the last save that the agent was told of
        self.next_start = set(self.given)  # what the file may hold
        self.unseen = False  # the file was swapped, and no server has had the chance to see it
        self.server = ExitStack()
        self.start()

    def start(self):
        self.host = self.server.enter_context(open_host(self.settings))
        assert self.settings.save.read_bytes() in self.next_start
        assert act(self.host, choose, "CONTINUE")["screen"] == "continue"
        assert act(self.host, choose, "CONTINUE")["scene"] == "overworld"
        self.unseen = False

    def stop(self):
        with suppress(DeviceError):
            self.server.close()

    def save(self):
        outcome, saved = act(self.host, save_game)["outcome"], self.host.game.battery.saved
        self.next_start.add(saved)
        if outcome == "done":
            assert self.settings.save.read_bytes() == saved
            self.told, self.next_start, self.unseen = saved, {saved}, False
        return outcome

    def save_on_a_full_disk(self):
        folder = self.luck.choice([self.disk, self.settings.save.parent, self.settings.state_dir])
        with self.full_disk(folder):
            outcome = self.save()
            assert outcome != "done" or folder == self.settings.state_dir
            if self.luck.random() < 0.5:
                return
            self.stop()
        self.start()

    def swap(self):
        if self.unseen:
            return
        other = self.luck.choice(self.batteries)[:-8] + self.luck.randbytes(8)
        self.kill(lambda: None) if self.luck.random() < 0.3 else None
        with self.host.turn():
            if self.told == self.settings.save.read_bytes() and self.told not in every_file(self.settings.state_dir):
                self.told = None  # the owner writes over the only copy that a full disk allowed
            self.settings.save.write_bytes(other)
            self.given.add(other)
            self.next_start, self.unseen = {other, self.host.game.battery.saved}, True

    def restart(self):
        self.stop()
        self.start()

    def kill(self, meanwhile=None):
        """In the middle of a save, before one of its steps on the disk or after the last."""
        picture, steps_left = self.disk.with_name("picture"), self.luck.randrange(9)
        told, next_start = self.told, set(self.next_start)

        def counting(step):
            def counted(*arguments, **options):
                nonlocal steps_left
                if (steps_left := steps_left - 1) == -1:
                    shutil.copytree(self.disk, picture)
                return step(*arguments, **options)

            return counted

        with self.monkeypatch.context() as disk:
            for name in ("fsync", "replace", "rename"):
                disk.setattr(os, name, counting(getattr(os, name)))
            (meanwhile or self.save)()
        if picture.exists():
            self.told, self.next_start = told, next_start | self.next_start
        else:
            shutil.copytree(self.disk, picture)
        self.stop()
        shutil.rmtree(self.disk)
        picture.rename(self.disk)
        self.check()
        self.start()

    def check(self):
        with self.host.turn():
            assert every_file(self.disk) >= self.given | ({self.told} - {None})


@pytest.mark.parametrize("seed", range(int(os.environ.get("GBRIG_SAVE_SEEDS", "3"))))
def test_no_battery_file_that_was_given_or_told_as_saved_is_ever_lost(
    lock_step, tmp_path, batteries, full_disk, monkeypatch, seed
):
    disk, luck = tmp_path / "disk", random.Random(seed)
    save = disk / "games" / "game.sav"
    save.parent.mkdir(parents=True)
    save.write_bytes(batteries[0])
    settings = lock_step(perception="ram", save=save, state_dir=disk / "state", seed=seed)
    owner = Owner(settings, disk, luck, batteries, full_disk, monkeypatch)
    with owner.server:
        steps = [owner.save, owner.save, owner.save_on_a_full_disk, owner.swap, owner.kill, owner.restart]
        for step in luck.sample(steps * (STEPS // len(steps)), STEPS):
            step()
            owner.check()
        owner.save()
