"""The story's tables from Ecruteak City on, against the shipped packs."""

import pytest

from gen2.story import kanto, league
from pokemon.packs import load_facts
from pokemon.story.figures import figures
from pokemon.story.plot import plot
from pokemon.story.rules import story_tables

pytestmark = pytest.mark.parametrize("game", ["gold", "silver", "crystal"])


def test_every_sprite_item_and_map_that_an_event_names_is_in_the_game(game):
    facts = load_facts(game)
    for event in (*league.chapter(facts).events, *kanto.chapter(facts).events):
        assert {*event.scenes, *event.beyond} <= facts.map_named.keys(), event.key
        assert not event.items or facts.item_named.keys() & event.items, event.key
        for site in filter(None, (event.leaves, event.comes, *event.removes, *event.brings)):
            toggled = {(each.x, each.y) for each in facts.map_named[site.map].objects if each.toggled}
            assert set(site.squares) <= toggled, event.key


def test_everyone_who_is_named_fought_or_pressed_is_there(game):
    facts = load_facts(game)
    chapters = league.chapter(facts), kanto.chapter(facts)
    meant = {(name, square) for each in chapters for name, squares in each.named.items() for square in squares}
    meant |= {(each.map, each.person) for chapter in chapters for each in chapter.showdowns if each.person}
    presses = [press for lock in story_tables(facts).locks for way in lock.ways for press in way]
    meant |= {(press.map, press.square) for press in presses}
    there = {(name, each.square) for name, _ in meant for each in figures(facts, facts.map_named[name].id)}
    assert meant <= there
    assert {press.until for press in presses} <= {None, *plot(facts).events}
