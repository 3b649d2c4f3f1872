"""Updates the remembered party, bag, money and badges from the game's messages.

Each rule is handed the context, and the `who` and `what` that its kind of message names.
"""

import re
from dataclasses import dataclass, replace

from pokemon.battle.party import moves_at_level
from pokemon.facts import GameFacts, ItemFacts, MoveFacts
from pokemon.labels import plain
from pokemon.language.messages import MessageKind
from pokemon.memory.holdings import Holdings
from pokemon.observation import MOVE_SLOTS, Move, Pokemon
from pokemon.transcript import last_named

MAX_MONEY = 999_999
_CALLING_MOVES = ("METRONOME", "MIRROR MOVE", "SLEEP TALK")  # they spend their own PP
_TWO_TURN_MOVES = ("RAZOR WIND", "SOLARBEAM", "SKULL BASH", "SKY ATTACK", "FLY", "DIG")
_NOT_FOR_THE_BAG = ("POKéDEX", "SAFARI BALL", "COIN")


@dataclass(frozen=True)
class MessageContext:
    """Holds what is needed to interpret a game message, such as the remembered party and the previous message."""

    held: Holdings
    facts: GameFacts
    in_battle: bool
    fighting_slot: int | None
    pointed_slot: int | None  # the member last chosen from the party list
    map: str | None = None  # where the player last stood
    previous: str = ""  # the message before this one
    enemy: Pokemon | None = None  # as its panel last showed it
    message: str = ""
    in_own_menus: bool = False  # those of the start menu

    def namesakes(self, name: str) -> list[int]:
        """Return the slots of all party members with this name."""
        return [slot for slot, member in enumerate(self.held.party or ()) if member.name == name.strip()]

    def slot_named(self, name: str) -> int | None:
        """Return the slot of the member with this name. Of several, only the one that is fighting is accepted."""
        slots = self.namesakes(name)
        return self.fighting_slot if self.fighting_slot in slots else slots[0] if len(slots) == 1 else None

    def find_member(self, name: str) -> int | None:
        """Return the slot of the member who learns or evolves.

        Of several with this name, it is the one that has just gained a level or been given an item.
        """
        slots = self.namesakes(name)
        likely = self.held.grown_slot if self.in_battle else self.pointed_slot
        return likely if likely in slots else slots[0] if len(slots) == 1 else None

    def moves_of(self, slot: int | None) -> tuple[Move, ...]:
        return self.held.party[slot].moves if self.held.party and slot is not None else ()


def can_borrow_moves(moves: tuple[Move, ...], facts: GameFacts) -> bool:
    """Whether the moves include Mimic or Transform, so that a battle may show moves that do not last."""
    return any(move_key(facts, move.name) in ("MIMIC", "TRANSFORM") for move in moves)


def move_key(facts: GameFacts, name: str) -> str | None:
    """Return the English name of a move, or None if no move has this name."""
    return facts.move_named[name].key if name in facts.move_named else None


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


def _learned(at: MessageContext, who: str, what: str) -> None:
    """Add a newly learnt move to a member's moves."""
    slot, move = at.find_member(who), at.facts.move_named.get(what)
    known = at.moves_of(slot)
    if move and at.in_battle and at.held.grown_slot is None and can_borrow_moves(known, at.facts):
        _mimic(at, move)  # nobody has grown, so it is a Mimic whose use was not heard
    elif slot is None or not move:
        for namesake in at.namesakes(who):
            at.held.update_member(namesake, moves=())
    elif known and not any(old.name == move.name for old in known):
        place = len(known) if at.held.emptied_move_slot is None else at.held.emptied_move_slot
        moves = (*known[:place], Move(move.name, move.pp, move.pp, move.type), *known[place:])
        at.held.update_member(slot, moves=moves if len(moves) <= MOVE_SLOTS else ())
        if at.in_battle and slot == at.fighting_slot and at.held.battle_moves is not None:
            at.held.battle_moves = ()
    at.held.emptied_move_slot = None


def _mimicked_in(message: str, at: MessageContext) -> MoveFacts | None:
    """Return the move that was copied, if this message follows the use of Mimic and names its user and a move."""
    who = at.held.mimic_user
    if not who or who not in message or at.facts.release.language.says(MessageKind.USED_MOVE, message):
        return None
    return at.facts.move_named.get(last_named(at.facts.move_named, message.replace(who, "", 1)) or "")


def _mimic(at: MessageContext, copied: MoveFacts) -> None:
    """Put the copied move in Mimic's place, with Mimic's PP."""
    known = at.moves_of(at.fighting_slot) if at.held.battle_moves is None else at.held.battle_moves
    mimic = at.facts.move_named["MIMIC"].name
    moves = tuple(Move(copied.name, move.pp, type=copied.type) if move.name == mimic else move for move in known)
    at.held.battle_moves = moves if moves != known else ()  # through Metronome it takes that move's place


