"""Follows a run through what the agent was told: how things stood at each call, and the milestones."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from gen1.facts import GameFacts
from gen1.languages import MessageKind, match_in_any
from mcp_server.host import Call
from mcp_server.overlay.region import outdoor_map

ACHIEVED = re.compile(r"Achieved: (.+)\. Review your objectives")


class _Member(BaseModel):
    name: str | None = None
    species: str | None = None
    level: int | None = None


class _Battle(BaseModel):
    enemy: _Member | None = None


class _Menu(BaseModel):
    options: list[str] = []


class ReplySummary(BaseModel):
    """The part of a reply that tells the story."""

    scene: str | None = None
    screen: str | None = None
    map_id: int | None = None
    menu: _Menu = _Menu()
    battle: _Battle = _Battle()
    party: list[_Member] = []
    badges: list[str] = []
    heard: list[str] = []
    review: str = ""

    @classmethod
    def of(cls, content: Mapping[str, Any]) -> "ReplySummary":
        try:
            return cls.model_validate(content)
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
    """What the first reply of a saved game shows was won before the run, and is no milestone."""

    def __init__(self) -> None:
        self.calls = 0
        self.situation = Situation()
        self.milestones: list[Milestone] = []
        self._had: dict[str, set[str]] = {}  # a kind is absent until a reply has shown it
        self._trainer: str | None = None
        self._battle_at = -2  # the number of the last call that began in one

    def follow(self, call: Call, facts: GameFacts | None) -> None:
        self.calls += 1
        told = ReplySummary.of(call.content)
        if call.tool == "load_rom" and "error" not in call.content:
            self._had, self.situation = {}, Situation()
        if told.screen == "name_choice":  # a new game
            self._had = {"badges": set(), "party": set()}
        if self.situation.opponent:
            self._battle_at = self.calls
        self.milestones += [Milestone(self.calls, text) for text in self._news(told, facts)]
        if told.scene:
            self._take_in(told)

    def _news(self, told: ReplySummary, facts: GameFacts | None) -> list[str]:
        if len(told.badges) == 1 and self.calls - self._battle_at <= 1:
            self._had.setdefault("badges", set())  # a reply leaves out an empty list
        species = [member.species for member in told.party if member.species]
        places = [facts.maps[outdoor_map(facts, told.map_id)].name] if facts and told.map_id in facts.maps else []
        towns = [name for name in self._fresh("places", places) if not name.startswith("ROUTE_")]
        return [
            *(f"Reached {town.replace('_', ' ')}" for town in towns),
            *(f"{name} in the party" for name in self._fresh("party", species)),
            *(f"Won the {badge} badge" for badge in self._fresh("badges", told.badges)),
            *(f"Achieved: {text}" for text in ACHIEVED.findall(told.review)),
        ]

    def _fresh(self, kind: str, names: list[str]) -> list[str]:
        if not names:
            return []
        had = self._had.setdefault(kind, set(names))
        fresh = [name for name in dict.fromkeys(names) if name not in had]
        had.update(fresh)
        return fresh

    def _take_in(self, told: ReplySummary) -> None:
        opponent = self.situation.opponent if told.scene != "overworld" else None
        if not opponent:
            self._trainer = _last_challenger(told)
        if (enemy := told.battle.enemy) and enemy.name:
            opponent = f"{enemy.name} Lv {enemy.level}" if enemy.level else enemy.name
            opponent = f"{self._trainer}'s {opponent}" if self._trainer else opponent
        map_id = self.situation.map_id if told.map_id is None else told.map_id
        self.situation = Situation(map_id, opponent, tuple(told.menu.options))


def _last_challenger(told: ReplySummary) -> str | None:
    """One call can see a trainer beaten and then a wild battle begin, so the trainer must have named this enemy."""
    trainer, enemy = told.challenger, told.battle.enemy
    if not (trainer and enemy and enemy.name):
        return None
    return trainer if any(trainer in message and enemy.name in message for message in told.heard[-3:]) else None
