"""Describes how a release's menus and inventory differ from those of the first games."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pokemon.observation import BAG_KINDS, Pocket

Holding = Literal["bag", "money", "party", "health"]


@dataclass(frozen=True)
class MenuRules:
    """What the menu tools and the memory of the party and bag need to know of a release. Names are English."""

    # How many entries each pocket holds, in the order in which Right turns to them. A bag without pockets has None.
    pockets: Mapping[Pocket | None, int] = field(default_factory=lambda: {None: BAG_KINDS})
    field_moves: tuple[str, ...] = ("CUT", "FLY", "SURF", "STRENGTH", "FLASH", "DIG", "TELEPORT", "SOFTBOILED")
    gap_frames: int = 0  # for which the bare map may show between a full-screen menu and the one that opened it
    summary_turns: int = 0  # presses of Right that show the rest of a summary. With none, B turns its pages
    badges_on_card: int | None = None  # how many the trainer card's second page shows, if it has one
    named_boxes: bool = False  # the PC lists them by name, stays in a list after a move, and heals what it stores
    catching_restores_pp: bool = True
    repeating_moves: tuple[str, ...] = ("RAGE",)  # announced on turns that cost no PP
    untold: Mapping[str, tuple[Holding, ...]] = field(default_factory=dict)  # by map: what a speech may change unsaid

    @property
    def has_pockets(self) -> bool:
        return len(self.pockets) > 1
