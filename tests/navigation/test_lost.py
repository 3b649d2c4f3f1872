"""A journey that has lost the position finds it again. The perception is blinded for some views of a running game."""

from dataclasses import replace

import pytest

from gen1.ram import RamReader
from pokemon.observation import Observation, Place
from pokemon.vision.tracker import Tracker
from vision.observation import Player

pytestmark = pytest.mark.anyio
COVE, COTTAGE, LIGHTHOUSE = 0, 2, 3
BLINDINGS = {
    "unreadable": lambda seen: Observation("unknown", game=seen.game),
    "unplaced": lambda seen: replace(seen, map_id=None, map=None, player=Player(facing=seen.player.facing)),
    "taken for two squares that lead nowhere": lambda seen: replace(
        seen, map_id=None, map=None, player=Player(), places=(Place(COVE, 0, 0), Place(COVE, 1, 0)), walkable=None
    ),
}


def blind(monkeypatch, reader, method, blinding, is_hidden):
    read = getattr(reader, method)

    def blinded(*arguments):
        seen = read(*arguments)
        return BLINDINGS[blinding](seen) if seen.scene == "overworld" and is_hidden(seen) else seen

    monkeypatch.setattr(reader, method, blinded)


async def repeated(agent, calls, **arguments):
    for _ in range(calls):
        if (state := await agent("navigate_to", on_battle="run", **arguments))["outcome"] != "interrupted":
            break
    return state


@pytest.mark.parametrize("blinding", BLINDINGS)
async def test_it_walks_about_until_a_view_can_be_placed(play, monkeypatch, blinding):
    async with play(perception="ram") as agent:
        await agent.press_through_title()
        start = (await agent("navigate_to", target_map_id=COVE))["player"]
        await agent("refresh_state", what="card")
        found = []

        def is_hidden(seen):
            if abs(seen.player.x - start["x"]) + abs(seen.player.y - start["y"]) > 4:
                found.append(True)
            return not found

        blind(monkeypatch, RamReader, "read", blinding, is_hidden)
        await agent("wait", seconds=0.2)
        state = await repeated(agent, 4, target_map_id=COVE, target_x=start["x"], target_y=start["y"])
        assert found
        assert (state["outcome"], state["player"]["x"], state["player"]["y"]) == ("done", start["x"], start["y"])


@pytest.mark.parametrize("blinding", ["unreadable", "unplaced"])
async def test_lost_in_the_dark_it_uses_flash(play, rom, save, monkeypatch, blinding):
    async with play(rom=rom("red"), save=save("rock-tunnel")) as agent:
        await agent("continue_game")
        assert agent.host.game.state.seen.dark
        blind(monkeypatch, Tracker, "see", blinding, lambda seen: seen.dark)
        await agent("wait", seconds=0.2)
        state = await repeated(agent, 1, target_map_id="Route 10", shortcuts="none")
        assert (state["outcome"], state["map"]) == ("done", "ROUTE_10")
