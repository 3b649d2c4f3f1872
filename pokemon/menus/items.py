"""Use, teach and toss what is in the bag."""

from dataclasses import dataclass, field

from autopilot.result import Result, Stop
from autopilot.resuming import resuming_from
from common.errors import BadInput
from pokemon.dialogue.speech import read_on, read_speech
from pokemon.facts import ItemFacts
from pokemon.labels import find_label, plain
from pokemon.language.messages import MessageKind
from pokemon.machines import item_meant, machine_moves
from pokemon.menus.choosing import back_to, backing_out, close_menus, confirm, expect, open_from_start, pick, was_told
from pokemon.menus.cursor import NotOffered, current_menu, point_at
from pokemon.menus.party import slot_of
from pokemon.menus.quantity import ERRAND_FRAMES, set_quantity
from pokemon.menus.refresh import refresh
from pokemon.observation import Item, Observation, Pokemon, ScreenName
from pokemon.session import PokemonSession

_ONLY_SHOW_SOMETHING = ("COIN CASE", "BLUE CARD", "TOWN MAP", "POKéDEX")


def point_at_item(session: PokemonSession, name: str) -> tuple[Item, ItemFacts]:
    """Move the cursor to an item in the open list, and return its entry and its facts."""
    label = item_meant(name, session.facts) if session.state.assist == "full" else name
    try:
        point_at(session, label)
    except NotOffered as error:
        moves = machine_moves(session.facts) if session.state.assist == "full" else {}
        wanted, *offered = (f"{each} ({moves[each]})" if each in moves else each for each in (label, *error.offered))
        raise NotOffered(wanted, offered) from None
    cursor, items = current_menu(session).cursor or 0, session.seen.items
    if cursor >= len(items) or items[cursor].name not in session.facts.item_named:
        raise BadInput(f"{name!r} is not an item.")
    session.budget.allow(ERRAND_FRAMES)
    return items[cursor], session.facts.item_named[items[cursor].name]


def use_pointed_item(session: PokemonSession) -> Observation:
    """Choose the item under the cursor, and USE if the game asks. One that has no such use leaves the list open."""
    if confirm(session).screen != ScreenName.ITEM_ACTION:
        return session.seen
    if find_label("USE", current_menu(session).options, session.facts) is None:
        back_to(session, ScreenName.BAG)
        return session.seen
    return pick(session, "USE")


def is_unspent(seen: Observation, item: Item) -> bool:
    """Return whether the item is still under the cursor with the same count, so that none was used."""
    return bool(seen.menu and seen.menu.selected == item.name and item in seen.items)


@dataclass
class _Question:
    """Remembers an unanswered prompt for a move to forget, so that the next `use_item` of that item can answer it."""

    item: Item | None = None
    member: Pokemon = field(default_factory=Pokemon)
    target: str | None = None  # as the agent named the member
    shown: tuple[object, ...] = ()

    def is_for(self, seen: Observation, target: str | None) -> bool:
        """Return whether this question is still on screen, and is about the same party member."""
        same_member = not (target and self.target) or plain(target) == plain(self.target)
        return same_member and self.shown == (seen.screen, seen.dialogue)


def use_item(session: PokemonSession, name: str, target: str | None = None, move: str | None = None) -> Result:
    """Use an item from the bag, or teach a TM or HM.

    `target` is the Pokémon that it is for. `move` is the one to restore, or to forget for a new one.
    """
    try:
        return _use_item(session, name, target, move)
    except Stop as stop:
        if stop.result.cause not in ("new_move", "move_refused", "cannot_learn"):
            raise
        return stop.result


def _use_item(session: PokemonSession, name: str, target: str | None, move: str | None) -> Result:
    errand = "use", plain(item_meant(name, session.facts))
    with resuming_from(session, errand, _Question, outlasts_interruptions=True) as question, backing_out(session):
        if not (question.item and question.is_for(session.seen, target)):
            question.item, question.target, question.shown = _select(session, name), target, ()
            if session.seen.screen != ScreenName.PARTY:
                return _after_use(session, question.item)
            question.member = _use_on_member(session, question.item, target)
        elif move is None and session.seen.screen == ScreenName.FORGET_MOVE:  # an error would back out of the list
            raise Stop("interrupted", _four_moves(question.member), cause="new_move")
        if unanswered := _answer(session, question.member, move):
            question.shown = session.seen.screen, session.seen.dialogue
            raise Stop.because_of(unanswered)
    return _after_use(session, question.item)


