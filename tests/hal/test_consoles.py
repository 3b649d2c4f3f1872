"""The games play on the consoles that people own, as those come out of the box."""

from functools import partial

import pytest

from gbrig.api import open_rig
from hal.bench.rigs import RIGS

CONSOLES = "chromatic", "pocket-dock", "gb-interceptor", "gb-player"


def on(name, folder, **settings):
    model = RIGS[name].models[-1]
    return open_rig(hal="bench", rig=name, model=model, lag_ms=100, speed=0, state_dir=folder, **settings)


def test_the_practice_cartridge_plays_through_blended_frames(tmp_path):
    with on("chromatic", tmp_path) as rig:
        rig.call("choose", option="NEW GAME")
        reply = rig.call("navigate_to", target_map_id=0)
    assert (reply["outcome"], reply["map_id"]) == ("done", 0)


@pytest.mark.parametrize("name", CONSOLES)
def test_red_plays_a_journey_with_battles(name, tmp_path, rom, save):
    with on(name, tmp_path, rom=rom("red"), save=save("viridian-forest")) as rig:
        assert any(rig.press("a")["scene"] == "overworld" for _ in range(40))
        journey = partial(rig.call, "navigate_to", target_map_id="PEWTER_CITY", on_battle="fight")
        first = journey()
        assert first.get("cause") in (None, "low_hp"), first["reason"]
        reply = journey()
    assert (reply["outcome"], reply["map"]) == ("done", "PEWTER_CITY")
    assert any("fainted" in message for message in first["heard"])
    assert "�" not in "".join(first["heard"])
