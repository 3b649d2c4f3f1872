"""Finds a menu by what changed when its cursor moved, where one picture could not tell.

The thresholds were chosen by trial.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from calibration.screen import TILE, Screen
from vision.layout.menus import Choices, gutter, options_around
from vision.layout.panels import Colours, ground_of, packed, pixels
from vision.text.lines import Line

_MIN_CURSOR_PIXELS = 6
_MIN_RECOLOURED = 0.15  # of a line's pixels, when it is highlighted


def moved_cursor(before: Screen, after: Screen, lines: Sequence[Line]) -> Choices | None:
    """Return the menu in which a mark or a highlight has gone from one of these lines to another, or None."""
    if len(lines) < 2:
        return None
    old, new = packed(before), packed(after)
    pair = _mark_moved(old, new, lines) or _highlight_moved(old, new, lines)
    if not pair:
        return None
    left, reached = pair
    options = {*options_around(reached, lines), left}
    ordered = tuple(line for line in lines if line in options)
    return Choices(ordered, ordered.index(reached))


def _mark_moved(old: Colours, new: Colours, lines: Sequence[Line]) -> tuple[Line, Line] | None:
    """Return the line whose margin has lost a drawing, and the one whose margin has gained it.

    A drawing's colours are rarer in the margins than those that it covers.
    """
    margins = [(_margin(old, line), _margin(new, line)) for line in lines]
    colours, counts = np.unique(np.concatenate([one for pair in margins for one in pair]), return_counts=True)
    usage = [[counts[np.searchsorted(colours, one)] for one in pair] for pair in margins]
    gains = sorted((int(np.sign(before - after).sum()), index) for index, (before, after) in enumerate(usage))
    (loss, left), *others, (gain, reached) = gains
    is_clear = min(gain, -loss) >= max([_MIN_CURSOR_PIXELS, *(2 * abs(change) for change, _ in others)])
    return (lines[left], lines[reached]) if is_clear else None


def _margin(colours: Colours, line: Line) -> Colours:
    """Return the pixels left of a line, where a cursor may be."""
    box = gutter(line)
    return colours[box.y : box.bottom, max(box.x - TILE, 0) : box.right].ravel()


def _highlight_moved(old: Colours, new: Colours, lines: Sequence[Line]) -> tuple[Line, Line] | None:
    """Return the line that has gone back to the usual colours, and the one that has left them."""
    changed = [line for line in lines if (old[pixels(line.box)] != new[pixels(line.box)]).mean() >= _MIN_RECOLOURED]
    if len(changed) != 2 or _palette(old, changed[0]) != _palette(new, changed[1]):
        return None
    usage = Counter(_palette(new, line) for line in lines)
    reached, left = sorted(changed, key=lambda line: usage[_palette(new, line)])
    return (left, reached) if usage[_palette(new, reached)] < usage[_palette(new, left)] else None


def _palette(colours: Colours, line: Line) -> tuple[int, frozenset[int]]:
    """Return the colour that a line is written on, and all the colours in its box."""
    return ground_of(colours, line), frozenset(np.unique(colours[pixels(line.box)]).tolist())
