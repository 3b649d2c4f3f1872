"""Reading one screen, with no memory of others."""

from collections.abc import Sequence
from pathlib import Path

from calibration.screen import Screen
from gen1.observation import Observation
from vision.glance import Glance
from vision.overworld import describe, with_position
from vision.pack import Library

_OUT_OF_PLACE, _OFF_THE_GRID = 0.7, 0.25  # the score of known tiles with no layout to bear them out


class ScreenReader:
    """It finds the game among `games`, or among all the packs: those shipped, and those learnt into `state_dir`."""

    def __init__(self, games: Sequence[str] | None = None, state_dir: Path | None = None) -> None:
        self.library = Library(games, state_dir)

    def read(self, screen: Screen) -> Observation:
        glance = Glance(screen, self.library)
        fit = glance.fit
        if (seen := glance.writing) and fit and fit.complete:
            seen = with_position(seen, fit.view.pack.facts, fit.positions, fit.view.player)
        seen = seen or (describe(fit) if fit else None)
        return glance.named(seen) if seen else glance.unreadable

    def judge(self, screen: Screen) -> float:
        """From 0 to 1, how well this is cut out of a capture: its tiles are known, and they lie where they should."""
        glance = Glance(screen, self.library)
        if not glance.known_share:
            return 0.0
        least = _OUT_OF_PLACE if (glance.tiling.left, glance.tiling.top) == (0, 0) else _OFF_THE_GRID
        return glance.known_share * (least + (1 - least) * _layout(glance))


def _layout(glance: Glance) -> float:
    """A window that is off by whole tiles knows as many of them, but has the boxes or the player out of place."""
    if seen := glance.writing:
        panels = (seen.battle.enemy, seen.battle.player) if seen.battle else ()
        signs = (seen.dialogue_lines, seen.screen, seen.menu, seen.party, *panels)
        return min(1.0, 0.4 + 0.2 * sum(map(bool, signs)))
    return float(any(view.player and view.player.role in ("player", "bicycle", "surf") for view in glance.views))
