"""What is learnt of the story from made-up screens, how it is kept, and what routes and reasons make of it."""

import json
import random
from types import SimpleNamespace

import pytest

from autopilot.result import Result
from common.errors import BadInput
from gen1.bins import BinSearch
from gen1.story.cast import BIN_SQUARES
from pokemon.dialogue.endings import check_gift_taken, safari_over
from pokemon.navigation.goals import Goal
from pokemon.navigation.navigator import Navigator
from pokemon.observation import Card, Npc, Observation, ScreenName
from pokemon.world import hints
from pokemon.world.story import STORY_FILE
from tests.navigation.test_routes import kinds, refusal
from vision.observation import Menu, Player

BY_THE_GUARD, GUARD = ("CERULEAN_CITY", 27, 14), (27, 12)
EARLY = {"moves": (), "badges": 1}


def card(minutes):
    return Card("PAT", 1, 3, f"0:{minutes:02}")


def continue_game(world, minutes):
    world.show(Observation("title"))
    world.show(Observation("menu", ScreenName.CONTINUE, card=card(minutes)))
    return world.stand("PEWTER_CITY", 13, 26)


def save_game(world, minutes):
    world.show(Observation("menu", ScreenName.YES_NO, card=card(minutes)))
    world.hear("PAT saved the game.")
    world.story.record.store()


def new_game(kanto):
    world = kanto(moves=(), badges=0)
    world.holdings["party"] = ()
    world.show(Observation("menu", ScreenName.NAME_CHOICE))
    return world.stand("REDS_HOUSE_2F", 3, 6)


def test_a_fact_is_unknown_then_false_then_unknown_then_true(kanto):
    world = kanto(**EARLY).stand("CERULEAN_CITY", 19, 18)
    assert world.story.happened("ss_ticket") is None
    assert world.watch(*BY_THE_GUARD, GUARD).story.happened("ss_ticket") is False
    assert world.stand("CERULEAN_MART", 3, 7).hear("Good day.").story.happened("ss_ticket") is False
    assert world.stand("BILLS_HOUSE", 2, 7).hear("Good day.").story.happened("ss_ticket") is None
    assert world.watch(*BY_THE_GUARD).story.happened("ss_ticket") is True


def test_somebody_who_is_not_drawn_for_a_moment_has_not_gone(kanto):
    world = kanto(**EARLY).watch(*BY_THE_GUARD, GUARD)
    world.show(world.view(*BY_THE_GUARD, npcs=()), frames=24)
    assert world.story.happened("ss_ticket") is False


def test_one_fact_tells_of_those_before_and_after_it_but_sight_outranks_that(kanto):
    world = kanto(badges=4, bag=("POKé FLUTE",)).stand("LAVENDER_TOWN", 3, 6)
    assert [world.story.happened(key) for key in ("poster", "mr_fuji", "drink")] == [True, True, None]
    world.watch("SAFFRON_CITY", 18, 24, (18, 22))
    assert [world.story.happened(key) for key in ("mr_fuji", "silph_freed", "drink")] == [False, False, True]


def test_a_way_known_to_be_closed_is_not_walked_to_and_its_reason_says_what_opens_it(kanto):
    world = kanto(**EARLY | {"moves": ("CUT",)}).watch(*BY_THE_GUARD, GUARD).stand("PEWTER_CITY", 13, 26)
    world.state.map_tracker.scenery.doubt_obstacles()
    reason = refusal(world, "CERULEAN_TRASHED_HOUSE").reason
    assert "a person at 27,12 is in the way until Bill has been helped. In BILLS_HOUSE talk to Bill" in reason


def test_without_hints_a_reason_names_no_far_place(kanto):
    world = kanto(hints=False, moves=()).stand("CINNABAR_ISLAND", 11, 12)
    assert refusal(world, "CINNABAR_GYM").reason.endswith("the SECRET KEY, which is not in the bag.")
    assert not kanto(seen_only=True).state.hints


