"""What an objective is, and how far along the screen says it is."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Literal, NamedTuple

from pydantic import BaseModel

from gen1.facts import GameFacts
from gen1.observation import Observation
from hal.errors import BadInput

Kind = Literal["gym", "grind", "heal", "explore", "story"]
HIGHEST_LEVEL = 100


class Objective(BaseModel, frozen=True, extra="forbid"):
    id: int
    kind: Kind
    text: str
    target: str | int | None = None  # with none, only a heal objective finishes by itself
    done: bool = False
    saved_at: int | None = None  # the play time, in frames, of the first save in which it was done


class Progress(NamedTuple):
    met: bool = False
    text: str | None = None


def checked_target(kind: Kind, target: str | int | None, facts: GameFacts | None) -> str | int | None:
    """A badge for a gym, a level for a grind, a map to explore, or an item for the story, as the observation has it."""
    if target is None:
        return None
    word = str(target).strip()
    if kind == "grind":
        if not word.isdecimal() or not 1 <= int(word) <= HIGHEST_LEVEL:
            raise BadInput(f"A grind's target is a level from 1 to {HIGHEST_LEVEL}.")
        return int(word)
    if kind == "heal" or facts is None:
        raise BadInput("Leave the target out: " + ("healing has none." if facts else "no known game is on screen."))
    if kind == "gym":
        return _one_of(word.upper().removesuffix("BADGE").strip(), facts.badges, "badge")
    if kind == "story":
        names = {name.upper(): item.name for name, item in facts.item_named.items()}
        return names[_one_of(word.upper(), names, "item")]
    if word.isdecimal() and int(word) in facts.maps:
        return facts.maps[int(word)].name
    return _one_of(word.upper().replace(" ", "_"), facts.map_named, "map")


def progress(objective: Objective, seen: Observation) -> Progress:
    target = objective.target
    if objective.kind == "heal":
        return _health(seen)
    if objective.kind == "grind" and isinstance(target, int) and seen.party:
        level = max(member.level or 0 for member in seen.party)
        return Progress(level >= target, f"level {level} of {target}")
    if objective.kind == "gym" and seen.badges is not None:
        return Progress(target in seen.badges, f"badges: {len(seen.badges)}")
    if objective.kind == "explore" and seen.map:
        return Progress(seen.map == target, f"now in {seen.map}")
    return Progress(objective.kind == "story" and any(item.name == target for item in seen.bag or ()))


def _health(seen: Observation) -> Progress:
    if not seen.party or any(member.hp is None or not member.max_hp for member in seen.party):
        return Progress()
    hp, full = sum(member.hp or 0 for member in seen.party), sum(member.max_hp or 0 for member in seen.party)
    return Progress(hp == full and not any(member.status for member in seen.party), f"{hp} of {full} HP")


def _one_of(word: str, names: Collection[str], what: str) -> str:
    if word not in names:
        nearest = get_close_matches(word, list(names), n=8, cutoff=0)
        raise BadInput(f"There is no {what} called {word}. The nearest are: {', '.join(nearest)}.")
    return word
