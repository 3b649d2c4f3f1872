"""Cuts pictures of the party from the screen, whenever it shows them."""

import math
from typing import NamedTuple

from calibration.screen import TILE
from hal.interface import Capture
from mcp_server.overlay.images import png_url
from pokemon.observation import Observation, Pokemon, ScreenName
from pokemon.observer import PokemonObserver


class PortraitArea(NamedTuple):
    """Where a screen shows a Pokémon's picture, in tiles. A picture of a higher rank replaces one of a lower."""

    rank: int
    column: int
    row: int
    side: int


ICON = PortraitArea(0, 1, 0, 2)
FROM_BEHIND = PortraitArea(1, 1, 5, 7)
ENEMY = PortraitArea(2, 12, 0, 7)
SUMMARY = PortraitArea(3, 1, 0, 7)
SCREENS = (ScreenName.PARTY, ScreenName.BATTLE_MENU, ScreenName.SUMMARY)
RECUT_FRAMES = 20  # a summary's picture is drawn after its text


class Portraits:
    """Keeps the best picture seen of each Pokémon. It waits `settle_frames` for the picture to catch up with RAM."""

    def __init__(self, state: PokemonObserver, capture: Capture, settle_frames: int) -> None:
        self._state, self._capture, self._settle_frames = state, capture, settle_frames
        self._cuts: dict[str, tuple[int, str]] = {}  # the rank and the picture
        self._shown: dict[str, PortraitArea] = {}
        self._due: float = 0
        state.on_look.append(self._see)

    def of(self, member: Pokemon) -> str | None:
        """Return the member's picture as a data URL, or None if none has been seen."""
        cut = self._cuts.get(member.species or "") or self._cuts.get(member.name or "")
        return cut[1] if cut else None

    def _see(self, seen: Observation) -> None:
        """Cut out the pictures on this screen, once it has been up for long enough."""
        shown, now = (
            _places(seen, self._state.facts.release.summary_picture_column) if seen.screen in SCREENS else {},
            self._state.now,
        )
        if shown != self._shown:
            self._shown, self._due = shown, now + self._settle_frames
        if shown and now >= self._due and self._picture_is_current():
            self._cut(shown)
            self._due = now + RECUT_FRAMES if seen.screen == ScreenName.SUMMARY else math.inf

    def _picture_is_current(self) -> bool:
        """Say whether the newest captured frame is recent enough to cut from. An emulator may not have drawn it."""
        if not self._settle_frames:
            return True
        frame = self._capture.latest()
        return frame is not None and frame.stamp >= self._due

    def _cut(self, shown: dict[str, PortraitArea]) -> None:
        """Store each Pokémon's picture from its area, unless that is blank or a better one is known."""
        if (screen := self._state.screen()) is None:
            return
        for name, (rank, column, row, side) in shown.items():
            area = slice(row * TILE, (row + side) * TILE), slice(column * TILE, (column + side) * TILE)
            shades = screen.shades[area]
            if rank >= self._cuts.get(name, (0,))[0] and shades.min() != shades.max():
                picture = screen.picture[area].copy()
                picture[shades == 0] = 255  # the page blends white away
                self._cuts[name] = rank, png_url(picture)


def _places(seen: Observation, summary_column: int) -> dict[str, PortraitArea]:
    """Return where this screen shows each Pokémon's picture, by species or name."""
    summary = SUMMARY._replace(column=summary_column)
    placed: list[tuple[Pokemon | None, PortraitArea]] = [(member, summary) for member in seen.pokemon]
    if seen.screen == ScreenName.PARTY:
        placed = [(member, ICON._replace(row=slot * ICON.side)) for slot, member in enumerate(seen.party or ())]
    elif seen.screen == ScreenName.BATTLE_MENU and seen.battle:
        placed = [(seen.battle.player, FROM_BEHIND), (seen.battle.enemy, ENEMY)]
    return {name: place for member, place in placed if member and (name := member.species or member.name)}
