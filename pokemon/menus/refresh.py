"""Bring party, bag, money and badges up to date, by opening the menus that show them."""

from autopilot.result import Result
from autopilot.resuming import resuming
from hal.buttons import Button
from pokemon.dialogue.confirmed_presses import answer
from pokemon.labels import find_label
from pokemon.menus.choosing import back_to, close_menus, open_from_start, open_start_menu, open_trainer_card, pick
from pokemon.menus.cursor import current_menu, scroll
from pokemon.menus.party import open_member, open_party, page_through_summary
from pokemon.menus.pockets import turn_pockets
from pokemon.observation import Item, Menu, Pocket, ScreenName
from pokemon.session import PokemonSession

CARD_PAGE_FRAMES = 60  # each page of the trainer card loads its pictures first
_BAG_UNREAD = "bag unread"


def refresh(
    session: PokemonSession, party: bool = True, moves: bool = True, bag: bool = True, card: bool = True
) -> Result:
    """Open the menus that show the chosen parts, so that they are remembered afresh.

    `moves` opens each member's summary, and `card` is money and badges. What can be read is kept, even where the result
    says that something else could not.
    """
    if session.seen.bag is not None and session.seen.age_s is None:
        return Result()  # this perception is never out of date
    with resuming(session, "refresh", party, moves, bag, card) as done:
        if card and "card" not in done:
            _look_at_card(session)
            done.add("card")
        if bag and "bag" not in done:
            open_from_start(session, "ITEM", ScreenName.BAG)
            done.update(["bag"] if learn_open_bag(session) else ["bag", _BAG_UNREAD])
        unread = []
        if party or moves:
            # A name may be a nickname, so only the summary tells the species.
            members = open_party(session)
            wanted = {slot for slot, member in enumerate(members) if not member.egg and (moves or not member.species)}
            for slot in sorted(wanted - done):
                if _look_at_summary(session, slot):
                    done.add(slot)
                elif moves:
                    unread.append(members[slot].name)
        if not (closed := close_menus(session)).done:
            return closed
        if _BAG_UNREAD in done:
            reason = "Part of the bag cannot be read. Open ITEM with choose, and see it with get_screenshot."
            return Result("no_effect", reason, cause="not_seen")
        members = tuple(member for member in session.seen.party or () if not member.egg)
        if moves and (blank := [each.name or "" for each in members if not each.moves and each.name not in unread]):
            reason = f"The moves of {', '.join(blank)} could not be read. Repeat the call, or see them under STATS."
            return Result("no_effect", reason, cause="not_seen")
        return Result(details={"not_responding": unread} if unread else {})


def learn_open_bag(session: PokemonSession) -> bool:
    """Scroll through the open bag and remember it. Return False, and remember nothing, unless all of it was read."""
    items = _read_pockets(session) if session.seen.pocket else _read_list(session)
    if items is not None and session.state.recall:
        session.state.recall.learn_bag(items)
    return items is not None


def _read_pockets(session: PokemonSession) -> tuple[Item, ...] | None:
    """Return what all the pockets of the open bag hold, or None if an entry could not be read."""
    read: dict[Pocket | None, tuple[Item, ...] | None] = {
        pocket: _read_list(session) for pocket in turn_pockets(session)
    }
    if None in read.values() or not session.seen.pocket:
        return None
    return tuple(item for pocket in session.facts.release.menus.pockets for item in read.get(pocket) or ())


def _read_list(session: PokemonSession) -> tuple[Item, ...] | None:
    """Return all of the open list, or None if an entry could not be read in any view."""
    for _ in scroll(session, Button.UP):
        pass
    items: dict[int, Item] = {}
    length = 0
    for steps, seen in enumerate(scroll(session, Button.DOWN)):
        menu = seen.menu or Menu()
        top = steps - (menu.cursor or 0)
        items |= dict(enumerate(seen.items, top))
        length = top + len(menu.options) - (find_label("CANCEL", menu.options[-1:], session.facts) is not None)
    return tuple(items[index] for index in range(length)) if items.keys() >= set(range(length)) else None


def _look_at_summary(session: PokemonSession, slot: int) -> bool:
    """Page through a member's summary and return to the party list. Return False if it will not open."""
    if not open_member(session, slot):
        return False
    page_through_summary(session)
    return True


def _look_at_card(session: PokemonSession) -> None:
    """Look at the trainer card and its badges, and at the Pokégear's clock if the day is not known."""
    has_badge_page, recall = session.facts.release.menus.badges_on_card, session.state.recall
    if has_badge_page and recall and not recall.knows_badge_count:  # only the card of a save counts them all
        open_start_menu(session)
        if "SAVE" in current_menu(session).options:
            pick(session, "SAVE")
            pick(session, "NO")
    open_trainer_card(session)
    if has_badge_page:
        session.wait_until(lambda seen: seen.card and seen.card.time, CARD_PAGE_FRAMES)
        answer(session, Button.RIGHT)
        session.wait(CARD_PAGE_FRAMES)
        back_to(session, ScreenName.START_MENU)
        if session.state.shown.weekday is None and "POKéGEAR" in current_menu(session).options:
            pick(session, "POKéGEAR")
