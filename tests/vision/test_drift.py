"""A surfer is followed by the sprite alone while the sea shows no scroll. The poses are as Crystal shows them."""

import pytest

from pokemon.packs import load_facts
from pokemon.vision.drift import Drift
from pokemon.vision.motion import Position
from pokemon.vision.sprites import Likeness
from pokemon.vision.trail import Trail

FACINGS = {"r": "right", "l": "left", "u": "up", "d": "down"}


def surfer(pose):
    """A capital letter is the walking pose, and a dash a look at which the player is hidden."""
    return None if pose == "-" else Likeness("surf", FACINGS[pose.lower()], pose.isupper(), 3, 1.0)


def drifted(start, poses, frames=2, blocked=()):
    """The first pose is the one at the last sight of the tiles."""
    facts = load_facts("crystal")
    position = Position(facts.map_named["CIANWOOD_CITY"].id, 24, 27, *start)
    drift = Drift.starting_at(facts, [position], surfer(poses[0]), moving=bool(start))
    drift.blocked = blocked
    for pose in poses[1:]:
        drift.advance(frames, surfer(pose))
    return drift


def places(positions):
    return sorted(position[1:] for position in positions)


@pytest.mark.parametrize(
    ("start", "poses", "end"),
    [
        ((), "rrrrrrrrrrrr", (24, 27)),
        ((), "rrLLLLllllllll", (24, 27)),  # a turn on the spot
        ((), "rrrRRRRrrrrrrr", (25, 27)),
        (("right", 8), "rrRRRRrrrrRRRRrrrrrr", (26, 27)),
        (("right", 8), "rrRRRRrrrrrr", (25, 27)),
        (("right", 8), "rrRRRUuuuuUUUUuuuuuu", (25, 26)),  # round a corner with no pause
        (("up", 8), "uuUUUUuuuuRRRRrrrrrr", (24, 26)),  # a pause, and so only a turn
        ((), "DDDddddDDDDdddddd", (24, 28)),  # the sea went flat in the middle of a turn
    ],
)
def test_steps_turns_and_stops_are_counted(start, poses, end):
    assert places(drifted(start, poses).reckoned) == [(*end, None, 0)]


def test_bumping_into_a_swimmer_is_no_step():
    assert places(drifted((), "rrRRRRRRRRrrrrrr", blocked=["right"]).reckoned) == [(24, 27, None, 0)]


@pytest.mark.parametrize(("poses", "frames"), [("ddddddddrr", 2), ("ddddrr", 4), ("ddddr", 6)])
def test_being_turned_by_a_trainer_is_no_step(poses, frames):
    assert places(drifted((), poses, frames).reckoned) == [(24, 27, None, 0)]


def test_one_standing_pose_seen_twice_is_no_stop():
    assert {position[1:4] for position in drifted(("right", 2), "RrrR", frames=4).reckoned} == {(24, 27, "right")}


def test_the_first_sight_of_the_tiles_settles_how_far_the_step_has_gone():
    drift = drifted((), "rrrRR")
    assert len(drift.positions) > 1
    assert places(drift.sighted((2, 0)).positions) == [(24, 27, "right", 6)]


def test_poses_that_no_walk_could_show_give_no_position():
    assert drifted((), "rRrRrRrRrR").positions == []
    assert drifted((), "rr", frames=60).positions == []


def test_a_menu_opens_on_the_square_to_which_the_player_has_drifted():
    drift = drifted(("right", 8), "rrRRRRrrrrRRRRrrr")
    drift.halt()
    trail = Trail([Position(drift.squares[0].map_id, 24, 27, "right", 8)], drift=drift)
    assert places(trail.resting(drift.facts)) == [(26, 27, None, 0)]


def test_nobody_moves_during_a_long_fade():
    assert places(drifted(("right", 8), "rrRRRRrr" + "-" * 40 + "r").reckoned) == [(25, 27, None, 0)]
