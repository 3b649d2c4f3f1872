"""The overlay's panels show what only Generation II has."""

from types import SimpleNamespace

import pytest

from pokemon.observation import Observation, Pokemon
from pokemon.overlay.panels import PokemonPanels
from pokemon.packs import load_facts


@pytest.mark.parametrize(("won", "shown"), [(7, 8), (8, 16)])
def test_kantos_badges_appear_once_johtos_are_won(won, shown):
    facts, party = load_facts("crystal"), (Pokemon("A", held_item="BERRY"),)
    seen = Observation("overworld", party=party, badges=facts.badges[:won], time_of_day="night", weekday="Friday")
    summary = PokemonPanels(SimpleNamespace(seen=seen, known_facts=facts, on_look=[]), None, 0, None).summary()
    assert [is_won for _, is_won in summary["badges"]] == [True] * won + [False] * (shown - won)
    assert (summary["time_of_day"], summary["weekday"], summary["party"][0]["held_item"]) == (
        "night",
        "Friday",
        "BERRY",
    )
