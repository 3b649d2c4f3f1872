"""The moving tools on the practice cartridge."""

from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from autopilot.follower import Follower
from autopilot.result import Stop
from gen1.ram import RamReader
from pokemon.observation import Observation
from pokemon.packs import load_facts
from tests.navigation.conftest import square

pytestmark = pytest.mark.anyio
COVE, PATH, COTTAGE, LIGHTHOUSE, LAMP_ROOM = range(5)
LAGGING = {"hal": "bench", "rig": "native", "lag_ms": 300}


@pytest.fixture
def begun(play):
    """An agent in the cottage, with a pal unless told otherwise. `agent.truth()` is the square by the game's RAM."""

    @asynccontextmanager
    async def begin(pal=True, **settings):
        async with play(**{"perception": "ram", **settings}) as agent:
            await agent.press_through_title()
            if pal:
                await agent("talk_to", x=5, y=3)
                await agent("choose", option="YES")
            game = agent.host.game

            def truth():
                seen = RamReader(load_facts("practice")).read(game.hal.memory.work_ram())
                return seen.map_id, seen.player.x, seen.player.y

            agent.truth, agent.memory = truth, game.state.map_tracker.memory
            yield agent

    return begin


@pytest.mark.parametrize("settings", [{}, {"perception": "vision", **LAGGING}], ids=["ram", "lagging pixels"])
async def test_one_call_goes_through_doors_grass_and_stairs_and_one_comes_back(begun, settings):
    async with begun(**settings) as agent:
        for goal in [(LAMP_ROOM, 1, 4), (COTTAGE, 1, 2)]:
            target = dict(zip(("target_map_id", "target_x", "target_y"), goal, strict=True))
            state = await agent("navigate_to", **target, on_battle="run")
            assert state["outcome"] == "done"
            assert square(state) == agent.truth() == goal


@pytest.mark.parametrize("perception", ["ram", "vision"])
async def test_facing_turns_against_a_wall(begun, perception):
    async with begun(pal=False, perception=perception) as agent:
        await agent("navigate_to", target_x=0, target_y=2)
        for way in ("up", "left", "up"):
            state = await agent("do_action", action="walk", direction=way)
            assert (state["outcome"], state["steps"]) == ("blocked", 0)
            assert state["player"] == {"x": 0, "y": 2, "facing": way}


async def test_a_walk_counts_its_steps_up_to_a_person_who_is_not_remembered_as_a_wall(begun):
    async with begun(pal=False) as agent:
        await agent("navigate_to", target_x=5, target_y=6)
        state = await agent("do_action", action="walk", direction="up", count=5)
        assert (state["outcome"], state["steps"], agent.truth()) == ("blocked", 2, (COTTAGE, 5, 4))
        assert "person" in state["reason"]
        assert "a person at 5,3" in (await agent("navigate_to", target_x=5, target_y=3))["reason"]
        assert not agent.memory.exceptions(COTTAGE)


@pytest.mark.parametrize("deaf_frames", [20, 45, 70, 110])
async def test_a_walk_is_exact_though_the_game_is_slow_to_listen(begun, monkeypatch, deaf_frames):
    async with begun(pal=False, perception="vision", **LAGGING) as agent:
        await agent("navigate_to", target_x=1, target_y=2)
        console = agent.host.game.hal.memory
        run, listens_at = console.run, console.frame + deaf_frames

        def run_deaf(frames, held, **how):
            run(frames, held if console.frame >= listens_at else frozenset(), **how)

        monkeypatch.setattr(console, "run", run_deaf)
        state = await agent("do_action", action="walk", direction="down", count=4)
        assert (state["outcome"], state["steps"], agent.truth()) == ("done", 4, (COTTAGE, 1, 6))


async def test_a_speech_is_finished_first_and_a_question_is_left_to_the_agent(begun):
    async with begun(pal=False) as agent:
        await agent("navigate_to", target_x=5, target_y=5)
        await agent("do_action", action="walk", direction="up")
        await agent("press_button", button="a")
        state = await agent("navigate_to", target_map_id=COVE)
        assert (state["outcome"], state["menu"]["options"]) == ("interrupted", ["YES", "NO"])
        await agent("press_button", button="a")
        state = await agent("navigate_to", target_map_id=COVE)
        assert (state["outcome"], state["map_id"]) == ("done", COVE)
        assert state["heard"][-1].endswith("The path is north.")


@pytest.mark.parametrize("on_battle", ["stop", "run", "fight"])
async def test_on_battle_says_what_is_done_with_a_wild_one(begun, on_battle):
    async with begun() as agent:
        assert (await agent("navigate_smart", target_type="grass", on_battle="run"))["map_id"] == PATH
        state = await agent("navigate_smart", target_type="grass", on_battle=on_battle)
        assert state["scene"] == ("battle" if on_battle == "stop" else "overworld")
        assert any("BONK" in line or "FLICKER" in line for line in state["heard"] if "WICKIT" in line) == (
            on_battle == "fight"
        )
        assert any(known.battles for known in agent.memory.squares(PATH).values())


