import cv2
import pytest

from calibration.profile import RigProfile
from common.errors import DeviceError
from gbrig.runners.calibrate import calibrate_rig
from hal.buttons import Button
from pokemon.diagnostics.stopwatch import Stopwatch
from pokemon.observation import Observation
from vision.observation import Menu

OPTIONS = ("ONE", "TWO", "THREE")


class MenuGame:
    """A pad, a clock and a game with a start menu, behind an adapter that polls seldom and a capture that lags."""

    real_time = False

    def __init__(self, scene="overworld", poll_frames=1, lag_frames=7, wiring=None):
        self.frame, self.held, self.pressed = 0, frozenset(), []
        self._poll_frames, self._lag_frames, self._wiring = poll_frames, lag_frames, wiring or {}
        self._polled, self.scene, self.cursor = frozenset(), scene, 2
        self._shown = [Observation(scene)] * lag_frames

    def hold(self, buttons):
        self.held = frozenset(self._wiring.get(button, button) for button in buttons)

    def release_all(self):
        self.held = frozenset()

    def heartbeat(self):
        pass

    def look(self):
        return self._shown[-self._lag_frames]

    def wait_until(self, frame):
        while self.frame < frame:
            self.frame += 1
            if self.frame % self._poll_frames == 0:
                for button in self.held - self._polled:
                    self._answer(button)
                self._polled = self.held
            menu = Menu(OPTIONS, OPTIONS[self.cursor], self.cursor) if self.scene == "menu" else None
            self._shown.append(Observation(self.scene, "start_menu" if menu else None, menu=menu))

    def _answer(self, button):
        self.pressed.append(button)
        self.scene = {Button.START: "menu", Button.B: "overworld", Button.A: "dialogue"}.get(button, self.scene)
        self.cursor = (self.cursor + {Button.DOWN: 1, Button.UP: -1}.get(button, 0)) % len(OPTIONS)

    def time(self):
        return Stopwatch(self, self, self.look).run()


@pytest.mark.parametrize(("poll_frames", "lag_frames"), [(1, 3), (3, 7), (5, 33)])
def test_lag_and_shortest_press_are_measured_and_the_game_is_left_as_it_was(poll_frames, lag_frames):
    game = MenuGame(poll_frames=poll_frames, lag_frames=lag_frames)
    timing = game.time()
    assert lag_frames <= timing.lag_frames < lag_frames + poll_frames
    assert timing.press_frames == poll_frames
    assert (game.scene, game.cursor, game.held) == ("overworld", 2, frozenset())
    assert Button.A not in game.pressed


@pytest.mark.parametrize("scene", ["dialogue", "battle", "unknown", "no_signal"])
def test_nothing_is_pressed_where_it_could_matter(scene):
    game = MenuGame(scene)
    assert (game.time(), game.pressed) == (None, [])


@pytest.mark.parametrize("wire", [Button.A, Button.DOWN, None])
def test_a_wrong_wire_stops_it_at_the_first_press(wire):
    game = MenuGame(wiring={Button.UP: wire})
    with pytest.raises(DeviceError, match=r"UP.*gbrig doctor"):
        game.time()
    assert (len(game.pressed), game.held) == (2, frozenset())


def test_the_test_card_gives_a_profile_and_a_preview(lock_step):
    settings = lock_step(hal="bench", rig="native", lag_ms=200)
    found = dict(calibrate_rig(settings))
    profile = RigProfile.load(settings.profile_path)
    assert 12 <= profile.lag_frames <= 16
    assert profile.press_frames == 1
    assert cv2.imread(found["preview"]).shape == (576, 1296, 3)


def test_red_is_calibrated_from_its_title_and_its_save_is_untouched(lock_step, rom, save):
    battery = save("pewter")
    before = battery.read_bytes()
    settings = lock_step(hal="bench", rig="native", lag_ms=100, rom=rom("red"), save=battery)
    dict(calibrate_rig(settings))
    assert 6 <= RigProfile.load(settings.profile_path).lag_frames <= 12
    assert battery.read_bytes() == before
