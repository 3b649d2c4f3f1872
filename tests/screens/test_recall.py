from dataclasses import replace

import pytest

from gen1.observation import Item, Move, Observation, Pokemon
from gen1.packs import load_facts
from gen1.recall import Recall

MAP = Observation("overworld", map_id=0)


class Viewer:
    def __init__(self, canvas):
        self.recall, self.frame, self.canvas = Recall(load_facts("red")), 0, canvas

    def sees(self, *pictures, looks=3):
        for seen in pictures:
            for _ in range(looks):
                self.frame += 2
                filled = self.recall.feed(seen, self.frame)
        return filled

    def hears(self, message, scene="battle"):
        return self.sees(*(Observation(scene, dialogue=text, dialogue_lines=(text, "")) for text in (message, "")))

    def sees_party(self, *members, cursor=0):
        return self.sees(self.canvas(fill=" ").party(*members, cursor=cursor).seen)

    def sees_bag(self, *entries, **keywords):
        return self.sees(self.canvas().box(10, 0, 19, 15).item_list(*entries, **keywords).seen)


@pytest.fixture
def viewer(canvas):
    viewer = Viewer(canvas)
    viewer.sees(Observation("menu", "trainer_card", money=100, badges=()))
    viewer.sees_party(("ONIX", 12, 40, 40), ("Flap", 7, 22, 22))
    viewer.sees(Observation("menu", "summary_moves", pokemon=(Pokemon(species="ONIX", moves=(Move("BIND", 9, 20),)),)))
    viewer.recall.learn_bag((Item("POTION", 1), Item("BICYCLE"), Item("REPEL", 4)))
    viewer.sees(MAP)
    return viewer


def test_what_was_seen_is_kept_with_its_age(viewer):
    viewer.frame += 600
    seen = viewer.sees(MAP)
    assert ([member.name for member in seen.party], seen.money, len(seen.bag)) == (["ONIX", "Flap"], 100, 3)
    assert seen.age_s.party == seen.age_s.money == 10


def test_a_battle_panel_updates_its_member_and_gains_its_moves(viewer, canvas):
    in_battle = viewer.sees(canvas(fill=" ").panels(hp=13).says().seen)
    assert (in_battle.battle.kind, in_battle.battle.player.moves[0].name) == ("wild", "BIND")
    assert viewer.sees(MAP).party[0].hp == 13


def test_a_row_of_balls_makes_it_a_trainers_battle_until_the_map_is_back(viewer, canvas):
    viewer.sees(canvas(fill=" ").put(1, 2, "┃", "┗━━━━━━━━◣", step=1).says("En garde!").seen)
    assert viewer.sees(canvas(fill=" ").panels().says().seen).battle.kind == "trainer"
    assert viewer.sees_party(("ONIX", 12, 30, 40), ("Flap", 7, 22, 22)).scene == "battle"
    assert viewer.sees(MAP).battle is None


def test_members_keep_their_moves_when_reordered(viewer):
    party = viewer.sees_party(("Flap", 7, 22, 22), ("ONIX", 12, 40, 40)).party
    assert [len(member.moves) for member in party] == [0, 1]


def test_a_picture_that_lasts_one_look_is_not_remembered(viewer, canvas):
    viewer.sees(canvas(fill=" ").party(("ONIX", 12, 40, 40)).seen, looks=1)
    assert len(viewer.sees(MAP).party) == 2


def test_messages_update_levels_moves_money_items_and_badges(viewer):
    for message in ("ONIX used BIND!", "ONIX grew to 13!", "ONIX learned RAGE!", "Kim got ¥50", "A SOULBADGE for you."):
        viewer.hears(message)
    viewer.sees(MAP)
    seen = viewer.hears("Kim found REPEL!", "dialogue")
    assert (seen.party[0].level, [(move.name, move.pp) for move in seen.party[0].moves]) == (
        13,
        [("BIND", 8), ("RAGE", 20)],
    )
    assert (seen.money, seen.badges, seen.bag[2]) == (150, ("SOUL",), Item("REPEL", 5))


def test_what_changes_by_an_unstated_amount_becomes_unknown(viewer):
    [move] = viewer.hears("PP was restored.", "menu").party[0].moves
    assert (move.pp, move.max_pp) == (None, 20)
    assert viewer.hears("BIND's PP increased.", "menu").party[0].moves[0].max_pp is None


def test_a_vending_machine_and_poison_are_followed(viewer):
    assert viewer.hears("SODA POP popped out!", "dialogue").bag[-1] == Item("SODA POP", 1)
    flap = viewer.hears("Flap fainted!", "dialogue").party[1]
    assert (flap.hp, flap.status) == (0, "FNT")


@pytest.mark.parametrize(("name", "hp"), [("OAKS_LAB", 40), ("ROUTE_1", 4)])
def test_the_first_battle_of_the_game_is_followed_by_a_silent_healing(viewer, canvas, name, hp):
    viewer.sees(canvas(fill=" ").panels(hp=4).says().seen)
    assert viewer.sees(replace(MAP, map=name)).party[0].hp == hp


def test_talk_of_a_badge_outside_battle_wins_none(viewer):
    assert viewer.hears("I once saw a SOULBADGE.", "dialogue").badges == ()


def test_a_catch_makes_the_party_unknown_until_it_is_seen(viewer):
    assert viewer.hears("ZUBAT was caught!").party is None
    assert viewer.sees_party(("ONIX", 12, 40, 40), ("Flap", 7, 22, 22), ("ZUBAT", 7, 3, 20)).party[0].moves


def test_the_last_of_the_top_item_leaves_the_bag_when_used(viewer):
    viewer.sees_bag(("POTION", "× 1"), "BICYCLE", ("REPEL", "× 4"), "CANCEL")
    viewer.hears("Much better.", "dialogue")
    assert viewer.sees_bag("BICYCLE", ("REPEL", "× 4"), "CANCEL").bag == (Item("BICYCLE"), Item("REPEL", 4))


def test_part_of_a_list_is_not_taken_for_the_whole_bag(canvas):
    assert Viewer(canvas).sees_bag("BICYCLE", ("REPEL", "× 4"), "CANCEL").bag is None


def test_the_title_screen_forgets_the_last_game(viewer):
    assert viewer.sees(Observation("title"), replace(MAP, map_id=1)).party is None


def test_the_bag_of_the_catching_lesson_is_not_ours(viewer, canvas):
    lesson = canvas(fill=" ").put(1, 0, "ZUBAT", "   Ⅼ5", "┃♥╞██████╡", "┗━━━━━━━━◣", step=1).says()
    viewer.sees(lesson.seen, lesson.item_list(("POKé BALL", "×50"), "CANCEL").seen)
    assert len(viewer.sees(MAP).bag) == 3


def test_a_mimicked_move_is_not_kept(viewer):
    viewer.hears("ONIX learned MIMIC!", "dialogue")
    viewer.hears("ONIX learned GUST!")
    assert [move.name for move in viewer.sees(MAP).party[0].moves] == ["BIND", "MIMIC"]
