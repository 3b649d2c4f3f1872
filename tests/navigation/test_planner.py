"""The search by waves, against the chart's own moves and a plain search of one square at a time."""

import gc
import heapq
import random
from itertools import count

import pytest

from autopilot.routes.bitboard import bits
from pokemon.navigation.abilities import Abilities
from pokemon.navigation.bitboard import bitboard
from pokemon.navigation.dead_ends import dead_ends
from pokemon.navigation.goals import Goal, on_square
from pokemon.navigation.graph import MoveGraph
from pokemon.navigation.legs import Setbacks
from pokemon.navigation.planner import plan
from pokemon.navigation.wavefront import MapLayer, ticks
from pokemon.observation import Place
from pokemon.packs import load_facts
from pokemon.world.chart import chart


@pytest.mark.parametrize("name", ["ROUTE_4", "ROUTE_17", "CERULEAN_CITY", "MT_MOON_B2F", "SEAFOAM_ISLANDS_B4F"])
def test_a_bitboard_has_the_charts_moves(name):
    facts = load_facts("red")
    there = chart(facts, facts.map_named[name].id)
    board = bitboard(there)
    starts = {board.spot(bit) for bit in bits(board.inside & ~board.doubtful)}
    swept = {(board.spot(bit), s.kind, board.spot(bit + s.offset)) for s in board.sweeps for bit in bits(s.starts)}
    charted = {(move.start, move.kind, move.over) for start in starts for move in there.moves(start)}

    def plain(moves):
        return {move for move in moves if {move[0], move[2]} <= starts and move[2].square not in there.warps}

    assert plain(swept) == plain(charted) != set()


def setting(world):
    map_tracker = world.state.map_tracker
    graph = MoveGraph(world.facts, map_tracker, Setbacks(), world.here, False)
    return graph, Abilities(world.facts, world.state.seen), (world.here, map_tracker.scenery.puzzle)


def test_a_search_leaves_no_map_for_the_garbage_collector(kanto):
    graph, abilities, start = setting(kanto().stand("PALLET_TOWN", 5, 6))
    gc.collect()
    gc.disable()
    try:
        assert plan(graph, abilities, start, Goal("nowhere"), lambda: None) is None
        assert not [each for each in gc.get_objects() if type(each) is MapLayer]
    finally:
        gc.enable()


def quickest(graph, abilities, start, max_ticks):
    """The ticks to each square, by ways that are open."""
    found, order, seen = {}, count(), set()
    queue = [(0, next(order), start)]
    while queue and queue[0][0] <= max_ticks:
        tick, _, state = heapq.heappop(queue)
        if state not in seen:
            seen.add(state)
            found.setdefault(state[0], tick)
            moves = graph.ground.chart(state[0].map_id).moves(state[0])
            options = [legs for move in moves for legs in graph.options(move, state[1])]
            for (leg,) in [*options, *graph.errands(*state)]:
                if not (leg.need and abilities.lack(leg.need)):
                    heapq.heappush(queue, (tick + ticks(leg.move.frames), next(order), (leg.move.end, leg.after)))
    return found


@pytest.mark.parametrize("start", [("CERULEAN_CITY", 19, 18), ("PALLET_TOWN", 5, 6), ("ROCKET_HIDEOUT_B3F", 14, 13)])
def test_a_route_is_as_quick_as_any(kanto, start):
    world = kanto(moves=("CUT", "SURF")).stand(*start)
    expected = quickest(*setting(world), max_ticks=160)
    for spot in random.Random(0).sample(sorted(expected), 12):
        route = plan(*setting(world), Goal("there", spot.__eq__, map_id=spot.map_id), lambda: None)
        assert sum(ticks(leg.move.frames) for leg in route) == expected[spot], spot


def test_across_open_ground_a_route_turns_once(kanto):
    route = kanto().stand("PALLET_TOWN", 2, 7).route("PALLET_TOWN", 8, 10)
    assert len([move for move, last in zip(route[1:], route, strict=False) if move.direction != last.direction]) == 1


def test_only_buildings_with_one_door_are_dead_ends_and_never_the_goals_own():
    named = {name: game_map.id for name, game_map in load_facts("red").map_named.items()}
    shut = dead_ends(load_facts("red"), named["SILPH_CO_7F"])
    assert {named[name] for name in ("REDS_HOUSE_2F", "PEWTER_MART", "POKEMON_TOWER_7F")} <= shut
    through = ("SILPH_CO_1F", "CERULEAN_TRASHED_HOUSE", "UNDERGROUND_PATH_WEST_EAST", "MT_MOON_B2F", "ROUTE_5_GATE")
    assert not {named[name] for name in through} & shut


def test_a_long_search_keeps_the_play_loop_alive(kanto):
    world, calls = kanto().stand("PALLET_TOWN", 5, 6), []
    assert plan(*setting(world), on_square(Place(4, 3, 6), "LAVENDER_TOWN"), lambda: calls.append(None))
    assert len(calls) > 100
