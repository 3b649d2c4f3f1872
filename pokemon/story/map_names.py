"""Finds a map by its number, or by its name however that is spelt."""

import difflib
import re
from functools import lru_cache
from typing import NamedTuple

from common.errors import BadInput
from pokemon.facts import OUTSIDE, GameFacts, GameMap
from pokemon.story.figures import proper_names
from pokemon.story.rules import story_tables
from pokemon.story.spelling import Words, corrected, words_of
from pokemon.world.chart import outdoor_maps

MAX_SUGGESTIONS = 8
NEARBY_DOORS = 3  # "the gym" means one that is at most this many doors and edges away

_FLOOR = re.compile(r"b?\d+f|roof|elevator")


class _Entry(NamedTuple):
    """Pairs a map with the words that may name it (building, floor, town and residents), for finding a map by name."""

    game_map: GameMap
    building: Words  # its name, without the floor
    floor: Words
    allowed: Words  # what else may be said of it: the town that it is in, and who lives there


def find_map(facts: GameFacts, wanted: int | str, near: int | None = None) -> GameMap:
    """Return the map that a number or a name means, or raise BadInput with suggestions.

    `near` is the player's map, which decides a name such as "mart".
    """
    if isinstance(wanted, int) or re.fullmatch(r"\s*[0-9]{1,9}\s*", wanted):
        if int(wanted) not in facts.maps:
            raise BadInput(f"This game has no map {int(wanted)}. Give a map's name, or a number from get_wide_map.")
        return facts.maps[int(wanted)]
    entries = _entries(facts)
    typed = corrected(words_of(wanted), {word for entry in entries for word in entry.building | entry.allowed})
    if exact := _exact_names(facts).get(_run_together(wanted)) or _exact_names(facts).get(typed):
        return exact
    if "route" not in typed:
        typed = frozenset(f"{word}f" if word.isdecimal() else word for word in typed)
    fitting = [each for each in entries if typed <= each.building | each.floor | each.allowed]
    named = [each for each in fitting if typed & each.building] or [each for each in fitting if typed - each.floor]
    if not (candidates := named or (_this_building(fitting, entries, near) if typed else [])):
        names = {name.replace("_", " "): name for name in facts.map_named}
        alike = [names[name] for name in difflib.get_close_matches(wanted.upper(), names, 3, 0.5)]
        advice = f"Did you mean {' or '.join(alike)}?" if alike else "get_wide_map names the maps nearby."
        raise BadInput(f"No map is called {wanted!r}. {advice}")
    return _entrance(_one_building(facts, wanted, typed, candidates, near))


def doors_away(facts: GameFacts, start: int) -> dict[int, int]:
    """Return, for each map, how many doors and edges lie between it and `start`, ignoring obstacles."""
    links, found, ring, count = neighbours(facts), {start: 0}, {start}, 0
    while ring := {other for map_id in ring for other in links[map_id]} - found.keys():
        count += 1
        found.update(dict.fromkeys(ring, count))
    return found


def landing_by(facts: GameFacts, center: int) -> str | None:
    """Return the name of the outdoor map that has the door of this Pokémon Center."""
    outside = (facts.map_named[name] for name in story_tables(facts).landings if name in facts.map_named)
    return next((each.name for each in outside if any(warp.to_map == center for warp in each.warps)), None)


def _this_building(fitting: list[_Entry], entries: list[_Entry], near: int | None) -> list[_Entry]:
    """Return the entries in the player's own building, for a name that gives only a floor."""
    building = next((each.building for each in entries if each.game_map.id == near), None)
    return [each for each in fitting if each.building == building]


def _one_building(facts: GameFacts, wanted: str, typed: Words, found: list[_Entry], near: int | None) -> list[_Entry]:
    """Narrow the entries to the building whose name fits best, or else the nearest. Raise BadInput on a tie."""
    fewest = min(len(each.building - typed) for each in found)
    closest = [each for each in found if len(each.building - typed) == fewest]
    if len({each.building for each in closest}) == 1:
        return closest
    if near is not None:
        away = doors_away(facts, near)
        least = min(away.get(each.game_map.id, len(facts.maps)) for each in found)
        nearest = {each.building for each in found if away.get(each.game_map.id) == least}
        if least <= NEARBY_DOORS and len(nearest) == 1:
            return [each for each in found if each.building in nearest]
    names = [_entrance([each for each in closest if each.building == one.building]).name for one in closest]
    raise BadInput(f"{wanted!r} could be {', '.join(list(dict.fromkeys(names))[:MAX_SUGGESTIONS])}. Name one.")


def _entrance(floors: list[_Entry]) -> GameMap:
    """Return the floor that a building's name alone means: 1F, or else B1F, or else the first."""

    def rank(entry: _Entry) -> int:
        return [frozenset(), {"1f"}, {"b1f"}, entry.floor].index(entry.floor)

    return min(floors, key=rank).game_map


def _run_together(name: str) -> Words:
    return frozenset([re.sub(r"[\W_]", "", name).casefold().replace("é", "e")])


@lru_cache(maxsize=4)
def _exact_names(facts: GameFacts) -> dict[Words, GameMap]:
    return {
        spelling: game_map
        for game_map in facts.maps.values()
        for name in (game_map.name, *story_tables(facts).map_aliases.get(game_map.name, ()))
        for spelling in (words_of(name), _run_together(name))
    }


@lru_cache(maxsize=4)
def _entries(facts: GameFacts) -> list[_Entry]:
    """Return the words that name each map: its building, its floor, its town and who lives there."""

    def split(game_map: GameMap) -> tuple[Words, Words]:
        words = words_of(game_map.name)
        floor = frozenset(filter(_FLOOR.fullmatch, words))
        return words - floor, floor

    outdoors = outdoor_maps(facts)
    towns: dict[Words, Words] = {}  # by building
    for game_map in facts.maps.values():
        for other in () if game_map.id in outdoors else neighbours(facts)[game_map.id] & outdoors:
            building = split(game_map)[0]
            towns[building] = towns.get(building, frozenset()) | words_of(facts.maps[other].name)
    entries = []
    for game_map in facts.maps.values():
        building, floor = split(game_map)
        people = () if game_map.id in outdoors else map(words_of, proper_names(facts, game_map.id))
        entries.append(_Entry(game_map, building, floor, towns.get(building, frozenset()).union(*people, {"pokemon"})))
    return entries


@lru_cache(maxsize=4)
def neighbours(facts: GameFacts) -> dict[int, set[int]]:
    """Return, for each map, the maps that a door or an edge joins it to."""
    links: dict[int, set[int]] = {map_id: set() for map_id in facts.maps}
    for game_map in facts.maps.values():
        ends = {warp.to_map for warp in game_map.warps if not game_map.floors}
        for other in (ends | {link.map_id for link in game_map.connections}) - {OUTSIDE} & facts.maps.keys():
            if not (game_map.is_shared or facts.maps[other].is_shared):
                links[game_map.id].add(other)
                links[other].add(game_map.id)
    return links
