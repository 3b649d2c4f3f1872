import json
import random

import cv2
import pytest

from calibration.shading import native_screen
from pokemon.vision.reader import ScreenReader
from pokemon.vision.stills import read_still

pytestmark = pytest.mark.anyio


def test_the_shipped_packs_read_a_sample_of_every_game_and_console(shared):
    labels = map(json.loads, (shared / "corpus" / "labels.jsonl").read_text(encoding="utf-8").splitlines())
    reader = ScreenReader()
    for label in random.Random(0).sample([label for label in labels if "scene" in label], 400):
        seen = reader.read(native_screen(cv2.imread(str(shared / "corpus" / "frames" / f"{label['id']}.png"))))
        assert seen.scene == label["scene"], label["id"]
        assert seen.game in (None, label["game"]), label["id"]
        if seen.scene != "overworld":
            continue
        place, truth = (seen.map_id, seen.player.x, seen.player.y), (label["map_id"], label["x"], label["y"])
        assert all(got in (true, true if label["unique"] else None) for got, true in zip(place, truth, strict=True))
        assert list(seen.walkable) == label["walkable"], label["id"]
        if "facing" in label:
            assert (seen.player.facing, [[npc.dx, npc.dy] for npc in seen.npcs]) == (label["facing"], label["npcs"])


async def test_vision_agrees_with_ram_through_a_door_of_the_practice_cartridge(play, tmp_path):
    async with play(shadow=True, model="cgb") as agent:
        await agent.press_through_title()
        assert (await agent("navigate_to", target_map_id=0, target_x=7, target_y=3))["map_id"] == 0
    [summary] = (tmp_path / "state" / "shadow").glob("*/summary.json")
    tallies = json.loads(summary.read_text())
    assert tallies["position"]["agreed"] > 30
    assert not [name for name, tally in tallies.items() if tally["disagreed"]]


def test_the_odd_pictures_are_read(shared):
    reader = ScreenReader()

    def read(name):
        return read_still(cv2.imread(str(shared / "odd" / f"{name}.png")), reader).seen

    assert [item.count for item in read("bag-no-items").items] == [None, None, 1, 6]
    assert (read("french-yellow-card").money, read("french-yellow-card").game) == (67476, None)
    assert (read("sgb-colours-title").game, read("spoilt-water").map_id) == ("red", 32)
