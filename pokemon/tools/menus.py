"""The agent's tools for speech, menus, items, shops and the PC."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from autopilot.disclosure import Neutral
from autopilot.result import Result
from autopilot.resuming import resuming
from autopilot.tools import AnyCase, Needs, assist, tagged
from common.errors import BadInput
from pokemon.dialogue.endings import check_gift_taken
from pokemon.dialogue.speech import read_speech
from pokemon.dialogue.talking import address_from_any_side
from pokemon.dialogue.visiting import visit
from pokemon.labels import plain
from pokemon.menus import (
    boxes,
    choosing,
    gear,
    held_items,
    items,
    naming,
    opening,
    party,
    save_and_options,
    shopping,
    shopping_list,
    storage,
)
from pokemon.menus.quantity import MAX_QUANTITY
from pokemon.menus.refresh import refresh
from pokemon.progress.trainer_id import identifying_first, look_at_trainer_id
from pokemon.session import PokemonSession
from pokemon.tools.declaring import game_tool
from pokemon.tools.moving import MapName, Policy, Shortcuts
from pokemon.tools.screen_squares import takes_screen_squares
from pokemon.tools.tags import Purpose


def _number_as_text(value: object) -> object:
    """Turn an integer into text, so that a place in a list may be sent as either."""
    return str(value) if type(value) is int else value


def _needed(value: str | None, argument: str, purpose: str) -> str:
    """Return an argument that only some actions need, and raise BadInput if it was left out."""
    if value is None:
        raise BadInput(f"Name the `{argument}` to {purpose}.")
    return value


# Limits that no sensible call meets are checked, but kept out of the schemas, which the agent pays for.
TEXT, WHOLE_NUMBER = {"type": "string"}, {"type": "integer"}
Name = Annotated[str, Field(min_length=1, max_length=40), BeforeValidator(_number_as_text), WithJsonSchema(TEXT)]
Answers = Annotated[list[Name], Field(max_length=20), WithJsonSchema({"type": "array", "items": TEXT})]
READ_BY = {"party": ("party",), "moves": ("party",), "bag": ("bag",), "card": ("money", "badges", "unnamed_badges")}
Count = Annotated[int, Field(ge=1, le=MAX_QUANTITY)]
ShoppingList = Annotated[dict[str, Count], WithJsonSchema({"type": "object", "additionalProperties": WHOLE_NUMBER})]
Coordinate = Annotated[int, Field(ge=0, le=255), WithJsonSchema(WHOLE_NUMBER)]


@assist("basic")
@takes_screen_squares("x", "y")
@game_tool
@identifying_first
def _talk_on_this_map(session: PokemonSession, x: Coordinate, y: Coordinate) -> Result:
    """Walk up to a square of this map, over ground that has been on screen. Press A and read up to any choice.
    Stops at any battle."""
    with resuming(session, "talk", x, y) as done:
        if not done and not (result := address_from_any_side(session, x, y)).done:
            return result
        done.add("addressed")
        return check_gift_taken(session, read_speech(session))


@assist("full", below=_talk_on_this_map)
@takes_screen_squares("x", "y")
@tagged(Purpose.USES_MENUS_BY_THE_WAY)
@game_tool
@identifying_first
def talk_to(
    session: PokemonSession,
    x: Coordinate | None = None,
    y: Coordinate | None = None,
    who: Name | None = None,
    map: MapName | None = None,
    on_battle: Policy = "stop",
    shortcuts: Shortcuts = "free",
    answers: Answers | None = None,
) -> Result:
    """Go to a person or thing, by name (Brock, nurse, clerk, item ball, PC) or square, on any map. Press
    A and read up to any choice. answers: to its questions, in order. on_battle also fights them."""
    if (x is None) != (y is None):
        raise BadInput(Neutral("Give both x and y, or who."))
    return visit(session, who, None if x is None or y is None else (x, y), map, on_battle, shortcuts, answers or ())


@game_tool
def shop(
    session: PokemonSession,
    buy: ShoppingList | None = None,
    sell: ShoppingList | None = None,
    map: MapName | None = None,
    on_battle: Policy = "stop",
    shortcuts: Shortcuts = "free",
) -> Result:
    """Go to a shop with these, or map's, to sell and buy: {"potion": 5}."""
    return shopping_list.shop(session, buy or {}, sell or {}, map, on_battle, shortcuts)


@game_tool
def continue_game(session: PokemonSession) -> Result:
    """Continue the saved game from the title."""
    if (result := opening.continue_game(session)).done:
        look_at_trainer_id(session)
    return result


