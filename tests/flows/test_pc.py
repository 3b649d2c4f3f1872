import json

import pytest

from common.errors import BadInput
from pokemon.dialogue.visiting import visit
from pokemon.menus.boxes import change_box, list_boxes, move_pokemon
from pokemon.menus.choosing import choose, close_menus
from pokemon.menus.save_and_options import save_game
from pokemon.menus.storage import move_item
from pokemon.observation import BAG_KINDS
from tests.flows.text_game import BOX_SIZE, Member

AT_THE_PC = {"place": ("PEWTER_POKECENTER", 13, 4, "up"), "ahead": "pc"}


def team(*names):
    return [Member(name, level) for level, name in enumerate(names, 5)]


def names(members):
    return [member.name for member in members]


def test_items_go_into_the_pc_and_come_back(console):
    rig = console(**AT_THE_PC, bag={"POTION": 5, "REPEL": 1})
    assert rig(move_item, "potion", 3, deposit=True).done
    assert rig(move_item, "potion", 1, deposit=False).done
    assert (rig.game.bag, rig.game.stored, rig.seen.scene) == ({"POTION": 3, "REPEL": 1}, {"POTION": 2}, "overworld")


def test_a_full_bag_leaves_the_item_in_the_pc(console):
    rig = console(**AT_THE_PC, bag={f"TM{n + 10}": 1 for n in range(BAG_KINDS)}, stored={"POTION": 2})
    assert rig(move_item, "potion", 1, deposit=False).cause == "bag_full"
    assert rig.game.stored == {"POTION": 2}


def test_a_map_with_no_pc_says_so(console):
    assert console()(move_item, "potion", 1, deposit=True).cause == "no_pc"


@pytest.mark.parametrize("lag_frames", [0, 30])
def test_a_pokemon_is_fetched_from_the_box_that_it_was_left_in(console, lag_frames):
    rig = console(**AT_THE_PC, lag_frames=lag_frames, party=team("A", "B", "C", "D", "E", "E"))
    assert rig(move_pokemon, "6", deposit=True, box=11).details == {
        "boxes": {"11": ["E (RATTATA) L10"]},
        "open_box": 11,
    }
    assert rig(change_box, 2).details["open_box"] == 2
    assert rig(move_pokemon, "rattata", deposit=False).done
    assert ([member.level for member in rig.game.party], rig.game.open_box) == ([5, 6, 7, 8, 9, 10], 11)
    assert len(rig.seen.party) == 6


def test_with_a_full_party_every_box_is_listed_and_nobody_is_released(console):
    long_box = team(*"HIJKLMN")
    rig = console(**AT_THE_PC, party=team(*"ABCDEF"), boxes={3: team("G"), 12: list(long_box)}, open_box=3)
    boxes = rig(list_boxes).details["boxes"]
    assert (len(boxes), boxes["3"], boxes["12"]) == (12, ["G L5"], [f"{one.name} L{one.level}" for one in long_box])
    assert (rig.game.open_box, rig.game.happened) == (3, ["saved"])


@pytest.mark.parametrize(
    ("party", "box", "deposit", "cause"),
    [
        ("A", "", True, "last_member"),
        ("AB", "X" * BOX_SIZE, True, "box_full"),
        ("BCDEFG", "A", False, "party_full"),
        ("B", "C", False, "not_in_box"),
        ("B", "", False, "not_in_box"),
    ],
)
def test_each_refusal_has_its_own_cause(console, party, box, deposit, cause):
    rig = console(**AT_THE_PC, party=team(*party), boxes={1: team(*box)})
    assert rig(move_pokemon, "a", deposit=deposit).cause == cause
    assert (names(rig.game.party), rig.seen.scene) == (list(party), "overworld")


def test_changing_box_never_erases_another_playthroughs_save(console):
    rig = console(**AT_THE_PC, holds_another_save=True)
    assert rig(change_box, 2).cause == "other_save"
    assert rig.game.holds_another_save
    with pytest.raises(BadInput, match="1 to 12"):
        rig(change_box, 13)


@pytest.mark.parametrize("budget_frames", [700, 1100, 1500])
def test_a_call_that_runs_out_of_time_moves_one_pokemon_when_repeated(console, budget_frames):
    rig = console(**AT_THE_PC, party=team("A", "B", "C"))
    outcomes = []
    while "done" not in outcomes and len(outcomes) < 20:
        outcomes.append(rig(move_pokemon, "1", deposit=True, box=4, budget_frames=budget_frames).outcome)
    assert (outcomes[-1], set(outcomes[:-1]) <= {"timeout"}, names(rig.game.party)) == ("done", True, ["B", "C"])


def test_the_memory_of_the_boxes_follows_the_games_save(console):
    rig = console(**AT_THE_PC, party=team("A", "B", "C"))
    rig(move_pokemon, "a", deposit=True)
    assert console().state.boxes.summary() == {}
    rig = console(**AT_THE_PC, party=team("A", "B", "C"))
    rig(move_pokemon, "a", deposit=True)
    rig(save_game)
    assert console().state.boxes.summary() == {"boxes": {"1": ["A (RATTATA) L5"]}}


def test_a_box_that_was_emptied_by_hand_is_forgotten(console):
    rig = console(**AT_THE_PC, boxes={1: team("G")})
    rig(change_box, 1)
    rig(save_game)
    rig(visit, None, (13, 3))
    for option in (0, "release", "G", "yes"):
        rig(choose, option)
    rig(close_menus)
    assert (rig.game.boxes[1], rig.state.boxes.summary(), console().state.boxes.summary()) == (
        [],
        {"open_box": 1},
        {},
    )


@pytest.mark.parametrize(("stored", "kept"), [('{"version": 2, "boxes": 7}', True), ('{"version": 1, "bo', False)])
def test_a_newer_file_is_left_alone_and_a_damaged_one_is_replaced(console, tmp_path, caplog, stored, kept):
    (tmp_path / "boxes.json").write_text(stored)
    rig = console(**AT_THE_PC, boxes={1: team("G")})
    rig(change_box, 1)
    rig(save_game)
    assert json.loads((tmp_path / "boxes.json").read_text())["version"] == (2 if kept else 1)
    assert "boxes.json" in caplog.text
