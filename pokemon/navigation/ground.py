"""The maps as a route search may use them: the pack, corrected by what has been seen."""

from collections.abc import Mapping
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from pokemon.facts import GameFacts, MapObject, Square
from pokemon.navigation.bitboard import Bitboard, bitboard
from pokemon.observation import Place
from pokemon.terrain import MARGIN
from pokemon.world.chart import GROUND, UNSEEN, WALL, Chart, MapMove, chart
from pokemon.world.map_tracker import MapTracker
from pokemon.world.view import in_view


class KnownGround:
    """Supplies a route search with each map's tiles and sprites, corrected by what has been seen, and caches them.

    With `seen_only`, unseen squares are withheld.
    """

    def __init__(self, facts: GameFacts, map_tracker: MapTracker, here: Place, seen_only: bool) -> None:
        self.facts, self._seen_only = facts, seen_only
        self._memory, self._scenery = map_tracker.memory, map_tracker.scenery
        self._on_screen = {Place(here.map_id, *square) for _, _, square in in_view(here)} if seen_only else set()
        self._live_map = here.map_id if map_tracker.here and map_tracker.here.map_id == here.map_id else None
        self.chart = cache(self._chart)
        self.board = cache(self._board)
        self.fixed_objects = cache(self._fixed_objects)

    def _chart(self, map_id: int) -> Chart:
        """Return a map's chart, with any corrections from the world memory."""
        return Chart(self.facts, map_id, self._amend) if self.is_amended(map_id) else chart(self.facts, map_id)

    def is_amended(self, map_id: int) -> bool:
        """Return whether a map's chart differs from the pack's, by corrections or by withheld squares."""
        return self._seen_only or any(k.passable is not None for k in self._memory.exceptions(map_id).values())

    def _board(self, map_id: int) -> Bitboard:
        there = self.chart(map_id)
        return Bitboard(there, self._tiles(there)) if self.is_amended(map_id) else bitboard(there)

    def is_known(self, spot: Place) -> bool:
        """Return whether the search may use what is on this square: always, unless it is limited to what was seen.

        Squares on screen count as seen, because the memory records nothing while look-alike maps leave the position in
        doubt.
        """
        return not self._seen_only or bool(self._memory.known(spot)) or spot in self._on_screen

    def is_untried(self, move: MapMove) -> bool:
        """Return whether a move goes through a door whose destination the agent is not yet allowed to know."""
        if not self._seen_only or move.end == move.over or self._memory.warp_from(move.over):
            return False
        return not self._memory.visited(move.end.map_id)

    def was_walked(self, spot: Place) -> bool:
        known = self._memory.known(spot)
        return bool(known and known.walked)

    def occupied(self, map_id: int) -> Mapping[Square, bool]:
        """Return which squares have been seen to hold a sprite. Empty for any map but the player's own."""
        return self._scenery.occupied if map_id == self._live_map else {}

    def _fixed_objects(self, map_id: int) -> dict[Square, MapObject]:
        """Return a map's known sprites that neither wander nor can be pushed, by square."""
        return {
            (thing.x + dx, thing.y + dy): thing
            for thing in self.facts.maps[map_id].objects
            if not thing.wanders and thing.kind != "boulder"
            if self.is_known(Place(map_id, thing.x, thing.y))
            for dx, dy in product(range(1 + thing.wide), repeat=2)
        }

    def _amend(self, spot: Place, tile: int) -> int:
        """Return the tile to plan with: the pack's, or a stand-in if the square is unseen or was seen to differ."""
        known = self._memory.known(spot)
        if known is None:
            return tile if self.is_known(spot) else UNSEEN
        return tile if known.passable is None else GROUND if known.passable else WALL

    def _tiles(self, there: Chart) -> NDArray[np.uint16]:
        """Return a chart's tiles as an array, with `_amend` applied to all of the map's own squares."""
        tiles, map_id = there.pack_tiles(), there.map.id
        own = tiles[MARGIN:-MARGIN, MARGIN:-MARGIN]
        if self._seen_only:
            on_screen = (spot.square for spot in self._on_screen if spot.map_id == map_id)
            unseen = np.ones(own.shape, np.bool_)
            for x, y in (*self._memory.squares(map_id), *(square for square in on_screen if there.contains(*square))):
                unseen[y, x] = False
            own[unseen] = UNSEEN
        for x, y in self._memory.exceptions(map_id):
            own[y, x] = there.tile(x, y)
        return tiles
