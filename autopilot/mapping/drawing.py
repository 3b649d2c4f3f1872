"""Shows the map of a game with no pack: as text, and as a picture with a labelled grid."""

import cv2
import numpy as np

from autopilot.mapping.chart import MARGIN_NODES, Chart
from autopilot.mapping.ground import Surface
from autopilot.mapping.memory import MapMemory
from autopilot.mapping.places import TILE, Spot
from hal.frame import Pixels
from vision.motion.view import Point

SYMBOLS = {
    Surface.UNSEEN: " ",
    Surface.GROUND: ".",
    Surface.PROMISING: "?",
    Surface.UNTRIED: "?",
    Surface.DOUBTFUL: "?",
    Surface.WALL: "#",
    Surface.DOOR: "D",
}
LEGEND = "@ you, . ground, # wall, ? untried, D door, o thing, ! text, space unseen. x = left + column * square"
MAX_COLUMNS, MAX_ROWS = 100, 80  # of text; a larger area is cut to the part around the player
MAX_SIDE = 1280  # of a picture, in pixels; models scale a larger one down
MIN_GRID_GAP = 64  # between the grid's lines in the picture, so that their labels fit
RULER = 36  # the margin with the labels
UNSEEN, INK, PAPER = (40, 26, 22), (0, 0, 0), (255, 255, 255)  # BGR
PLAYER, DOOR, THING, WALL, ROUTE = (110, 60, 255), (40, 190, 255), (230, 230, 60), (40, 40, 220), (90, 230, 160)


def symbols(memory: MapMemory, chart: Chart, player: Spot | None) -> list[str]:
    """Return a row of symbols for each row of a chart's nodes."""
    grid = np.array([SYMBOLS[surface] for surface in Surface])[chart.surface]
    grid[chart.near((spot for _, spot in memory.things()), 0)] = "o"
    grid[chart.near((spot for spot, _ in memory.words()), 0)] = "!"
    grid[chart.near((door.spot for door in chart.doors), 0)] = "D"
    grid[chart.near([player] if player else [], 0)] = "@"
    return ["".join(row) for row in grid.tolist()]


def as_text(memory: MapMemory, centre: Spot, player: Spot | None) -> dict[str, object]:
    """Return the area around `centre` as rows of symbols, with what turns a row and column into pixels."""
    chart = Chart(memory, memory.rules(), centre.area)
    rows, columns = (
        _window(at, MARGIN_NODES - 1, size - MARGIN_NODES + 1, limit)
        for at, size, limit in zip(chart.index(centre), chart.shape, (MAX_ROWS, MAX_COLUMNS), strict=True)
    )
    corner = chart.spot(rows.start, columns.start)
    lines = [line[columns].rstrip() for line in symbols(memory, chart, player)[rows]]
    return {"left": corner.x, "top": corner.y, "square": chart.lattice.pitch, "rows": lines, "legend": LEGEND}


def stitched(memory: MapMemory, centre: Spot, max_side: int) -> tuple[Point, Pixels]:
    """Return the top left corner and the picture of the area around `centre`."""
    left, top, colours, seen = memory.atlas.areas[centre.area].picture()
    rows = _window(centre.y - top, 0, seen.shape[0], max_side)
    columns = _window(centre.x - left, 0, seen.shape[1], max_side)
    picture = np.where(seen[rows, columns, None], colours[rows, columns], np.array(UNSEEN, np.uint8))
    return (left + columns.start, top + rows.start), picture


def annotated(memory: MapMemory, centre: Spot, max_side: int) -> "Sheet":
    """Return the stitched picture with the walls, doors and things marked on it."""
    sheet = Sheet(*stitched(memory, centre, max_side))
    chart = Chart(memory, memory.rules(), centre.area)
    for row, column in np.argwhere(chart.has(Surface.WALL)).tolist():
        sheet.dot(chart.spot(row, column), WALL)
    for spot in (spot for _, spot in memory.things() if spot.area == centre.area):
        sheet.ring(spot, THING)
    for door in chart.doors:
        sheet.ring(door.spot, DOOR, f"to {door.to.area}")
    return sheet


def as_picture(memory: MapMemory, centre: Spot, player: Spot | None) -> Pixels:
    """Return the area around `centre` as a picture, under a grid that is labelled in the area's pixels."""
    sheet = annotated(memory, centre, MAX_SIDE - RULER)
    if player and player.area == centre.area:
        sheet.ring(player, PLAYER, "you")
    return sheet.with_grid()


class Sheet:
    """An enlarged picture of an area, to be drawn on in the area's own pixels."""

    def __init__(self, corner: Point, picture: Pixels) -> None:
        self.corner, self.scale = corner, min(max((MAX_SIDE - RULER) // max(picture.shape[:2]), 1), 3)
        self.picture = picture.repeat(self.scale, 0).repeat(self.scale, 1)

    def at(self, spot: Spot) -> Point:
        """Return where a place lies in the picture."""
        return (spot.x - self.corner[0]) * self.scale, (spot.y - self.corner[1]) * self.scale

    def dot(self, spot: Spot, colour: tuple[int, int, int]) -> None:
        cv2.circle(self.picture, self.at(spot), self.scale, colour, cv2.FILLED)

    def ring(self, spot: Spot, colour: tuple[int, int, int], label: str = "") -> None:
        (x, y), radius = self.at(spot), TILE * self.scale
        for ink, thickness in (INK, 4), (colour, 2):
            cv2.circle(self.picture, (x, y), radius, ink, thickness, cv2.LINE_AA)
        if label:
            _write(self.picture, label, (x, y - radius - 8), colour)

    def with_grid(self) -> Pixels:
        """Return the picture under a grid, with each line's x or y in a margin."""
        gap = next(gap for gap in (32, 64) if gap * self.scale >= MIN_GRID_GAP)
        ruled = np.pad(self.picture, ((RULER // 2, 0), (RULER, 0), (0, 0)))
        for axis, margin in enumerate((RULER, RULER // 2)):
            first, lines = self.corner[axis], ruled.swapaxes(0, 1 - axis)
            for value in range(first + -first % gap, first + (len(lines) - margin) // self.scale, gap):
                at = margin + (value - first) * self.scale
                lines[at, ::2], lines[at, 1::2] = PAPER, INK
                _write(ruled, str(value), (RULER // 2, at) if axis else (at, RULER // 4), PAPER)
        return ruled


def _write(picture: Pixels, text: str, centre: Point, colour: tuple[int, int, int]) -> None:
    """Write a label on a dark plate."""
    font = cv2.FONT_HERSHEY_SIMPLEX, 0.4
    (width, height), _ = cv2.getTextSize(text, *font, 1)
    x, y = centre[0] - width // 2, centre[1] + height // 2
    cv2.rectangle(picture, (x - 1, y - height - 1), (x + width + 1, y + 2), INK, cv2.FILLED)
    cv2.putText(picture, text, (x, y), *font, colour, 1, cv2.LINE_AA)


def _window(centre: int, start: int, stop: int, limit: int) -> slice:
    """Return the part of a range around `centre` that is at most `limit` long."""
    first = max(start, min(centre - limit // 2, stop - limit))
    return slice(first, min(stop, first + limit))
