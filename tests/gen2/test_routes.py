"""Plans routes over the shipped packs of Johto and Kanto, with no game behind them."""

import random

import pytest

from autopilot.result import Stop
from autopilot.routes.bitboard import bits
from pokemon.navigation.bitboard import bitboard
from pokemon.packs import load_facts
from pokemon.world.chart import chart
from pokemon.world.drawing import collision_map
from tests.navigation.conftest import Kanto as World

MOVES = ("CUT", "SURF", "STRENGTH", "WHIRLPOOL", "WATERFALL", "ROCK SMASH", "FLASH")


@pytest.fixture
def johto(tmp_path):
    def make(moves=MOVES):
        world = World(tmp_path, moves=moves, badges=16, game="crystal")
        for key in world.story.plot.events:
            world.story.learn(key, True)
        return world

    return make


def kinds(route):
    return [move.kind for move in route if move.kind != "step"]


def test_the_bitboard_has_the_charts_steps_and_jumps():
    facts = load_facts("crystal")
    sample = random.Random(0).sample(sorted(facts.maps), 8)
    for map_id in (
        *sample,
        facts.map_named["DARK_CAVE_VIOLET_ENTRANCE"].id,
        facts.map_named["CELADON_MANSION_ROOF"].id,
    ):
        there = chart(facts, map_id)
        board = bitboard(there)
        inner = board.ground & board.inside & ~board.beside(board.squares(there.warps) | ~board.inside)
        swept = {(board.spot(bit), s.direction, s.kind) for s in board.sweeps for bit in bits(s.starts & inner)}
        moves = (move for bit in bits(inner) for move in there.moves(board.spot(bit)) if move.kind != "leave")
        assert swept == {(move.start, move.direction, move.kind) for move in moves}, there.map.name


def test_a_cliffs_edge_stops_a_step_either_way(johto):
    world = johto()
    there = chart(world.facts, world.spot("TOHJO_FALLS", 0, 0).map_id)
    assert not there.moves_toward(world.spot("TOHJO_FALLS", 12, 15), "down")
    assert not there.moves_toward(world.spot("TOHJO_FALLS", 12, 16), "up")


@pytest.mark.parametrize(
    ("start", "goal", "move", "obstacle"),
    [
        (("TOHJO_FALLS", 12, 15), ("TOHJO_FALLS", 24, 15), "WATERFALL", "a waterfall"),
        (("DRAGONS_DEN_B1F", 20, 4), ("DRAGON_SHRINE",), "WHIRLPOOL", "a whirlpool"),
        (("CIANWOOD_GYM", 4, 16), ("CIANWOOD_GYM", 4, 2), "STRENGTH", "a boulder"),
        (("ICE_PATH_1F", 4, 19), ("ICE_PATH_B3F",), "STRENGTH", "ice"),
        (("ROUTE_31", 34, 6), ("DARK_CAVE_VIOLET_ENTRANCE",), "FLASH", "a dark cave"),
    ],
)
def test_an_obstacle_names_the_move_that_it_needs(johto, start, goal, move, obstacle):
    world = johto(moves=("SURF",))
    world.state.navigation.looked_at.update(("moves", "card", "bag"))
    with pytest.raises(Stop, match=f"{obstacle} .*needs {move.title()}"):
        world.stand(*start).route(*goal)


def test_boulders_are_dropped_only_down_their_own_holes(johto):
    world = johto().stand("BLACKTHORN_GYM_1F", 4, 16)
    route = world.route("BLACKTHORN_GYM_1F", 5, 4)
    homes = {}
    for push in (move for move in route if move.kind == "push"):
        homes[push.over.toward(push.direction).square] = homes.pop(push.over.square, push.over.square)
    assert {to: home for to, home in homes.items() if to in [(8, 3), (2, 5), (8, 7)]} == {
        (8, 3): (8, 2),
        (8, 7): (6, 16),
    }


