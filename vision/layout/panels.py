"""Finds the plain rectangles that lines of writing stand on: text boxes, menus and status bars.

The thresholds were chosen by trial.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.screen import Mask, Screen
from hal.frame import HEIGHT, WIDTH
from vision.text.lines import Box, Line

Colours = NDArray[np.uint32]  # one number for each pixel

_BLANK_SHARE = 0.8  # of ground, in a row that has at most a cursor or a portrait
_WRITTEN_SHARE = 0.35  # of ground, in a row of writing that was not read. A frame's row has less
_MAX_WRITTEN_ROWS = 10
_CORNER = 4  # pixels that a frame's corner may reach into its panel
_FRAME_PIXELS = 2
_MAX_PROMPT_EDGES = 48  # a frame has several hundred
_MIN_INK_PIXELS = 8
_MARGIN_ROWS = 4  # above and below a line, in which to look for the panel's full width


@dataclass(frozen=True, slots=True)
class Panel:
    """A rectangle of one background colour, with the lines on it."""

    box: Box
    ground: int  # its colour, as `packed` gives it
    lines: tuple[Line, ...]


def packed(screen: Screen) -> Colours:
    """Return the screen with each pixel's colour as one number."""
    return np.asarray(cv2.cvtColor(screen.colours, cv2.COLOR_BGR2BGRA)).view(np.uint32)[..., 0]


def pixels(box: Box, margin: int = 0) -> tuple[slice, slice]:
    """Return the slices of rows and columns that cut a box, with a margin, out of a picture."""
    return slice(max(box.y - margin, 0), box.bottom + margin), slice(max(box.x - margin, 0), box.right + margin)


def holds(outer: Box, inner: Box) -> bool:
    """Say whether the middle of `inner` lies in `outer`."""
    return outer.x <= inner.x + inner.width // 2 < outer.right and outer.y <= inner.y + inner.height // 2 < outer.bottom


def part_within(line: Line, box: Box) -> Line | None:
    """Return the part of a line that lies in a box, or None if none does."""
    text, glyphs, start = "", [], 0
    for glyph in line.glyphs:
        end = start + line.text.startswith(" ", start) + len(glyph.character)
        if holds(box, glyph.box):
            text += line.text[start:end]
            glyphs.append(glyph)
        start = end
    return (
        replace(line, text=text.strip(), box=Box.around(one.box for one in glyphs), glyphs=tuple(glyphs))
        if glyphs
        else None
    )


def ground_of(colours: Colours, line: Line) -> int:
    """Return the colour that a line is written on: the commonest just around it."""
    around = colours[pixels(line.box, 1)]
    values, counts = np.unique(np.concatenate([around[0], around[-1], around[:, 0], around[:, -1]]), return_counts=True)
    return int(values[counts.argmax()])


def find_panels(colours: Colours, lines: Sequence[Line]) -> list[Panel]:
    """Group the lines by the rectangle that they stand on, from the top. One on scenery has a panel to itself."""
    grounds = {line.box: ground_of(colours, line) for line in lines}
    masks = {ground: colours == ground for ground in grounds.values()}
    for box, ground in grounds.items():
        masks[ground][pixels(box)] = True
    panels, left = [], sorted(lines, key=lambda line: -line.box.width)
    while left:
        ground = grounds[left[0].box]
        box = _grown(masks[ground], left[0].box)
        inside = {line.box for line in left if holds(box, line.box)}
        panels.append(Panel(box, ground, tuple(line for line in lines if line.box in inside)))
        left = [line for line in left if line.box not in inside]
    return sorted(panels, key=lambda panel: panel.box.y)


def bare_panel(colours: Colours, box: Box) -> Panel | None:
    """Return the panel, with no lines, that has grown from the top of a place where one stood before, if any does."""
    strip = Box(box.x + _CORNER, box.y + 1, box.width - 2 * _CORNER, 1)
    ground = int(colours[strip.y, strip.x])
    if (colours[pixels(strip)] == ground).mean() < _BLANK_SHARE:
        return None
    return Panel(_grown(colours == ground, strip), ground, ())


def frame_of(colours: Colours, box: Box) -> Mask | None:
    """Return the drawing around a box, the same in any palette, or None if the screen's edge cuts it off."""
    if min(box.x, box.y, WIDTH - box.right, HEIGHT - box.bottom) < _FRAME_PIXELS:
        return None
    around = colours[pixels(box, _FRAME_PIXELS)]
    edges = np.stack([around[1:, 1:] != around[1:, :-1], around[1:, 1:] != around[:-1, 1:]])
    edges[:, _FRAME_PIXELS:-_FRAME_PIXELS, _FRAME_PIXELS:-_FRAME_PIXELS] = False
    return np.asarray(edges, np.bool_)


def has_frame(colours: Colours, box: Box, drawing: Mask | None) -> bool:
    """Say whether a box has this frame around it, but for a prompt that may blink on it."""
    return drawing is not None and int(np.count_nonzero(frame_of(colours, box) != drawing)) <= _MAX_PROMPT_EDGES


def has_ink(colours: Colours, panel: Panel) -> bool:
    """Say whether anything is drawn on a panel, away from its corners."""
    x, y, width, height = panel.box
    inside = colours[pixels(Box(x + _CORNER, y + 2, width - 2 * _CORNER, height - 4))]
    return bool(np.count_nonzero(inside != panel.ground) >= _MIN_INK_PIXELS)


def _grown(is_ground: Mask, line: Box) -> Box:
    """Return the rectangle of ground around a line. Scenery of the same colour that touches it is left out."""
    top, bottom = _rows(is_ground[:, line.x : line.right].mean(axis=1).tolist(), line)
    beside = is_ground[max(top, line.y - _MARGIN_ROWS) : min(bottom, line.bottom + _MARGIN_ROWS)]
    # A cursor or a portrait blocks some rows, and a few may run on into the scenery.
    left = line.x - _usual_run(beside[:, : line.x][:, ::-1])
    right = line.right + _usual_run(beside[:, line.right :])
    top, bottom = _rows(is_ground[:, left:right].mean(axis=1).tolist(), line)
    return Box(left, top, right - left, bottom - top)


def _usual_run(rows: Mask) -> int:
    """Return how far the ground reaches from the first column, in the row where it reaches second farthest."""
    runs = np.sort(np.logical_and.accumulate(rows, axis=1).sum(axis=1))
    return int(runs[-2:][0])


def _rows(shares: list[float], line: Box) -> tuple[int, int]:
    """Return the first row of the panel around a line, and the first after it, from each row's share of ground."""
    return line.y - _reach(shares[: line.y][::-1]), line.bottom + _reach(shares[line.bottom :])


def _reach(shares: list[float]) -> int:
    """Return how many of these rows, from the first, belong to the panel."""
    reach = 0
    for row, share in enumerate(shares):
        if share < _WRITTEN_SHARE or row - reach > _MAX_WRITTEN_ROWS:
            break
        if share >= _BLANK_SHARE:
            reach = row + 1
    return reach
