"""Reads one running game for the overlay's panels."""

from calibration.screen import Screen
from common.errors import GbrigError
from hal.frame import HEIGHT, WIDTH, Frame
from mcp_server.overlay.health import verdict
from mcp_server.overlay.images import capture_preview, png_url
from mcp_server.overlay.meters import Meters
from mcp_server.running import RunningGame
from vision.serialise import as_dict

READING = ("scene", "screen", "map", "map_id", "player", "places", "text", "walkable", "npcs", "menu")


class GamePanels:
    """Makes the contents of the panels that show the game, on the overlay's thread.

    It holds the state's lock only to read, never while it encodes a picture.
    """

    def __init__(self, game: RunningGame, settle_frames: int) -> None:
        self.game = game
        self.own = game.plugin.panels(game.state, game.hal.capture, settle_frames)
        self._screen: Screen | None = None
        self._picture: str | None = None
        self._captured: Frame | None = None
        self._preview: dict[str, object] | None = None
        self._place: str | None = None
        self._meters = Meters(game)

    def moving(self) -> dict[str, object]:
        """Return the panels that change with each frame: the picture and the pad."""
        self.game.session.screen.draw_once()
        screen = self.game.state.screen()
        if screen is not self._screen:
            self._screen, self._picture = screen, png_url(screen.picture) if screen else None
        return {"picture": self._picture, "pad": sorted(self.game.hal.pad.held)}

    def story(self) -> dict[str, object]:
        """Return the game's title and place, the contents of its own panels, and the present objective."""
        seen = self.game.state.seen
        self._place = seen.map or (None if seen.scene in ("overworld", "title") else self._place)
        name, plugin = self.game.state.game, self.game.plugin
        game = {"name": name, "title": plugin.commentator().title(name), "signal": seen.scene != "no_signal"}
        game |= {"assist": self.game.state.assist}
        game |= {"place": self._place, "files": type(plugin).__name__ if self.own.files else None}
        return {"game": game | self.own.summary(), "portraits": self.own.portraits(), "objective": self._objective()}

    def instruments(self) -> dict[str, object]:
        """Return the panels that only the operator sees: the capture, what was read, the map and the rig's health."""
        state = self.game.state
        with state.lock:
            seen, frame, about = state.seen, self.game.hal.capture.latest(), state.describe_rig()
            panels = self.own.instruments()
        if frame and (self._captured is None or frame.data is not self._captured.data):
            self._captured, self._preview = frame, capture_preview(frame) or self._preview
        plain, rig = as_dict(seen), about | self._meters.read(about, seen, frame, self._screen)
        return panels | {
            "capture": self._preview and self._preview | {"game": self._rectangle()},
            "reading": {key: plain[key] for key in READING if key in plain},
            "rig": rig | verdict(rig),
        }

    def _objective(self) -> dict[str, object] | None:
        """Return the first open objective, or None if there is none or the journal cannot be read."""
        try:
            with self.game.state.lock:
                return self.game.state.journal.current()
        except (GbrigError, OSError):  # the agent is told what is wrong with its journal
            return None

    def _rectangle(self) -> list[float] | None:
        """Return where calibration found the game: left, top, width and height, in the capture's pixels."""
        found = self.game.calibration.profile.geometry
        return [found.left, found.top, WIDTH * found.scale_x, HEIGHT * found.scale_y] if found else None
