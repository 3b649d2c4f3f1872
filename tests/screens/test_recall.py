from dataclasses import replace

import pytest

from pokemon.memory.recall import Recall
from pokemon.observation import Item, Move, Observation, Pokemon, ScreenName, Stats
from pokemon.packs import load_facts
from vision.observation import Menu, Player

MAP = Observation("overworld", map_id=0)


class Viewer:
    def __init__(self, canvas, game="red"):
        self.recall, self.frame, self.canvas = Recall(load_facts(game)), 0, canvas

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


@pytest.mark.parametrize(
    ("afterwards", "money"),
    [
        (Observation("dialogue", money=600), None),
        (Observation("dialogue", money=100), 100),
        (Observation("menu", ScreenName.SHOP, menu=Menu(("BUY", "SELL", "QUIT")), money=600), 600),
    ],
    ids=["paid-unseen", "paid-in-view", "declined-in-a-shop"],
)
def test_money_is_unknown_after_an_offer_unless_the_outcome_was_shown(viewer, afterwards, money):
    offer = Observation("menu", ScreenName.YES_NO, menu=Menu(("YES", "NO")), money=600)
    assert viewer.sees(offer, afterwards, MAP).money == money


def test_a_level_up_box_that_comes_before_its_message_is_heard_is_not_given_to_the_last_who_grew(viewer):
    viewer.hears("ONIX grew to level 13!")
    text = "Flap grew to level 8!"
    box = Observation(
        "battle", "level_up", dialogue=text, dialogue_lines=(text, ""), pokemon=(Pokemon(stats=Stats(1, 2, 3, 4)),)
    )
    assert viewer.sees(box).party[0].stats is None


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


def test_a_half_drawn_party_list_after_the_bag_begins_no_battle(viewer):
    viewer.sees_bag(("POTION", "× 1"), "CANCEL")
    assert viewer.sees(Observation("battle", dialogue="For whom?"), looks=1).scene != "battle"
    assert viewer.sees_party(("ONIX", 12, 30, 40), ("Flap", 7, 22, 22)).scene == "menu"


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


def test_a_name_is_not_a_species_until_the_summary_says_so(canvas):
    viewer = Viewer(canvas)
    assert viewer.sees_party(("ONIX", 5, 20, 20)).party[0].species is None
    assert viewer.sees(canvas(fill=" ").panels(hp=20, max_hp=20).says().seen).battle.player.species is None
    summary = Observation("menu", "summary", pokemon=(Pokemon("ONIX", "BULBASAUR", 12),))
    assert viewer.sees(summary).party[0].species == "BULBASAUR"


@pytest.mark.parametrize(("typed", "name"), [(None, "ZUBAT"), ("", "ZUBAT"), ("ONIX", "ONIX")])
def test_a_catch_joins_the_party_under_its_name_and_the_others_are_kept(viewer, canvas, typed, name):
    viewer.sees(canvas(fill=" ").panels().says().seen)
    assert viewer.hears("So ZUBAT was caught!").party is None
    if typed is not None:
        viewer.sees(Observation("menu", "naming", typed=typed))
    lead, _, caught = viewer.sees(MAP).party
    assert (lead.moves[0].name, caught.name, caught.species, caught.level, caught.hp) == (
        "BIND",
        name,
        "ZUBAT",
        7,
        None,
    )
    assert [move.name for move in caught.moves] == ["LEECH LIFE"]


def test_the_catch_in_a_lesson_is_not_ours(viewer, canvas):
    viewer.sees(canvas(fill=" ").put(1, 0, "ZUBAT", "   Ⅼ5", "┃♥╞██████╡", "┗━━━━━━━━◣", step=1).says().seen)
    viewer.hears("So ZUBAT was caught!")
    assert len(viewer.sees(MAP).party) == 2


def test_a_new_game_begins_with_nothing_and_the_rivals_pokemon_is_not_ours(canvas):
    viewer, lab = Viewer(canvas), replace(MAP, map="OAKS_LAB")
    viewer.sees(Observation("menu", "name_choice"))
    seen = viewer.sees(lab)
    assert (seen.party, seen.bag, seen.money, seen.badges) == ((), (), 3000, ())
    for message in ("Kim received a SQUIRTLE!", "Joe received a BULBASAUR!", "Kim got 5 POKé BALLs!"):
        viewer.hears(message, "dialogue")
        seen = viewer.sees(lab)
    assert (seen.party, seen.bag) == ((Pokemon("SQUIRTLE", "SQUIRTLE"),), (Item("POKé BALL", 5),))


@pytest.mark.parametrize(("badge", "known"), [("BOULDER", ("BOULDER",)), ("SOUL", None)])
def test_only_the_first_badge_tells_which_others_there_are(canvas, badge, known):
    viewer = Viewer(canvas)
    viewer.hears(f"A {badge}BADGE for you.")
    assert (viewer.sees(MAP).badges, viewer.recall.has_unlisted_badge) == (known, known is None)


