"""A surfer's steps are counted from the sprite alone while the sea shows no scroll."""

import pytest

from pokemon.packs import load_facts
from pokemon.vision.drift import Drift
from pokemon.vision.motion import Position
from pokemon.vision.sprites import Likeness

FACINGS = {"r": "right", "l": "left", "u": "up"}


def surfer(pose):
    """A capital letter is the walking pose."""
    return Likeness("surf", FACINGS[pose.lower()], pose.isupper(), 3, 1.0)


def drifted(start, poses, frames=4):
    facts = load_facts("crystal")
    position = Position(facts.map_named["CIANWOOD_CITY"].id, 24, 27, *start)
    drift = Drift.starting_at(facts, [position], surfer("r"), moving=False)
    for pose in poses:
        drift.advance(frames, surfer(pose))
    return drift


@pytest.mark.parametrize(
    ("start", "poses", "end"),
    [
        ((), "rrrrrr", (24, 27, None, 0)),
        ((), "LLlllll", (24, 27, None, 0)),  # a turn on the spot
        ((), "rRRrrrrr", (25, 27, None, 0)),
        (("right", 8), "RRrrRR", (26, 27, None, 0)),
        (("right", 8), "RRrrrr", (25, 27, None, 0)),
        (("right", 8), "RRuuUUu", (25, 26, "up", 4)),
    ],
)
def test_steps_turns_and_stops_are_counted(start, poses, end):
    assert [position[1:] for position in drifted(start, poses).positions] == [end]


def test_one_standing_pose_seen_twice_is_no_stop():
    assert [position[1:] for position in drifted(("right", 2), "RrrR", frames=6).positions] == [(25, 27, "right", 10)]


def test_the_first_sight_of_the_tiles_corrects_the_count():
    drift = drifted(("right", 4), "rRRrrR")  # reckoned at 12 pixels past (25, 27)
    assert [position[1:] for position in drift.sighted((6, 0))] == [(25, 27, "right", 10)]