def _forgot(at: MessageContext, who: str, what: str) -> None:
    """Remove a forgotten move, and remember its place for the move that is learnt next."""
    known = at.moves_of(slot := at.find_member(who))
    at.held.emptied_move_slot = place = next((i for i, move in enumerate(known) if move.name == what), None)
    at.held.update_member(slot, moves=() if place is None else known[:place] + known[place + 1 :])


def _used_move(at: MessageContext, who: str, what: str) -> None:
    """Spend the PP of a move that our Pokémon used, and note Mimic or Transform."""
    if not at.in_battle or at.facts.release.language.battle_words.enemy.strip() in who:
        return
    slot = at.slot_named(who)
    if slot is not None and _move_used_before(at, who) not in _CALLING_MOVES:
        _pay_for_move(at, slot, what)
    key = move_key(at.facts, what)
    at.held.mimic_user = who.strip() if key == "MIMIC" else None
    if key == "TRANSFORM":
        at.held.battle_moves, at.held.is_transformed = (), True


def _pay_for_move(at: MessageContext, slot: int, what: str) -> None:
    """Take one PP from the move, or mark PP as unknown where the cost cannot be told, as with Rage."""
    held = at.held
    known = at.moves_of(slot) if held.battle_moves is None else held.battle_moves
    keys = {move.name: at.facts.move_named[move.name].key for move in known if move.name in at.facts.move_named}
    # One who disobeys has more words before the move's name.
    name = what if what in at.facts.move_named else next((name for name in keys if what.endswith(name)), what)
    is_unlisted = name not in keys and name in at.facts.move_named  # mimicked unheard, or Struggle
    repeating = at.facts.release.menus.repeating_moves
    if keys.get(name) not in repeating and not is_unlisted:
        held.spend_pp(slot, name)
        return
    # Such a move is announced every turn and paid for once.
    doubted = {at.facts.move_named[key].name for key in (*repeating, "MIMIC") if key in at.facts.move_named}

    def unsure(moves: tuple[Move, ...]) -> tuple[Move, ...]:
        return tuple(replace(move, pp=None) if move.name in doubted else move for move in moves)

    held.battle_moves = held.battle_moves and unsure(held.battle_moves)
    if not held.is_transformed:
        held.update_member(slot, moves=unsure(at.moves_of(slot)))


def _move_used_before(at: MessageContext, who: str) -> str | None:
    """Return the English name of the move that the previous message said `who` used."""
    before = at.facts.release.language.match(MessageKind.USED_MOVE, at.previous)
    return move_key(at.facts, before.what) if before and before.who.strip() == who.strip() else None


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


def _pp_changed(at: MessageContext, who: str, what: str) -> None:
    """Mark the chosen member's PP as unknown. If a move is named, its maximum has risen and is unknown too."""
    moves = tuple(
        replace(move, pp=None, max_pp=None if what else move.max_pp) if what in ("", move.name) else move
        for move in at.moves_of(at.pointed_slot)
    )
    at.held.update_member(at.pointed_slot, moves=moves)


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


def _obtained(at: MessageContext, who: str, what: str) -> None:
    """Record an item or a Pokémon that the player was given or found."""
    item, count = _item_in(at.facts, what)
    if item and not item.key.endswith("BADGE") and item.key not in _NOT_FOR_THE_BAG:
        if MessageKind.POCKETED not in at.facts.release.language.patterns:
            at.held.add_item(item.name, count, counted=not item.key_item)
    # Where the first Pokémon is given, the second one to be given is the rival's.
    elif what in at.facts.species_named and not (at.map == at.facts.release.story.heals_after_battle and at.held.party):
        at.held.newcomer = Pokemon(species=what)


def _pocketed(at: MessageContext, who: str, what: str, count: int = 1) -> None:
    """Record an item that went into the bag, or with a negative count one that left it."""
    if item := at.facts.item_named.get(what):
        at.held.add_item(item.name, count, counted=not item.key_item)
    else:
        at.held.bag = None


def _took_held(at: MessageContext, who: str, what: str) -> None:
    """Move the chosen member's item to the bag. The same message may give it another."""
    _pocketed(at, who, what)  # mail is not named, and leaves the bag unknown
    at.held.update_member(at.pointed_slot, held_item=None)
    if given := at.facts.release.language.match(MessageKind.GAVE_TO_HOLD, at.message):
        _gave_to_hold(at, *given)


def _gave_to_hold(at: MessageContext, who: str, what: str) -> None:
    _pocketed(at, who, what, -1)
    at.held.update_member(at.pointed_slot, held_item=what if what in at.facts.item_named else None)


def _lost_held(at: MessageContext, who: str, what: str) -> None:
    """Record that our Pokémon in battle has used up or lost its item. One berry restores PP."""
    for slot in at.namesakes(who) if at.fighting_slot is None else [at.fighting_slot]:
        if not who or slot in at.namesakes(who):
            at.held.update_member(slot, held_item=None)
    if "PP" in at.message.split():
        _lost_pp(at, who, "")


