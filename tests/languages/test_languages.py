"""Each language has a file of examples beside this one, made up around the words that its patterns key on."""

import re
import tomllib
from pathlib import Path

import pytest

from gen1.languages import LANGUAGES
from gen1.releases import GAMES
from gen2.language import ENGLISH
from pokemon.labels import find_label
from pokemon.language.messages import MessageKind
from pokemon.packs import load_facts
from pokemon.symbols import PICTURE, spell

PRACTICE_ONLY = {MessageKind.UNTOLD_GIFT}
GENERATION_II_ONLY = {
    MessageKind[name]
    for name in (
        "CURED_ALL", "POCKETED", "GOT_BADGE", "GOT_EGG", "PARTY_CHANGED", "SENT_HOME", "GAVE_TO_HOLD", "TOOK_HELD",
        "LOST_HELD", "LOST_PP", "KNOWS_MOVE", "MOVED_IN_PC", "HOLDS_MAIL", "SOLD", "CHARGING", "OTHER_NAME", "OWN_SAVE",
        "CALLER", "HANGING_UP", "HATCHED", "SWAP_CATCH",
    )
}  # fmt: skip


@pytest.fixture(params=LANGUAGES)
def language(request):
    return LANGUAGES[request.param]


@pytest.fixture
def examples(language):
    """For each kind of message, rows of a message and what it gives as `who` and `what`."""
    table = tomllib.loads(Path(__file__).with_name(f"{language.code}.toml").read_text(encoding="utf-8"))
    return {MessageKind[kind]: rows for kind, rows in table.items()}


@pytest.fixture
def facts(language):
    return load_facts(next(game for game, release in GAMES.items() if release.language is language and release.rom))


def test_every_kind_of_message_has_a_pattern(language):
    assert set(MessageKind) - PRACTICE_ONLY - GENERATION_II_ONLY <= set(language.patterns)


def test_generation_ii_has_a_pattern_for_every_kind_but_the_flute():
    assert set(MessageKind) - set(ENGLISH.patterns) == {*PRACTICE_ONLY, MessageKind.WOKE_ALL}


def test_each_example_gives_its_who_and_what(language, examples):
    for kind, rows in examples.items():
        for message, *expected in rows:
            assert language.match(kind, message) == (*expected, "", "")[:2], (kind, message)


def test_each_pattern_has_an_example(language, examples):
    for kind, patterns in language.patterns.items():
        for pattern in patterns:
            assert any(re.search(pattern, message) for message, *_ in examples.get(kind, ())), (kind, pattern)


def test_the_font_has_a_symbol_for_each_tile_and_spells_every_name(language, facts):
    font = language.sheets["font"]
    assert (len(font), PICTURE in font.values()) == (128, False)
    letters = {letter for symbol in font.values() for letter in spell(symbol)} | set(
        "".join(language.string_codes.values())
    )
    names = [entry.name for table in (facts.species, facts.moves, facts.items) for entry in table.values()]
    assert set("".join(names)) - set(" リヘベペぃぅぁぇぉ") <= letters


@pytest.mark.parametrize("english", ["YES", "NEW GAME", "SAVE", "FIGHT", "BUY", "WITHDRAW PKMN", "FAST", "PEWTER CITY"])
def test_a_menu_can_be_chosen_from_in_english(language, facts, english):
    assert language.label(english) in language.menu_words
    assert find_label(english.lower(), ["?", language.label(english)], facts) == 1


def test_things_go_by_their_english_names_too(facts):
    names = [facts.item_named["POTION"].name, facts.move_named["CUT"].name, facts.species[0xB1].name]
    assert [find_label(english, names, facts) for english in ("potion", "cut", "squirtle")] == [0, 1, 2]
