"""Writes the overlay's captions for the tool calls of a Pokémon game, and finds the game's milestones."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from autopilot.commentary import Commentator, ReplySummary, Situation
from autopilot.tools import Tool, tools_in
from common.errors import BadInput
from pokemon import tools
from pokemon.facts import GameFacts, GameMap, Square
from pokemon.generation import match_in_any
from pokemon.language.messages import MessageKind
from pokemon.overlay.region import outdoor_map
from pokemon.packs import games, load_facts
from pokemon.story.map_names import find_map

# The events that are milestones, as pokemon/progress/events.py words them. A gift counts if it is a Pokémon.
MILESTONE_EVENT = re.compile(r"won the .+ badge|caught .+|traded .+|.+ evolved into .+|got (?P<gift>.+)")
RELEASE = re.compile(r"(red|blue|green|yellow|gold|silver|crystal)(?:-(de|fr|es|it|jp))?")
LANGUAGES = {"de": "German", "fr": "French", "es": "Spanish", "it": "Italian", "jp": "Japanese"}
THINGS = {"person": "someone", "trainer": "a trainer", "ball": "a ball", "pokemon": "a Pokémon", "boulder": "a boulder"}


class _Member(BaseModel):
    name: str | None = None
    level: int | None = None


class _Battle(BaseModel):
    enemy: _Member | None = None


class _Summary(ReplySummary):
    """The fields of a tool's reply that captions are written from, including the enemy if there is a battle."""

    battle: _Battle = _Battle()

    @property
    def challenger(self) -> str | None:
        """The last trainer who was heard to want a fight."""
        challenges = (match_in_any(MessageKind.CHALLENGE, message) for message in reversed(self.heard))
        return next((found.who for found in challenges if found), None)


class PokemonCommentator(Commentator):
    """Writes captions that name maps, people and opponents. With no facts it names only what the replies do."""

    def __init__(self, facts: GameFacts | None) -> None:
        self._facts = facts

    @classmethod
    def tools(cls) -> Mapping[str, Tool]:
        return tools_in(tools)

    def title(self, game: str | None) -> str:
        if found := RELEASE.fullmatch(game or ""):
            return f"Pokémon {found[1].title()}" + (f" ({LANGUAGES[found[2]]})" if found[2] else "")
        return "Practice cartridge" if game == "practice" else super().title(game)

    def situation_after(self, before: Situation, reply: Mapping[str, Any]) -> Situation:
        """Return the context for the next caption, updated from a tool's reply.

        In a battle, its `extra` is the opponent's label and its trainer.
        """
        told = _Summary.of(reply)
        opponent, trainer = before.extra if before.extra and told.scene != "overworld" else ("", _last_challenger(told))
        if (enemy := told.battle.enemy) and enemy.name:
            opponent = f"{enemy.name} Lv {enemy.level}" if enemy.level else enemy.name
            opponent = f"{trainer}'s {opponent}" if trainer else opponent
        return super().situation_after(before, reply)._replace(extra=(opponent, trainer or "") if opponent else ())

    def feats(self, told: ReplySummary) -> Iterator[str]:
        for event in told.events:
            found = MILESTONE_EVENT.fullmatch(event)
            if found and (not found["gift"] or (self._facts and found["gift"] in self._facts.species_named)):
                yield event[0].upper() + event[1:]
        if told.cause == "won":
            yield "Entered the Hall of Fame"

    def arrivals(self, told: ReplySummary) -> list[str]:
        if not (facts := self._facts) or told.map_id not in facts.maps:
            return []
        place = facts.maps[outdoor_map(facts, told.map_id)]
        return [] if place.name.startswith("ROUTE_") else [f"Reached {_named(place)}"]

    def words(self, tool: str, given: dict[str, object], reply: Mapping[str, Any], before: Situation) -> list[str]:
        facts, words = self._facts, []
        here = facts.maps.get(before.map_id) if facts and before.map_id is not None else None
        if isinstance(wanted := given.pop("map_id" if "map_id" in given else "map", None), int | str):
            here = _find_map(facts, wanted, before.map_id) if facts else None
            unknown = f"map {wanted}" if isinstance(wanted, int) else wanted.replace("_", " ")
            words.append(_named(here) if here else unknown)
        if isinstance(x := given.get("x"), int) and isinstance(y := given.get("y"), int):
            del given["x"], given["y"]
            place = f"{x}, {y} in {words.pop()}" if words else f"{x}, {y} in {_named(here)}" if here else f"{x}, {y}"
            words += _talk(_Summary.of(reply), here, (x, y), place) if tool == "talk_to" else [place]
        if tool == "choose":
            labels = {str(number): label for number, label in enumerate(before.options, 1)}
            given |= {key: labels.get(str(value), value) for key, value in given.items()}
        if tool == "battle" and before.extra:
            words.append(before.extra[0])
            if given.get("action") == "move":
                del given["action"]
        return words


def commentator_for(game: str | None, state_dir: Path | None = None) -> PokemonCommentator:
    """Return the commentator for a record of that game. A console's record may name none."""
    return PokemonCommentator(load_facts(game, state_dir) if game and game in games(state_dir) else None)


def _last_challenger(told: _Summary) -> str | None:
    """Return the trainer who sent out the present enemy, or None if it is wild or that was not heard.

    One call can see a trainer beaten, and then a wild battle begin.
    """
    trainer, enemy = told.challenger, told.battle.enemy
    if not (trainer and enemy and enemy.name):
        return None
    return trainer if any(trainer in message and enemy.name in message for message in told.heard[-3:]) else None


@lru_cache(maxsize=256)
def _find_map(facts: GameFacts, wanted: int | str, near: int | None) -> GameMap | None:
    """Return the map that the tool took this name or number to mean."""
    try:
        return find_map(facts, wanted, near)
    except BadInput:
        return None


def _named(game_map: GameMap) -> str:
    return game_map.name.replace("_", " ")


def _talk(told: _Summary, here: GameMap | None, square: Square, place: str) -> list[str]:
    """Return the caption words for a `talk_to`: who was talked to, and the first thing that they said."""
    if told.outcome != "done":  # what was heard may be the words of someone who stood in the way
        told = _Summary()
    said, name = told.heard[0] if told.heard else "", told.challenger
    if speaker := match_in_any(MessageKind.SPEAKER, said):
        name, said = speaker
    name = name or (_thing_at(here, square) if here else None)
    if not said:
        return [f"{name} at {place}" if name else place]
    return [name or place, f"“{said}”"]


def _thing_at(here: GameMap, square: Square) -> str | None:
    """Return a few words for what stands on this square, such as "the nurse"."""
    if square == here.nurse:
        return "the nurse"
    if square in here.signs:
        return "a sign"
    return next((THINGS.get(each.kind) for each in here.objects if (each.x, each.y) == square), None)
