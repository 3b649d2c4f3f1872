import pytest

from common.errors import BadInput
from pokemon.battle.autoplay import finish_battle
from pokemon.battle.turn import take_turn
from tests.flows.text_battle import TextBattle
from tests.flows.text_game import Member

MOVES = ["TACKLE", "GROWL", "BITE", "EMBER"]


class HardBattle(TextBattle):
    def field(self):
        return super().field().put(1, 0, "GEODUDE", "   Ⅼ12", step=1)


@pytest.fixture
def battle(console):
    return lambda hp=30, **state: console(HardBattle(party=[Member("PAL", hp=hp, moves=list(MOVES))], **state))


def order(rig, items=None, keep_moves=None, **changes):
    return rig.state.adviser.policy_file.change(items, keep_moves, **changes)


def test_it_stops_once_before_a_likely_loss_and_goes_on_when_repeated(battle):
    rig = battle(hp=1, bag={"POTION": 1})
    assert (rig(finish_battle, False).cause, rig.game.happened) == ("low_hp", [])
    assert (rig(finish_battle, False).cause, rig.game.bag) == ("blacked_out", {"POTION": 1})


@pytest.mark.parametrize(("bag", "advises_an_item"), [({"POTION": 1}, True), ({"REPEL": 1}, False)])
def test_the_warning_recommends_no_potion_that_the_bag_lacks(battle, bag, advises_an_item):
    rig = battle(hp=1, bag=bag)
    order(rig, ["revive"])
    assert ("battle(item)" in rig(finish_battle, False).reason) == advises_an_item


def test_it_warns_again_after_the_agent_has_healed(battle):
    rig = battle(hp=1, damage=7, bag={"POTION": 1})
    assert rig(finish_battle, False).cause == "low_hp"
    assert rig(take_turn, "item", "potion").done
    assert [rig(finish_battle, False).cause for _ in range(2)] == ["low_hp", "blacked_out"]


def test_with_leave_it_heals_in_the_battle_and_after_it(battle):
    rig = battle(hp=1, damage=10, blows_to_win=2, bag={"REPEL": 1, "POTION": 5})
    order(rig, ["potion"], heal_below=100)
    assert rig(finish_battle, False).done
    assert (rig.game.happened[0], rig.game.party[0].hp, rig.seen.scene) == ("POTION", 30, "overworld")


@pytest.mark.parametrize(
    ("policy", "causes", "learns"),
    [
        ({}, ["new_move", None], False),
        ({"learn": "never"}, [None], False),
        ({"learn": "auto"}, [None], True),
        ({"keep_moves": ["slash"]}, [None], True),
    ],
)
def test_a_new_move_is_asked_about_once_or_settled_by_the_policy(battle, policy, causes, learns):
    rig = battle(blows_to_win=1, offered_move="SLASH")
    order(rig, **policy)
    assert [rig(finish_battle, False).cause for _ in causes] == causes
    assert rig.game.party[0].moves == (["TACKLE", "SLASH", "BITE", "EMBER"] if learns else MOVES)


def test_the_policy_is_kept_and_a_bad_name_or_file_is_named(battle, tmp_path):
    kept = order(battle(), ["Super potion", "any"], heal_below=70)
    rig = battle()
    with pytest.raises(BadInput, match="nearest are: POTION"):
        order(rig, ["potoin"], heal_below=10)
    assert (order(rig), kept.items, kept.heal_below) == (kept, ("SUPER POTION", "medicine"), 70)
    (tmp_path / "battle-policy.json").write_text('{"version": 2}')
    with pytest.raises(BadInput, match="Upgrade"):
        order(battle())
