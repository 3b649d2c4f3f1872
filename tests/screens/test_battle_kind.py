"""Whether a battle is a trainer's, where no row of balls has said so."""

from pokemon.observation import Observation
from tests.screens.test_recall import Viewer


def kind_after(canvas, game, *before):
    return Viewer(canvas, game).sees(*before, canvas(game, fill=" ").panels().says("Hm.").seen).battle.kind


def test_the_practice_cartridges_last_battle_is_a_trainers(canvas):
    assert kind_after(canvas, "practice", Observation("overworld", map="LAMP_ROOM")) == "trainer"
    assert kind_after(canvas, "practice", Observation("overworld", map="CLOVER_PATH")) == "wild"


def test_a_battle_that_was_under_way_at_the_first_look_has_no_kind(canvas):
    assert kind_after(canvas, "red") is None