@assist("basic")
@game_tool
def choose(session: PokemonSession, option: Name) -> Result:
    """Choose a menu entry by label (scrolls to it) or place in view ("1" is first), and read on. Also answers
    "how many". On the map, opens the start menu."""
    return check_gift_taken(session, choosing.choose(session, choosing.as_option(option)))


@game_tool
def close_menus(session: PokemonSession) -> Result:
    """Leave all menus, answering NO."""
    return choosing.close_menus(session)


@assist("basic")
@game_tool
def type_name(session: PokemonSession, name: Name) -> Result:
    """Type and confirm a name when asked for one."""
    return naming.type_name(session, name)


@tagged(Purpose.SEEKS_BATTLES)
@game_tool
@identifying_first
def use_item(session: PokemonSession, item: Name, target: Name | None = None, move: Name | None = None) -> Result:
    """Outside battle: use an item, or teach a TM/HM (named by number or move). target: a member's name or place.
    move: the one to forget, or to restore. RADIO and PHONE take a target too."""
    if card := gear.CARDS.get(plain(item)):
        return gear.use_gear(session, card, target)
    return items.use_item(session, item, target, move)


@game_tool
@identifying_first
def use_field_move(session: PokemonSession, move: Name, target: Name | None = None) -> Result:
    """Such as CUT, SURF, FLASH, DIG, FLY (target: town) or SOFTBOILED (target: member)."""
    return party.use_field_move(session, move, target)


@tagged(Purpose.ERRAND)
@game_tool
@identifying_first
def manage_item(
    session: PokemonSession,
    action: Annotated[Literal["buy", "sell", "toss", "deposit", "withdraw", "give", "take", "register"], AnyCase],
    item: Name | None = None,
    count: Count = 1,
    pokemon: Name | None = None,
) -> Result:
    """Walks to this map's clerk or PC. give, take: what pokemon holds. register: on Select."""
    if action == "take":
        return held_items.take(session, _needed(pokemon, "pokemon", "take from"))
    item = _needed(item, "item", action)
    if action == "give":
        return held_items.give(session, item, _needed(pokemon, "pokemon", "give it to"))
    if action == "register":
        return held_items.register(session, item)
    if action in ("deposit", "withdraw"):
        return storage.move_item(session, item, count, deposit=action == "deposit")
    return {"buy": shopping.buy, "sell": shopping.sell, "toss": items.toss}[action](session, item, count)


@tagged(Purpose.ERRAND)
@game_tool
@identifying_first
def manage_party(
    session: PokemonSession,
    action: Annotated[Literal["swap", "deposit", "withdraw", "change_box", "list_boxes"], AnyCase],
    pokemon: Name | None = None,
    place: Annotated[int, Field(ge=1, le=6)] = 1,
    box: Annotated[int, Field(ge=1, le=14)] | None = None,
) -> Result:
    """Swap a member into a place (1 leads), or use this map's PC. Opening another box saves the game."""
    if action == "list_boxes":
        return boxes.list_boxes(session)
    if action == "change_box":
        if box is None:
            raise BadInput("Give the number of the `box`.")
        return boxes.change_box(session, box)
    pokemon = _needed(pokemon, "pokemon", action)
    if action == "swap":
        return party.reorder_party(session, pokemon, place)
    return boxes.move_pokemon(session, pokemon, deposit=action == "deposit", box=box)


@tagged(Purpose.ERRAND, Needs.PERCEPTION)
@game_tool
@identifying_first
def refresh_state(
    session: PokemonSession, what: Annotated[Literal["all", "party", "moves", "bag", "card"], AnyCase] = "all"
) -> Result:
    """Read these from the game's menus. card: money and badges."""
    parts = {part: what in (part, "all") for part in READ_BY}
    result = refresh(session, **parts)
    state = session.state.reporter.full_state(session.seen)
    keys = [key for part, wanted in parts.items() if wanted for key in READ_BY[part]]
    # An empty list says that it was read and is empty.
    read = {key: state.get(key, []) for key in keys if getattr(session.seen, key) is not None}
    return replace(result, details=result.details | read) if result.done else result


@tagged(Purpose.ERRAND)
@game_tool
@identifying_first
def save_game(session: PokemonSession, overwrite: bool = False) -> Result:
    """Save. overwrite erases another playthrough's save."""
    return save_and_options.save_game(session, overwrite)


@game_tool
def set_options(
    session: PokemonSession,
    text_speed: Annotated[Literal["fast", "medium", "slow"], AnyCase] = "fast",
    animations: bool = False,
    battle_style: Annotated[Literal["shift", "set"], AnyCase] = "set",
) -> Result:
    """The game's options. The defaults are quickest."""
    return save_and_options.set_options(session, text_speed, animations, battle_style)
