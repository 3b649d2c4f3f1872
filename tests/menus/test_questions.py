"""No call answers a question that the agent has not, and `talk_to` gives the answers that it was given."""

from dataclasses import dataclass

import pytest

from common.errors import BadInput
from pokemon.battle.adviser import MoveOffer
from pokemon.battle.autoplay import finish_battle
from pokemon.battle.training import train
from pokemon.dialogue.speech import read_speech
from pokemon.dialogue.visiting import visit
from pokemon.menus.boxes import change_box, list_boxes
from pokemon.menus.choosing import choose
from pokemon.menus.items import toss, use_item
from pokemon.menus.party import reorder_party, use_field_move
from pokemon.menus.refresh import refresh
from pokemon.menus.save_and_options import save_game, set_options
from pokemon.menus.shopping import buy
from pokemon.menus.shopping_list import shop
from pokemon.menus.storage import move_item
from pokemon.navigation.intents import navigate_to
from pokemon.symbols import PICTURE
from tests.flows.text_console import A, B, ask, menu, over, say, saying
from tests.flows.text_game import Member, TextGame
from tests.screens.conftest import Canvas

AHEAD = (20, 13)
ERRANDS = {
    "talk_to": lambda session: visit(session, square=AHEAD),
    "talk_to, fighting": lambda session: visit(session, square=AHEAD, on_battle="fight"),
    "talk_to, with answers": lambda session: visit(session, square=AHEAD, on_battle="run", answers=["YES"]),
    "navigate_to": lambda session: navigate_to(session, 20, 11, on_battle="fight"),
    "train": lambda session: train(session, 20, None, "land", None),
    "shop": lambda session: shop(session, {"potion": 1}, {}, on_battle="fight"),
    "buy": lambda session: buy(session, "potion", 1),
    "toss": lambda session: toss(session, "potion", 1),
    "deposit": lambda session: move_item(session, "potion", 1, deposit=True),
    "use_item": lambda session: use_item(session, "potion", "1"),
    "use_field_move": lambda session: use_field_move(session, "cut"),
    "swap": lambda session: reorder_party(session, "1", 2),
    "list_boxes": list_boxes,
    "refresh_state": refresh,
    "save_game": save_game,
    "set_options": set_options,
}


@dataclass
class Neighbours(TextGame):
    def trader(self):
        if (yield from ask(Canvas(), "Care to swap?")):
            slot, _ = yield from self.party_list()
            self.happened.append("no swap" if slot is None else f"swapped {self.party[slot].name}")
            yield from say(Canvas(), "That is that.")

    def chooser(self):
        chosen, _ = yield from menu(saying(Canvas(), "Which will it be?"), (0, 0, 16, 7), ["TEA", "CAKE", "NEITHER"])
        self.happened.append(chosen)

    def smudged(self):
        drawn = over(saying(Canvas(), "Keep it?")).box(14, 7, 19, 11).put(15, 8, "▶" + PICTURE * 3).put(16, 10, "NO")
        while (button := (yield drawn)) not in (A, B):
            pass
        self.happened.append(button)


def team():
    return [Member("PAL", moves=["TACKLE", "GROWL", "BITE", "SPLASH"]), Member("GEM", species="EEVEE")]


def at_a_machines_prompt(console):
    rig = console(Neighbours(party=team(), bag={"POTION": 2, "TM24": 1}))
    rig.state.adviser.policy_file.change(None, None, learn="auto")
    assert rig(use_item, "TM24", "pal").cause == "new_move"
    rig.state.adviser.offer = MoveOffer("PAL", "THUNDERBOLT")  # the text game words the offer differently
    return rig


def at_a_trades_list(console):
    rig = console(Neighbours(party=team(), bag={"POTION": 2}, ahead="trader"))
    rig(visit, square=AHEAD)
    rig(choose, "YES")
    assert rig.seen.screen == "party"
    return rig


def at_a_choice(console):
    rig = console(Neighbours(party=team(), bag={"POTION": 2}, ahead="chooser"))
    rig(visit, square=AHEAD)
    assert rig.seen.screen == "choice"
    return rig


@pytest.mark.parametrize("waiting", [at_a_machines_prompt, at_a_trades_list, at_a_choice])
def test_no_errand_answers_a_question_that_is_waiting(console, waiting):
    rig = waiting(console)
    before = rig.seen.text
    for name, errand in ERRANDS.items():
        assert (name, rig(errand).cause, rig.seen.text, rig.game.happened) == (name, "question", before, [])
    with pytest.raises(BadInput):
        rig(change_box, 13)
    assert rig.seen.text == before


def test_fighting_a_battle_out_leaves_a_machines_prompt_alone(console):
    rig = at_a_machines_prompt(console)
    assert (rig(finish_battle, False).cause, rig.game.party[0].moves) == ("question", team()[0].moves)


def test_a_question_whose_choices_cannot_be_read_is_not_declined(console):
    rig = console(Neighbours(ahead="smudged"))
    assert (rig(visit, square=AHEAD).cause, rig.game.happened) == ("question", [])


def test_a_question_whose_box_is_slow_to_come_is_not_declined(console):
    rig = console(Neighbours(ahead="trader"))
    rig.hold([A])
    rig.release_all()
    _, with_box = rig._coming.pop()
    rig._coming += [(rig.frame, saying(Canvas(), "Care to swap?").seen), (rig.frame + 60, with_box)]
    rig.session.wait(4)
    rig(read_speech)
    assert rig.session.wait(120).screen == "yes_no"


@pytest.mark.parametrize("budget_frames", [60_000, 40, 90])
def test_answers_are_given_once_each_however_often_time_runs_out(console, budget_frames):
    rig = console(Neighbours(party=team(), ahead="trader"))
    for _ in range(40):
        result = rig(visit, square=AHEAD, answers=["yes", "gem", "no"], budget_frames=budget_frames)
        if result.outcome != "timeout":
            break
    assert (result.outcome, result.details["unused_answers"], rig.game.happened) == ("done", ["no"], ["swapped GEM"])


def test_the_answers_stop_at_a_question_that_they_do_not_fit(console):
    rig = console(Neighbours(party=team(), ahead="trader"))
    result = rig(visit, square=AHEAD, answers=["yes", "mew", "yes"])
    assert (result.cause, result.details["unused_answers"], rig.seen.screen) == ("question", ["mew", "yes"], "party")


@pytest.mark.parametrize(("place", "cause", "happened"), [("1", None, ["swapped PAL"]), ("2", "only_one", [])])
def test_a_gift_pokemon_is_not_traded_away_by_its_place(console, place, cause, happened):
    rig = console(Neighbours(party=team(), ahead="trader"))
    rig(refresh, bag=False, card=False)
    assert (rig(visit, square=AHEAD, answers=["yes", place]).cause, rig.game.happened) == (cause, happened)
