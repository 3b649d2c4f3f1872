"""Go to somebody or something, on any map and by name or square, and talk."""

from dataclasses import dataclass, field
from functools import partial

from autopilot.dialogue.bins import BinSearch
from autopilot.dialogue.endings import BAG_FULL, await_sprites, unless_refused
from autopilot.dialogue.speech import read_on, read_speech
from autopilot.dialogue.talking import address_from_any_side
from autopilot.menus.choosing import require_no_question
from autopilot.navigation.control import OnBattle, regain_control
from autopilot.navigation.goals import Goal, on_square, sides_of
from autopilot.navigation.intents import check_square, map_by_name, travel, whereabouts_of
from autopilot.navigation.shortcuts import Leave
from autopilot.result import Result, Stop
from autopilot.resuming import resuming_from
from autopilot.session import Session
from autopilot.world.chart import Spot
from autopilot.world.sightings import home, is_there, meant_by, told_of_arrival
from autopilot.world.view import possible_spots, sprites
from gen1.facts import GameMap, Square
from gen1.story.cast import BINS, QUIZ, QUIZ_SQUARES, Figure
from hal.errors import BadInput


@dataclass
class _Visit:
    """How far it has got."""

    battles: int  # how many had begun before it
    addressed: Figure | None = None
    timed_out: bool = False
    hoped_for: set[Figure] = field(default_factory=set)
    ruled_out: set[Spot] = field(default_factory=set)
    rummaging_since: int | None = None  # how many messages there had been before the bin's
    bins: BinSearch = field(default_factory=BinSearch)


def visit(
    session: Session,
    who: str | None = None,
    square: Square | None = None,
    where: int | str | None = None,
    on_battle: OnBattle = "stop",
    leave: Leave = "free",
) -> Result:
    """Read the speech to its end or its first choice. `on_battle` also covers a trainer who is spoken to."""
    if who is None and square is None:
        raise BadInput("Give who, or both x and y.")
    game_map = None if where is None else map_by_name(session, where)
    if game_map and square:
        check_square(game_map, *square)
    errand = "visit", who, square, where

    def talk() -> Result:
        begin = partial(_Visit, session.watcher.surveyor.story.battles)
        with resuming_from(session, errand, begin, outlasts_interruptions=True) as progress:
            if session.seen.scene == "overworld" and not progress.timed_out:
                progress.addressed = None
            try:
                return _Visitor(session, progress, on_battle, leave).talk(who, square, game_map)
            except Stop as stop:
                progress.timed_out = stop.result.outcome == "timeout"
                raise

    return told_of_arrival(session.watcher, talk, only_if_moved=True)


