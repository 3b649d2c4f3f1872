"""Looking for wild Pokémon on one map: in its grass or caves, on its water, or with a rod."""

from collections import Counter
from collections.abc import Collection, Sequence

from autopilot.result import Stop
from pokemon.battle.care import needs_rest
from pokemon.battle.policy_file import spelling_of
from pokemon.dialogue.speech import read_on
from pokemon.facts import GameFacts
from pokemon.menus.items import use_item
from pokemon.navigation.control import regain_control
from pokemon.navigation.errands import face
from pokemon.navigation.goals import Goal
from pokemon.navigation.grazing import LAPS_AT_A_TIME, walk_laps
from pokemon.navigation.intents import navigate_smart, travel
from pokemon.observation import Place
from pokemon.session import PokemonSession
from pokemon.world.chart import MapMove, chart
from pokemon.world.view import possible_spots, sprites, standing
from vision.observation import STEPS, Direction

LAND, WATER = "land", "water"
RODS = ("OLD ROD", "GOOD ROD", "SUPER ROD")
MAX_FRUITLESS_TRIES = 60  # walks or casts
MIN_REST_PERCENT = 35
_OTHER_WORDS = {"grass": LAND, "cave": LAND, "surf": WATER}
_WAYS = {"land": LAND, "water": WATER, "super_rod": "SUPER ROD"}
MAX_HOMES_NAMED = 5
_FOREST = "FOREST"  # the one indoor tileset whose bare ground is safe


def way_of_looking(facts: GameFacts, where: str) -> str:
    """`land`, `water`, or a rod's English name."""
    rods = {name: item.key for name, item in facts.item_named.items() if item.key in RODS}
    ways = {LAND: LAND, WATER: WATER} | _OTHER_WORDS | rods
    return ways[spelling_of(where, ways, "land, water or a rod")]


def homes_of(releases: Sequence[GameFacts], wanted: Collection[int]) -> list[str]:
    """Return where those Pokédex numbers are met most often, of the places that hold in every one of the releases."""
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
    shares: Counter[str] = Counter()
    for map_id, wild in facts.wild.items():
        for one in wild:
            if map_id in facts.maps and facts.species[one.species].dex in wanted:
                shares[f"{facts.maps[map_id].name} ({_WAYS[one.where]})"] += one.share
    return shares


class Habitat:
    """It outlives a call, so that a repeated call comes back to the same map."""

    def __init__(self, session: PokemonSession, map_id: int, where: str) -> None:
        self._session, self._where = session, where
        self._chart = chart(session.facts, map_id)
        self.map = self._chart.map
        name = f"a place on {self.map.name} to find wild Pokémon ({where})"
        self._goal = Goal(name, self._suits, map_id=map_id, leave="free")

    def residents(self) -> set[int] | None:
        """Return the Pokédex numbers that live here in any release that may be running.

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
            if _WAYS[one.where] == self._where
        }

    def find_battle(self) -> None:
        """Until a battle is on screen, with a visit to a Pokémon Center first if the party needs one."""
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
        lead = session.seen.party[0] if session.seen.party else None
        below_percent = max(MIN_REST_PERCENT, session.adviser.policy.center_below)
        if not needs_rest(session, below_percent) and not (lead and lead.status in ("PSN", "FRZ")):
            return
        result = navigate_smart(session, "heal", on_battle="run")
        if result.outcome == "blocked":
            raise Stop("blocked", f"The party needs rest. {result.reason}", cause="low_hp")
        if not result.done:
            raise Stop.because_of(result)

    def _try_once(self) -> None:
        session = self._session
        here = next(filter(self._suits, possible_spots(session.seen)), None)
        if not here:
            result = travel(
                session, ("habitat", self.map.id, self._where), lambda _: self._goal, "stop", minds_hp=False
            )
            if not result.done:
                raise Stop.because_of(result)
        elif self._where in RODS:
            if (side := self._water_side(here)) and face(session, side) and standing(session.seen):
                use_item(session, self._where)
        elif lap := self._lap(here, set(sprites(session.seen, here))):
            walk_laps(session, lap)
        else:
            session.wait(LAPS_AT_A_TIME * session.lag.frames)  # for somebody to move out of the way

    def _suits(self, spot: Place) -> bool:
        if spot.map_id != self.map.id or not self._chart.contains(*spot.square):
            return False
        if self._where in RODS:
            return not self._chart.is_water(spot.square) and self._water_side(spot) is not None
        return self._is_wild(spot) and bool(self._lap(spot, {(one.x, one.y) for one in self.map.objects}))

    def _is_wild(self, spot: Place) -> bool:
        there = self._chart
        if spot.map_id != self.map.id or spot.square in there.warps or spot.square in there.slides:
            return False
        if self._where == WATER or there.is_water(spot.square):
            return self._where == WATER and there.is_water(spot.square)
        is_cave = not there.tileset.outdoors and there.tileset.name != _FOREST
        return is_cave or there.tile(*spot.square) == there.tileset.grass

    def _lap(self, here: Place, taken: set[tuple[int, int]]) -> list[MapMove]:
        """A step to the next square and one back."""
        steps = (move for move in self._chart.moves(here) if move.kind == "step")
        for out in (move for move in steps if self._is_wild(move.end) and move.end.square not in taken):
            if back := [move for move in self._chart.moves(out.end) if move.end == here and move.kind == "step"]:
                return [out, back[0]]
        return []

    def _water_side(self, here: Place) -> Direction | None:
        there = self._chart
        squares = {side: here.toward(side).square for side in STEPS}
        return next((side for side, one in squares.items() if there.contains(*one) and there.is_water(one)), None)
