"""The overlay's page for `gbrig scout`: each scout's screen and map, side by side."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from hal.interface import FRAMES_PER_SECOND
from mcp_server.overlay.feed import Feed
from mcp_server.overlay.images import png_url
from mcp_server.overlay.routes import page_routes, static_routes
from mcp_server.web.settings import Address, WebSettings
from mcp_server.web.site import published
from mcp_server.web.tokens import Tokens
from pokemon.overlay.panels import STATIC
from pokemon.scouting.base import Base, Standing
from pokemon.scouting.dispatch import CRASHED


class ScoutPage:
    """Publishes the scouts' progress to their page."""

    def __init__(self, base: Base, feed: Feed, origin: str) -> None:
        self.origin = origin
        self._base, self._feed = base, feed

    def update(self) -> None:
        """Publish the present progress, if anybody is watching."""
        self._base.wants_pictures = bool(self._feed.viewers)
        if self._feed.viewers:
            self._publish(finished=False)

    def finish(self) -> None:
        """Publish the final result. An open page keeps it after the server has gone."""
        self._publish(finished=True)

    def _publish(self, *, finished: bool) -> None:
        base = self._base
        self._feed.publish(
            {
                "scouts": [self._card(scout, finished) for scout in base.scouts],
                "totals": {"squares": base.squares, "walls": base.walls, "warps": base.warps},
                "contradictions": [each.describe(base.facts) for each in base.contradictions.values()],
                "beat": int(time.monotonic()),
                "finished": finished,
            }
        )

    def _card(self, scout: Standing, finished: bool) -> dict[str, object]:
        """Return what one scout's card shows: its picture, its figures and the map that it is on."""
        card: dict[str, object] = {
            "picture": None if scout.picture is None else png_url(scout.picture),
            "squares": scout.squares,
            "minutes": round(scout.frames / FRAMES_PER_SECOND / 60, 1),
            "ending": scout.ending,
            "state": _state(scout, finished),
        }
        if scout.here:
            game_map = self._base.facts.maps[scout.here.map_id]
            cells = [[" "] * game_map.width for _ in range(game_map.height)]
            for (x, y), known in self._base.memory.squares(game_map.id).items():
                cells[y][x] = "#" if known.bumped else "." if known.walked else " "
            card |= {"map": game_map.name, "x": scout.here.x, "y": scout.here.y, "rows": [*map("".join, cells)]}
        return card


def _state(scout: Standing, finished: bool) -> str:
    """Return a word or two for what the scout is doing."""
    if scout.ending:
        return "crashed" if scout.ending == CRASHED else "done"
    return "called back" if finished else "waiting" if scout.waiting else "walking" if scout.here else "starting"


@contextmanager
def scout_page(base: Base, address: Address, web: WebSettings) -> Iterator[ScoutPage]:
    """Serve the scouts' page at the address while the block runs."""
    feed, routes = Feed(), static_routes({"/": "scouts.html"}, STATIC)
    routes.include_router(page_routes(feed))
    with published(web, address, routes, Tokens(web.token, None), before_closing=feed.close) as origin:
        yield ScoutPage(base, feed, origin)