def test_after_poisoned_steps_the_hp_is_absent_and_a_bound_is_kept(viewer):
    viewer.sees_party(("ONIX", 12, 15, 40, "PSN"), ("Flap", 7, 22, 22))
    seen = viewer.sees(*(replace(MAP, player=Player(x, 1)) for x in range(21)), looks=1)
    assert ([member.hp for member in seen.party], viewer.recall.min_hp(0)) == ([None, 22], 9)


@pytest.mark.parametrize("heals", [True, False])
def test_a_heal_or_a_battle_makes_the_party_fresh(viewer, canvas, heals):
    viewer.frame += 600
    seen = (
        viewer.hears("All fighting fit!", "dialogue") if heals else viewer.sees(canvas(fill=" ").panels().says().seen)
    )
    assert (seen.age_s.party, seen.age_s.money) == (0, 10)


def test_one_who_grows_on_the_bench_has_new_stats_and_unknown_hp(viewer, canvas):
    viewer.sees(canvas(fill=" ").panels().says().seen)
    viewer.hears("Flap grew to 8!")
    box = canvas(fill=" ").panels().says().box(9, 2, 19, 11).put(15, 4, "122", "131", "109", "124")
    lead, flap = viewer.sees(box.seen).party
    assert (lead.hp, flap.level, flap.hp, flap.max_hp, flap.stats) == (30, 8, None, None, Stats(122, 131, 109, 124))


def test_a_speech_by_one_who_may_take_an_item_puts_the_bag_in_doubt(viewer):
    viewer.sees(replace(MAP, map="ROUTE_5_GATE"))
    assert len(viewer.hears("Kim got a LEMONADE!", "dialogue").bag) == 4
    assert viewer.hears("Much obliged.", "dialogue").bag is None


def test_a_trade_keeps_the_species_behind_the_new_nickname(viewer):
    viewer.hears("Kim traded ONIX for JYNX!", "dialogue")
    party = viewer.sees_party(("Flap", 7, 22, 22), ("Lulu", 12, 38, 38)).party
    assert [(member.name, member.species) for member in party] == [("Flap", None), ("Lulu", "JYNX")]


def test_pp_are_not_spent_on_a_move_that_metronome_calls_up(viewer):
    viewer.hears("ONIX learned METRONOME!", "dialogue")
    viewer.hears("ONIX used METRONOME!")
    assert [move.pp for move in viewer.hears("ONIX used BIND!").party[0].moves] == [9, 9]


def test_one_with_hp_has_not_fainted_whatever_the_list_still_says(viewer):
    party = viewer.sees_party(("ONIX", 13, 2, 42, "FNT"), ("Flap", 7, 0, 22, "FNT")).party
    assert [member.status for member in party] == [None, "FNT"]


def test_the_opening_has_no_battle(canvas):
    viewer, naming = Viewer(canvas), Observation("menu", screen=ScreenName.NAME_CHOICE)
    assert viewer.sees(naming, Observation("battle")).scene == "dialogue"
    assert viewer.hears("Off you go!", scene="dialogue").scene == "dialogue"
    assert viewer.sees(MAP, Observation("battle")).scene == "battle"


def test_the_japanese_parcel_is_known_without_its_prefix(canvas):
    viewer = Viewer(canvas, "red-jp")
    viewer.recall.learn_bag(())
    assert viewer.hears("キムは とどけものを あずかった!", "dialogue").bag == (Item("おとどけもの"),)


@pytest.mark.parametrize(("said", "is_known"), [("It takes a while.", False), (None, True)])
def test_an_item_whose_list_was_not_seen_again_may_or_may_not_be_left(viewer, said, is_known):
    viewer.sees_bag(("POTION", "× 1"), "BICYCLE", ("REPEL", "× 4"), "CANCEL")
    if said:
        viewer.hears(said, "dialogue")
    start_menu = Observation("menu", "start_menu", menu=Menu(("ITEM",), "ITEM", 0))
    assert (viewer.sees(start_menu).bag is not None) == is_known


def test_no_battle_begins_before_the_map_is_back_so_a_tm_is_seen_to_go(viewer):
    viewer.sees_bag(("POTION", "× 1"), "BICYCLE", ("REPEL", "× 4"), "CANCEL")
    viewer.hears("Shall we?", "dialogue")
    assert viewer.sees(Observation("battle", dialogue="For whom?"), looks=1).scene != "battle"
    assert len(viewer.sees_bag("BICYCLE", ("REPEL", "× 4"), "CANCEL").bag) == 2
    assert viewer.sees(MAP, Observation("battle")).scene == "battle"


@pytest.mark.parametrize("who", ["ONIX", "Enemy ZUBAT"])
def test_an_item_is_spent_once_when_its_turn_ends_in_a_faint(viewer, canvas, who):
    viewer.recall.learn_bag((Item("X SPEED", 3),))
    viewer.sees(canvas(fill=" ").panels().says().seen)
    viewer.sees_bag(("X SPEED", "× 3"), "CANCEL")
    viewer.hears("Kim used X SPEED!")
    assert viewer.hears(f"{who} fainted!").bag == (Item("X SPEED", 2),)
    assert viewer.sees(MAP).bag == (Item("X SPEED", 2),)
