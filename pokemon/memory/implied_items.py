"""Updates the remembered bag, held items, money and badges from the game's messages."""

import re

from pokemon.facts import GameFacts, ItemFacts
from pokemon.labels import plain
from pokemon.language.messages import MessageKind
from pokemon.memory.implied_moves import (
    lost_pp,
)
from pokemon.memory.message_context import MessageContext
from pokemon.observation import Pokemon

MAX_MONEY = 999_999
_NOT_FOR_THE_BAG = ("POKéDEX", "SAFARI BALL", "COIN")


def obtained(at: MessageContext, who: str, what: str) -> None:
    """Record an item or a Pokémon that the player was given or found."""
    item, count = _item_in(at.facts, what)
    if item and not item.key.endswith("BADGE") and item.key not in _NOT_FOR_THE_BAG:
        if MessageKind.POCKETED not in at.facts.release.language.patterns:
            at.held.add_item(item.name, count, counted=not item.key_item)
    # Where the first Pokémon is given, the second one to be given is the rival's.
    elif what in at.facts.species_named and not (at.map == at.facts.release.story.heals_after_battle and at.held.party):
        at.held.newcomer = Pokemon(species=what)


def pocketed(at: MessageContext, who: str, what: str, count: int = 1) -> None:
    """Record an item that went into the bag, or with a negative count one that left it."""
    if item := at.facts.item_named.get(what):
        at.held.add_item(item.name, count, counted=not item.key_item)
    else:
        at.held.bag = None


def took_held(at: MessageContext, who: str, what: str) -> None:
    """Move the chosen member's item to the bag. The same message may give it another."""
    pocketed(at, who, what)  # mail is not named, and leaves the bag unknown
    at.held.update_member(at.pointed_slot, held_item=None)
    if given := at.facts.release.language.match(MessageKind.GAVE_TO_HOLD, at.message):
        gave_to_hold(at, *given)


def gave_to_hold(at: MessageContext, who: str, what: str) -> None:
    pocketed(at, who, what, -1)
    at.held.update_member(at.pointed_slot, held_item=what if what in at.facts.item_named else None)


def lost_held(at: MessageContext, who: str, what: str) -> None:
    """Record that our Pokémon in battle has used up or lost its item. One berry restores PP."""
    for slot in at.namesakes(who) if at.fighting_slot is None else [at.fighting_slot]:
        if not who or slot in at.namesakes(who):
            at.held.update_member(slot, held_item=None)
    if "PP" in at.message.split():
        lost_pp(at, who, "")


def sold(at: MessageContext, who: str, what: str) -> None:
    offer = at.held.money_at_offer
    if offer is not None and at.held.money == offer:
        at.held.set_money(min(offer + int(what), MAX_MONEY))


def got_badge(at: MessageContext, who: str, what: str) -> None:
    at.held.badge_due = what if what in at.facts.badges else None
    at.held.award_badge(at.facts.badges)


def _item_in(facts: GameFacts, words: str) -> tuple[ItemFacts | None, int]:
    """Return the item and the count in words such as "POTION" or "5 POTIONs"."""
    if words in facts.item_named:
        return facts.item_named[words], 1
    # Japanese leaves the polite prefix off the parcel.
    if longer := [item for name, item in facts.item_named.items() if item.key_item and name[1:] == words]:
        return longer[0], 1
    name = max((name for name in facts.item_named if name in words), key=len, default=None)
    count = re.search(r"\d+", words.replace(name, "")) if name else None
    return (facts.item_named[name], int(count[0])) if name and count else (None, 0)


def won_money(at: MessageContext, who: str, what: str) -> None:
    if at.in_battle and at.held.money is not None:
        sent_home = int(what) // 4 if at.facts.release.language.says(MessageKind.SENT_HOME, at.message) else 0
        at.held.money = min(at.held.money + int(what) - sent_home, MAX_MONEY)


def sent_home(at: MessageContext, who: str, what: str) -> None:
    """Mark the money as unknown, when the share that is sent home is told apart from the winnings."""
    at.held.money = None


def badge_promised_in(message: str, facts: GameFacts) -> str | None:
    """Return the badge that a battle's message mentions, in a game that does not announce its handing over.

    Many people talk of badges, but in a battle only a beaten leader does.
    """
    if MessageKind.GOT_BADGE in facts.release.language.patterns:
        return None
    words = plain(message)
    for badge in facts.badges:
        item = facts.item_named.get(f"{badge}BADGE")
        names = facts.release.language.labels.get(f"{badge}BADGE", (item.name if item else f"{badge}BADGE",))
        if any(plain(name) in words for name in names):
            return badge
    return None


def note_handing_over(at: MessageContext) -> None:
    """Mark the bag as unknown if somebody on this map may take one of its items. Some do so without naming it."""
    wanted = at.facts.release.story.takes_items.get(at.map or "", ())
    items = (at.facts.item_named.get(item.name) for item in at.held.bag or ())
    if any(item and item.key in wanted for item in items):
        at.held.bag = None