@pytest.mark.parametrize(
    ("start", "shut", "goal", "opener"),
    [
        (("LORELEIS_ROOM", 4, 2), [(4, 0), (5, 0)], ("BRUNOS_ROOM",), "until Lorelei is beaten"),
        (("VERMILION_GYM", 4, 6), [(4, 4), (5, 4)], ("VERMILION_GYM", 5, 2), "switches in the bins"),
        (("CINNABAR_GYM", 18, 8), [(18, 6), (19, 6)], ("CINNABAR_GYM", 3, 4), "the quiz at 15,7"),
    ],
)
def test_a_closed_door_names_what_opens_it(kanto, start, shut, goal, opener):
    world = kanto()
    rows = [list(row) for row in world.view(*start).walkable]
    for x, y in shut:
        rows[4 + y - start[2]][4 + x - start[1]] = "0"
    world.stand(*start, walkable=tuple(map("".join, rows)))
    assert opener in refusal(world, *goal).reason


def test_saffrons_gates_are_tried_once_and_then_need_a_drink(kanto):
    world = kanto(badges=2).stand("ROUTE_5", 10, 28)
    assert len(world.route("SAFFRON_CITY")) < 20
    world.story.turned_back(world.spot("ROUTE_7_GATE", 3, 3))
    assert "until a guard is given a drink" in refusal(world, "SAFFRON_CITY").reason
    world.holdings["bag"] = kanto(bag=("SODA POP",)).holdings["bag"]
    assert len(world.stand("ROUTE_5", 10, 28).route("SAFFRON_CITY")) < 20


def test_a_new_game_knows_that_nothing_has_happened(kanto):
    world = new_game(kanto)
    assert {world.story.happened(key) for key in world.story.plot.events} == {False}
    assert "Oak will stop you" in hints.what_is_next(world.state)
    assert world.stand("OAKS_LAB", 5, 3).route("PALLET_TOWN")
    world.watch("OAKS_LAB", 5, 3, (5, 2), (6, 3), (7, 3), (8, 3))
    assert "until a Pokémon is taken from the table" in refusal(world, "ROUTE_1").reason


def test_what_happened_after_the_last_save_is_forgotten_with_it(kanto):
    world = continue_game(kanto(**EARLY), 10).watch(*BY_THE_GUARD, GUARD)
    save_game(world, 20)
    assert world.stand("BILLS_HOUSE", 2, 7).hear("Good day.").watch(*BY_THE_GUARD).story.happened("ss_ticket")
    assert continue_game(world, 20).story.happened("ss_ticket") is False


@pytest.mark.parametrize(("minutes", "fossil", "ticket"), [(20, True, False), (50, True, None), (5, None, None)])
def test_a_restart_keeps_what_the_card_vouches_for(kanto, minutes, fossil, ticket):
    save_game(continue_game(kanto(**EARLY), 10).watch(*BY_THE_GUARD, GUARD), 20)
    story = continue_game(kanto(**EARLY), minutes).story
    assert (story.happened("fossil"), story.happened("ss_ticket")) == (fossil, ticket)


def test_a_restart_in_mid_play_keeps_no_fact_that_a_reset_could_have_undone(kanto):
    world = continue_game(kanto(**EARLY), 10).watch(*BY_THE_GUARD, GUARD)
    save_game(world, 20)
    world.stand("BILLS_HOUSE", 2, 7).hear("Good day.").watch(*BY_THE_GUARD).story.record.store()
    story = kanto(**EARLY).story
    assert (story.happened("fossil"), story.happened("ss_ticket")) == (True, None)


def test_a_damaged_file_is_learnt_again_and_a_newer_one_is_refused(kanto, tmp_path):
    (tmp_path / STORY_FILE).write_text('{"now": ')
    assert kanto(**EARLY).watch(*BY_THE_GUARD, GUARD).story.happened("ss_ticket") is False
    (tmp_path / STORY_FILE).write_text(json.dumps({"version": 2}))
    with pytest.raises(BadInput, match="Upgrade gbrig"):
        kanto()


def test_a_whole_dam_is_remembered_with_the_save(kanto):
    world = continue_game(kanto(), 10)
    world.stand("SEAFOAM_ISLANDS_B3F", 19, 8, npcs=(Npc(-1, -2, "boulder"), Npc(0, -2, "boulder")))
    save_game(world.stand("ROUTE_20", 48, 6), 20)
    world = continue_game(kanto(), 20).stand("SEAFOAM_ISLANDS_B2F", 22, 7)
    assert world.route("SEAFOAM_ISLANDS_B2F", 22, 6)[-1].end == world.spot("SEAFOAM_ISLANDS_B3F", 19, 7)


