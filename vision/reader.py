"""Reading one screen, with no memory of others."""

from collections.abc import Sequence
from pathlib import Path

from calibration.screen import Screen
from gen1.observation import Observation
from vision.glance import Glance
from vision.overworld import describe, with_position
from vision.pack import Library

_LAYOUT_WEIGHT = 0.3


class ScreenReader:
    """It finds the game among `games`, or among all the packs: those shipped, and those learnt into `state_dir`."""

    def __init__(self, games: Sequence[str] | None = None, state_dir: Path | None = None) -> None:
        self.library = Library(games, state_dir)

    def read(self, screen: Screen) -> Observation:
        glance = Glance(screen, self.library)
        fit = glance.search()
        if (seen := glance.writing) and fit and fit.complete:
            seen = with_position(seen, fit.view.pack.facts, fit.positions, fit.view.player)
        seen = seen or (describe(fit) if fit else None)
        return glance.named(seen) if seen else glance.unreadable

    def judge(self, screen: Screen) -> float:
        """From 0 to 1, how well this is cut out of a capture: its tiles are known, and they lie where they should."""
        glance = Glance(screen, self.library)
        if not glance.known_share:
            return 0.0
        return glance.known_share * (1 - _LAYOUT_WEIGHT + _LAYOUT_WEIGHT * _layout(glance))


def _layout(glance: Glance) -> float:
    """A window that is off by whole tiles knows as many of them, but has the boxes or the player out of place."""
    if seen := glance.writing:
        panels = (seen.battle.enemy, seen.battle.player) if seen.battle else ()
        signs = (seen.dialogue_lines, seen.screen, seen.menu, seen.party, *panels)
        return min(1.0, 0.4 + 0.2 * sum(map(bool, signs)))
    return float(any(view.player and view.player.role in ("player", "bicycle", "surf") for view in glance.views()))
