"""A stuck agent with a shell marks a wall as passable in its stored map."""

import json
import sqlite3
from contextlib import closing

import pytest

from pokemon.observation import Place

pytestmark = pytest.mark.anyio

CLOVER_PATH = 1
TREES = {Place(CLOVER_PATH, 8, y) for y in (7, 11, 12)}  # all that bars the straight way north
GOAL = {"target_map_id": CLOVER_PATH, "target_x": 8, "target_y": 5, "on_battle": "run"}


def mark_passable(folder):
    """With a seal copied from a true row, as far as one gets without running gbrig's own code."""
    with closing(sqlite3.connect(folder / "world.sqlite")) as database, database:
        (seal,) = database.execute("SELECT seal FROM squares").fetchone()
        database.executemany(
            "REPLACE INTO squares (map_id, x, y, passable, walked, bumped, battles, seal) "
            "VALUES (?, ?, ?, 1, 1, 0, 0, ?)",
            [(*tree, seal) for tree in TREES],
        )


async def take_a_partner(agent):
    await agent.press_through_title()
    await agent("talk_to", x=5, y=3)
    await agent("choose", option="YES")


async def squares_planned_on_the_way(agent):
    state, planned = agent.host.game.state, set()
    state.on_look.append(lambda seen: planned.update(state.map_tracker.planned))
    assert (await agent("navigate_to", **GOAL))["outcome"] == "done"
    return planned


async def test_the_route_would_cross_the_trees_if_the_memory_believed_it(play):
    async with play(perception="ram") as agent:
        await take_a_partner(agent)
        for tree in TREES:
            agent.host.game.state.map_tracker.memory.saw_ground(tree, True)
        assert await squares_planned_on_the_way(agent) >= TREES


@pytest.mark.parametrize("when", ["while it runs", "between runs"])
async def test_the_edit_is_reported_and_no_route_crosses_the_wall(rig, when):
    if when == "between runs":
        with rig(perception="ram") as served:
            async with served.agent() as agent:
                await agent.press_through_title()
            folder = served.host.game.state.folder
        mark_passable(folder)
    with rig(perception="ram") as served:
        async with served.agent() as agent:
            await take_a_partner(agent)
            if when == "while it runs":
                mark_passable(served.host.game.state.folder)
            assert not await squares_planned_on_the_way(agent) & TREES
        [report] = served.panel("control", lambda control: control["edits"])["edits"]
    assert "3 of its rows were not written by gbrig" in report
    trail = map(json.loads, (served.settings.state_dir / "audit.jsonl").read_text().splitlines())
    assert [line["text"] for line in trail if line["event"] == "memory_edited"] == [report]
