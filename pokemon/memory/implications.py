"""Finds the rule for each of the game's messages, and holds those that update the remembered party.

Each rule is handed the context, and the `who` and `what` that its kind of message names.
"""

from dataclasses import replace

from pokemon.battle.party import moves_at_level
from pokemon.language.messages import MessageKind
from pokemon.memory.implied_items import (
    badge_promised_in,
    gave_to_hold,
    got_badge,
    lost_held,
    note_handing_over,
    obtained,
    pocketed,
    sent_home,
    sold,
    took_held,
    won_money,
)
from pokemon.memory.implied_moves import charging, forgot, learned, lost_pp, mimic, mimicked_in, pp_changed, used_move
from pokemon.memory.message_context import MessageContext
from pokemon.observation import Move, Pokemon
from pokemon.transcript import last_named


def _grew(at: MessageContext, who: str, what: str) -> None:
    """Record a new level. The HP is forgotten, unless the member's panel or the party list has shown it already."""
    held, slots = at.held, at.namesakes(who)
    shown, held.unannounced_slot = held.unannounced_slot, None
    if shown in slots or (not at.in_battle and at.pointed_slot in slots):
        held.grown_slot = shown if shown in slots else at.pointed_slot
        held.update_member(held.grown_slot, level=int(what), stats=None)
        return
    held.unannounced_slot = shown
    lower = [slot for slot in slots if ((held.party or ())[slot].level or 0) < int(what)] or slots
    held.grown_slot = lower[0] if len(lower) == 1 else None
    for slot in lower:
        held.update_member(slot, level=int(what) if len(lower) == 1 else None, hp=None, max_hp=None, stats=None)


def _evolved(at: MessageContext, who: str, what: str) -> None:
    """Record a member's new species. One without a nickname takes the new species' name."""
    slot, into = at.find_member(who), at.facts.species_named.get(what)
    if not into:
        return
    if slot is None:
        at.held.doubt_party()
        at.held.former_party = tuple(one for one in at.held.former_party if one.name != who.strip())
        return
    named_after = at.facts.species_named.get(who.strip())
    name = what if named_after and into.id in named_after.evolves_to else who.strip()
    at.held.update_member(slot, name=name, species=what, hp=None, max_hp=None, stats=None)
    at.held.grown_slot = slot


def _took_vitamin(at: MessageContext, who: str, what: str) -> None:
    """Mark the chosen member's stats and HP as unknown."""
    at.held.update_member(at.pointed_slot, stats=None, hp=None, max_hp=None)


def _fainted(at: MessageContext, who: str, what: str) -> None:
    """Record a member's fainting of poison outside a battle."""
    if at.in_battle:  # the panel tells; elsewhere it is of poison
        return
    poisoned = [slot for slot in at.namesakes(who) if (at.held.party or ())[slot].status == "PSN"] or at.namesakes(who)
    if len(poisoned) > 1:
        at.held.doubt_party()
    elif poisoned:
        at.held.update_member(poisoned[0], hp=0, status="FNT")


def _woke_all(at: MessageContext, who: str, what: str) -> None:
    """Cure the whole party of sleep, as the flute does."""
    for slot, member in enumerate(at.held.party or ()):
        at.held.update_member(slot, status=None if member.status == "SLP" else member.status)


def _cured_all(at: MessageContext, who: str, what: str) -> None:
    """Cure the whole party of its ailments, if it was our Pokémon that used the move."""
    used = at.facts.release.language.match(MessageKind.USED_MOVE, at.previous)
    for slot, member in enumerate(at.held.party or ()):
        if member.status != "FNT" and not (used and at.facts.release.language.battle_words.enemy.strip() in used.who):
            at.held.update_member(slot, status=None, hp=member.hp if used else None)


def _got_egg(at: MessageContext, who: str, what: str) -> None:
    at.held.newcomer = Pokemon("EGG", egg=True)


