"""Turn between the pockets of the open bag.

A pocket's name is a picture, so it is known by what it holds, and empty ones cannot be told apart.
"""

from collections.abc import Iterator, Sequence

from hal.buttons import Button
from pokemon.dialogue.confirmed_presses import ANSWER_FRAMES, READY_FRAMES, changes
from pokemon.facts import GameFacts
from pokemon.observation import Item, Pocket
from pokemon.session import PokemonSession


def turn_pockets(session: PokemonSession, button: Button = Button.RIGHT) -> Iterator[Pocket]:
    """Turn once round the bag from the open pocket, and yield each that holds something."""
    last, passed = None, set()
    for _ in range(3 * len(session.facts.release.menus.pockets)):  # enough to come round, though presses be missed
        pocket = session.seen.pocket
        if pocket != last and pocket in passed:
            return
        if pocket not in (None, "empty", last):
            passed.add(pocket)
            yield pocket
        last = pocket
        if len(passed) == len(session.facts.release.menus.pockets):
            return
        changes(session, button)
        session.wait_until(lambda seen: seen.menu and session.screen.still_frames >= READY_FRAMES, ANSWER_FRAMES)


def turn_to_pocket(session: PokemonSession, pocket: Pocket) -> bool:
    """Turn to a pocket by the shorter way. Return False if it is empty."""
    order = list(session.facts.release.menus.pockets)
    is_to_the_left = session.seen.pocket == order[(order.index(pocket) + 1) % len(order)]
    return pocket in turn_pockets(session, Button.LEFT if is_to_the_left else Button.RIGHT)


def has_room_in_every_pocket(bag: Sequence[Item], facts: GameFacts) -> bool:
    """Return whether a new kind of item would fit, whichever pocket it belongs in."""
    return all(
        sum(item.pocket == pocket for item in bag) < size for pocket, size in facts.release.menus.pockets.items()
    )


def bag_is_full(facts: GameFacts, pocket: Pocket | None = None) -> str:
    """Return the start of a sentence that says that the bag, or its pocket, is full."""
    pockets = facts.release.menus.pockets
    if pocket not in pockets:
        return "Its pocket of the bag is full"
    return f"The {f'{pocket} pocket' if pocket else 'bag'} is full: it holds {pockets[pocket]} kinds of item"
