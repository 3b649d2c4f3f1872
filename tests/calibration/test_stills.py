"""Pictures read alone, through the damage that other people's have."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from benchmarks import damage
from benchmarks.damaged_reading import grade, wrong_facts
from calibration.profile import Geometry, Levels, Optics
from calibration.recovery import Lens
from calibration.shading import native_screen
from hal.frame import Frame
from pokemon.observation import Npc, Observation
from pokemon.vision import stills
from pokemon.vision.stills import read_still
from vision.observation import Menu, Player

SCENES = ("overworld", "start_menu")


def graded(picture, native, reader):
    return grade(read_still(picture, reader).seen, reader.read(native_screen(native)))


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("kind", ["uneven light", "soft", "uneven scaling", "stretched", "small", "window"])
def test_damage_that_loses_nothing_is_undone(practice, reader, kind, scene):
    frame = replace(damage.KINDS[kind], qualities=[None])(practice[scene], Random(f"{kind} {scene}"))
    assert graded(frame.bgr(), practice[scene], reader) == "whole"


@pytest.mark.parametrize("kind", ["cropped", "covered", "heavy JPEG", "mixed"])
def test_damage_that_loses_something_gives_no_wrong_fact(practice, reader, kind):
    natives = [practice[scene] for scene in SCENES * 2]
    grades = [graded(damage.KINDS[kind](one, Random(seed)).bgr(), one, reader) for seed, one in enumerate(natives)]
    assert "wrong" not in grades
    assert set(grades) != {"unread"}


@pytest.mark.parametrize("scaler", [cv2.INTER_NEAREST_EXACT, cv2.INTER_LINEAR])
def test_a_scale_of_four_thirds_is_found_inside_a_larger_picture(practice, reader, scaler):
    small = cv2.resize(practice["start_menu"], (214, 192), interpolation=scaler)
    framed = cv2.copyMakeBorder(small, 40, 200, 61, 50, cv2.BORDER_CONSTANT, value=(60, 180, 240))
    assert graded(framed, practice["start_menu"], reader) == "whole"


def test_with_no_edge_and_no_player_in_sight_no_position_is_given(practice, reader):
    native = practice["overworld"].copy()
    native[56:80, 60:84] = 120
    cropped = native[10:-12, 14:-9].repeat(3, 0).repeat(3, 1)
    still = read_still(cropped, reader)
    assert (still.seen.scene, still.seen.player, "edges" in still.reason) == ("unknown", None, True)


def test_people_are_not_listed_where_a_crop_could_hide_one(practice, reader):
    seen = read_still(practice["overworld"][:, 20:].repeat(3, 0).repeat(3, 1), reader).seen
    assert (seen.scene, seen.npcs) == ("overworld", None)


def test_the_same_seed_gives_the_same_damage(practice):
    one, again, other = (damage.KINDS["mixed"](practice["title"], Random(seed)).data for seed in (1, 1, 2))
    assert (np.array_equal(one, again), np.array_equal(one, other)) == (True, False)


TRUTH = Observation("menu", player=Player(5, 2), menu=Menu(("AB", "CD")), text=("AB CD",), npcs=(Npc(1, 0), Npc(2, 0)))


@pytest.mark.parametrize(
    "changes, is_wrong",
    [
        ({"player": Player(5), "menu": None, "text": ("A\ufffd CD",), "npcs": None}, False),
        ({"player": Player(5, 0)}, True),
        ({"menu": Menu(("AB",))}, True),
        ({"text": ("A  CD",)}, True),
        ({"npcs": (Npc(1, 0),)}, True),
        ({"scene": "battle"}, True),
        ({"money": 5}, True),
    ],
)
def test_the_benchmark_tells_a_wrong_fact_from_a_missing_one(changes, is_wrong):
    assert bool(wrong_facts(replace(TRUTH, **changes), TRUTH)) == is_wrong


def test_a_remembered_palette_shades_as_a_fresh_one_and_yields_to_a_new_colour(made_up):
    lens = Lens(Geometry(capture_size=(160, 144), left=0, top=0, scale_x=1, scale_y=1), Optics())
    green = np.array([(255, 255, 255), (80, 220, 120), (200, 90, 30), (0, 0, 0)], np.uint8)
    red = np.array([(255, 255, 255), (20, 60, 250), (10, 10, 130), (0, 0, 0)], np.uint8)
    levels = Levels()
    for seed, colours in enumerate([green, green, green, red, red]):
        frame = Frame(colours[made_up(seed)], "bgr")
        screen, levels = lens.shade(frame, lens.sample(frame, colour=True), levels)
        assert np.array_equal(screen.shades, native_screen(frame.data).shades)


def test_a_lattice_that_is_in_step_only_at_both_ends_gives_way_to_a_later_one(practice, reader, monkeypatch):
    picture, real = practice["start_menu"].repeat(2, 0).repeat(2, 1), stills.find_landmarks
    true = next(stills.lattice_candidates(picture[..., 0]))
    stretched = true[0], replace(true[1], period=2.125)

    def find(luma, across, down, library):
        found = real(luma, *true, library)
        origin = found.origin.replace(scale_y=down.period)
        wrong = replace(found, origin=origin, corners=np.array([[0, 0], [136, 152]]), kinds=8, share=0.2)
        return found if down is true[1] else wrong

    monkeypatch.setattr(stills, "lattice_candidates", lambda luma: [stretched, true])
    monkeypatch.setattr(stills, "find_landmarks", find)
    assert read_still(picture, reader).geometry.scale_y == 2
