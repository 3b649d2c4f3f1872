"""Fills the overlay's panels for a game with no pack: the stitched map, with what has been found on it."""

from itertools import pairwise
from typing import Any

import cv2

from autopilot.mapping import drawing
from autopilot.mapping.chart import Chart
from autopilot.mapping.tracker import WalkTracker
from autopilot.observer import Observer
from autopilot.panels import Panels, Way

MAX_SIDE = 640  # of the part of an area that the stream shows, in the game's pixels


class MapPanels(Panels):
    """Supplies the stream's picture of the present area, and the operator's chart of its ground and walls."""

    def __init__(self, observer: Observer[Any], tracker: WalkTracker) -> None:
        self._observer, self._tracker = observer, tracker

    def summary(self) -> dict[str, object]:
        place = self._tracker.last_place
        return {"place": f"Area {place.area}"} if place else {}

    def way(self) -> Way | None:
        with self._observer.lock:
            if not (here := self._tracker.last_place):
                return None
            sheet, planned = drawing.annotated(self._tracker.memory, here, MAX_SIDE), self._tracker.planned
        for start, end in pairwise(spot for spot in planned if spot.area == here.area):
            cv2.line(sheet.picture, sheet.at(start), sheet.at(end), drawing.ROUTE, 2 * sheet.scale)
        return Way(sheet.picture, sheet.at(here))

    def instruments(self) -> dict[str, object]:
        memory, here = self._tracker.memory, self._tracker.last_place
        if not here:
            return super().instruments()
        chart = Chart(memory, memory.rules(), here.area)
        shown = {
            "name": f"Area {here.area}",
            "rows": drawing.symbols(memory, chart, None),
            "player": chart.index(here)[::-1],
            "path": [chart.index(spot)[::-1] for spot in self._tracker.planned if spot.area == here.area],
            "steps": len(self._tracker.planned),
        }
        return {"map": shown, "shadow": None}
