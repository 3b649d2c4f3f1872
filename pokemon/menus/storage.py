"""Find a PC and log on, and deposit and withdraw items there."""

from autopilot.result import Result, Stop
from common.errors import BadInput
from pokemon.dialogue.confirmed_presses import likely_map
from pokemon.dialogue.speech import read_on
from pokemon.dialogue.talking import address
from pokemon.menus.choosing import back_to, backing_out, close_menus, confirm, pick, require_no_question
from pokemon.menus.items import is_unspent, point_at_item
from pokemon.menus.quantity import set_quantity
from pokemon.observation import ScreenName
from pokemon.session import PokemonSession
from pokemon.story.rules import story_tables

_PC_SCREENS = (
    ScreenName.PC,
    ScreenName.ITEM_PC,
    ScreenName.PC_ITEMS,
    ScreenName.POKEMON_PC,
    ScreenName.PC_POKEMON,
    ScreenName.BOX_ACTION,
)
# By place, since one entry is named after Bill and the other after the player.
_ENTRIES = {ScreenName.POKEMON_PC: 0, ScreenName.ITEM_PC: 1}


def move_item(session: PokemonSession, name: str, count: int, *, deposit: bool) -> Result:
    """Move `count` of an item between the bag and this map's PC."""
    with backing_out(session):
        log_on(session, ScreenName.ITEM_PC)
        if pick(session, "DEPOSIT ITEM" if deposit else "WITHDRAW ITEM").screen != ScreenName.PC_ITEMS:
            raise BadInput("The bag is empty." if deposit else "The PC holds no items.")
        item, _ = point_at_item(session, name)
        if confirm(session).quantity:
            set_quantity(session, count)
            confirm(session)
    refused = is_unspent(session.seen, item)
    close_menus(session)
    if refused:
        full = "PC" if deposit else "bag"
        return Result("blocked", f"The {full} is full.", cause="pc_full" if deposit else "bag_full")
    return Result()


def log_on(session: PokemonSession, screen: ScreenName) -> None:
    """Walk to this map's PC if need be, and open `screen`: its menu for items or for Pokémon."""
    if read_on(session).screen not in _PC_SCREENS:
        _walk_to_pc(session)
    if back_to(session, screen, ScreenName.PC) and session.seen.screen == ScreenName.PC:
        pick(session, _ENTRIES[screen])
    if session.seen.screen != screen:
        close_menus(session)
        raise Stop("blocked", "This PC cannot do that. Use the one in a Pokémon Center.", cause="no_pc")


def _walk_to_pc(session: PokemonSession) -> None:
    require_no_question(session)
    game_map = likely_map(session)
    # The game keeps PCs among its hidden objects, so a pack has none.
    center_pc, other_pcs = story_tables(session.facts).center_pc, session.facts.release.story.other_pcs
    square = other_pcs.get(game_map.name, center_pc if game_map.nurse else None) if game_map else None
    if not square:
        raise Stop(
            "blocked", "No PC is known here. Go into a Pokémon Center, or use talk_to on one first.", cause="no_pc"
        )
    address(session, *square, "up").or_stop()
