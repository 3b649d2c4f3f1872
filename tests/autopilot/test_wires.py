"""The judgement of the wires in ordinary play, on screens of no particular game."""

from dataclasses import replace

import pytest

from autopilot.wires.judgement import WireState
from autopilot.wires.watch import WireWatch
from hal.buttons import Button
from pokemon.observation import Observation
from vision.observation import Menu, Player, Stride

LAG = 8


def on_map(facing, y=0, *, walking=False, riding=None):
    return Observation("overworld", player=Player(0, y, facing, riding, Stride(facing, 8) if walking else None))


def menu(cursor=0, options=("ONE", "TWO", "THREE"), **rest):
    return Observation("menu", menu=Menu(options, options[cursor], cursor), **rest)


class Game:
    def __init__(self, seen, *, animated=True):
        self.watch, self.frame, self.animated = WireWatch({("card", "first"): Button.B}), 0, animated
        self.show(seen)

    def show(self, seen, frames=60, held=()):
        self.seen = seen
        for _ in range(frames // 4):
            self.frame += 4
            meaning, buttons = replace(seen, prompt=False), frozenset(map(Button, held))
            self.watch.see(self.frame, seen, meaning, buttons, LAG, picture_moved=self.animated)

    def press(self, button, then=None, frames=80, times=1):
        for _ in range(times):
            self.show(self.seen, 8, [button])
            self.show(then or self.seen, frames)

    def drift(self, way, steps, **rest):
        for y in range(steps):
            self.show(on_map(way, y, walking=True, **rest), 16)
        self.show(on_map(way, steps, **rest))

    def faults(self):
        return {line: verdict.state for line, verdict in self.watch.verdicts().items() if verdict.is_fault}


def test_nothing_is_known_until_a_press_has_shown():
    game = Game(menu())
    assert {verdict.state for verdict in game.watch.verdicts().values()} == {WireState.UNKNOWN}
    game.press("down", menu(1))
    assert [line for line, verdict in game.watch.verdicts().items() if verdict.state is WireState.WORKS] == ["down"]


def test_a_half_drawn_frame_does_not_hide_an_answer_and_a_lost_signal_is_none():
    game = Game(on_map("up"))
    game.press("start", Observation("transition"), frames=4)
    game.show(menu())
    game.press("a", Observation("no_signal"))
    assert [line for line, verdict in game.watch.verdicts().items() if verdict.state is WireState.WORKS] == ["start"]


def test_a_cursor_that_will_not_move_names_the_wire_until_it_is_mended():
    game = Game(menu())
    game.press("up", times=5)  # it is at the top
    game.press("down", times=3)
    assert game.faults() == {"down": "dead or stuck"}
    game.press("down", menu(1))
    assert game.faults() == {}


def test_a_still_picture_may_be_a_frozen_capture_until_another_button_answers():
    game = Game(menu(), animated=False)
    game.press("down", times=5)
    assert game.faults() == {}
    game.press("b", on_map("up"))
    assert game.faults() == {"down": "dead or stuck"}


def test_a_cursor_left_drawn_under_another_box_proves_nothing():
    game = Game(menu())
    game.press("a", menu(dialogue="Here you are."))
    game.press("down", times=5)
    assert game.faults() == {}


@pytest.mark.parametrize(("blinks", "faults"), [(True, {"b": "dead or stuck"}), (False, {})])
def test_a_text_that_ignores_b_is_a_fault_only_if_its_prompt_goes_on_blinking(blinks, faults):
    waiting = Observation("dialogue", dialogue="A tune plays.", prompt=True)
    game = Game(waiting)
    for _ in range(5):
        game.press("b", replace(waiting, prompt=False))
        game.show(replace(waiting, prompt=blinks), 20)
    assert game.faults() == faults


def test_an_entry_with_no_use_for_a_is_no_fault_but_two_are():
    game = Game(on_map("up"))
    game.press("start", menu())
    game.press("a", times=6)
    assert game.faults() == {}
    game.press("down", menu(1))
    game.press("a")
    assert game.faults() == {"a": "dead or stuck"}


def test_presses_lost_in_a_cut_scene_are_no_fault():
    game = Game(on_map("up"))
    game.drift("left", 5)
    for _ in range(3):
        game.show(Observation("dialogue", dialogue="Wait here."))
        game.show(on_map("left", 5))
        for button in ("start", "up", "down") * 3:
            game.press(button)
    game.press("up", on_map("up", 5))
    assert game.faults() == {}


def test_a_direction_is_not_blamed_while_the_one_that_is_faced_may_be_stuck():
    game = Game(on_map("down"))
    game.press("up", times=30)
    assert game.faults() == {}
    game.press("left", on_map("left"))
    assert game.faults() == {"up": "dead or stuck"}


def test_a_player_who_walks_off_unasked_and_cannot_be_turned_has_that_direction_stuck():
    game = Game(on_map("down"))
    game.drift("down", 4)
    game.press("up", times=5)
    assert game.faults() == {"down": "stuck"}


@pytest.mark.parametrize(
    ("way", "riding", "faults"), [("right", None, {"right": "stuck"}), ("down", None, {}), ("right", "surf", {})]
)
def test_a_player_turned_back_after_every_press_is_a_stuck_direction_unless_it_is_a_slope_or_current(
    way, riding, faults
):
    game = Game(on_map(way, riding=riding))
    for _ in range(5):
        game.press("up", on_map("up", riding=riding), frames=16)
        game.drift(way, 1, riding=riding)
    assert game.faults() == faults


@pytest.mark.parametrize(("held", "faults"), [((), {"b": "stuck"}), (["b"], {})])
def test_a_screen_that_only_b_closes_shows_a_stuck_b(held, faults):
    game = Game(menu(screen="card"))
    game.show(Observation("transition"), 20, held)
    game.show(menu(screen="first"))
    assert game.faults() == faults
