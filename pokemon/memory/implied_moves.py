"""Updates the party's remembered moves and PP from the game's messages."""

from dataclasses import replace

from pokemon.facts import GameFacts, MoveFacts
from pokemon.language.messages import MessageKind
from pokemon.memory.message_context import MessageContext
from pokemon.observation import MOVE_SLOTS, Move
from pokemon.transcript import last_named

_CALLING_MOVES = ("METRONOME", "MIRROR MOVE", "SLEEP TALK")  # they spend their own PP
_TWO_TURN_MOVES = ("RAZOR WIND", "SOLARBEAM", "SKULL BASH", "SKY ATTACK", "FLY", "DIG")


def can_borrow_moves(moves: tuple[Move, ...], facts: GameFacts) -> bool:
    """Whether the moves include Mimic or Transform, so that a battle may show moves that do not last."""
    return any(move_key(facts, move.name) in ("MIMIC", "TRANSFORM") for move in moves)


def move_key(facts: GameFacts, name: str) -> str | None:
    """Return the English name of a move, or None if no move has this name."""
    return facts.move_named[name].key if name in facts.move_named else None


def learned(at: MessageContext, who: str, what: str) -> None:
    """Add a newly learnt move to a member's moves."""
    slot, move = at.find_member(who), at.facts.move_named.get(what)
    known = at.moves_of(slot)
    if move and at.in_battle and at.held.grown_slot is None and can_borrow_moves(known, at.facts):
        mimic(at, move)  # nobody has grown, so it is a Mimic whose use was not heard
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


def mimicked_in(message: str, at: MessageContext) -> MoveFacts | None:
    """Return the move that was copied, if this message follows the use of Mimic and names its user and a move."""
    who = at.held.mimic_user
    if not who or who not in message or at.facts.release.language.says(MessageKind.USED_MOVE, message):
        return None
    return at.facts.move_named.get(last_named(at.facts.move_named, message.replace(who, "", 1)) or "")


def mimic(at: MessageContext, copied: MoveFacts) -> None:
    """Put the copied move in Mimic's place, with Mimic's PP."""
    known = at.moves_of(at.fighting_slot) if at.held.battle_moves is None else at.held.battle_moves
    own = at.facts.move_named["MIMIC"].name
    moves = tuple(Move(copied.name, move.pp, type=copied.type) if move.name == own else move for move in known)
    at.held.battle_moves = moves if moves != known else ()  # through Metronome it takes that move's place


def forgot(at: MessageContext, who: str, what: str) -> None:
    """Remove a forgotten move, and remember its place for the move that is learnt next."""
    known = at.moves_of(slot := at.find_member(who))
    at.held.emptied_move_slot = place = next((i for i, move in enumerate(known) if move.name == what), None)
    at.held.update_member(slot, moves=() if place is None else known[:place] + known[place + 1 :])


def used_move(at: MessageContext, who: str, what: str) -> None:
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


def pp_changed(at: MessageContext, who: str, what: str) -> None:
    """Mark the chosen member's PP as unknown. If a move is named, its maximum has risen and is unknown too."""
    moves = tuple(
        replace(move, pp=None, max_pp=None if what else move.max_pp) if what in ("", move.name) else move
        for move in at.moves_of(at.pointed_slot)
    )
    at.held.update_member(at.pointed_slot, moves=moves)


def lost_pp(at: MessageContext, who: str, what: str) -> None:
    """Mark the PP of a member's move as unknown, or of all its moves if none is named."""
    slot = at.slot_named(who)
    moves = tuple(replace(move, pp=None) if what in ("", move.name) else move for move in at.moves_of(slot))
    at.held.update_member(slot, moves=moves)


def charging(at: MessageContext, who: str, what: str) -> None:
    """Mark the PP of a member's two-turn moves as unknown, since the second turn may never come."""
    for move in at.moves_of(at.slot_named(who)):
        if move_key(at.facts, move.name) in _TWO_TURN_MOVES:
            lost_pp(at, who, move.name)