class _Visitor:
    def __init__(self, session: Session, progress: _Visit, on_battle: OnBattle, leave: Leave) -> None:
        self._session, self._progress, self._on_battle, self._leave = session, progress, on_battle, leave
        self._surveyor = session.watcher.surveyor

    def talk(self, who: str | None, square: Square | None, game_map: GameMap | None) -> Result:
        if not self._progress.addressed:
            if self._on_battle == "stop":
                require_no_question(self._session)
            else:
                regain_control(self._session, self._on_battle)
            if result := self._find_and_address(who, square, game_map):
                return result
        return self._listen()

    def _find_and_address(self, who: str | None, square: Square | None, game_map: GameMap | None) -> Result | None:
        """None once the first word is on screen."""
        session = self._session
        await_sprites(session)
        map_id = game_map.id if game_map else whereabouts_of(session)
        if square:
            meant = [Figure("{},{}".format(*square), -1 if map_id is None else map_id, square)]
        elif map_id is None:
            raise Stop("interrupted", "The map is not known yet. Give map as well, or walk a little.", cause="lost")
        else:
            meant = meant_by(session.watcher, who or "", map_id, only_there=game_map is not None)
        failure = None
        while not self._was_beaten_on_the_way() and (left := [each for each in meant if self._may_be_there(each)]):
            self._progress.hoped_for.update(left)
            if not (near := self._on_this_map(left, certain=game_map is not None) or self._unplaced(left)):
                self._go_towards(left)
                continue
            figure = min(near, key=self._rank)
            if figure.name == BINS:
                return self._progress.bins.run(session, self._rummage, self._walk_to)
            if (result := self._address(figure)).done:
                self._progress.addressed = figure
                return None
            if result.outcome in ("interrupted", "timeout"):
                raise Stop.because_of(result)
            self._progress.ruled_out.add(home(figure))
            failure = failure or (None if is_there(session.watcher, figure) is False else result)
        if self._was_beaten_on_the_way():
            return Result()
        where = "this map" if meant[0].map_id < 0 else session.facts.maps[meant[0].map_id].name
        return failure or Result("no_effect", f"There is no {meant[0].name} in {where} now.", cause="nothing_there")

    def _may_be_there(self, figure: Figure) -> bool:
        return home(figure) not in self._progress.ruled_out and is_there(self._session.watcher, figure) is not False

    def _on_this_map(self, found: list[Figure], *, certain: bool) -> list[Figure]:
        """Twins have the same people in the same places, so any will do unless one was named."""
        maps = {whereabouts_of(self._session), *(spot.map_id for spot in possible_spots(self._session.seen))}
        return [each for each in found if each.map_id in maps and (len(maps) == 1 or not certain)]

    @staticmethod
    def _unplaced(found: list[Figure]) -> list[Figure]:
        """A square was given, and the map is not known yet."""
        return [each for each in found if each.map_id < 0]

    def _go_towards(self, found: list[Figure]) -> None:
        facts = self._session.facts
        maps = {each.map_id for each in found}
        sides = {spot for each in found for spot in sides_of(facts, home(each), each.facing)}
        only = min(maps) if len(maps) == 1 else None
        name = found[0].name if only is None else f"{found[0].name} in {facts.maps[only].name}"
        goal = Goal(name, sides.__contains__, map_id=only, leave=self._leave)
        request = "visit", frozenset(sides), self._leave
        _require(travel(self._session, request, lambda _: goal, self._on_battle, settles=False, leave=self._leave))
        await_sprites(self._session)

    def _rank(self, figure: Figure) -> tuple[object, ...]:
        """The next quiz, or else the nearest of those who have not been spoken to."""
        if figure.name == QUIZ:
            number = QUIZ_SQUARES.index(figure.square) + 1
            return bool(self._surveyor.story.happened(f"quiz_{number}")), number
        x, y = next((spot.square for spot in possible_spots(self._session.seen)), figure.square)
        is_new = figure.name == "vending machine" or home(figure) not in self._surveyor.scenery.addressed
        return not is_new, abs(figure.square[0] - x) + abs(figure.square[1] - y)

    def _address(self, figure: Figure) -> Result:
        walks = bool(figure.sprite and (figure.sprite.wanders or figure.sprite.kind == "trainer"))
        return address_from_any_side(
            self._session, *figure.square, figure.facing, self._on_battle, walks, partial(self._may_be_there, figure)
        )

    def _was_beaten_on_the_way(self) -> bool:
        """A rival or a boss comes forward by himself, and leaves when he is beaten."""
        return self._surveyor.story.battles != self._progress.battles and any(
            each.name in ("Giovanni", "rival", "Rocket") and is_there(self._session.watcher, each) is False
            for each in self._progress.hoped_for
            if each.map_id == whereabouts_of(self._session)
        )

    def _listen(self) -> Result:
        session, figure = self._session, self._progress.addressed
        read_speech(session)
        battle = session.seen.battle
        # A wild Pokémon that is spoken to is one of a kind, and neither running nor winning could be taken back.
        if self._on_battle != "stop" and battle and battle.kind == "trainer":
            regain_control(session, self._on_battle)
        if not figure:
            return Result()
        self._surveyor.scenery.addressed.add(home(figure))
        if figure.name == QUIZ and session.seen.menu:
            session.watcher.hear_out()
            return Result(details={"question": self._surveyor.last_message})
        if figure.is_item_ball and self._is_still_there(figure):
            return Result("blocked", BAG_FULL, cause="bag_full")
        return unless_refused(session, Result())

    def _is_still_there(self, ball: Figure) -> bool:
        await_sprites(self._session)
        spots = possible_spots(self._session.seen)
        if self._session.seen.scene != "overworld" or not spots or self._session.seen.npcs is None:
            return False
        return ball.square in sprites(self._session.seen, spots[0])

    def _rummage(self, square: Square) -> str:
        """Time may run out in mid-message, and a second look in the same bin would close the locks."""
        progress = self._progress
        if progress.rummaging_since is None:
            _require(address_from_any_side(self._session, *square, None, self._on_battle))
            progress.rummaging_since = self._surveyor.messages
        read_on(self._session)
        count, progress.rummaging_since = self._surveyor.messages - progress.rummaging_since, None
        return " ".join(list(self._session.watcher.listener.recent)[-count:]) if count else ""

    def _walk_to(self, square: Square) -> None:
        def goal(here: Spot) -> Goal:
            return on_square(Spot(here.map_id, *square), self._session.facts.maps[here.map_id].name)

        _require(travel(self._session, ("door", square), goal, self._on_battle, settles=False))


def _require(result: Result) -> None:
    if not result.done:
        raise Stop.because_of(result)