def test_the_ice_path_is_crossed_by_dropping_its_boulders(johto):
    route = johto().stand("ICE_PATH_1F", 4, 19).route("BLACKTHORN_CITY", 36, 10)
    assert {move.over.toward(move.direction).square for move in route if move.kind == "push"} >= {(4, 7), (5, 12)}


def test_a_row_of_boulders_is_parted_to_let_the_middle_one_aside(johto):
    route = johto().stand("CIANWOOD_GYM", 4, 8).route("CIANWOOD_GYM", 4, 2)
    assert sorted(move.over.square for move in route if move.kind == "push") == [(3, 7), (4, 7), (5, 7)]


def test_a_slide_on_ice_ends_at_a_trainer(johto):
    route = johto().stand("MAHOGANY_GYM", 3, 4).route("MAHOGANY_GYM", 5, 4)
    assert kinds(route) == ["slide"]
    assert johto().stand("MAHOGANY_GYM", 2, 10).route("MAHOGANY_GYM", 2, 5)[0].end.square == (2, 5)


def test_a_boulder_that_fell_in_earlier_play_is_noticed_after_others_have_been_pushed(johto):
    world = johto().stand("ICE_PATH_B1F", 16, 7)
    scenery = world.state.map_tracker.scenery
    scenery.strong = True
    world.watch("ICE_PATH_B1F", 16, 7)
    assert world.spot("ICE_PATH_B2F_MAHOGANY_SIDE", 12, 13) in scenery.puzzle.toggled


def test_a_jump_onto_ice_slides_on(johto):
    route = johto().stand("ICE_PATH_B2F_BLACKTHORN_SIDE", 5, 8).route("ICE_PATH_B2F_BLACKTHORN_SIDE", 0, 8)
    assert [(move.kind, move.end.square) for move in route] == [("jump", (0, 8))]


def test_the_shared_upper_floor_leads_back_to_its_own_center(johto):
    world = johto().stand("OLIVINE_POKECENTER_1F", 1, 7).stand("POKECENTER_2F", 1, 7)
    down = next(move.end for move in world.route("OLIVINE_CITY") if move.kind == "door")
    assert world.facts.maps[down.map_id].name == "OLIVINE_POKECENTER_1F"


def test_a_link_room_is_refused_for_its_receptionist_and_not_for_the_way_to_another_center(johto):
    with pytest.raises(Stop, match="in POKECENTER_2F, a person"):
        johto(moves=()).stand("VIOLET_CITY", 31, 26).route("COLOSSEUM")


def test_fly_stays_within_a_region(johto):
    world = johto(moves=("FLY", "SURF")).stand("VIOLET_CITY", 31, 26)
    flights = [move for move in world.route("ROUTE_23", leave="free") if move.kind == "fly"]
    regions = [
        (world.facts.maps[move.start.map_id].region, world.facts.maps[move.end.map_id].region) for move in flights
    ]
    assert regions == [("johto", "johto"), ("kanto", "kanto")]


def test_dig_leads_to_the_mouth_by_which_the_cave_was_entered(johto):
    world = johto(moves=("DIG",)).stand("ROUTE_32", 6, 79).stand("UNION_CAVE_1F", 17, 3).stand("UNION_CAVE_B1F", 7, 19)
    world.stand("UNION_CAVE_1F", 16, 30)
    (escape,) = world.route("ROUTE_32", leave="free")
    assert (escape.kind, escape.end) == ("dig", world.spot("ROUTE_32", 6, 80))


@pytest.mark.parametrize(
    ("spot", "legend"),
    [
        (("MAHOGANY_GYM", 4, 16), "* ice"),
        (("TOHJO_FALLS", 12, 14), "W waterfall"),
        (("DRAGONS_DEN_B1F", 10, 19), "% whirlpool"),
        (("ICE_PATH_B1F", 11, 4), "O hole"),
        (("ROUTE_46", 8, 22), "v ledge down"),
    ],
)
def test_the_map_draws_the_new_terrain(johto, spot, legend):
    drawn = collision_map(johto().stand(*spot).state)["legend"]
    assert legend in drawn
    assert "# wall" in drawn
