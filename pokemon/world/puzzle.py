"""Models the parts of a dungeon that the player changes: boulders, switches, statues and lifts."""

from functools import lru_cache
from typing import NamedTuple

from pokemon.facts import Floor, GameFacts, GameMap, MapObject, Slide, Square, Swap
from pokemon.observation import Place
from pokemon.world.chart import Chart, is_outdoors


class Puzzle(NamedTuple):
    """The state of the boulders, switches and lift. It is immutable, so that a search can branch on it."""

    boulders: frozenset[Square] = frozenset()  # on the map that the player is on
    toggled: frozenset[Place] = (
        frozenset()
    )  # the starting places of boulders that have fallen away, or have fallen here
    weighted: frozenset[Place] = frozenset()  # the switches that have a boulder on them
    pressed: bool = False  # the switch that all the statues share
    floor: Floor | None = None  # chosen in this lift

    def entering(self, facts: GameFacts, map_id: int) -> "Puzzle":
        """Return the state on entering a map: its boulders reset. Outdoors, only what is done for good lasts."""
        kept = self
        if is_outdoors(facts, facts.maps[map_id]):
            dams = frozenset(spot for dam in whole_dams(facts) if dam <= self.toggled for spot in dam)
            kept = Puzzle(toggled=dams | self.toggled.intersection(partners(facts)), pressed=self.pressed)
        return kept._replace(boulders=_at_home(facts, map_id, kept.toggled), floor=None)

    def pushing(self, chart: Chart, boulder: Square, to: Square) -> "Puzzle":
        """Return the state after a boulder is pushed to a square, which may be a switch or a hole."""
        others, hole = self.boulders - {boulder}, chart.slides.get(to)
        if hole and hole.fits:
            return self._replace(boulders=others).with_fallen(chart.facts, Place(chart.map.id, *hole.fits), True)
        if hole and hole.boulder:
            fallen = {Place(hole.to_map, *hole.boulder)}
            return self._replace(boulders=others, toggled=self._without_nearest(chart.map, to) | fallen)
        switches = {Place(chart.map.id, *to) for swap in chart.map.swaps if swap.switch == to}
        return self._replace(boulders=others | {to}, weighted=self.weighted | switches)

    def with_fallen(self, facts: GameFacts, place: Place, fallen: bool) -> "Puzzle":
        """Return the state in which the boulder that starts or lands on this place has fallen, or has not."""
        places = {place, partners(facts).get(place, place)}
        return self._replace(toggled=self.toggled | places if fallen else self.toggled - places)

    def seeing(self, chart: Chart, there: set[Square], gone: set[Square], *, untouched: bool) -> "Puzzle":
        """Return the state corrected by the squares on which boulders were seen (`there`) and missed (`gone`).

        If nothing has been pushed on this map (`untouched`), a missing boulder has fallen away or has yet to fall here.
        One that falls for good has done so whenever no boulder is found where none should be.
        """
        state = self
        is_none_astray = len(self.boulders | there) <= len(_at_home(chart.facts, chart.map.id, self.toggled))
        for thing in chart.map.objects:
            square, home = (thing.x, thing.y), Place(chart.map.id, thing.x, thing.y)
            is_proof = untouched or (is_none_astray and square in gone and home in partners(chart.facts))
            if is_proof and thing.kind == "boulder" and thing.toggled and (square in there or square in gone):
                state = state.with_fallen(chart.facts, home, thing.hidden == (square in there))
        return state._replace(boulders=self.boulders - gone | there)

    def opens(self, map_id: int, swap: Swap) -> bool:
        """Return whether a barrier that a boulder's switch or the statues control is open."""
        if swap.switch:  # a boulder that has fallen there for good may be the bridge itself
            return (switch := Place(map_id, *swap.switch)) in self.weighted or switch in self.toggled
        return self.pressed == swap.open_when_pressed

    def stills(self, slide: Slide) -> bool:
        """Return whether fallen boulders have stopped this water current."""
        return bool(slide.dam) and self.toggled.issuperset(slide.dam)

    def _without_nearest(self, game_map: GameMap, hole: Square) -> frozenset[Place]:
        """Return the set of fallen boulders (`toggled`), with the one that starts nearest this hole marked as gone."""
        homes = [
            Place(game_map.id, thing.x, thing.y)
            for thing in game_map.objects
            if thing.kind == "boulder" and thing.toggled and _present(game_map.id, thing, self.toggled)
        ]
        homes.sort(key=lambda home: abs(home.x - hole[0]) + abs(home.y - hole[1]))
        return self.toggled ^ frozenset(homes[:1])


def _present(map_id: int, boulder: MapObject, toggled: frozenset[Place]) -> bool:
    return boulder.hidden == (Place(map_id, boulder.x, boulder.y) in toggled)


@lru_cache(maxsize=4)
def whole_dams(facts: GameFacts) -> set[frozenset[Place]]:
    """Return each set of boulder places that together stop a water current."""
    slides = (slide for game_map in facts.maps.values() for slide in game_map.slides)
    return {frozenset(Place(*boulder) for boulder in slide.dam) for slide in slides if slide.dam}


@lru_cache(maxsize=4)
def partners(facts: GameFacts) -> dict[Place, Place]:
    """Return, for each boulder that falls for good, its landing place by its starting place, and the reverse."""
    holes = ((game_map.id, slide) for game_map in facts.maps.values() for slide in game_map.slides)
    falls = {Place(map_id, *s.fits): Place(s.to_map, *s.boulder) for map_id, s in holes if s.fits and s.boulder}
    return falls | {landing: start for start, landing in falls.items()}


@lru_cache(maxsize=1024)
def _at_home(facts: GameFacts, map_id: int, toggled: frozenset[Place]) -> frozenset[Square]:
    """Return the starting squares of the boulders that are present on a map."""
    boulders = (thing for thing in facts.maps[map_id].objects if thing.kind == "boulder")
    return frozenset((boulder.x, boulder.y) for boulder in boulders if _present(map_id, boulder, toggled))
