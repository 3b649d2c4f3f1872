"""What is learnt of Johto's story from made-up screens, and what hints and routes make of it."""

import pytest

from pokemon.observation import Observation, ScreenName
from pokemon.world import hints
from tests.navigation.conftest import Kanto
from tests.navigation.test_routes import refusal


@pytest.fixture
def johto(tmp_path):
    """A new game of Crystal, with a Pokémon in the party."""
    world = Kanto(tmp_path, moves=(), badges=0, game="crystal")
    world.show(Observation("menu", ScreenName.NAME_CHOICE))
    return world.stand("NEW_BARK_TOWN", 13, 6)


def test_words_prove_an_event_only_where_it_happens(johto):
    johto.story.learn("pokedex", True)
    words = "PAT handed the MYSTERY EGG to PROF.ELM."
    assert johto.stand("ROUTE_29", 50, 9).hear(words).story.happened("mystery_egg") is False
    assert johto.stand("ELMS_LAB", 5, 3).hear("Good day.").story.happened("mystery_egg") is None
    assert johto.hear(words).story.happened("mystery_egg") is True


def test_a_sprite_stands_between_the_event_that_brings_it_and_the_one_that_removes_it(johto):
    apprentice = johto.spot("ILEX_FOREST", 7, 28)
    assert johto.story.stands(apprentice) is False
    johto.story.learn("slowpoke_well", True)
    assert johto.story.stands(apprentice) is True
    johto.story.learn("cut", True)
    assert johto.story.stands(apprentice) is False


def test_somebody_with_a_day_of_the_week_is_away_on_the_others(johto):
    frieda = johto.spot("ROUTE_32", 12, 67)
    assert johto.stand("ROUTE_32", 11, 74, weekday="Monday").story.stands(frieda) is False
    assert johto.stand("ROUTE_32", 11, 74, weekday="Friday").story.stands(frieda) is not False


def test_a_closed_way_names_its_event_and_the_hint_says_what_comes_first(johto):
    assert "until Elm has been given the MYSTERY EGG" in refusal(johto, "VIOLET_CITY").reason
    assert "MR_POKEMONS_HOUSE" in hints.what_is_next(johto.state)


@pytest.mark.parametrize(
    ("wanted", "told"),
    [("cut", "ILEX_FOREST"), ("Togepi", "as an egg"), ("ice punch", "GOLDENROD_DEPT_STORE_5F"),
     ("violet mart", "VIOLET_MART sells POKé BALL"), ("Goldenrod mart", "GOLDENROD_DEPT_STORE_2F sells"),
     ("Kurt", "KURTS_HOUSE 3,2"), ("trades", "ONIX: VIOLET_KYLES_HOUSE"), ("sentret", "in the wild"),
     ("mint berry", "ROUTE_39")],
)  # fmt: skip
def test_hints_say_where_things_are(johto, wanted, told):
    assert told in hints.where_is(johto.state, wanted)


def test_a_phone_call_is_one_event_and_its_hanging_up_is_not_speech(johto):
    box = ("", "   PROF.ELM:", *[""] * 16)
    for words in ("Hello there!", "Click!"):
        johto.show(Observation("dialogue", dialogue=words, dialogue_lines=(words, ""), text=box), frames=20)
    news = johto.stand("NEW_BARK_TOWN", 13, 6).state.listener.take_news()
    assert news.events == ("phone call from PROF.ELM",)
    assert [each.text for each in news.messages if not each.narration] == ["Hello there!"]


def test_a_scene_with_no_words_may_have_happened_once_its_square_is_stepped_on(johto):
    johto.story.learn("burned_tower", True)
    assert johto.stand("BURNED_TOWER_B1F", 10, 7).story.happened("beasts") is False
    assert johto.stand("BURNED_TOWER_B1F", 10, 6).story.happened("beasts") is None
    assert johto.story.stands(johto.spot("BURNED_TOWER_B1F", 10, 12)) is not False
