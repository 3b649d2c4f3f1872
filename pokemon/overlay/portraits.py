"""Pictures of the party, cut from the screen whenever it shows them."""

import math
from typing import NamedTuple

from calibration.screen import TILE
from hal.interface import Capture
from mcp_server.overlay.images import png_url
from pokemon.observation import Observation, Pokemon, ScreenName
from pokemon.observer import PokemonObserver


class PortraitSpot(NamedTuple):
    """Where a picture stands, in tiles. One of a higher rank replaces one of a lower."""

    rank: int
    column: int
    row: int
    side: int


ICON, FROM_BEHIND, ENEMY, SUMMARY = (
    PortraitSpot(0, 1, 0, 2),
    PortraitSpot(1, 1, 5, 7),
    PortraitSpot(2, 12, 0, 7),
    PortraitSpot(3, 1, 0, 7),
)
SCREENS = (ScreenName.PARTY, ScreenName.BATTLE_MENU, ScreenName.SUMMARY)
RECUT_FRAMES = 20  # a summary's picture is drawn after its text


class Portraits:
    """`settle_frames` is how far the observation can run ahead of the picture."""

    def __init__(self, state: PokemonObserver, capture: Capture, settle_frames: int) -> None:
        self._state, self._capture, self._settle_frames = state, capture, settle_frames
        self._cuts: dict[str, tuple[int, str]] = {}  # the rank and the picture
        self._shown: dict[str, PortraitSpot] = {}
        self._due: float = 0
        state.on_look.append(self._see)

    def of(self, member: Pokemon) -> str | None:
        cut = self._cuts.get(member.species or "") or self._cuts.get(member.name or "")
        return cut[1] if cut else None

    def _see(self, seen: Observation) -> None:
        shown, now = _places(seen) if seen.screen in SCREENS else {}, self._state.now
        if shown != self._shown:
            self._shown, self._due = shown, now + self._settle_frames
        if shown and now >= self._due and self._picture_is_current():
            self._cut(shown)
            self._due = now + RECUT_FRAMES if seen.screen == ScreenName.SUMMARY else math.inf

    def _picture_is_current(self) -> bool:
        """An emulator leaves frames undrawn when nothing reads them."""
        if not self._settle_frames:
            return True
        frame = self._capture.latest()
        return frame is not None and frame.stamp >= self._due

    def _cut(self, shown: dict[str, PortraitSpot]) -> None:
        if (screen := self._state.screen()) is None:
            return
        for name, (rank, column, row, side) in shown.items():
            area = slice(row * TILE, (row + side) * TILE), slice(column * TILE, (column + side) * TILE)
            shades = screen.shades[area]
            if rank >= self._cuts.get(name, (0,))[0] and shades.min() != shades.max():
                picture = screen.colours[area].copy()
                picture[shades == 0] = 255  # the page blends white away
                self._cuts[name] = rank, png_url(picture)


def _places(seen: Observation) -> dict[str, PortraitSpot]:
    placed: list[tuple[Pokemon | None, PortraitSpot]] = [(member, SUMMARY) for member in seen.pokemon]
    if seen.screen == ScreenName.PARTY:
        placed = [(member, ICON._replace(row=slot * ICON.side)) for slot, member in enumerate(seen.party or ())]
    elif seen.screen == ScreenName.BATTLE_MENU and seen.battle:
        placed = [(seen.battle.player, FROM_BEHIND), (seen.battle.enemy, ENEMY)]
    return {name: place for member, place in placed if member and (name := member.species or member.name)}