def _caught(at: MessageContext, who: str, what: str) -> None:
    """Record the enemy as a newcomer to the party, with its level and that level's moves."""
    species = at.facts.species_named.get(at.enemy.name or "") if at.enemy else None
    if not at.enemy or not species:
        at.held.newcomer = Pokemon()
        return
    moves = moves_at_level(at.facts, species, at.enemy.level) if at.enemy.level else ()
    is_rested = at.facts.release.menus.catching_restores_pp
    known = tuple(Move(move.name, move.pp if is_rested else None, move.pp, move.type) for move in moves)
    at.held.newcomer = Pokemon(species=species.name, level=at.enemy.level, moves=known)


def _untold_gift(at: MessageContext, who: str, what: str) -> None:
    """Mark the remembered party, bag, money and badges as unknown, after a gift that the message does not name."""
    at.held.doubt_party()
    at.held.bag = at.held.money = at.held.badges = None


def _party_changed(at: MessageContext, who: str, what: str) -> None:
    """Mark the party as unknown, since a member has come, gone or hatched."""
    at.held.doubt_party()


def _traded(at: MessageContext, who: str, what: str) -> None:
    """Remove the chosen member, and append the Pokémon received, with the same level and an unknown nickname."""
    party, slot = at.held.party, at.pointed_slot
    received = last_named(at.facts.species_named, at.message)
    if not party or slot is None or slot >= len(party) or not received or received == party[slot].species:
        at.held.doubt_party()
    else:
        at.held.party = (*party[:slot], *party[slot + 1 :], Pokemon(species=received, level=party[slot].level))


def _healed(at: MessageContext, who: str, what: str) -> None:
    at.held.heal_party()


def _blacked_out(at: MessageContext, who: str, what: str) -> None:
    at.held.heal_party()
    at.held.money = at.held.money and at.held.money // 2


# In the order in which they are tried: the looser patterns come later.
_RULES = {
    MessageKind.GREW: _grew,
    MessageKind.LEARNED: learned,
    MessageKind.FORGOT: forgot,
    MessageKind.EVOLVED: _evolved,
    MessageKind.WON_MONEY: won_money,
    MessageKind.PP_CHANGED: pp_changed,
    MessageKind.TOOK_VITAMIN: _took_vitamin,
    MessageKind.FAINTED: _fainted,
    MessageKind.SENT_HOME: sent_home,
    MessageKind.DAY_CARE: _party_changed,
    MessageKind.PARTY_CHANGED: _party_changed,
    MessageKind.HATCHED: _party_changed,
    MessageKind.POCKETED: pocketed,
    MessageKind.TOOK_HELD: took_held,
    MessageKind.GAVE_TO_HOLD: gave_to_hold,
    MessageKind.LOST_HELD: lost_held,
    MessageKind.LOST_PP: lost_pp,
    MessageKind.CHARGING: charging,
    MessageKind.SOLD: sold,
    MessageKind.GOT_BADGE: got_badge,
    MessageKind.GOT_EGG: _got_egg,
    MessageKind.OBTAINED: obtained,
    MessageKind.CAUGHT: _caught,
    MessageKind.TRADED: _traded,
    MessageKind.HEALED: _healed,
    MessageKind.BLACKED_OUT: _blacked_out,
    MessageKind.WOKE_ALL: _woke_all,
    MessageKind.CURED_ALL: _cured_all,
    MessageKind.UNTOLD_GIFT: _untold_gift,
    MessageKind.USED_MOVE: used_move,
}


def apply_message(message: str, at: MessageContext) -> None:
    """Update `at.held` by what one message says."""
    copied, at.held.mimic_user = mimicked_in(message, at), None
    if copied:
        mimic(at, copied)
        return
    if at.in_battle:
        at.held.badge_due = badge_promised_in(message, at.facts) or at.held.badge_due
    else:
        note_handing_over(at)
        _note_untold_changes(at)
    for kind, rule in _RULES.items():
        if found := at.facts.release.language.match(kind, message):
            rule(replace(at, message=message), *found)
            return


def _note_untold_changes(at: MessageContext) -> None:
    """Forget what people on this map may change without saying how, such as the money that a toll takes."""
    held, parts = at.held, () if at.in_own_menus else at.facts.release.menus.untold.get(at.map or "", ())
    held.bag = None if "bag" in parts else held.bag
    held.money = None if "money" in parts else held.money
    if "party" in parts:
        held.party, held.former_party, held.newcomer = None, (), None
    if "health" in parts:
        held.doubt_health()
