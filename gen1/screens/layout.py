"""Where each language's release puts things, and the few labels that tell like screens apart."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from gen1.observation import Status
from gen1.symbols import Language

TEXT_BOX_TOP = 12
EMPTY_MOVE_SLOTS = ("-", "ー")


class Span(NamedTuple):
    """Part of a tile row, from `first` up to but not including `end`."""

    row: int
    first: int
    end: int

    def down(self, rows: int) -> "Span":
        return Span(self.row + rows, self.first, self.end)


@dataclass(frozen=True)
class Layout:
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


_SHARED_BOXES = {
    (0, 0, 10): "shop", (0, 0, 13): "pokemon_pc", (11, 0, 19): "change_box", (0, 3, 13): "vending",
    (0, 12, 19): "safari_menu", (4, 2, 19): "list", (0, 2, 17): "prizes",
}  # fmt: skip

ENGLISH = Layout(
    boxes=_SHARED_BOXES
    | {
        (10, 0, 19): "start_menu", (0, 0, 14): "main_menu", (0, 0, 15): "item_pc", (13, 10, 19): "item_action",
        (9, 10, 19): "box_action", (8, 12, 19): "battle_menu", (4, 12, 19): "moves", (0, 7, 15): "mimic",
        (4, 7, 19): "forget_move", (11, 6, 19): "yes_no", (0, 0, 11): "blackboard",
    },
    cursor_columns={"battle_menu": (9, 15), "safari_menu": (1, 13), "blackboard": (1, 6)},
    start_menu_left=10,
    enemy_heading=(Span(0, 1, 11), Span(1, 4, 9)),
    player_heading=(Span(7, 10, 20), Span(8, 14, 19)),
    move_type=Span(10, 2, 10),
    move_pp=Span(11, 5, 10),
    move_disabled=Span(10, 1, 2),
    party_name=Span(0, 3, 13),
    party_level=Span(0, 13, 16),
    party_status=Span(0, 17, 20),
    party_bar=Span(1, 5, 12),
    party_hp=Span(1, 13, 20),
    party_able=Span(1, 12, 20),
    summary_name=Span(1, 9, 19),
    summary_level=Span(2, 14, 17),
    summary_types=Span(10, 11, 19),
    summary_move=Span(9, 2, 15),
    typed=Span(2, 10, 20),
    case_key=Span(15, 2, 19),
    place=Span(0, 1, 20),
    fly_label=(Span(0, 0, 2), "To"),
    fly_place=Span(0, 3, 18),
    dex_name_column=4,
    dex_action_column=15,
    text_speed_columns=(1, 7, 14),
    card_label="NAME/",
    statuses={"SLP": "SLP", "PSN": "PSN", "BRN": "BRN", "FRZ": "FRZ", "PAR": "PAR", "FNT": "FNT"},
    able={"ABLE": True, "NOT ABLE": False},
    yes="YES",
    pc="PC",
    floor=r"B?\d+F",
)  # fmt: skip

JAPANESE = Layout(
    boxes=_SHARED_BOXES
    | {
        (12, 0, 19): "start_menu", (0, 0, 14): "main_menu", (0, 0, 11): "item_pc", (14, 10, 19): "item_action",
        (11, 10, 19): "box_action", (9, 12, 19): "battle_menu", (0, 8, 9): "moves", (10, 8, 19): "forget_move",
        (13, 6, 19): "yes_no",
    },
    cursor_columns={"battle_menu": (10, 15), "safari_menu": (1, 12), "blackboard": (1, 6)},
    start_menu_left=12,
    enemy_heading=(Span(1, 2, 12),),
    player_heading=(Span(8, 10, 20),),
    move_type=Span(16, 15, 19),
    move_pp=Span(13, 14, 19),
    move_disabled=Span(15, 17, 18),
    party_name=Span(1, 3, 8),
    party_level=Span(1, 8, 11),
    party_status=Span(0, 8, 11),
    party_bar=Span(0, 12, 19),
    party_hp=Span(1, 12, 19),
    party_able=Span(1, 12, 20),
    summary_name=Span(1, 11, 16),
    summary_level=Span(1, 16, 19),
    summary_types=Span(10, 15, 19),
    summary_move=Span(10, 2, 10),
    typed=Span(2, 13, 18),
    case_key=Span(17, 2, 19),
    place=Span(1, 0, 10),
    fly_label=(Span(1, 5, 9), "へ とぶ"),
    fly_place=Span(1, 1, 5),
    dex_name_column=5,
    dex_action_column=12,
    text_speed_columns=(1, 8, 15),
    card_label="なまえ/",
    statuses={"ねむり": "SLP", "どく": "PSN", "やけど": "BRN", "こおり": "FRZ", "まひ": "PAR", "ひんし": "FNT"},
    able={"おぼえられる": True, "おぼえられない": False, "つかえる": True, "つかえない": False},
    yes="はい",
    pc="パソコン",
    floor=r"(ちか)?\d+かい",
)  # fmt: skip

LAYOUTS: dict[Language, Layout] = {"en": ENGLISH, "ja": JAPANESE}