def _lost_pp(at: MessageContext, who: str, what: str) -> None:
    """Mark the PP of a member's move as unknown, or of all its moves if none is named."""
    slot = at.slot_named(who)
    moves = tuple(replace(move, pp=None) if what in ("", move.name) else move for move in at.moves_of(slot))
    at.held.update_member(slot, moves=moves)


def _charging(at: MessageContext, who: str, what: str) -> None:
    """Mark the PP of a member's two-turn moves as unknown, since the second turn may never come."""
    for move in at.moves_of(at.slot_named(who)):
        if move_key(at.facts, move.name) in _TWO_TURN_MOVES:
            _lost_pp(at, who, move.name)


def _sold(at: MessageContext, who: str, what: str) -> None:
    offer = at.held.money_at_offer
    if offer is not None and at.held.money == offer:
        at.held.set_money(min(offer + int(what), MAX_MONEY))


def _got_badge(at: MessageContext, who: str, what: str) -> None:
    at.held.badge_due = what if what in at.facts.badges else None
    at.held.award_badge(at.facts.badges)


def _got_egg(at: MessageContext, who: str, what: str) -> None:
    at.held.newcomer = Pokemon("EGG", egg=True)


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


def _won_money(at: MessageContext, who: str, what: str) -> None:
    if at.in_battle and at.held.money is not None:
        sent_home = int(what) // 4 if at.facts.release.language.says(MessageKind.SENT_HOME, at.message) else 0
        at.held.money = min(at.held.money + int(what) - sent_home, MAX_MONEY)


def _sent_home(at: MessageContext, who: str, what: str) -> None:
    """Mark the money as unknown, when the share that is sent home is told apart from the winnings."""
    at.held.money = None


def _healed(at: MessageContext, who: str, what: str) -> None:
    at.held.heal_party()


def _blacked_out(at: MessageContext, who: str, what: str) -> None:
    at.held.heal_party()
    at.held.money = at.held.money and at.held.money // 2


# In the order in which they are tried: the looser patterns come later.
_RULES = {
    MessageKind.GREW: _grew,
    MessageKind.LEARNED: _learned,
    MessageKind.FORGOT: _forgot,
    MessageKind.EVOLVED: _evolved,
    MessageKind.WON_MONEY: _won_money,
    MessageKind.PP_CHANGED: _pp_changed,
    MessageKind.TOOK_VITAMIN: _took_vitamin,
    MessageKind.FAINTED: _fainted,
    MessageKind.SENT_HOME: _sent_home,
    MessageKind.DAY_CARE: _party_changed,
    MessageKind.PARTY_CHANGED: _party_changed,
    MessageKind.HATCHED: _party_changed,
    MessageKind.POCKETED: _pocketed,
    MessageKind.TOOK_HELD: _took_held,
    MessageKind.GAVE_TO_HOLD: _gave_to_hold,
    MessageKind.LOST_HELD: _lost_held,
    MessageKind.LOST_PP: _lost_pp,
    MessageKind.CHARGING: _charging,
    MessageKind.SOLD: _sold,
    MessageKind.GOT_BADGE: _got_badge,
    MessageKind.GOT_EGG: _got_egg,
    MessageKind.OBTAINED: _obtained,
    MessageKind.CAUGHT: _caught,
    MessageKind.TRADED: _traded,
    MessageKind.HEALED: _healed,
    MessageKind.BLACKED_OUT: _blacked_out,
    MessageKind.WOKE_ALL: _woke_all,
    MessageKind.CURED_ALL: _cured_all,
    MessageKind.UNTOLD_GIFT: _untold_gift,
    MessageKind.USED_MOVE: _used_move,
}


def apply_message(message: str, at: MessageContext) -> None:
    """Update `at.held` by what one message says."""
    copied, at.held.mimic_user = _mimicked_in(message, at), None
    if copied:
        _mimic(at, copied)
        return
    if at.in_battle:
        at.held.badge_due = badge_promised_in(message, at.facts) or at.held.badge_due
    else:
        _note_handing_over(at)
        _note_untold_changes(at)
    for kind, rule in _RULES.items():
        if found := at.facts.release.language.match(kind, message):
            rule(replace(at, message=message), *found)
            return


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


def _note_handing_over(at: MessageContext) -> None:
    """Mark the bag as unknown if somebody on this map may take one of its items. Some do so without naming it."""
    wanted = at.facts.release.story.takes_items.get(at.map or "", ())
    items = (at.facts.item_named.get(item.name) for item in at.held.bag or ())
    if any(item and item.key in wanted for item in items):
        at.held.bag = None


def _note_untold_changes(at: MessageContext) -> None:
    """Forget what people on this map may change without saying how, such as the money that a toll takes."""
    held, parts = at.held, () if at.in_own_menus else at.facts.release.menus.untold.get(at.map or "", ())
    held.bag = None if "bag" in parts else held.bag
    held.money = None if "money" in parts else held.money
    if "party" in parts:
        held.party, held.former_party, held.newcomer = None, (), None
    if "health" in parts:
        held.doubt_health()