@pytest.mark.parametrize(
    ("about", "said"),
    [
        ("surf", "SECRET_HOUSE"),
        ("tm 26", "SILPH_CO_10F 2,12"),
        ("Mr Fuji", "POKEMON_TOWER_7F"),
        ("lemonaid", "vending"),
    ],
)
def test_a_hint_says_where_a_thing_lies(kanto, about, said):
    assert said in hints.where_is(kanto(**EARLY).stand("PEWTER_CITY", 13, 26).state, about)


def test_a_gift_that_a_full_bag_turned_down_is_not_done(kanto):
    world = kanto(bag=[f"TM{number}" for number in range(10, 30)]).stand("ROUTE_16_FLY_HOUSE", 2, 4)
    session = world.session
    assert check_gift_taken(session, Result()).done
    world.hear("No room for my present.")
    assert check_gift_taken(session, Result()).cause == "bag_full"


@pytest.mark.parametrize(
    "speech",
    ["Drop one move to make room for BITE?", "Out here there's more room.", "This box has no room for POKéMON."],
)
def test_other_talk_of_room_is_no_full_bag(kanto, speech):
    world = kanto(bag=[f"TM{number}" for number in range(10, 30)]).stand("ROUTE_16_FLY_HOUSE", 2, 4)
    world.hear(speech)
    assert check_gift_taken(world.session, Result()).done


def shortcuts(world, *goal, leave="free"):
    return [move.kind for move in world.route(*goal, leave=leave) if move.kind in ("fly", "dig", "rope")]


def test_fly_is_taken_when_it_is_quicker_and_allowed_and_the_town_may_be_on_its_list(kanto):
    world = kanto(moves=("FLY", "CUT", "SURF")).stand("PEWTER_MART", 3, 6)
    assert kinds(world.route("FUCHSIA_GYM", leave="free"))["fly"] == 1
    assert shortcuts(world, "PEWTER_GYM") == shortcuts(world, "VIRIDIAN_CITY", leave="none") == []
    world.story.note_visit("VIRIDIAN_CITY", False)
    flight = next(move for move in world.route("VIRIDIAN_MART", leave="free") if move.kind == "fly")
    assert flight.end == world.spot("PALLET_TOWN", 5, 6)
    assert shortcuts(kanto(moves=("FLY",), badges=2).stand("PEWTER_MART", 3, 6), "PALLET_TOWN") == []


@pytest.mark.parametrize(
    ("moves", "leave", "expected"), [((), "free", []), ((), "items", ["rope"]), (("DIG",), "items", ["dig"])]
)
def test_a_rope_is_used_only_with_leave_and_leads_to_the_last_nurse(kanto, moves, leave, expected):
    world = kanto(moves=moves, bag=("ESCAPE ROPE",)).stand("MT_MOON_B2F", 21, 16)
    assert shortcuts(world, "PEWTER_GYM", leave=leave) == []
    world.stand("PEWTER_POKECENTER", 3, 3).hear("All are fighting fit!").stand("MT_MOON_B2F", 21, 15)
    assert shortcuts(world, "PEWTER_MART", leave=leave) == expected


def test_a_long_way_round_is_announced_once_with_what_closes_the_short_one(kanto):
    world = kanto(moves=("CUT", "SURF")).stand("SEAFOAM_ISLANDS_B3F", 11, 17)
    result = refusal(world, "CINNABAR_ISLAND")
    assert result.cause == "long_way"
    assert "by FUCHSIA_CITY, VIRIDIAN_CITY, PALLET_TOWN" in result.reason and "needs Strength" in result.reason
    assert len(world.route("CINNABAR_ISLAND")) > 900


def test_from_victory_road_the_way_back_is_seen_to_be_quicker_than_the_boulders_ahead(kanto):
    world = kanto().stand("VICTORY_ROAD_2F", 4, 12)
    nurses = {world.spot("VIRIDIAN_POKECENTER", 3, 3), world.spot("INDIGO_PLATEAU_LOBBY", 7, 7)}
    session = SimpleNamespace(facts=world.facts, seen=world.state.seen, real_time=False)
    route = Navigator(world.state).route(session, world.here, Goal("a nurse", nurses.__contains__))
    assert route[-1].move.end == world.spot("VIRIDIAN_POKECENTER", 3, 3)


def test_an_unseen_square_is_not_to_be_looked_up_on_the_map(kanto):
    world = kanto().stand("PALLET_TOWN", 8, 7)
    assert "get_wide_map" in refusal(world, "PALLET_TOWN", 5, 3).reason
    assert "get_wide_map" not in refusal(world, "PEWTER_GYM", 0, 0).reason