async def test_low_hp_interrupts_once(begun):
    async with begun() as agent:
        game_state = agent.host.game.state
        weakening = Follower()
        weakening.on_look = lambda seen: setattr(game_state, "seen", weakened(seen))
        game_state.followers = weakening, *game_state.followers
        await agent("wait", seconds=0.1)
        first, second = [await agent("navigate_to", target_map_id=COVE) for _ in range(2)]
        assert (first["outcome"], second["outcome"]) == ("interrupted", "done")
        assert "1/25 HP" in first["reason"]
        assert (await agent("navigate_to", target_map_id=COTTAGE))["outcome"] == "done"


def weakened(seen):
    return replace(seen, party=tuple(replace(member, hp=1) for member in seen.party or ()))


async def test_each_smart_target(begun):
    async with begun() as agent:
        assert (await agent("navigate_smart", target_type="exit"))["map_id"] == COVE
        seen_before = set(agent.memory.squares(COVE))
        await agent("navigate_smart", target_type="explore")
        assert agent.truth()[1:] not in seen_before
        assert (await agent("navigate_smart", target_type="transition", direction="up"))["map_id"] == PATH
        assert (await agent("navigate_smart", target_type="transition", direction="down"))["map_id"] == COVE
        assert "As good as new" in (await agent("navigate_smart", target_type="heal"))["heard"][-1]
        assert "No nurse" in await agent.refusal("navigate_smart", target_type="heal", target_map_id=PATH)


async def test_with_only_what_was_seen_repeating_the_call_finds_the_way(begun):
    async with begun(seen_only=True) as agent:
        calls = [await agent("navigate_to", target_map_id=LAMP_ROOM, on_battle="run") for _ in range(2)]
        assert [state["outcome"] for state in calls] == ["interrupted", "done"]
        assert agent.truth()[0] == LAMP_ROOM


async def test_the_memory_outlasts_a_restart_and_belongs_to_one_save(begun, tmp_path):
    async with begun(pal=False, save=tmp_path / "one.sav") as agent:
        await agent("navigate_to", target_map_id=COVE)
        await agent("talk_to", x=7, y=2)
        await agent("save_game")
    async with begun(pal=False, save=tmp_path / "one.sav") as agent:
        drawn = await agent("get_wide_map", map_id=COVE)
        assert drawn["read"] == [{"x": 7, "y": 2, "kind": "sign", "text": "TALLOW COVE. Mind the puddles."}]
        assert drawn["rows"][5][3] == ","
    async with begun(pal=False, save=tmp_path / "two.sav") as agent:
        assert set("".join((await agent("get_wide_map", map_id=COVE))["rows"])) == {"?"}


async def test_a_bad_goal_is_refused_with_its_cause(begun):
    async with begun(pal=False) as agent:
        assert "both target_x and target_y" in await agent.refusal("navigate_to", target_x=1)
        assert "no map 99" in await agent.refusal("navigate_to", target_map_id=99)
        assert "x runs from 0 to 7" in await agent.refusal("navigate_to", target_x=8, target_y=0)
        assert "direction" in await agent.refusal("do_action", action="walk")


@pytest.mark.anyio
async def test_a_journey_that_ran_out_of_time_in_a_scene_finishes_the_scene_before_it_is_done(play, monkeypatch):
    """The scene goes on over the bare map, where only the start menu's staying shut shows it."""
    async with play() as agent:
        await agent.press_through_title()
        await agent("talk_to", x=5, y=3)
        await agent("press_button_fast", button="b", wait_frames=30)  # declines, and her answer begins
        player, checks = (await agent("get_game_state"))["player"], []

        def is_free(session):
            checks.append(session.seen.scene)
            if len(checks) == 1:
                raise Stop("timeout", "This call has used its time.")
            return True

        monkeypatch.setattr("pokemon.dialogue.speech._is_free", is_free)
        outcomes = [
            (await agent("navigate_to", target_x=player["x"], target_y=player["y"]))["outcome"] for _ in range(2)
        ]
        assert (outcomes, checks) == (["timeout", "done"], ["overworld"] * 2)


async def test_only_an_answer_to_a_press_is_filed_as_a_persons_words(begun):
    async with begun(pal=False) as agent:
        game_state = agent.host.game.state
        await agent("talk_to", x=5, y=3)
        await agent("choose", option="YES")
        greeting = (await agent("get_wide_map"))["read"]
        await agent("save_game")
        await agent("wait")
        game_state.map_tracker.on_look(Observation("dialogue"))  # somebody else speaks up, as in a cut scene
        game_state.map_tracker.on_message("Over here!")
        assert (await agent("get_wide_map", map_id=2))["read"] == greeting
    assert [(each["x"], each["y"], each["text"]) for each in greeting] == [(5, 3, "The lighthouse has gone dark, PIP!")]
