"""Looks for wild Pokémon on one map: in its grass or caves, on its water, or with a rod."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import get_args

from autopilot.result import Stop
from pokemon.battle.care import needs_rest
from pokemon.battle.party import lead_slot
from pokemon.battle.policy_file import resolve_name
from pokemon.dialogue.speech import read_on
from pokemon.facts import GameFacts
from pokemon.menus.items import use_item
from pokemon.navigation.control import regain_control
from pokemon.navigation.errands import face
from pokemon.navigation.goals import Goal
from pokemon.navigation.grazing import LAPS_AT_A_TIME, walk_laps
from pokemon.navigation.intents import navigate_smart, travel
from pokemon.observation import STEPS, Direction, Place, TimeOfDay
from pokemon.session import PokemonSession
from pokemon.world.chart import MapMove, chart
from pokemon.world.view import possible_spots, sprites, standing

LAND, WATER = "land", "water"
RODS = ("OLD ROD", "GOOD ROD", "SUPER ROD")
MAX_FRUITLESS_TRIES = 60  # walks or casts
MIN_REST_PERCENT = 35
_OTHER_WORDS = {"grass": LAND, "cave": LAND, "surf": WATER}
_WAYS = {"land": LAND, "water": WATER, "old_rod": "OLD ROD", "good_rod": "GOOD ROD", "super_rod": "SUPER ROD"}
_ROD_WAYS = ("old_rod", "good_rod", "super_rod")
TIMES: tuple[TimeOfDay, ...] = get_args(TimeOfDay)
MAX_HOMES_NAMED = 5
_FOREST = "FOREST"  # the one indoor tileset whose bare ground is safe


def encounter_method(facts: GameFacts, where: str) -> str:
    """Turn the agent's `where` into `land`, `water` or a rod's English name."""
    rods = {name: item.key for name, item in facts.item_named.items() if item.key in RODS}
    ways = {LAND: LAND, WATER: WATER} | _OTHER_WORDS | rods
    return ways[resolve_name(where, ways, "land, water or a rod")]


def homes_of(releases: Sequence[GameFacts], wanted: Collection[int]) -> list[str]:
    """Return the places where those Pokédex numbers are met most often, keeping only those true of all the releases."""
    first, *others = (_shares_by_home(facts, wanted) for facts in releases)
    homes = [home for home, _ in first.most_common() if all(home in other for other in others)]
    rod_catches = releases[0].generation.battle.ROD_CATCHES
    rods = [f"any water ({rod})" for rod, catches in rod_catches.items() if catches.intersection(wanted)]
    return [*rods, *homes[:MAX_HOMES_NAMED]]


def where_to_look(releases: Sequence[GameFacts], wanted: Collection[int]) -> str:
    """Say where those Pokédex numbers live, as far as the releases that may be running agree."""
    if homes := homes_of(releases, wanted):
        return f"Give map and where as one of: {', '.join(homes)}."
    if any(_shares_by_home(facts, wanted) for facts in releases):
        games = ", ".join(facts.game for facts in releases)
        return f"Where it lives, if anywhere, depends on the release, which may be any of: {games}."
    return "It is not met at random in this game."


def _shares_by_home(facts: GameFacts, wanted: Collection[int]) -> Counter[str]:
    """Add up the encounter rates of those Pokédex numbers, by map and method."""
    shares: Counter[str] = Counter()
    for map_id, wild in facts.wild.items():
        for where in dict.fromkeys(one.where for one in wild if map_id in facts.maps):
            found = [one for one in wild if one.where == where and facts.species[one.species].dex in wanted]
            if found and (where not in _ROD_WAYS or _has_water(facts, map_id)):
                times = [time for time in TIMES if any(one.time in (None, time) for one in found)]
                when = "" if len(times) == len(TIMES) else f", {' and '.join(times)}"
                share = sum(one.share * (1 if one.time else len(TIMES)) for one in found)
                shares[f"{facts.maps[map_id].name} ({_WAYS[where]}{when})"] += share
    return shares


def _has_water(facts: GameFacts, map_id: int) -> bool:
    """Whether a map has water to fish in. In Generation II, dry maps list fish too."""
    there = chart(facts, map_id)
    return any(there.is_water((x, y)) for x in range(there.map.width) for y in range(there.map.height))


class Habitat:
    """Finds wild battles on one map by one method, and returns there after healing."""

    def __init__(self, session: PokemonSession, map_id: int, where: str) -> None:
        self._session, self._where = session, where
        self._chart = chart(session.facts, map_id)
        self.map = self._chart.map
        name = f"a place on {self.map.name} to find wild Pokémon ({where})"
        self._goal = Goal(name, self._suits, map_id=map_id, leave="free")

    def residents(self, time: TimeOfDay | None = None) -> set[int] | None:
        """Return the Pokédex numbers that live here in any release that may be running, at one time of day or any.

        None if that is not known, or may not be told.
        """
        releases = self._session.state.releases.possible_facts
        if not self._session.state.hints or not all(facts.wild for facts in releases):
            return None
        if catches := self._session.facts.generation.battle.ROD_CATCHES.get(self._where):
            return catches
        return {
            facts.species[one.species].dex
            for facts in releases
            for one in facts.wild.get(self.map.id, ())
            if _WAYS[one.where] == self._where and (not time or one.time in (None, time))
        }

    def find_battle(self) -> None:
        """Walk or fish until a battle is on screen. Visit a Pokémon Center first if the party needs one."""
        session = self._session
        for _ in range(MAX_FRUITLESS_TRIES):
            try:
                regain_control(session, "stop")
                self._rest_if_needed()
                self._try_once()
            except Stop as stop:
                if stop.result.cause not in ("battle_began", "in_battle"):
                    raise
            if session.seen.scene == "battle":
                read_on(session)
                return
        raise Stop("no_effect", f"No wild Pokémon came on {self.map.name}. Is a Repel at work?", cause="no_encounter")

    def _rest_if_needed(self) -> None:
        session = self._session
        lead = session.seen.party[lead_slot(session.seen.party)] if session.seen.party else None
        below_percent = max(MIN_REST_PERCENT, session.adviser.policy.center_below)
        if not needs_rest(session, below_percent) and not (lead and lead.status in ("PSN", "FRZ")):
            return
        result = navigate_smart(session, "heal", on_battle="run")
        if result.outcome == "blocked":
            raise Stop("blocked", f"The party needs rest. {result.reason}", cause="low_hp")
        result.or_stop()

    def _try_once(self) -> None:
        """Travel to a suitable square or, if already on one, cast the rod or walk back and forth."""
        session = self._session
        here = next(filter(self._suits, possible_spots(session.seen)), None)
        if not here:
            errand = "habitat", self.map.id, self._where
            travel(session, errand, lambda _: self._goal, "stop", checks_hp=False).or_stop()
        elif self._where in RODS:
            if (side := self._water_side(here)) and face(session, side) and standing(session.seen):
                use_item(session, self._where)
        elif lap := self._lap(here, set(sprites(session.seen, here))):
            walk_laps(session, lap)
        else:
            session.wait(LAPS_AT_A_TIME * session.lag.frames)  # for somebody to move out of the way

    def _suits(self, place: Place) -> bool:
        """Whether the player can look for wild Pokémon from this square."""
        if place.map_id != self.map.id or not self._chart.contains(*place.square):
            return False
        if self._where in RODS:
            return not self._chart.is_water(place.square) and self._water_side(place) is not None
        return self._is_wild(place) and bool(self._lap(place, {(one.x, one.y) for one in self.map.objects}))

    def _is_wild(self, place: Place) -> bool:
        """Whether stepping on this square can start a wild battle of the wanted kind."""
        there = self._chart
        if place.map_id != self.map.id or place.square in there.warps or place.square in there.slides:
            return False
        if self._where == WATER or there.is_water(place.square):
            return self._where == WATER and there.is_water(place.square)
        if self.map.environment:
            is_cave = self.map.environment in ("cave", "dungeon") and place.square not in there.ice
        else:
            is_cave = not there.tileset.outdoors and there.tileset.name != _FOREST
        return is_cave or there.tile(*place.square) == there.tileset.grass

    def _lap(self, here: Place, taken: set[tuple[int, int]]) -> list[MapMove]:
        """Return a step to a neighbouring wild square and the step back, or [] if there is none that is not `taken`."""
        steps = (move for move in self._chart.moves(here) if move.kind == "step")
        for out in (move for move in steps if self._is_wild(move.end) and move.end.square not in taken):
            if back := [move for move in self._chart.moves(out.end) if move.end == here and move.kind == "step"]:
                return [out, back[0]]
        return []

    def _water_side(self, here: Place) -> Direction | None:
        """Return a direction in which the next square is water."""
        there = self._chart
        squares = {side: here.toward(side).square for side in STEPS}
        return next((side for side, one in squares.items() if there.contains(*one) and there.is_water(one)), None)
