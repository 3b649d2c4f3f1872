"""A blinking cursor and a battle's wiped panels do not change what is seen."""

from pokemon.observation import Observation, ScreenName
from pokemon.vision.flicker import Flicker
from vision.observation import Menu


def test_a_keyboard_keeps_its_cursor_through_a_blink_but_not_for_ever():
    flicker, dark = Flicker(), Observation("menu", ScreenName.NAMING)
    lit = Observation("menu", ScreenName.NAMING, menu=Menu(("A", "B"), "B", 1))
    assert flicker.steadied(lit, dark, 100) is lit
    assert flicker.steadied(dark, lit, 104) is lit
    assert flicker.steadied(dark, lit, 200) is dark


def test_a_text_box_is_a_battle_s_only_while_it_keeps_the_battle_s_words():
    flicker, last = Flicker(), Observation("transition")
    shown = [("battle", "used SURF"), ("dialogue", "used SURF"), ("dialogue", "is evolving"), ("dialogue", "used SURF")]
    scenes = [flicker.steadied(Observation(scene, dialogue=words), last, 0).scene for scene, words in shown]
    assert scenes == ["battle", "battle", "dialogue", "dialogue"]
