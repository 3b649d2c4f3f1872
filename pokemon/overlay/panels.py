"""Fills the overlay's panels for a Pokémon game: the party, the badges, the way so far and the map."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from autopilot.panels import Panels, Way
from hal.interface import Capture
from pokemon.overlay.portraits import Portraits
from pokemon.overlay.region import way_so_far
from pokemon.state import PokemonState
from pokemon.vision.shadow import Shadow
from pokemon.world.drawing import explored
from vision.serialise import as_dict

STATIC = Path(__file__).parent / "static"
MEMBER = ("name", "species", "level", "hp", "max_hp", "hp_fraction", "status", "held_item")
BADGES_A_REGION = 8


class PokemonPanels(Panels):
    """Supplies the party, badges, money, time and enemy that static/game.js draws, and the maps of the overlay."""

    files = STATIC

    def __init__(self, state: PokemonState, capture: Capture, settle_frames: int, shadow: Shadow | None) -> None:
        self._state, self._shadow = state, shadow
        self._portraits = Portraits(state, capture, settle_frames)

    def summary(self) -> dict[str, object]:
        seen, facts = self._state.seen, self._state.known_facts
        plain = as_dict(seen)
        sides = plain.get("battle", {})
        return {
            "money": seen.money,
            "badges": _badges(facts.badges, seen.badges or ()) if facts else [],
            "time_of_day": seen.time_of_day,
            "weekday": seen.weekday,
            "party": [_member(member) for member in plain.get("party", ())],
            "unseen": [name for name in ("party", "money", "badges") if getattr(seen, name) is None],
            "fighter": sides.get("player", {}).get("name"),
            "enemy": _member(sides["enemy"]) if "enemy" in sides else None,
        }

    def portraits(self) -> list[str | None]:
        return [self._portraits.of(member) for member in self._state.seen.party or ()]

    def way(self) -> Way | None:
        facts, tracker = self._state.known_facts, self._state.map_tracker
        return way_so_far(facts, tracker.memory, here) if facts and (here := tracker.here) else None

    def instruments(self) -> dict[str, object]:
        if not (shadow := self._shadow):
            return {"map": self._map(), "shadow": None}
        tallies = {name: asdict(tally) for name, tally in shadow.summary().items()}
        return {"map": self._map(), "shadow": {"fields": tallies, "recent": list(shadow.recent)[::-1]}}

    def _map(self) -> dict[str, object] | None:
        """Return the present map as far as it has been seen, with the player and the route being walked."""
        state, map_tracker = self._state, self._state.map_tracker
        if (here := map_tracker.here) is None or state.known_facts is None:
            return None
        ground, cells = state.facts.maps[here.map_id], explored(state, here.map_id)
        return {
            "name": ground.name,
            "rows": ["".join(cells.get((x, y), "?") for x in range(ground.width)) for y in range(ground.height)],
            "player": [here.x, here.y],
            "path": [[x, y] for map_id, x, y in map_tracker.planned if map_id == here.map_id],
            "steps": len(map_tracker.planned),
        }


def _badges(all_badges: Sequence[str], won: Collection[str]) -> list[list[str | bool]]:
    """Return each badge's name and whether it is won. A second region's are left out until the first's are all won."""
    shown = all_badges if len(won) >= BADGES_A_REGION else all_badges[:BADGES_A_REGION]
    return [[name, name in won] for name in shown]


def _member(plain: dict[str, Any]) -> dict[str, Any]:
    """Return the fields of a Pokémon that its card shows."""
    return {key: plain[key] for key in MEMBER if key in plain}
