"""Tracks the doors, trees, boulders and people as they are now. None of it is stored, since all of it changes."""

from pokemon.facts import Square, Swap
from pokemon.observation import Observation, Place
from pokemon.world.chart import Chart
from pokemon.world.puzzle import Puzzle, partners
from pokemon.world.view import in_view, is_within, sprites

SURE_SQUARES = 3  # nearer than the screen's edge, where sprites come and go
SPRITES_DRAWN_FRAMES = 20  # after a door or the start menu
SPRITES_RETURN_FRAMES = 56  # after a fall, or from under a box, sprites are drawn later than the map


class Scenery:
    """What has lately been seen of the things on the maps that can open, move or go away."""

    def __init__(self) -> None:
        self.puzzle = Puzzle()
        self.opened: dict[tuple[int, Swap], bool] = {}  # by map: trees and doors whose state has been seen
        self.present: dict[Place, bool] = {}  # sprites that the story shows or hides
        self.occupied: dict[Square, bool] = {}  # on this visit to this map, boulders aside
        self.missed: dict[Square, int] = {}  # boulders that should be in view, and since which frame they are not
        self.addressed: set[Place] = set()  # those who have been talked to on this visit
        self.strong = False  # Strength lasts until the map changes

    def enter(self, chart: Chart) -> None:
        self.puzzle = self.puzzle.entering(chart.facts, chart.map.id)
        self.occupied, self.missed, self.strong, self.addressed = {}, {}, False, set()
        self.regrow()

    def regrow(self) -> None:
        """Forget the cleared trees and whirlpools. They come back whenever the map is loaded, as after a battle."""
        self.opened = {key: state for key, state in self.opened.items() if key[1].kind not in ("tree", "whirlpool")}

    def doubt_obstacles(self) -> None:
        """Forget closed doors and sprites in the way, because the story may have removed them."""
        self.opened = {key: state for key, state in self.opened.items() if state}
        self.present = {spot: state for spot, state in self.present.items() if not state}
        self.occupied = {square: state for square, state in self.occupied.items() if not state}

    def doubt_view(self, here: Place) -> None:
        """Forget the sprites in view, because they may have walked off in a cut scene."""
        for _, _, square in in_view(here):
            if self.occupied.get(square):
                del self.occupied[square]
                self.present.pop(Place(here.map_id, *square), None)

    def see_gate(self, chart: Chart, swap: Swap, is_open: bool) -> None:
        """Record whether a door or tree is open, and what that implies of its switch."""
        map_id = chart.map.id
        self.opened[map_id, swap] = is_open
        if swap.switch and (bridge := Place(map_id, *swap.switch)) in partners(chart.facts):
            self.puzzle = self.puzzle.with_fallen(chart.facts, bridge, is_open)
        elif swap.switch:
            switch, weighted = {Place(map_id, *swap.switch)}, self.puzzle.weighted
            self.puzzle = self.puzzle._replace(weighted=weighted | switch if is_open else weighted - switch)
        elif swap.kind == "statue":
            self.puzzle = self.puzzle._replace(pressed=is_open == swap.open_when_pressed)

    def see_sprites(self, chart: Chart, seen: Observation, here: Place, frame: int, all_drawn: bool = True) -> None:
        """Record which squares hold sprites and boulders. Only near the player does a missing one count as gone."""

        def near(square: Square) -> bool:
            return is_within(square, here.square, SURE_SQUARES)

        shown = sprites(seen, here)
        boulders = {square for square, npc in shown.items() if npc.kind == "boulder"}
        others = shown.keys() - boulders - chart.slides.keys()  # one who is seen over a hole is the player, falling
        homes = {(thing.x, thing.y): thing for thing in chart.map.objects}
        if all_drawn and not seen.dark:  # in the dark, someone may stand unseen
            self.occupied.update((square, False) for square in [*self.occupied, *homes] if near(square))
        self.occupied.update(dict.fromkeys(others, True))
        for square, thing in homes.items():
            if thing.toggled and thing.kind != "boulder" and not thing.wanders and square in self.occupied:
                self.present[Place(here.map_id, *square)] = self.occupied[square]
        missed = {square: self.missed.get(square, frame) for square in self.puzzle.boulders - boulders if near(square)}
        gone = {square for square, since in missed.items() if frame - since >= SPRITES_RETURN_FRAMES}
        self.missed = {square: since for square, since in missed.items() if square not in gone}
        if boulders or gone:
            self.puzzle = self.puzzle.seeing(chart, boulders, gone, untouched=not self.strong)
