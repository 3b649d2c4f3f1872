"""Judges objectives by what a Pokémon game shows."""

from collections.abc import Collection
from difflib import get_close_matches

from autopilot.objectives import Kind, Objective, Progress, Targets
from common.errors import BadInput
from pokemon.observation import Observation
from pokemon.observer import PokemonObserver

MAX_LEVEL = 100


class PokemonTargets(Targets):
    """Checks and judges an objective's target: a badge (gym), a level (grind), a map (explore) or an item (story)."""

    def __init__(self, observer: PokemonObserver) -> None:
        self._observer = observer

    def checked(self, kind: Kind, target: str | int) -> str | int:
        """Return the target in its stored spelling, or raise BadInput if it does not suit this kind of objective."""
        facts = self._observer.known_facts
        word = str(target).strip()
        if kind == "grind":
            if not word.isdecimal() or not 1 <= int(word) <= MAX_LEVEL:
                raise BadInput(f"A grind's target is a level from 1 to {MAX_LEVEL}.")
            return int(word)
        if facts is None:
            return super().checked(kind, target)
        if kind == "heal":
            raise BadInput("Leave the target out: healing has none.")
        spellings = {"gym": word.upper().removesuffix("BADGE").strip(), "explore": word.upper().replace(" ", "_")}
        word = spellings.get(kind, word.upper())
        if self._observer.assist != "full":  # a correction, or even a refusal, would tell of what has not been seen
            return word
        if kind == "gym":
            return _one_of(word, facts.badges, "badge")
        if kind == "story":
            names = {name.upper(): item.name for name, item in facts.item_named.items()}
            return names[_one_of(word, names, "item")]
        if word.isdecimal() and int(word) in facts.maps:
            return facts.maps[int(word)].name
        return _one_of(word, facts.map_named, "map")

    def progress(self, objective: Objective) -> Progress:
        seen = self._observer.seen
        target = objective.target
        if objective.kind == "heal":
            return _health(seen)
        if objective.kind == "grind" and isinstance(target, int) and seen.party:
            level = max(member.level or 0 for member in seen.party)
            return Progress(level >= target, f"level {level} of {target}")
        if objective.kind == "gym" and seen.badges is not None:
            return Progress(target in seen.badges, f"badges: {len(seen.badges)}")
        if objective.kind == "explore" and seen.map:
            return Progress(target in (seen.map, str(seen.map_id)), f"now in {seen.map}")
        in_bag = any(target in (item.name, item.name.upper()) for item in seen.bag or ())
        return Progress(objective.kind == "story" and in_bag)


def _health(seen: Observation) -> Progress:
    """Return the progress of a healing objective: it is done at full HP with no status."""
    if not seen.party or any(member.hp is None or not member.max_hp for member in seen.party):
        return Progress()
    hp, full = sum(member.hp or 0 for member in seen.party), sum(member.max_hp or 0 for member in seen.party)
    return Progress(hp == full and not any(member.status for member in seen.party), f"{hp} of {full} HP")


def _one_of(word: str, names: Collection[str], what: str) -> str:
    """Return `word` if it is among `names`, or raise BadInput with the nearest."""
    if word not in names:
        nearest = get_close_matches(word, list(names), n=8, cutoff=0)
        raise BadInput(f"There is no {what} called {word}. The nearest are: {', '.join(nearest)}.")
    return word
