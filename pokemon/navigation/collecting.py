"""Picks up the item balls that a journey passes."""

from dataclasses import replace
from typing import cast

from autopilot.result import Result
from pokemon.dialogue.speech import read_speech
from pokemon.facts import GameFacts
from pokemon.navigation.errands import face, press_a
from pokemon.navigation.goals import Goal, sides_of
from pokemon.navigation.legs import Route
from pokemon.navigation.navigator import Navigator
from pokemon.observation import PLAYER_ROW, Direction, Place
from pokemon.session import PokemonSession
from pokemon.story.figures import Figure, figures
from pokemon.world.sightings import has_been_seen, home, is_there, place_name
from pokemon.world.view import is_within, steps_apart

MAX_DETOUR_STEPS = 30  # to the ball. The way back may be as long


class Collector:
    """Plans one journey's short detours to item balls, and picks the balls up."""

    def __init__(self, session: PokemonSession) -> None:
        self._session = session
        self._tried: set[Place] = set()
        self._detour: tuple[Place, dict[Place, Direction], Goal] | None = None

    def detour(self, navigator: Navigator, here: Place) -> Goal | None:
        """Return a goal beside an item ball that has been seen and is a short, plain walk away, if there is one."""
        if self._detour and self._detour[0].map_id != here.map_id:
            self._detour = None
        balls = [] if self._detour else self._balls(here.map_id)
        for ball in sorted(balls, key=lambda each: steps_apart(here, home(each))):
            if steps_apart(here, home(ball)) <= MAX_DETOUR_STEPS and has_been_seen(self._session.state, ball):
                sides = sides_of(self._session.facts, home(ball))
                goal = Goal("an item ball", sides.__contains__, map_id=here.map_id)
                steps = navigator.plain_steps(here, goal)
                if steps is not None and steps <= MAX_DETOUR_STEPS:
                    self._detour = home(ball), sides, goal
                    break
        return self._detour and self._detour[2]

    def take(self, here: Place) -> None:
        """Pick up the ball at the end of the detour. If a battle starts first, the ball is tried again later."""
        if self._detour and face(self._session, self._detour[1][here]) and press_a(self._session):
            self.give_up()
            read_speech(self._session)
        elif self._session.seen.scene == "overworld":
            self.give_up()

    def give_up(self) -> None:
        """End the detour, and do not try its ball again."""
        if self._detour:
            self._tried.add(self._detour[0])
        self._detour = None

    def as_far_as_a_ball(self, route: Route) -> Route:
        """Return the route cut short where it comes nearest to a possible item ball, so that the walk stops to look."""
        end = len(route)
        for map_id in () if self._detour else {leg.move.end.map_id for leg in route}:
            squares = [route[0].move.start, *(leg.move.end for leg in route)]
            for ball in map(home, self._balls(map_id)):
                nearest = min(range(len(squares)), key=[steps_apart(spot, ball) for spot in squares].__getitem__)
                if nearest and is_within(squares[nearest].square, ball.square, PLAYER_ROW):
                    end = min(end, nearest)
        return route[:end]

    def _balls(self, map_id: int) -> list[Figure]:
        balls = (each for each in figures(self._session.facts, map_id) if each.is_item_ball and not each.is_decoy)
        untried = (each for each in balls if home(each) not in self._tried)
        return [each for each in untried if is_there(self._session.state, each) is not False]


def with_why_passed(session: PokemonSession, result: Result) -> Result:
    """Add `why_passed` to a journey's result: the reason why `pick_up` left some item balls uncollected."""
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
