"""Turns the game's messages into a reply's `events`: a few English words, whatever the game's language."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from pokemon.battle.field import trainer_item_in
from pokemon.facts import GameFacts
from pokemon.language.messages import MessageKind
from pokemon.memory.bag_watch import Spending
from pokemon.memory.implied_items import badge_promised_in
from pokemon.memory.implied_moves import move_key
from pokemon.observation import Pokemon

COUNTED = re.compile(r"(?P<count>\d+ )?(?P<name>.+?)s?")
GROWING = {
    MessageKind.LEARNED: "{who} learnt {what}",
    MessageKind.FORGOT: "{who} forgot {what}",
    MessageKind.EVOLVED: "{who} evolved into {what}",
}


class Event(NamedTuple):
    """One entry of a reply's `events`, with how it combines with others."""

    words: str
    subject: str | None = None  # a later event with the same subject replaces this one
    spoken: bool = False  # the message is also somebody's words
    once: bool = False  # it cannot happen twice, however often it is mentioned


@dataclass
class Circumstances:
    """Records what has been on screen since the last plain view of the map, as context for interpreting messages.

    It is needed because people also talk of fainting and evolving when nothing has happened.
    """

    in_battle: bool = False
    in_menus: bool = False  # those of the start menu or a PC
    fighting: bool = False  # false in the catching tutorial
    fighter: Pokemon | None = None  # as its panel last showed it
    enemy: str | None = None
    follows_mimic: bool = False  # the last message was its use, so a move that is learnt now is only borrowed
    speakers: set[str] = field(default_factory=set)  # since power-on. The player is never one


def event_of(message: str, now: Circumstances, facts: GameFacts) -> Event | None:
    """Return the event that a message tells of, if it is about the player's own party or progress."""
    language = facts.release.language
    may_award = now.in_battle or language.says(MessageKind.UNTOLD_GIFT, message)  # elsewhere people only talk of them
    if may_award and (badge := badge_promised_in(message, facts)):
        return badge_event(badge)
    if (got := language.match(MessageKind.GOT_BADGE, message)) and got.what in facts.badges:
        return badge_event(got.what)
    if hatched := language.match(MessageKind.HATCHED, message):
        return Event(f"hatched {hatched.what}")
    if language.says(MessageKind.GOT_EGG, message):
        return Event("got an EGG")
    if language.says(MessageKind.HEALED, message):
        return Event("healed", subject="healed", spoken=True)
    if language.says(MessageKind.SPEAKER, message):
        return None
    if language.says(MessageKind.BLACKED_OUT, message):
        return Event("blacked out")
    if now.in_menus and language.says(MessageKind.SAVED, message):
        return Event("saved", subject="saved")
    if (fainted := language.match(MessageKind.FAINTED, message)) and _is_ours(fainted.who.strip(), now, facts):
        return Event(f"{fainted.who.strip()} fainted")
    if (traded := language.match(MessageKind.TRADED, message)) and traded.what in facts.species_named:
        return Event(f"traded {traded.what}")
    return _won(message, now, facts) or _grown(message, now, facts) or _got(message, now, facts)


def tells_of_mimic(message: str, facts: GameFacts) -> bool:
    """Whether the message says that Mimic was used."""
    used = facts.release.language.match(MessageKind.USED_MOVE, message)
    return bool(used and move_key(facts, used.what) == "MIMIC")


def enemy_event(message: str, now: Circumstances, facts: GameFacts) -> Event | None:
    """Return the event of an enemy's knockout, or of the item that its trainer used."""
    if not now.in_battle or not now.enemy:
        return None
    if item := trainer_item_in(message, facts, now.enemy):
        return Event(f"enemy used {item} on {now.enemy}")
    fainted = facts.release.language.match(MessageKind.FAINTED, message)
    if fainted and now.enemy in fainted.who and not _is_ours(fainted.who.strip(), now, facts):
        return Event(f"knocked out {now.enemy}")
    return None


def spending_event(spending: Spending) -> Event:
    verb, count = "tossed" if spending.tossed else "used", f"{spending.count} " if spending.count > 1 else ""
    left = "" if spending.left is None else f", {spending.left} left"
    return Event(f"{verb} {count}{spending.name}{left}", subject=f"{verb} {spending.name}")


def badge_event(badge: str) -> Event:
    return Event(f"won the {badge} badge", spoken=True, once=True)


def _is_ours(fainted: str, now: Circumstances, facts: GameFacts) -> bool:
    """Whether the Pokémon that fainted is ours. German has one message for both sides, so a battle's panels decide."""
    if not now.in_battle:
        return len(fainted) <= facts.release.language.species_name_bytes
    return now.fighter is not None and fainted == now.fighter.name and (fainted != now.enemy or now.fighter.hp == 0)


def _won(message: str, now: Circumstances, facts: GameFacts) -> Event | None:
    """Return the event of a trainer beaten or a Pokémon caught."""
    language = facts.release.language
    if now.in_battle and (beaten := language.match(MessageKind.DEFEATED, message)):
        return Event(f"beat {beaten.who}")
    if now.fighting and language.says(MessageKind.CAUGHT, message):
        return Event(f"caught {now.enemy or 'it'}")
    return None


def _grown(message: str, now: Circumstances, facts: GameFacts) -> Event | None:
    """Return the event of a new level, a move learnt or forgotten, or an evolution."""
    language = facts.release.language
    if not (now.in_battle or now.in_menus):
        return None
    if grew := language.match(MessageKind.GREW, message):
        return Event(f"{grew.who.strip()} grew to level {grew.what}", subject=grew.who.strip())
    for kind, words in GROWING.items():
        found = language.match(kind, message)
        if found and language.battle_words.enemy.strip() not in found.who and not now.follows_mimic:
            return Event(words.format(who=found.who.strip(), what=found.what))
    return None


def _got(message: str, now: Circumstances, facts: GameFacts) -> Event | None:
    """Return the event of an item or Pokémon that the player received."""
    found = facts.release.language.match(MessageKind.OBTAINED, message)
    if not found or found.who in now.speakers or not (counted := COUNTED.fullmatch(found.what.strip())):
        return None
    for name in (found.what.strip(), counted["name"]):
        if name in facts.item_named or name in facts.species_named:
            return Event(f"got {counted['count'] or ''}{name}")
    return None
