"""Lists the doors, things and words that have been found in a game with no pack."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

import numpy as np

from autopilot.mapping.chart import Chart
from autopilot.mapping.ground import Surface
from autopilot.mapping.memory import SAME_DOOR_PIXELS, MapMemory
from autopilot.mapping.places import Spot

MAX_LISTED = 16  # of each sort, the nearest first


class Finding(NamedTuple):
    """A door, a thing or some words, with the fields that a reply gives beside its place."""

    sort: Literal["doors", "things", "words"]
    spot: Spot
    about: Mapping[str, object]

    @property
    def identity(self) -> object:
        """What stays the same while a thing moves about, or a door is found more exactly."""
        return self.sort, self.spot if "untried" in self.about else self.spot.area, next(iter(self.about.values()))


def findings(memory: MapMemory, names: Mapping[int, str], area: int | None) -> Iterator[Finding]:
    """Yield all that has been found, and the places in `area` that look like a door."""
    doors = memory.doors()
    for door in doors:
        yield Finding("doors", door.spot, {"to_area": door.to.area} | ({"guess": True} if door.is_guess else {}))
    for kind, spot in memory.things():
        yield Finding("things", spot, {"kind": str(kind)} | ({"name": names[kind]} if kind in names else {}))
    yield from (Finding("words", spot, {"text": text}) for spot, text in memory.words())
    if area is not None:
        chart, listed_doors = Chart(memory, memory.rules(), area), [door.spot for door in doors]
        for row, column in np.argwhere(chart.has(Surface.DOOR) & ~chart.trodden).tolist():
            spot = chart.spot(row, column)
            if not any(spot.is_near(other, SAME_DOOR_PIXELS // 2) for other in listed_doors):
                listed_doors.append(spot)
                yield Finding("doors", spot, {"untried": True})


def listed(found: Iterable[Finding], centre: Spot) -> dict[str, object]:
    """Return findings as a reply's fields, the nearest to `centre` first, and each text once.

    One in another area names it.
    """
    sorts: dict[str, list[dict[str, object]]] = {}
    found = {one.identity if one.sort == "words" else index: one for index, one in enumerate(found)}.values()
    for sort, spot, about in sorted(found, key=lambda one: (one.spot.area != centre.area, centre.distance(one.spot))):
        area = {} if spot.area == centre.area else {"area": spot.area}
        sorts.setdefault(sort, []).append({**area, "x": spot.x, "y": spot.y, **about})
    return {sort: entries[:MAX_LISTED] for sort, entries in sorts.items()}
