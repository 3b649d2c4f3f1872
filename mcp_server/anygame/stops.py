"""Watches the screen during a script for what should end it early."""

from collections.abc import Callable
from typing import Any

from autopilot.profiles.area import differ
from autopilot.profiles.hud import Hud
from autopilot.profiles.script import StopCondition
from autopilot.result import Stop
from autopilot.state import GameState
from calibration.screen import Screen
from mcp_server.anygame.pattern import Pattern

Check = Callable[[Screen], None]  # raises Stop. Its first screen is the one that later ones are compared with


class StopWatcher:
    """Checks a script's stop conditions. Making it raises BadInput for a bad pattern or region."""

    def __init__(self, state: GameState[Any], stops: tuple[StopCondition, ...]) -> None:
        self._state = state
        makers = {"text": _new_text, "change": _change}
        self._checks = [(stop.frame, makers[stop.kind](state.hud, stop.subject)) for stop in stops]

    def check(self, shown_frame: int) -> None:
        """Raise Stop if a condition is met. `shown_frame` is the frame of the script that the picture now shows."""
        due = [check for frame, check in self._checks if frame <= shown_frame]
        if due and self._state.seen.scene != "no_signal" and (screen := self._state.screen()):
            for check in due:
                check(screen)


def _change(hud: Hud, region: str) -> Check:
    """Return a check that stops the script when a region differs from how it first was."""
    area = hud.region(region)
    first: Screen | None = None

    def check(screen: Screen) -> None:
        nonlocal first
        first = first or screen
        if screen is not first and differ(first, screen, area):
            raise Stop("interrupted", f"The script stopped, since the region {region} changed.", cause="region_changed")

    return check


def _new_text(hud: Hud, source: str) -> Check:
    """Return a check that stops the script when a pattern matches in lines that were not there at first."""
    pattern = Pattern(source)
    standing: set[str] | None = None
    last: Screen | None = None

    def check(screen: Screen) -> None:
        nonlocal standing, last
        if screen is last:
            return
        last, texts = screen, [text.splitlines() for text in hud.texts(screen)]
        lines = {line for text in texts for line in text}
        standing = lines if standing is None else standing & lines
        matched = pattern.search_any("\n".join(line for line in text if line not in standing) for text in texts)
        if matched is not None:
            raise Stop("interrupted", f"The script stopped, since this text appeared: {matched}", cause="text_appeared")

    return check
