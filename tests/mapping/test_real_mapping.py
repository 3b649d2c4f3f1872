"""The map of a game with no pack, from the pixels of a running cartridge."""

import pytest

from study.demo import GRAN
from study.replies import fields_of

pytestmark = pytest.mark.anyio

# Addresses in the memory of Pokémon Red, and of the practice cartridge.
MAP, Y, X, TILE_MAP, PASSABLE_TILES = 0xD35E, 0xD361, 0xD362, 0xC3A0, 0xD530
WALK_COUNTER = 0xCFC5  # not 0 during a step, when the tile map already shows where it will end
PALLET_TOWN, BUILDINGS = 0, {37, 38, 39, 40}  # the player's two floors, the rival's house and the lab
SQUARE = 16


class Referee:
    """Notes from RAM, whenever the player rests, which map each area is and which of its squares can be walked on."""

    def __init__(self, game):
        self._read, self._rest = game.hal.memory.read, (None, 0)
        self.maps, self.passable = {}, {}
        game.state.on_look.append(self._look)

    def _look(self, seen):
        place = seen.area, seen.avatar, *(self._read(address, 1)[0] for address in (MAP, X, Y))
        self._rest = place, self._rest[1] + 1 if place == self._rest[0] else 0
        if seen.scene != "overworld" or self._rest[1] != 2 or self._read(WALK_COUNTER, 1)[0]:
            return
        listed = self._read(int.from_bytes(self._read(PASSABLE_TILES, 2), "little"), 64)
        ground, tiles = listed[: listed.index(0xFF)], self._read(TILE_MAP, 360)
        self.maps.setdefault(seen.area, []).append(place[2])
        for row in range(9):
            for column in range(10):
                x, y = seen.avatar.x + (column - 4) * SQUARE, seen.avatar.y + (row - 4) * SQUARE
                tile = tiles[(2 * row + 1) * 20 + 2 * column]
                self.passable.setdefault((seen.area, x // SQUARE, y // SQUARE), []).append(tile in ground)


def commonest(values):
    return max(set(values), key=values.count)


async def test_exploring_alone_maps_pallet_town_and_its_buildings_as_ram_has_them(play, rom):
    async with play(rom=rom("red"), game="none") as agent:
        await agent("play_script", script="wait:8000" + " tap:start wait:2000" * 4)
        for button in "a" * 20 + "b" * 5:
            await agent("play_script", script=f" tap:{button} wait:400" * 10)
        referee = Referee(agent.host.game)
        for _ in range(6):
            await agent("navigate_smart", target_type="explore")
            if {commonest(maps) for maps in referee.maps.values()} >= {PALLET_TOWN, *BUILDINGS}:
                break
        await agent("navigate_smart", target_type="explore")
        shown = [await agent("get_wide_map", map_id=area) for area in referee.maps]
    assert sorted(commonest(maps) for maps in referee.maps.values()) == [PALLET_TOWN, *sorted(BUILDINGS)]
    called = {
        (one["area"], one["left"] // SQUARE + column, one["top"] // SQUARE + row): symbol == "."
        for one in shown
        for row, line in enumerate(one["rows"])
        for column, symbol in enumerate(line)
        if symbol in ".#"
    }
    judged = called.keys() & referee.passable.keys()
    wrong = sorted(square for square in judged if called[square] != commonest(referee.passable[square]))
    print(f"RAM agrees with {len(judged) - len(wrong)} of {len(judged)} squares")
    ground = {square for square, seen in referee.passable.items() if commonest(seen)}
    # The void around rooms is easy, so count again with only the squares that are ground or lie beside it.
    near = {(area, x + right, y + down) for area, x, y in ground for right in (-1, 0, 1) for down in (-1, 0, 1)}
    near_judged, near_wrong = len(judged & near), len(near.intersection(wrong))
    print(f"Without the void, {near_judged - near_wrong} of {near_judged}")
    assert len(judged) > 1000
    assert near_wrong <= 0.02 * near_judged
    assert len(wrong) <= 0.02 * len(judged), str({square: called[square] for square in wrong})


async def test_on_the_practice_cartridge_it_finds_the_player_and_talks_to_a_person(play):
    async with play(game="none") as agent:
        await agent("wait", seconds=1)
        await agent("press_button", button="a")
        await agent("choose", option="NEW GAME")
        at = (await agent("do_action", action="walk", direction="down"))["avatar"]
        y, x = agent.host.game.hal.memory.read(Y, 2)
        gran = {"x": at["x"] + (GRAN[0] - x) * SQUARE, "y": at["y"] + (GRAN[1] - y) * SQUARE}
        reply = await agent("talk_to", **gran)
        shown = await agent.client.call_tool("get_wide_map", {"include_image": True})
        way = agent.host.game.plugin.panels(agent.host.game.state, None, 0).way()
    assert (reply["outcome"], reply["menu"]["options"]) == ("done", ["YES", "NO"])
    (words,) = fields_of(shown)["words"]
    assert words["text"].startswith("The lighthouse")
    assert max(abs(words[axis] - gran[axis]) for axis in "xy") <= 2
    assert [part.type for part in shown.content].count("image") == 1
    assert all(0 < at < size for at, size in zip(way.here, way.picture.shape[1::-1], strict=True))
