"""Follows a run through what the agent was told: how things stood at each call, and the milestones."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from gen1.facts import GameFacts
from gen1.languages import MessageKind, match_in_any
from mcp_server.host import Call
from mcp_server.overlay.region import outdoor_map

# The events that are milestones, as autopilot/progress/events.py words them. A gift counts if it is a Pokémon.
MILESTONE_EVENT = re.compile(r"won the .+ badge|caught .+|traded .+|.+ evolved into .+|got (?P<gift>.+)")
ACHIEVED = re.compile(r"Achieved: (.+)\. Review your objectives")


class _Member(BaseModel):
    name: str | None = None
    level: int | None = None


class _Battle(BaseModel):
    enemy: _Member | None = None


class _Menu(BaseModel):
    options: list[str] = []


class ReplySummary(BaseModel):
    """The part of a reply that tells the story."""

    scene: str | None = None
    map_id: int | None = None
    menu: _Menu = _Menu()
    battle: _Battle = _Battle()
    events: list[str] = []
    cause: str | None = None
    heard: list[str] = []
    review: str = ""

    @classmethod
    def of(cls, content: Mapping[str, Any]) -> "ReplySummary":
        try:
            return cls.model_validate(dict(content))
        except ValidationError:  # a record can hold anything
            return cls()

    @property
    def challenger(self) -> str | None:
        challenges = (match_in_any(MessageKind.CHALLENGE, message) for message in reversed(self.heard))
        return next((found.who for found in challenges if found), None)


class Situation(NamedTuple):
    map_id: int | None = None
    opponent: str | None = None  # in a battle, such as BROCK's ONIX Lv 14
    options: tuple[str, ...] = ()  # of the menu


class Milestone(NamedTuple):
    call: int  # counted from 1
    text: str


class Chronicle:
    """Follows a run call by call, for the stream, the replay and a study's pages.

    Milestones come from each reply's `events`, so what a save already had is never one, however late it is first seen.
    """

    def __init__(self) -> None:
        self.calls = 0
        self.situation = Situation()
        self.milestones: list[Milestone] = []  # of the game that is running
        self._passed: set[str] = set()
        self._trainer: str | None = None

    def follow(self, call: Call, facts: GameFacts | None) -> list[str]:
        """Take in a finished call, and return the milestones that it passed."""
        self.calls += 1
        told = ReplySummary.of(call.content)
        if call.tool == "load_rom" and "error" not in call.content:
            self.situation, self.milestones, self._passed = Situation(), [], set()
        arrival = _arrival(told, facts)
        if self.situation.map_id is None:
            self._passed.update(arrival)  # the run began there
        passed = [text for text in dict.fromkeys([*_feats(told, facts), *arrival]) if text not in self._passed]
        self._passed.update(passed)
        self.milestones += [Milestone(self.calls, text) for text in passed]
        if told.scene:
            self._take_in(told)
        return passed

    def _take_in(self, told: ReplySummary) -> None:
        opponent = self.situation.opponent if told.scene != "overworld" else None
        if not opponent:
            self._trainer = _last_challenger(told)
        if (enemy := told.battle.enemy) and enemy.name:
            opponent = f"{enemy.name} Lv {enemy.level}" if enemy.level else enemy.name
            opponent = f"{self._trainer}'s {opponent}" if self._trainer else opponent
        map_id = self.situation.map_id if told.map_id is None else told.map_id
        self.situation = Situation(map_id, opponent, tuple(told.menu.options))


def _feats(told: ReplySummary, facts: GameFacts | None) -> Iterator[str]:
    for event in told.events:
        found = MILESTONE_EVENT.fullmatch(event)
        if found and (not found["gift"] or (facts and found["gift"] in facts.species_named)):
            yield event[0].upper() + event[1:]
    if told.cause == "won":
        yield "Entered the Hall of Fame"
    yield from (f"Achieved: {text}" for text in ACHIEVED.findall(told.review))


def _arrival(told: ReplySummary, facts: GameFacts | None) -> list[str]:
    """Return the milestone of being in this reply's town, if it is in one."""
    if not facts or told.map_id not in facts.maps:
        return []
    place = facts.maps[outdoor_map(facts, told.map_id)].name
    return [] if place.startswith("ROUTE_") else [f"Reached {place.replace('_', ' ')}"]


def _last_challenger(told: ReplySummary) -> str | None:
    """One call can see a trainer beaten and then a wild battle begin, so the trainer must have named this enemy."""
    trainer, enemy = told.challenger, told.battle.enemy
    if not (trainer and enemy and enemy.name):
        return None
    return trainer if any(trainer in message and enemy.name in message for message in told.heard[-3:]) else None