def in_safari(kanto, steps):
    world = kanto().stand("SAFARI_ZONE_CENTER", 15, 22)
    text = ("", f" {steps}/500", "", " BALL× 30", *[""] * 14)
    world.show(Observation("menu", ScreenName.START_MENU, menu=Menu(("ITEM",), "ITEM", 0), text=text))
    return world.stand("SAFARI_ZONE_CENTER", 15, 22)


def test_the_safaris_steps_and_balls_are_read_and_counted_until_they_run_out(kanto):
    world = in_safari(kanto, 3)
    world.show(Observation("battle", ScreenName.SAFARI_MENU, menu=Menu(("BALL× 9", "BAIT"), "BALL× 9", 0)))
    world.show(Observation("battle", dialogue="A throw."))
    world.stand("SAFARI_ZONE_CENTER", 16, 22).stand("SAFARI_ZONE_CENTER", 17, 22)
    assert world.story.safari.state() == {"steps": 1, "balls": 8}
    session = world.stand("SAFARI_ZONE_GATE", 4, 0).session
    assert "steps ran out" in safari_over(session).reason
    assert (safari_over(session), world.story.safari.state()) == (None, {})


def test_a_route_that_outlasts_the_safari_game_is_announced_once(kanto):
    assert in_safari(kanto, 400).route("SAFARI_ZONE_SECRET_HOUSE")
    world = in_safari(kanto, 15)
    assert refusal(world, "SAFARI_ZONE_NORTH").cause == "safari_steps"
    assert world.route("SAFARI_ZONE_NORTH")


def test_the_title_after_the_hall_of_fame_is_a_win_and_any_other_is_not(kanto):
    world = kanto().stand("CHAMPIONS_ROOM", 4, 7)
    world.show(Observation("title"))
    assert not world.story.has_just_won
    world.stand("HALL_OF_FAME", 4, 7).show(Observation("title"))
    assert world.story.has_just_won and world.story.happened("champion")


@pytest.mark.parametrize("seed", range(12))
def test_the_bins_are_solved_from_what_they_say_in_any_language(seed):
    luck = random.Random(seed)
    game = SimpleNamespace(first=2 * luck.randrange(8), second=None, open=seed == 0, seen_open=False)
    game.second = 4 if seed == 1 else None  # the first lock was left open

    def rummage(square):
        number = BIN_SQUARES.index(square)
        if game.second is not None:
            game.open, game.second, game.first = number == game.second, None, 2 * luck.randrange(8)
            return "Klack, und offen steht das Tor." if game.open else "Leer. Und das Schloss schnappt wieder zu."
        if number != game.first or game.open:
            return "Leer."
        x, y = square
        game.second = luck.choice([n for n, (a, b) in enumerate(BIN_SQUARES) if abs(a - x) + abs(b - y) == 2])
        return "Hier steckt ein Hebel."

    def walk_to(_):
        game.seen_open = game.open

    story = SimpleNamespace(happened=lambda _: game.seen_open)
    seen = Observation("overworld", map_id=92, player=Player(4, 12))
    session = SimpleNamespace(story=story, seen=seen)
    assert BinSearch().run(session, rummage, walk_to).done and game.open


def test_the_player_seen_falling_past_a_hole_does_not_keep_a_boulder_out_of_it(kanto):
    world = kanto().stand("SEAFOAM_ISLANDS_B1F", 23, 7, npcs=(Npc(0, -1), Npc(-1, -1, "boulder")))
    assert world.state.map_tracker.scenery.occupied.get((23, 6)) is None


def test_a_scene_where_one_was_once_turned_back_does_not_undo_what_has_happened(kanto):
    story = kanto().stand("OAKS_LAB", 5, 5).story
    story.turned_back(story.plot.squares(story.plot.events["starter"].bars[0])[0])
    assert story.happened("starter")


def test_victory_road_is_not_left_in_the_hope_of_flying_to_its_far_end(kanto):
    world = kanto(moves=("FLY", "DIG", "STRENGTH", "SURF")).stand("VICTORY_ROAD_2F", 4, 12)
    assert shortcuts(world, "INDIGO_PLATEAU") == []
    assert shortcuts(world, "PEWTER_MART") == ["dig", "fly"]
