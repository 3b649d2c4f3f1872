"""What the overlay's panels show of one running game."""

from dataclasses import asdict
from typing import Any

from autopilot.world.drawing import explored
from calibration.screen import Screen
from gen1.observation import Observation
from gen1.serialise import as_dict
from hal.errors import GbrigError
from hal.frame import HEIGHT, WIDTH, Frame
from mcp_server.game import Game
from mcp_server.overlay.health import verdict
from mcp_server.overlay.images import capture_preview, png_url
from mcp_server.overlay.meters import Meters
from mcp_server.overlay.portraits import Portraits
from mcp_server.overlay.region import way_so_far

MEMBER = ("name", "species", "level", "hp", "max_hp", "hp_fraction", "status")
READING = ("scene", "screen", "map", "map_id", "player", "places", "text", "walkable", "npcs", "menu")


class GamePanels:
    """For one thread other than the play loop's. It holds the watcher's lock only to read, never to encode."""

    def __init__(self, game: Game, settle_frames: int) -> None:
        self.game = game
        self._portraits = Portraits(game, settle_frames)
        self._screen: Screen | None = None
        self._picture: str | None = None
        self._captured: Frame | None = None
        self._preview: dict[str, object] | None = None
        self._place: str | None = None
        self._meters = Meters(game)
        self.surveyor = game.watcher.surveyor

    def moving(self) -> dict[str, object]:
        self.game.session.draw_once()
        screen = self.game.watcher.screen()
        if screen is not self._screen:
            self._screen, self._picture = screen, png_url(screen.colours) if screen else None
        return {"picture": self._picture, "pad": sorted(self.game.hal.pad.held)}

    def story(self) -> dict[str, object]:
        watcher = self.game.watcher
        seen, facts = watcher.seen, watcher.known_facts
        plain, party = as_dict(seen), seen.party or ()
        self._place = seen.map or (None if seen.scene in ("overworld", "title") else self._place)
        sides = plain.get("battle", {})
        game = {
            "name": watcher.game,
            "signal": seen.scene != "no_signal",
            "place": self._place,
            "money": seen.money,
            "badges": [[name, name in (seen.badges or ())] for name in facts.badges] if facts else [],
            "party": [_member(member) for member in plain.get("party", ())],
            "unseen": [name for name in ("party", "money", "badges") if getattr(seen, name) is None],
            "fighter": sides.get("player", {}).get("name"),
            "enemy": _member(sides["enemy"]) if "enemy" in sides else None,
        }
        return {"game": game, "portraits": [self._portraits.of(one) for one in party], "objective": self._objective()}

    def way(self) -> dict[str, object]:
        facts, here = self.game.watcher.known_facts, self.surveyor.here
        return {"way": way_so_far(facts, self.surveyor.memory, here) if facts and here else None}

    def instruments(self) -> dict[str, object]:
        watcher, shadow = self.game.watcher, self.game.shadow
        with watcher.lock:
            seen, frame, about = watcher.seen, self.game.hal.capture.latest(), watcher.rig.facts()
            panels: dict[str, object] = {"map": self._map(seen), "shadow": None}
            if shadow:
                tallies = {name: asdict(tally) for name, tally in shadow.summary().items()}
                panels["shadow"] = {"fields": tallies, "recent": list(shadow.recent)[::-1]}
        if frame and (self._captured is None or frame.data is not self._captured.data):
            self._captured, self._preview = frame, capture_preview(frame) or self._preview
        plain, rig = as_dict(seen), about | self._meters.read(about, seen, frame, self._screen)
        return panels | {
            "capture": self._preview and self._preview | {"game": self._rectangle()},
            "reading": {key: plain[key] for key in READING if key in plain},
            "rig": rig | verdict(rig),
        }

    def _objective(self) -> dict[str, object] | None:
        try:
            with self.game.watcher.lock:
                return self.game.watcher.journal.current()
        except (GbrigError, OSError):  # the agent is told what is wrong with its journal
            return None

    def _map(self, seen: Observation) -> dict[str, object] | None:
        watcher, surveyor = self.game.watcher, self.surveyor
        if (here := surveyor.here) is None or watcher.known_facts is None:
            return None
        ground, cells = watcher.facts.maps[here.map_id], explored(watcher, here.map_id)
        return {
            "name": ground.name,
            "rows": ["".join(cells.get((x, y), "?") for x in range(ground.width)) for y in range(ground.height)],
            "player": [here.x, here.y],
            "path": [[x, y] for map_id, x, y in surveyor.planned if map_id == here.map_id],
            "steps": len(surveyor.planned),
        }

    def _rectangle(self) -> list[float] | None:
        """Where calibration has found the game: left, top, width and height, in the capture's pixels."""
        found = self.game.calibration.profile.geometry
        return [found.left, found.top, WIDTH * found.scale_x, HEIGHT * found.scale_y] if found else None


def _member(plain: dict[str, Any]) -> dict[str, Any]:
    return {key: plain[key] for key in MEMBER if key in plain}
