"""What journeys stop short of, on real Red and from pixels. Each test edits its own copy of a save."""

from contextlib import asynccontextmanager

import pytest

pytestmark = pytest.mark.anyio

# Offsets in the battery file, from pret/pokered's ram/sram.asm and constants/event_constants.asm
DATA, CHECKSUM, BAG, EVENTS, LEAD_HP, LEAD_MOVES = 0x2598, 0x3523, 0x25C9, 0x29F3, 0x2F35, 0x2F3C
BEAT_BROCKS_TRAINER, BEAT_CERULEAN_RIVAL, SHIP_LEFT = 0x72, 0x98, range(0x5E2, 0x5E6)
BOTH_DAMS = (0x9C8, 0x9C9, 0x9D0, 0x9D1)
LIFT_KEY, POTION, SURF = 0x4A, 0x14, 57


@pytest.fixture
def red(play, rom, save):
    @asynccontextmanager
    async def continued(name, *, hp=None, undone=(), done=(), without=None, lead_moves=None):
        path = save(name)
        data = bytearray(path.read_bytes())
        if hp:
            data[LEAD_HP : LEAD_HP + 2] = hp.to_bytes(2, "big")
        if lead_moves:
            data[LEAD_MOVES : LEAD_MOVES + 4] = lead_moves
        for event in undone:
            data[EVENTS + event // 8] &= ~(1 << event % 8)
        for event in done:
            data[EVENTS + event // 8] |= 1 << event % 8
        for slot in range(BAG + 1, BAG + 1 + 2 * data[BAG], 2):
            data[slot] = POTION if data[slot] == without else data[slot]
        data[CHECKSUM] = 255 - sum(data[DATA:CHECKSUM]) % 256
        path.write_bytes(data)
        async with play(rom=rom("red"), save=path) as agent:
            await agent("continue_game")
            yield agent

    return continued


async def until(agent, cause, tool, **arguments):
    """Repeat the call until it ends for this cause, or for good."""
    for _ in range(6):
        state = await agent(tool, **arguments)
        if state.get("cause") == cause or state["outcome"] not in ("interrupted", "timeout"):
            break
    assert state.get("cause") == cause, state
    return state


async def test_a_lift_without_its_key_is_left_by_the_door(red):
    async with red("hideout-elevator", hp=120, without=LIFT_KEY) as agent:
        state = await until(agent, None, "navigate_to", target_map_id="hideout B3F", on_battle="fight")
        assert state["map"] == "ROCKET_HIDEOUT_B3F"


async def test_a_worn_party_stops_one_step_before_the_rival_and_goes_on_when_repeated(red):
    async with red("bills-house", hp=30, undone=[BEAT_CERULEAN_RIVAL]) as agent:
        await until(agent, None, "navigate_to", target_map_id="Cerulean Mart", on_battle="run")
        state = await until(agent, "worn_party", "navigate_to", target_map_id="Route 24")
        assert (state["scene"], state["map"], state["player"]["y"]) == ("overworld", "CERULEAN_CITY", 7)
        assert "30/68 HP" in state["reason"]
        assert (await agent("navigate_to", target_map_id="Route 24"))["cause"] == "battle_began"


async def test_a_worn_party_stops_before_a_leader_who_is_named_by_his_square(red):
    async with red("pewter", hp=14, done=[BEAT_BROCKS_TRAINER]) as agent:
        state = await until(agent, "worn_party", "talk_to", x=4, y=1, map="Pewter Gym", on_battle="fight")
        assert (state["scene"], state["map"]) == ("overworld", "PEWTER_GYM")
        assert "Brock" in state["reason"]


async def test_the_ship_sails_only_for_a_call_that_names_the_city(red):
    async with red("vermilion-with-cut", hp=100, undone=SHIP_LEFT) as agent:
        await until(agent, None, "navigate_to", target_map_id="S.S. Anne")
        for _ in range(2):
            state = await agent("navigate_smart", target_type="heal")
            assert (state["cause"], state["map"]) == ("only_one", "SS_ANNE_1F")
        await until(agent, None, "navigate_to", target_map_id="VERMILION_CITY")
        assert "healed" in (await until(agent, None, "navigate_smart", target_type="heal"))["events"]


async def test_a_journey_turns_off_to_the_center_on_its_way_and_goes_on(red):
    async with red("rock-tunnel", hp=70) as agent:
        await agent("refresh_state")
        await agent("set_battle_policy", center_below=50)
        state = await agent("navigate_to", target_map_id="Route 8", on_battle="run", shortcuts="none")
        assert (state["outcome"], state["events"][-1]) == ("done", "healed")
        assert agent.host.game.state.map_tracker.story.record.rested_in == "LAVENDER_TOWN"


async def test_safari_steps_are_not_spent_unannounced_while_hm03_waits(red):
    async with red("fuchsia") as agent:
        await until(agent, "question", "navigate_to", target_map_id="Safari Zone")
        await agent("choose", option="YES")
        for _ in range(80):
            if (state := await agent("navigate_smart", target_type="grass", on_battle="run"))["outcome"] != "done":
                break
        assert (state["cause"], "HM03 is" in state["reason"]) == ("safari_steps", True)
        assert "got HM03" in (await until(agent, None, "talk_to", who="HM03", on_battle="run"))["events"]


@pytest.mark.parametrize(("events", "cause"), [("done", None), ("undone", "no_route")])
async def test_without_strength_a_current_is_tried_before_it_is_said_to_block_the_way(red, events, cause):
    async with red("seafoam", lead_moves=bytes([SURF, 0, 0, 0]), **{events: BOTH_DAMS}) as agent:
        state = await until(
            agent, cause, "navigate_to", target_map_id="Seafoam B4F", target_x=7, target_y=3, on_battle="run"
        )
        assert state["map"] == "SEAFOAM_ISLANDS_B4F"
