"""Vision follows a new game from the title to the street by buttons alone, with no game named.

It is judged against memory.
"""

import numpy as np
import pytest

from calibration.shading import native_screen
from hal.cartridge import read_cartridge
from hal.sim.console import power_on
from pokemon.observation import Observation
from pokemon.vision.tracker import Tracker

# wMapGroup, which the map's number, y and x follow; wMapStatus; wTimeOfDayPal
ADDRESSES = {"crystal": (0xDCB5, 0xD432, 0xD841), "gold": (0xDA00, 0xD159, 0xD568), "silver": (0xDA00, 0xD159, 0xD568)}
TOWN, DOWNSTAIRS, BEDROOM = 0x1804, 0x1806, 0x1807
MORNING, DAY, NIGHT = range(3)
HOURS_AFTER_TEN = {MORNING: 21, DAY: 2, NIGHT: 12}
IN_PLAY = 2


class Play:
    def __init__(self, path, game, model):
        self.pyboy, self.tracker = power_on(read_cartridge(path), b"", model), Tracker()
        self.addresses, self.colour = ADDRESSES[game], model == "cgb"
        self.seen, self.looks = Observation("unknown"), []

    def byte(self, address):
        return self.pyboy.memory[(1, address) if self.colour else address]

    @property
    def place(self):
        group, number, y, x = (self.byte(self.addresses[0] + step) for step in range(4))
        return group * 256 + number, x, y

    def press(self, button, frames, every=4):
        if button:
            self.pyboy.button(button, 8)
        for _ in range(frames // every):
            self.pyboy.tick(every, True)
            picture = np.ascontiguousarray(self.pyboy.screen.ndarray[:, :, 2::-1])
            self.seen = self.tracker.see(native_screen(picture), self.pyboy.frame_count)
            self.looks.append((self.seen, self.place))

    def press_a_until(self, is_done, frames=32):
        for _ in range(600):
            if is_done():
                return
            self.press("a", frames, every=frames)
        pytest.fail(f"stuck at {self.seen}")

    def shows(self, words):
        return any(words in row for row in self.seen.text)

    def walk(self, button, to):
        for _ in range(400):
            if self.place == to:
                return self.press(None, 40)
            self.press("a" if self.seen.scene in ("dialogue", "menu") else button, 32)
        pytest.fail(f"stuck at {self.place}")


@pytest.mark.parametrize(
    ("game", "model", "time"), [("crystal", "cgb", NIGHT), ("silver", "cgb", MORNING), ("gold", "dmg", NIGHT)]
)
def test_from_the_title_to_the_street(game, model, time, rom):
    play = Play(rom(game), game, model)
    for _ in range(3):  # past the opening, with time for the logo to slide in and be seen at rest
        play.press("a", 200, every=20)
    assert play.seen.scene == "title"
    play.press_a_until(lambda: play.shows("clock") and play.shows(" 10 "))
    play.press(None, 32)
    for _ in range(HOURS_AFTER_TEN[time]):
        play.press("up", 32, every=32)
    play.press_a_until(lambda: play.place[0] == BEDROOM and play.byte(play.addresses[1]) == IN_PLAY)
    play.press(None, 40)
    assert play.seen.npcs == ()  # the poster on the wall is in no map, and is nobody
    play.looks.clear()
    play.walk("right", (BEDROOM, 7, 3))
    play.walk("up", (DOWNSTAIRS, 9, 1))
    play.walk("down", (DOWNSTAIRS, 9, 6))
    play.walk("left", (DOWNSTAIRS, 7, 6))
    play.walk("down", (TOWN, 13, 6))
    play.walk("left", (TOWN, 9, 6))
    play.press(None, 80)

    assert play.byte(play.addresses[2]) == time
    seen = play.seen
    assert seen.game == game
    assert (seen.map_id, seen.player.x, seen.player.y, seen.player.facing) == (TOWN, 9, 6, "left")
    assert any(abs(npc.dx + 3) + abs(npc.dy - 2) <= 1 for npc in seen.npcs)  # someone who paces by (6, 8)
    placed = 0
    for number, (seen, _) in enumerate(play.looks):
        if seen.map_id and seen.player and None not in (seen.player.x, seen.player.y):
            placed += 1  # the picture is a frame or two behind memory
            around = {place for _, place in play.looks[max(number - 1, 0) : number + 2]}
            assert (seen.map_id, seen.player.x, seen.player.y) in around, number
    assert placed > 0.85 * len(play.looks)
