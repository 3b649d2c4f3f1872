"""What a message implies for the player's holdings."""

from dataclasses import dataclass, replace

from gen1.facts import GameFacts
from gen1.holdings import Holdings
from gen1.languages import MessageKind
from gen1.observation import MOVE_SLOTS, PARTY_SIZE, Move

MOST_MONEY = 999_999


@dataclass(frozen=True)
class Setting:
    held: Holdings
    facts: GameFacts
    in_battle: bool
    fighting_slot: int | None
    pointed_slot: int | None  # the member last chosen from the party list

    def slot_named(self, name: str) -> int | None:
        slots = [slot for slot, member in enumerate(self.held.party or ()) if member.name == name.strip()]
        return self.fighting_slot if self.fighting_slot in slots else slots[0] if len(slots) == 1 else None

    def moves_of(self, slot: int | None) -> tuple[Move, ...]:
        return self.held.party[slot].moves if self.held.party and slot is not None else ()


def can_borrow_moves(moves: tuple[Move, ...], facts: GameFacts) -> bool:
    """Whether a battle may show moves that will be gone when it ends."""
    return any(
        facts.move_named[move.name].key in ("MIMIC", "TRANSFORM") for move in moves if move.name in facts.move_named
    )


def _grew(at: Setting, who: str, what: str) -> None:
    at.held.grown_slot = at.slot_named(who)
    at.held.update_member(at.held.grown_slot, level=int(what), stats=None)


def _learned(at: Setting, who: str, what: str) -> None:
    slot, move = at.slot_named(who), at.facts.move_named.get(what)
    known = at.moves_of(slot)
    if move and known and not any(old.name == move.name for old in known):
        place = len(known) if at.held.emptied_move_slot is None else at.held.emptied_move_slot
        moves = (*known[:place], Move(move.name, move.pp, move.pp, move.type), *known[place:])
        if at.held.emptied_move_slot is not None or not (at.in_battle and can_borrow_moves(known, at.facts)):
            at.held.update_member(slot, moves=moves if len(moves) <= MOVE_SLOTS else ())
    at.held.emptied_move_slot = None


def _forgot(at: Setting, who: str, what: str) -> None:
    known = at.moves_of(slot := at.slot_named(who))
    at.held.emptied_move_slot = place = next((i for i, move in enumerate(known) if move.name == what), None)
    at.held.update_member(slot, moves=() if place is None else known[:place] + known[place + 1 :])


def _used_move(at: Setting, who: str, what: str) -> None:
    if at.in_battle:
        at.held.spend_pp(at.slot_named(who), what)


def _evolved(at: Setting, who: str, what: str) -> None:
    slot = at.slot_named(who)
    if at.held.party and slot is not None and what in at.facts.species_named:
        name = what if who.strip() == at.held.party[slot].species else who.strip()
        at.held.update_member(slot, name=name, species=what, hp=None, max_hp=None, stats=None)


def _pp_changed(at: Setting, who: str, what: str) -> None:
    """The game does not say by how much. It names the move only when its maximum has risen."""
    moves = tuple(
        replace(move, pp=None, max_pp=None if what else move.max_pp) if what in ("", move.name) else move
        for move in at.moves_of(at.pointed_slot)
    )
    at.held.update_member(at.pointed_slot, moves=moves)


def _took_vitamin(at: Setting, who: str, what: str) -> None:
    at.held.update_member(at.pointed_slot, stats=None)


def _fainted(at: Setting, who: str, what: str) -> None:
    if not at.in_battle:  # of poison; in a battle the panel tells
        at.held.update_member(at.slot_named(who), hp=0, status="FNT")


def _obtained(at: Setting, who: str, what: str) -> None:
    if item := at.facts.item_named.get(what):
        if not item.key.endswith("BADGE"):
            at.held.add_item(item.name, 1, counted=not item.key_item)
    elif what in at.facts.species_named:
        _caught(at, who, what)


def _caught(at: Setting, who: str, what: str) -> None:
    if len(at.held.party or ()) < PARTY_SIZE:
        at.held.doubt_party()


def _traded(at: Setting, who: str, what: str) -> None:
    at.held.doubt_party()


def _won_money(at: Setting, who: str, what: str) -> None:
    if at.in_battle and at.held.money is not None:
        at.held.money = min(at.held.money + int(what), MOST_MONEY)


def _healed(at: Setting, who: str, what: str) -> None:
    at.held.heal_party()


def _blacked_out(at: Setting, who: str, what: str) -> None:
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
    MessageKind.DAY_CARE: _traded,
    MessageKind.OBTAINED: _obtained,
    MessageKind.CAUGHT: _caught,
    MessageKind.TRADED: _traded,
    MessageKind.HEALED: _healed,
    MessageKind.BLACKED_OUT: _blacked_out,
    MessageKind.USED_MOVE: _used_move,
}


def apply_message(message: str, at: Setting) -> None:
    if at.in_battle and at.held.badges is not None:
        _note_badge(message, at)
    for kind, rule in _RULES.items():
        if found := at.facts.release.language.match(kind, message):
            rule(at, *found)
            return


def _note_badge(message: str, at: Setting) -> None:
    """Many people talk of badges, but in a battle only a beaten leader does."""
    for badge in at.facts.badges:
        item = at.facts.item_named.get(f"{badge}BADGE")
        if item and item.name in message.replace(" ", ""):
            at.held.badges = tuple(won for won in at.facts.badges if won == badge or won in (at.held.badges or ()))
