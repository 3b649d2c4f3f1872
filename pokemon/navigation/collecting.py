"""Picking up the item balls that a journey passes."""

from dataclasses import replace
from typing import cast

from autopilot.result import Result
from pokemon.dialogue.speech import read_speech
from pokemon.facts import GameFacts
from pokemon.navigation.errands import face, press_a
from pokemon.navigation.goals import Goal, sides_of
from pokemon.navigation.navigator import Navigator
from pokemon.navigation.planner import Route
from pokemon.observation import PLAYER_ROW, Place
from pokemon.session import PokemonSession
from pokemon.story.figures import Figure, figures
from pokemon.world.sightings import has_been_seen, home, is_there, place_name
from vision.observation import Direction

MAX_DETOUR_STEPS = 30  # to the ball. The way back may be as long


class Collector:
    def __init__(self, session: PokemonSession) -> None:
        self._session = session
        self._tried: set[Place] = set()
        self._detour: tuple[Place, dict[Place, Direction], Goal] | None = None

    def detour(self, navigator: Navigator, here: Place) -> Goal | None:
        """To a ball that has been seen and is a short, plain walk away."""
        if self._detour and self._detour[0].map_id != here.map_id:
            self._detour = None
        for ball in () if self._detour else sorted(self._balls(here.map_id), key=lambda each: _steps(here, home(each))):
            if _steps(here, home(ball)) <= MAX_DETOUR_STEPS and has_been_seen(self._session.state, ball):
                sides = sides_of(self._session.facts, home(ball))
                goal = Goal("an item ball", sides.__contains__, map_id=here.map_id)
                steps = navigator.plain_steps(here, goal)
                if steps is not None and steps <= MAX_DETOUR_STEPS:
                    self._detour = home(ball), sides, goal
                    break
        return self._detour and self._detour[2]

    def take(self, here: Place) -> None:
        """From the detour's end. A battle that comes first leaves the ball to be tried again."""
        if self._detour and face(self._session, self._detour[1][here]) and press_a(self._session):
            self.give_up()
            read_speech(self._session)
        elif self._session.seen.scene == "overworld":
            self.give_up()

    def give_up(self) -> None:
        if self._detour:
            self._tried.add(self._detour[0])
        self._detour = None

    def as_far_as_a_ball(self, route: Route) -> Route:
        """Up to where the route comes nearest to one that may be there, so that the walk stops to look."""
        end = len(route)
        for map_id in () if self._detour else {leg.move.end.map_id for leg in route}:
            squares = [route[0].move.start, *(leg.move.end for leg in route)]
            for ball in map(home, self._balls(map_id)):
                nearest = min(range(len(squares)), key=[_steps(spot, ball) for spot in squares].__getitem__)
                at = squares[nearest]
                if nearest and max(abs(at.x - ball.x), abs(at.y - ball.y)) <= PLAYER_ROW:
                    end = min(end, nearest)
        return route[:end]

    def _balls(self, map_id: int) -> list[Figure]:
        balls = (each for each in figures(self._session.facts, map_id) if each.is_item_ball and not each.is_decoy)
        untried = (each for each in balls if home(each) not in self._tried)
        return [each for each in untried if is_there(self._session.state, each) is not False]


def with_why_passed(session: PokemonSession, result: Result) -> Result:
    """For a journey that was to pick balls up, and left some."""
    if "passed" not in result.details:
        return result
    is_full = session.story.gift_refused
    why = "The bag is full." if is_full else f"No plain walk of {MAX_DETOUR_STEPS} steps or fewer led there."
    if _has_decoy(session.facts, cast("list[str]", result.details["passed"])):
        why += " A ball that is a Pokémon comes only once, and is left to talk_to."
    return replace(result, details=result.details | {"why_passed": why})


def _has_decoy(facts: GameFacts, passed: list[str]) -> bool:
    everyone = (each for place in passed for each in figures(facts, facts.map_named[place.split()[0]].id))
    return any(each.is_decoy and place_name(facts, home(each)) in passed for each in everyone)


def _steps(one: Place, other: Place) -> float:
    return abs(one.x - other.x) + abs(one.y - other.y) if one.map_id == other.map_id else float("inf")
