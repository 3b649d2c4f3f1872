import pytest

from autopilot.result import Result
from pokemon.menus.party import reorder_party, use_field_move
from pokemon.navigation.errands import run_errand
from pokemon.navigation.goals import on_map
from pokemon.navigation.navigator import Navigator
from pokemon.observation import Place
from tests.flows.text_game import Member


@pytest.fixture
def party():
    return [Member("PAL"), Member("CHUM", moves=["FLASH"]), Member("BUD", moves=["TACKLE", "CUT", "SURF"])]


def test_a_field_move_is_looked_for_in_each_members_menu(console, party):
    rig = console(party=party, works_here=("SURF", "CUT", "FLASH"))
    assert rig(use_field_move, "surf").done
    assert (rig.game.happened, rig.seen.scene) == ([("BUD", "SURF")], "overworld")


@pytest.mark.parametrize(
    ("move", "cause", "told"), [("dig", "move_unknown", "DIG"), ("cut", "move_refused", "CASCADE")]
)
def test_one_that_nobody_knows_or_that_the_game_refuses_says_why(console, party, move, cause, told):
    rig = console(party=party)
    result = rig(use_field_move, move)
    assert (result.cause, told in result.reason, rig.seen.scene) == (cause, True, "overworld")


def test_members_swap_places(console, party):
    rig = console(party=party)
    assert rig(reorder_party, "bud", 1).done
    assert [one.name for one in rig.game.party] == [one.name for one in rig.seen.party] == ["BUD", "CHUM", "PAL"]


def ride(rig, floor):
    """Plan from the lift to that floor, and work the panel as the route says."""
    maps = rig.facts.map_named
    here = Place(maps["SILPH_CO_ELEVATOR"].id, 3, 1)
    route = Navigator(rig.state).route(rig.session, here, on_map(maps[floor].id, floor))
    leg = next(leg for leg in route if leg.move.kind == "lift")
    assert leg.move.start == here
    return leg, rig(lambda session: Result(reason=run_errand(session, leg))).reason


def test_a_lift_is_sent_to_the_floor_that_the_route_needs(console):
    rig = console(place=("SILPH_CO_ELEVATOR", 3, 1, "down"), ahead="lift", floors=[f"{n}F" for n in range(1, 12)])
    leg, failure = ride(rig, "SILPH_CO_9F")
    assert (failure, rig.game.happened, rig.game.place[3]) == (None, ["9F"], leg.move.direction)
    assert rig.state.map_tracker.scenery.puzzle.floor.label == "9F"


def test_a_lift_that_offers_no_floors_is_given_up(console):
    rig = console(place=("SILPH_CO_ELEVATOR", 3, 1, "down"), ahead="lift")
    assert "key" in ride(rig, "SILPH_CO_9F")[1]
    assert (rig.state.map_tracker.scenery.puzzle.floor, rig.seen.scene) == (None, "overworld")
