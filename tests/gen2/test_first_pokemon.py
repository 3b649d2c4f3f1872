"""Each perception plays from power-on to the first Pokémon, through the tools."""

import pytest

from gbrig.api import open_rig


@pytest.mark.parametrize(
    ("game", "perception"), [("crystal", "ram"), ("gold", "ram"), ("silver", "ram"), ("crystal", "vision")]
)
def test_from_power_on_to_the_first_pokemon(game, perception, rom, tmp_path):
    with open_rig(rom=rom(game), perception=perception, speed=0, seed=1, window=False, state_dir=tmp_path) as rig:

        def call(tool, **arguments):
            reply = rig.call(tool, **arguments)
            assert reply["outcome"] in ("done", "interrupted"), reply
            return reply

        def choose(*options):
            return [call("choose", option=option) for option in options][-1]

        only_in_crystal = 1 if game == "crystal" else 0
        choose("NEW GAME", *["Girl"] * only_in_crystal, "NITE 8 o'clock", "YES", "3 min.", "YES")
        assert call("type_name", name="Ada")["map"] == "PLAYERS_HOUSE_2F"
        assert call("navigate_to", target_map_id="ELMS_LAB")["screen"] == "clock"
        choose("TUESDAY", "YES", "YES", "YES", "YES")
        call("navigate_to", target_map_id="ELMS_LAB")
        call("do_action", action="text")
        if only_in_crystal:
            choose("YES")
        call("navigate_to", target_x=6, target_y=4)
        rig.press("up", "a")
        call("do_action", action="text")
        assert choose("YES")["events"] == ["got CYNDAQUIL"]
        naming = choose("YES")
        assert "party" not in naming if perception == "vision" else "name" not in naming["party"][0]
        assert call("type_name", name="Ember")["party"][0]["name"] == "Ember"
        if perception == "vision":
            call("refresh_state", what="all")
        seen = rig.observe()
    (first,) = seen.party
    assert (first.name, first.species, first.level, first.held_item) == ("Ember", "CYNDAQUIL", 5, "BERRY")
    assert (seen.scene, seen.map, seen.time_of_day, seen.weekday) == ("overworld", "ELMS_LAB", "night", "Tuesday")
    assert (seen.money, seen.badges) == (3000, ())
