"""`refresh_state` is done only if it read what it was asked for."""

from dataclasses import dataclass

from pokemon.menus.refresh import refresh
from pokemon.symbols import PICTURE
from tests.flows.text_game import TextGame


@dataclass
class Smudged(TextGame):
    def listed(self, items):
        return [(name, PICTURE * 3 if name == "REPEL" else count) for name, count in super().listed(items)]

    def pp(self, member, move):
        return PICTURE * 5


def test_a_bag_with_an_unreadable_count_is_not_cut_short(console):
    names = ("POTION", "ANTIDOTE", "NUGGET", "ETHER", "TM01", "REPEL")
    rig = console(Smudged(bag=dict.fromkeys(names, 2)))
    result = rig(refresh, party=False, moves=False, card=False)
    assert (result.cause, rig.seen.bag, rig.seen.scene) == ("not_seen", None, "overworld")


def test_moves_that_cannot_be_read_are_reported(console):
    rig = console(Smudged())
    result = rig(refresh, bag=False, card=False)
    assert (result.cause, rig.seen.party[0].moves) == ("not_seen", ())
    assert "PAL" in result.reason
