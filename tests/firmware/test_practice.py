"""The practice cartridge: that it is what its source builds, and that it keeps Red's conventions."""

import shutil
import subprocess
import sys
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import pytest

from calibration.shading import native_screen
from common.errors import BadInput
from gen1.ram import RamReader
from gen1.rom import identify
from gen1.rom.practice import SHIPPED_ROM
from hal.buttons import Button
from hal.sim import SimHal
from pokemon.packs import load_facts
from pokemon.vision.learn import learn
from pokemon.vision.reader import ScreenReader

BUILD = Path(__file__).parents[2] / "firmware" / "practice" / "build.py"
BOOT_LOGO = slice(0x104, 0x134)
DIRECTIONS = {"u": Button.UP, "d": Button.DOWN, "l": Button.LEFT, "r": Button.RIGHT}


class Hands:
    def __init__(self, save=None):
        self.hal = SimHal(SHIPPED_ROM, save)
        self.close = self.hal.close
        self.reader = RamReader(load_facts("practice"))
        self.run(200)

    def run(self, frames, *held):
        self.hal.pad.hold(held)
        self.hal.clock.wait_until(self.hal.clock.frame + frames)

    def tap(self, names, pause=150):
        for name in names.split():
            self.run(6, Button(name))
            self.run(pause)

    def walk(self, steps):
        for step in steps:
            self.tap(DIRECTIONS[step], pause=60)

    @property
    def ram(self):
        return self.reader.read(self.hal.memory.work_ram())

    @property
    def pixels(self):
        return ScreenReader(["practice"]).read(native_screen(self.hal.capture.latest().data))

    @property
    def place(self):
        return self.ram.map, self.ram.player.x, self.ram.player.y

    def fetch_wickit(self):
        self.tap("a a")
        self.walk("ddrrruu")
        self.tap("a a a a a b b b b b")


@pytest.fixture
def hands(tmp_path):
    with closing(Hands(tmp_path / "practice.sav")) as hands:
        yield hands


@pytest.mark.skipif(not shutil.which("sdcc"), reason="sdcc is not installed")
def test_the_shipped_rom_is_what_the_source_builds(tmp_path):
    if " 4.2.0 " not in subprocess.run(["sdcc", "--version"], capture_output=True, text=True).stdout:
        pytest.skip("the shipped ROM was built by Debian 12's sdcc 4.2.0, and another version gives other bytes")
    subprocess.run([sys.executable, BUILD, tmp_path / "built.gb"], check=True)
    assert (tmp_path / "built.gb").read_bytes() == SHIPPED_ROM.read_bytes()


def test_the_shipped_rom_has_no_boot_logo():
    assert len(set(SHIPPED_ROM.read_bytes()[BOOT_LOGO])) == 1


def test_the_shipped_pack_is_what_learn_makes(tmp_path):
    learnt = sorted(learn(SHIPPED_ROM.read_bytes(), tmp_path).iterdir())
    assert len(learnt) == 2
    assert [file.read_bytes() for file in learnt] == [(SHIPPED_ROM.parent / file.name).read_bytes() for file in learnt]


def test_a_damaged_copy_is_refused_by_name(tmp_path):
    rom = bytearray(SHIPPED_ROM.read_bytes())
    rom[0x4000] ^= 1
    assert identify(bytes(rom)) == "practice"
    with pytest.raises(BadInput, match="practice cartridge is damaged"):
        learn(bytes(rom), tmp_path)


@pytest.mark.parametrize(("start", "way", "steps"), [("ddll", Button.RIGHT, 7), ("ddll", Button.UP, 4)])
def test_a_step_takes_17_frames(hands, start, way, steps):
    hands.tap("a a")
    hands.walk(start)
    places = []
    for _ in range(200):
        hands.run(1, way)
        places.append(hands.place)
    arrivals = [frame for frame, (before, after) in enumerate(pairwise(places)) if before != after]
    assert [later - earlier for earlier, later in pairwise(arrivals)] == [17] * (steps - 1)


def test_mats_doors_connections_and_ledges_lead_where_the_pack_says(hands):
    hands.tap("a a")
    hands.walk("ddd")
    assert hands.place == ("COTTAGE", 2, 7)
    hands.walk("d")
    hands.run(60)
    assert hands.place == ("TALLOW_COVE", 3, 5)
    hands.walk("rrrrruuuuuu")
    assert hands.place == ("CLOVER_PATH", 8, 15)
    hands.walk("uulllu")
    assert hands.place == ("CLOVER_PATH", 5, 13), "a ledge cannot be climbed"
    hands.walk("rrrrruuuuuuullllld")
    assert hands.place == ("CLOVER_PATH", 5, 8)


def test_each_menu_reads_the_same_from_pixels_as_from_ram(hands):
    hands.fetch_wickit()
    tour = [
        ("start", "start_menu"), ("a", "party"), ("a", "party_action"), ("a", "summary"), ("a", "summary_moves"),
        ("a b down a", "bag"), ("a", "item_action"), ("b b down a", "trainer_card"), ("b down down a", "options"),
        ("b up a", "yes_no"),
    ]  # fmt: skip
    for presses, screen in tour:
        hands.tap(presses)
        ram, pixels = hands.ram, hands.pixels
        assert (ram.screen, pixels.screen) == (screen, screen)
        assert (pixels.text, pixels.menu, pixels.pokemon) == (ram.text, ram.menu, ram.pokemon)


def test_a_saved_game_continues(hands, tmp_path):
    hands.fetch_wickit()
    hands.tap("start down down down a a")
    hands.close()
    with closing(Hands(tmp_path / "practice.sav")) as again:
        again.tap("a")
        assert again.pixels.menu.selected == "CONTINUE"
        again.tap("a a")
        assert again.place == ("COTTAGE", 5, 4)
        assert [(pal.species, pal.level) for pal in again.ram.party] == [("WICKIT", 6)]
        assert [(item.name, item.count) for item in again.ram.bag] == [("PLUM TEA", 2)]


@pytest.mark.parametrize("button", list(Button))
def test_a_long_press_of_any_button_opens_the_test_card_which_shows_it(hands, button):
    hands.run(180, button)
    heading, upper, _, lower = hands.pixels.text[13:17]
    assert "TEST CARD" in heading
    assert (upper + lower).split() == [button.upper()]


def test_the_test_card_counts_every_frame_whatever_is_held(hands):
    hands.tap("select")
    counts = []
    for _ in range(3):
        hands.run(100, Button.START, Button.A, Button.RIGHT, Button.UP)
        counts.append(int(hands.pixels.text[13].split()[-1]))
    assert [later - earlier for earlier, later in pairwise(counts)] == [100, 100]


@pytest.mark.parametrize("open_frames", [60, 130, 200])
def test_the_pad_answers_soon_after_a_menu_however_long_it_was_open(hands, open_frames):
    hands.tap("a a")
    hands.tap("start", pause=open_frames)
    hands.tap("b", pause=30)
    hands.tap("down", pause=24)
    assert hands.place == ("COTTAGE", 2, 5)