def _answer(session: PokemonSession, member: Pokemon, move: str | None) -> Result | None:
    """Answer the game's questions about moves. Return a result only if one is left open."""
    if session.seen.screen == ScreenName.YES_NO:
        if move is None:
            return Result("interrupted", _four_moves(member), cause="new_move")
        pick(session, "YES")
    return _name_move(session, move) if session.seen.screen == ScreenName.FORGET_MOVE else None


def _select(session: PokemonSession, name: str) -> Item:
    """Open the bag, choose to use the item, and return its entry as it was before."""
    open_from_start(session, "ITEM", ScreenName.BAG)
    item, facts = point_at_item(session, name)
    use_pointed_item(session)
    if facts.teaches and session.seen.screen == ScreenName.YES_NO:
        pick(session, "YES")
    return item


def _after_use(session: PokemonSession, item: Item) -> Result:
    """Return to the map, and report whether the item had an effect."""
    facts = session.facts.item_named[item.name]
    if session.seen.screen == ScreenName.TOWN_MAP:
        read_on(session)
    if session.seen.screen != ScreenName.BAG:
        return read_speech(session)
    shows_no_change = facts.key in _ONLY_SHOW_SOMETHING or (facts.key_item and facts.teaches)
    refused = is_unspent(session.seen, item) and not shows_no_change
    if session.seen.party and any(member.hp is None and not member.egg for member in session.seen.party):
        refresh(session, moves=False, bag=False, card=False)  # an evolution has changed its HP
    close_menus(session)
    if refused:
        return Result("no_effect", f"{item.name} had no effect here, and was not used up.", cause="item_unused")
    return Result()


def _use_on_member(session: PokemonSession, item: Item, target: str | None) -> Pokemon:
    """Choose the item's target from the open party list, and return that member."""
    party = session.seen.party or ()
    if target is None and len(party) != 1:
        suited = [member.name or "" for member in party if member.able is not False and not member.egg]
        raise BadInput(f"Name the target of {item.name}. It can be: {', '.join(suited) or 'nobody in the party'}.")
    member = party[slot := slot_of(session, party, target or "1")]
    is_unable = member.able is False or member.egg
    if is_unable or pick(session, slot).screen == ScreenName.PARTY or was_told(session, MessageKind.KNOWS_MOVE):
        close_menus(session)
        why = "is not able to use" if is_unable else "already knows the move of"
        raise Stop("no_effect", f"{member.name} {why} {item.name}.", cause="cannot_learn")
    return member


def _four_moves(member: Pokemon) -> str:
    """Return the message that asks the agent which move to forget."""
    known = ", ".join(move.name for move in member.moves)
    return (
        f"{member.name} already knows four moves{f': {known}' if known else ''}. Repeat use_item with `move`, "
        "the one to forget. To keep them all, choose NO and then YES."
    )


def _name_move(session: PokemonSession, move: str | None) -> Result | None:
    """Choose a move from the open list. Return a result only if the list is still open."""
    if move is None:
        raise BadInput(f"Name the move too: {', '.join(current_menu(session).options)}.")
    try:
        if pick(session, move).screen == ScreenName.FORGET_MOVE:
            return Result(
                "interrupted", f"The game refused {move}. Repeat use_item with another `move`.", cause="move_refused"
            )
    except NotOffered as error:  # backing out could lose the new move for good
        return Result("interrupted", f"{error} Repeat use_item with one of them as `move`.", cause="new_move")
    return None


def toss(session: PokemonSession, name: str, count: int) -> Result:
    """Throw away `count` of an item from the bag."""
    with backing_out(session):
        open_from_start(session, "ITEM", ScreenName.BAG)
        item, facts = point_at_item(session, name)
        if facts.key_item:
            raise BadInput(f"{item.name} is too important to toss.")
        confirm(session)
        if pick(session, "TOSS").quantity:
            set_quantity(session, count)
            confirm(session)
        elif count > 1:
            raise BadInput("This game tosses one at a time.")
    expect(session, ScreenName.YES_NO)
    pick(session, "YES")
    return close_menus(session)
