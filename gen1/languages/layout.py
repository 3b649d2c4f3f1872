"""Where a language's screens put things, and the few labels that tell like screens apart."""

from collections.abc import Mapping
from dataclasses import dataclass

from pokemon.observation import Status
from pokemon.screens.page import Span


@dataclass(frozen=True)
class Layout:
    """Where one language's screens put each field, in tiles, and the labels that tell similar screens apart."""

    boxes: Mapping[tuple[int, int, int], str]  # a menu's screen, by its box's left, top and right
    cursor_columns: Mapping[str, tuple[int, ...]]  # of the menus that have several
    start_menu_left: int
    enemy_heading: tuple[Span, ...]  # name, then level or status
    player_heading: tuple[Span, ...]
    move_type: Span
    move_pp: Span
    move_disabled: Span
    party_name: Span  # of the first member; each takes two rows
    party_level: Span
    party_status: Span
    party_bar: Span
    party_hp: Span
    party_able: Span
    summary_name: Span
    summary_level: Span
    summary_types: Span
    summary_move: Span
    typed: Span
    case_key: Span
    place: Span  # on the town map
    fly_label: tuple[Span, str]
    fly_place: Span
    dex_name_column: int
    dex_action_column: int
    text_speed_columns: tuple[int, ...]
    card_label: str
    statuses: Mapping[str, Status]
    able: Mapping[str, bool]
    yes: str
    pc: str
    floor: str  # a pattern


SHARED_BOXES = {
    (0, 0, 10): "shop", (0, 0, 13): "pokemon_pc", (11, 0, 19): "change_box", (0, 3, 13): "vending",
    (0, 12, 19): "safari_menu", (4, 2, 19): "list", (0, 2, 17): "prizes", (0, 0, 14): "main_menu",
}  # fmt: skip
WESTERN_BOXES = SHARED_BOXES | {  # in every language but Japanese
    (10, 0, 19): "start_menu", (4, 12, 19): "moves", (0, 7, 15): "mimic", (4, 7, 19): "forget_move",
    (11, 6, 19): "yes_no",
}  # fmt: skip
