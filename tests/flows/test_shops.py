import pytest

from common.errors import BadInput
from pokemon.menus.refresh import refresh
from pokemon.menus.shopping import buy, sell
from pokemon.observation import BAG_KINDS, Item

AT_THE_TILL = {"place": ("PEWTER_MART", 2, 5, "left"), "ahead": "shop"}


@pytest.mark.parametrize("lag_frames", [0, 30])
@pytest.mark.parametrize(
    ("name", "count", "bought", "cost"),
    [("poke ball", 3, "POKé BALL", 600), ("repel", 97, "REPEL", 33950), ("mega punch", 1, "TM01", 3000)],
)
def test_buying_pays_once_and_the_bag_is_remembered(console, lag_frames, name, count, bought, cost):
    rig = console(**AT_THE_TILL, lag_frames=lag_frames, money=40_000, bag={"POTION": 1})
    rig(refresh, party=False, moves=False, card=False)
    assert rig(buy, name, count).done
    assert (rig.game.bag, rig.game.money) == ({"POTION": 1, bought: count}, 40_000 - cost)
    assert (rig.seen.scene, rig.seen.bag, rig.seen.money) == (
        "overworld",
        (Item("POTION", 1), Item(bought, count)),
        rig.game.money,
    )


def test_too_little_money_and_a_full_bag_each_cost_nothing(console):
    rig = console(**AT_THE_TILL, money=500, bag={f"TM{n + 10}": 1 for n in range(BAG_KINDS)})
    assert rig(buy, "potion", 2).cause == "no_money"
    assert rig(buy, "potion", 1).cause == "bag_full"
    assert (rig.game.money, rig.seen.scene) == (500, "overworld")


def test_selling_scrolls_to_the_item_and_takes_that_many(console):
    rig = console(**AT_THE_TILL, money=0, bag={"POTION": 1, "REPEL": 1, "TM05": 1, "ANTIDOTE": 1, "NUGGET": 3})
    assert rig(sell, "nugget", 2).done
    assert (rig.game.bag["NUGGET"], rig.game.money) == (1, 10_000)


@pytest.mark.parametrize(
    ("errand", "name", "count", "told"),
    [
        (buy, "nugget", 1, "POKé BALL.*MEGA PUNCH"),
        (sell, "bicycle", 1, "cannot be sold"),
        (sell, "potion", 3, "1 to 2"),
    ],
)
def test_a_bad_order_changes_nothing_and_leaves_the_shop(console, errand, name, count, told):
    rig = console(**AT_THE_TILL, bag={"BICYCLE": 1, "POTION": 2})
    with pytest.raises(BadInput, match=told):
        rig(errand, name, count)
    assert (rig.game.bag, rig.game.money, rig.seen.scene) == ({"BICYCLE": 1, "POTION": 2}, 1000, "overworld")


def test_a_map_with_no_clerk_says_so(console):
    assert console()(buy, "potion", 1).cause == "no_shop"
