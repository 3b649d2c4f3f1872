"""The shipped routes against the packs, and the player's decisions against a server that only answers."""

from types import SimpleNamespace

import pytest

from common.errors import BadInput
from pokemon.packs import load_facts
from pokemon.story.figures import called, figures
from pokemon.story.rules import story_tables
from study.player import play
from study.route import Route, load_route, shipped_routes

ROUTES = shipped_routes()
BLACKOUT = {"outcome": "interrupted", "cause": "blacked_out"}


@pytest.mark.parametrize(("route", "game"), [(route, game) for route in ROUTES for game in route.games])
def test_a_shipped_route_names_only_what_its_game_has(route, game):
    facts = load_facts(game)
    for step in (step for step in route.steps if step.is_for(game)):
        maps = [step.map, step.until and step.until.map, *(place for place, _, _ in step.via)]
        assert {place for place in maps if place is not None} <= facts.map_named.keys(), step.note
        items = {*step.use, *step.deposit, *step.sell, *step.buy, *step.boost, step.teach and step.teach.item}
        assert (items | {step.until and step.until.item}) - {None} <= facts.item_named.keys(), step.note
        assert {*(step.teach.forget if step.teach else ())} <= facts.move_named.keys(), step.note
        if step.buy:
            counters = [each for each in story_tables(facts).counters if facts.maps[each.map_id].name == step.map]
            assert {*step.buy} <= {item for each in counters for item in each.items}, step.note
        if isinstance(step.talk, str):
            assert called(step.talk, figures(facts, facts.map_named[step.map].id), by_contents=True), step.note


@pytest.mark.parametrize("game", ["red", "blue", "yellow", "red-jp", "green-jp"])
def test_each_game_has_one_goal_for_each_badge_and_the_hall_of_fame(game):
    goals = [step.milestone for step in load_route("hall-of-fame").steps if step.milestone and step.is_for(game)]
    assert len(goals) == len(set(goals))
    assert {f"{badge.lower()}-badge" for badge in load_facts(game).badges} < set(goals)


class Server:
    """Every call is done, but for those that `answers` has something else for, by map."""

    def __init__(self, game="red", answers=None, **state):
        self.calls, self._answers = [], answers or {}
        self._state = {"scene": "overworld", "outcome": "done", "game": game, **state}

    async def call_tool(self, tool, arguments):
        self.calls.append((tool, arguments))
        answers = self._answers.get(arguments.get("target_map_id"))
        reply = self._state | (answers.pop(0) if answers else {})
        return SimpleNamespace(is_error=False, content=[], structured_content=reply)

    def given(self, tool, *keys):
        return [tuple(arguments[key] for key in keys) for name, arguments in self.calls if name == tool]


def route_of(*steps, games=("red", "red-jp", "yellow")):
    return Route.model_validate({"version": 2, "games": games, "step": [{"note": "Go.", **step} for step in steps]})


@pytest.mark.anyio
@pytest.mark.parametrize(("game", "places"), [("red", "AC"), ("yellow", "BC")])
async def test_a_step_can_be_for_some_games_only(game, places):
    server = Server(game)
    await play(server, route_of({"map": "A", "unless": ["yellow"]}, {"map": "B", "only": ["yellow"]}, {"map": "C"}))
    assert server.given("navigate_to", "target_map_id") == [(place,) for place in places]


@pytest.mark.anyio
async def test_a_blackout_goes_back_to_the_labelled_step_and_is_counted():
    server = Server(answers={"C": [BLACKOUT], "D": [BLACKOUT]})
    steps = {"map": "A"}, {"map": "B", "label": "lobby"}, {"map": "C", "after_blackout": "lobby"}, {"map": "D"}
    outcome = await play(server, route_of(*steps))
    assert (outcome.reached, outcome.blackouts) == (True, 2)
    assert server.given("navigate_to", "target_map_id") == [(place,) for place in "ABCBCDD"]


@pytest.mark.anyio
async def test_a_japanese_bag_is_sold_from_and_topped_up_by_english_names_as_far_as_the_money_goes():
    on_screen = {name: load_facts("red-jp").item_named[name].name for name in ("NUGGET", "POTION")}
    bag = [{"name": on_screen["NUGGET"], "count": 2}, {"name": on_screen["POTION"], "count": 3}]
    server = Server("red-jp", bag=bag, money=1500)
    await play(server, route_of({"map": "A", "sell": ["TM34", "NUGGET"], "buy": {"POTION": 5, "SUPER POTION": 9}}))
    deals = [("sell", "NUGGET", 2), ("buy", "POTION", 2), ("buy", "SUPER POTION", 2)]
    assert server.given("manage_item", "action", "item", "count") == deals


@pytest.mark.anyio
@pytest.mark.parametrize(("known", "forgotten"), [(["BITE", "BUBBLE"], [("BUBBLE",)]), (["BUBBLEBEAM"], [])])
async def test_a_machine_replaces_the_first_spare_move_and_is_not_used_twice(known, forgotten):
    server = Server(party=[{"moves": [{"name": name} for name in known]}])
    await play(server, route_of({"teach": {"item": "TM11", "forget": ["TACKLE", "BUBBLE", "BITE"]}}))
    assert server.given("use_item", "move") == forgotten


@pytest.mark.anyio
@pytest.mark.parametrize(("reply", "is_reached"), [({"cause": "won"}, True), ({"map": "HALL_OF_FAME"}, False)])
async def test_only_the_win_is_the_hall_of_fame(reply, is_reached):
    server = Server(answers={"HALL_OF_FAME": [reply]})
    outcome = await play(server, route_of({"map": "HALL_OF_FAME", "until": {"hall_of_fame": True}}))
    assert outcome.reached == is_reached


def test_a_goal_that_two_routes_have_goes_by_the_game():
    assert "crystal" in load_route("hall-of-fame", game="crystal").games
    assert "red" in load_route("hall-of-fame", game="red").games
    assert "red" in load_route("hall-of-fame").games


def test_a_route_goes_on_from_the_one_that_it_follows(tmp_path):
    step = '[[step]]\nnote = "Go."\nuntil = { party = 6 }\nmilestone = "six"\n'
    (tmp_path / "mine.toml").write_text(
        f'version = 3\ngames = ["gold", "silver", "crystal"]\nfollows = "johto.toml"\n{step}'
    )
    route, johto = load_route("six", tmp_path / "mine.toml"), load_route("fog-badge")
    assert (route.steps[:-1], route.policy, route.replies) == (johto.steps, johto.policy, johto.replies)
    (tmp_path / "loop.toml").write_text(f'version = 3\ngames = ["gold"]\nfollows = "loop.toml"\n{step}')
    with pytest.raises(BadInput, match="leads back"):
        load_route("six", tmp_path / "loop.toml")


@pytest.mark.anyio
async def test_a_console_that_turns_out_to_run_another_generation_is_not_played():
    server = Server("crystal")
    outcome = await play(server, route_of({"map": "A"}))
    assert (outcome.reached, server.given("navigate_to", "target_map_id")) == (False, [])
    assert "--game crystal" in outcome.reason
