"""Go to somebody or something, on any map and by name or square, and talk."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from autopilot.result import Result, Stop
from autopilot.resuming import resuming_from, was_cut_short
from common.errors import BadInput
from pokemon.battle.new_moves import waiting_offer
from pokemon.dialogue.answers import Answers
from pokemon.dialogue.endings import await_sprites, check_gift_taken, not_taken
from pokemon.dialogue.puzzle import Puzzle
from pokemon.dialogue.speech import read_on
from pokemon.dialogue.talking import address_from_any_side
from pokemon.facts import GameFacts, GameMap, Square
from pokemon.menus.choosing import close_menus, is_asked, require_no_question
from pokemon.navigation.control import OnBattle, offer_follows_battle, regain_control
from pokemon.navigation.goals import Goal, on_square, sides_of
from pokemon.navigation.intents import check_square, current_map_id, map_by_name, travel
from pokemon.navigation.shortcuts import Leave
from pokemon.observation import Place
from pokemon.session import PokemonSession
from pokemon.story.figures import QUIZ, Figure, figures, squares_of
from pokemon.story.rules import story_tables
from pokemon.world.sightings import home, is_there, meant_by, with_sightings
from pokemon.world.view import possible_spots, sprites


@dataclass
class _Visit:
    """Holds the progress of one trip to talk to somebody, so that a repeated tool call goes on where it stopped."""

    battles: int  # how many battles had begun before the visit
    addressed: Figure | None = None
    heard: tuple[int, int] = 0, 0  # the counts of all messages, and of speeches, as it was addressed
    candidates: set[Figure] = field(default_factory=set)
    ruled_out: set[Place] = field(default_factory=set)
    inspecting_since: int | None = None  # the count of messages before the puzzle's square was pressed
    puzzle: Puzzle | None = None


def visit(
    session: PokemonSession,
    who: str | None = None,
    square: Square | None = None,
    where: int | str | None = None,
    on_battle: OnBattle = "stop",
    leave: Leave = "free",
    answers: Sequence[str] = (),
) -> Result:
    """Go and talk, and read the speech to its end or to the first question that `answers` does not reach.

    `on_battle` also covers a trainer who is spoken to.
    """
    if who is None and square is None:
        raise BadInput("Give who, or both x and y.")
    game_map = None if where is None else map_by_name(session, where)
    if game_map and square:
        check_square(game_map, *square)
    errand = "visit", who, square, where

    def talk() -> Result:
        begin = partial(_Visit, session.story.battles)
        # The answers outlast a timeout, but not another call, which may have brought up another question.
        timed_out = was_cut_short(session, "answers", errand, *answers)
        with (
            resuming_from(session, ("answers", errand, *answers), lambda: Answers(list(answers))) as given,
            resuming_from(session, errand, begin, outlasts_interruptions=True) as progress,
        ):
            if not timed_out and (session.seen.scene == "overworld" or _is_question_for_agent(session)):
                progress.addressed = None
            return given.with_unused(_Visitor(session, progress, given, on_battle, leave).talk(who, square, game_map))

    return with_sightings(session.state, talk, only_if_moved=True)


def clear_the_way(session: PokemonSession, on_battle: OnBattle) -> None:
    """Get ready to set off. A battle is played if `on_battle` allows it, and any other question stops the call."""
    if session.seen.scene not in ("overworld", "battle"):
        read_on(session)
    if on_battle == "stop" or _is_question_for_agent(session):
        require_no_question(session)
    if session.seen.scene == "menu" and not waiting_offer(session):
        close_menus(session)
    if on_battle != "stop":
        regain_control(session, on_battle)


def _is_question_for_agent(session: PokemonSession) -> bool:
    """Return whether a question is waiting that is no part of a battle. An evolution after one may offer a move."""
    return is_asked(session) and session.seen.scene != "battle" and not offer_follows_battle(session)


class _Visitor:
    """Finds the person or thing that the agent wants to talk to, travels there, and reads the dialogue."""

    def __init__(
        self, session: PokemonSession, progress: _Visit, answers: Answers, on_battle: OnBattle, leave: Leave
    ) -> None:
        self._answers = answers
        self._session, self._progress, self._on_battle, self._leave = session, progress, on_battle, leave
        self._map_tracker = session.map_tracker

    def talk(self, who: str | None, square: Square | None, game_map: GameMap | None) -> Result:
        while True:
            if not self._progress.addressed:
                if who and not square and self._session.seen.battle:
                    self._check_name(who, game_map)
                clear_the_way(self._session, self._on_battle)
                try:
                    if result := self._find_and_address(who, square, game_map):
                        return result
                except Stop as stop:
                    if stop.result.cause != "in_battle" or self._on_battle == "stop":
                        raise
                    continue  # the last step caught a trainer's eye
            if not (answered := self._answers.give(self._session)).done:
                return answered
            if not self._was_interrupted():
                return self._finish()
            self._progress.addressed = None
            regain_control(self._session, self._on_battle)

    def _check_name(self, who: str, game_map: GameMap | None) -> None:
        """Raise BadInput for an unknown name, so that no battle is fought for a call that is then refused."""
        if (map_id := game_map.id if game_map else current_map_id(self._session)) is not None:
            meant_by(self._session.state, who, map_id, only_there=game_map is not None)

    def _was_interrupted(self) -> bool:
        """Return whether what came as A was pressed was no answer, but a phone call or a wild Pokémon."""
        seen, (messages, speeches) = self._session.seen, self._progress.heard
        if self._session.state.listener.speeches != speeches:
            return False
        if not seen.battle:
            return seen.scene == "overworld" and self._map_tracker.messages != messages
        return seen.battle.kind == "wild" and not self._session.adviser.field.fixed_encounter(seen)

    def _find_and_address(self, who: str | None, square: Square | None, game_map: GameMap | None) -> Result | None:
        """Go to the target and press A. Return None once its speech has begun, or else the call's result."""
        session = self._session
        await_sprites(session)
        map_id = game_map.id if game_map else current_map_id(session)
        if square:
            meant = [Figure("{},{}".format(*square), -1 if map_id is None else map_id, square)]
        elif map_id is None:
            raise Stop("interrupted", "The map is not known yet. Give map as well, or walk a little.", cause="lost")
        else:
            meant = meant_by(session.state, who or "", map_id, only_there=game_map is not None)
        failure = None
        while not self._was_beaten_on_the_way() and (left := [each for each in meant if self._may_be_there(each)]):
            self._progress.candidates.update(left)
            unplaced = [each for each in left if each.map_id < 0]  # given as a square while the map is unknown
            if not (near := self._on_this_map(left, certain=game_map is not None) or unplaced):
                self._go_towards(left)
                continue
            figure = min(near, key=self._rank)
            if begin_puzzle := story_tables(session.facts).puzzles.get(figure.name):
                self._progress.puzzle = self._progress.puzzle or begin_puzzle()
                return self._progress.puzzle.run(session, self._inspect, self._walk_to)
            if (result := self._address(figure)).done:
                self._progress.addressed, self._answers.speech_is_open = figure, True
                self._progress.heard = self._map_tracker.messages, session.state.listener.speeches
                self._answers.undecided = _undecided(session.facts, figure, meant)
                return None
            if result.outcome in ("interrupted", "timeout"):
                raise Stop.because_of(result)
            self._progress.ruled_out.add(home(figure))
            failure = failure or (None if is_there(session.state, figure) is False else result)
        if self._was_beaten_on_the_way():
            return Result()
        where = "this map" if meant[0].map_id < 0 else session.facts.maps[meant[0].map_id].name
        return failure or Result("no_effect", f"There is no {meant[0].name} in {where} now.", cause="nothing_there")

    def _may_be_there(self, figure: Figure) -> bool:
        if figure.name in story_tables(self._session.facts).puzzles:  # which does its own searching
            return True
        return home(figure) not in self._progress.ruled_out and is_there(self._session.state, figure) is not False

    def _on_this_map(self, found: list[Figure], *, certain: bool) -> list[Figure]:
        """Return the candidates that are on the player's map.

        Maps that look the same have the same people in the same places, so any of them counts, unless the caller named
        a map and so must be `certain`.
        """
        maps = {current_map_id(self._session), *(spot.map_id for spot in possible_spots(self._session.seen))}
        return [each for each in found if each.map_id in maps and (len(maps) == 1 or not certain)]

    def _go_towards(self, found: list[Figure]) -> None:
        """Travel to a square beside whichever candidate is nearest."""
        facts = self._session.facts
        maps = {each.map_id for each in found}
        sides = {spot for each in found for spot in sides_of(facts, home(each), each.facing)}
        only = min(maps) if len(maps) == 1 else None
        name = found[0].name if only is None else f"{found[0].name} in {facts.maps[only].name}"
        goal = Goal(name, sides.__contains__, map_id=only, leave=self._leave, is_wanted=self._is_wanted)
        request = "visit", frozenset(sides), self._leave
        travel(self._session, request, lambda _: goal, self._on_battle, settles=False, leave=self._leave).or_stop()
        await_sprites(self._session)

    def _rank(self, figure: Figure) -> tuple[object, ...]:
        """Return a sort key that puts first the next quiz, or else the nearest candidate not yet spoken to."""
        if figure.name == QUIZ:
            number = squares_of(self._session.facts, figure.map_id, QUIZ).index(figure.square) + 1
            return bool(self._map_tracker.story.happened(f"quiz_{number}")), number
        x, y = next((spot.square for spot in possible_spots(self._session.seen)), figure.square)
        is_new = figure.name == "vending machine" or home(figure) not in self._map_tracker.scenery.addressed
        return not is_new, abs(figure.square[0] - x) + abs(figure.square[1] - y)

    def _address(self, figure: Figure) -> Result:
        walks = bool(figure.sprite and (figure.sprite.wanders or figure.sprite.kind == "trainer"))
        return address_from_any_side(
            self._session, *figure.square, figure.facing, self._on_battle, walks, partial(self._may_be_there, figure)
        )

    def _was_beaten_on_the_way(self) -> bool:
        """Return whether the person to talk to has fought the player on the way, lost, and left, as a rival does."""
        leaving = story_tables(self._session.facts).leave_when_beaten
        if self._map_tracker.story.battles == self._progress.battles:
            return False
        candidates = {_as_named(self._session.facts, each) for each in self._progress.candidates}
        gone = {each for each in candidates if each.name in leaving and is_there(self._session.state, each) is False}
        # The scene that follows the battle may take the player to another map.
        return any(each.map_id == current_map_id(self._session) or gone == candidates for each in gone)

    def _is_wanted(self) -> bool:
        return not self._was_beaten_on_the_way()

    def _finish(self) -> Result:
        """After the speech, fight a trainer if allowed, and report a full bag."""
        session, figure = self._session, self._progress.addressed
        battle = session.seen.battle
        # A wild Pokémon that is spoken to is one of a kind, and neither running nor winning could be taken back.
        if self._on_battle != "stop" and battle and battle.kind == "trainer":
            regain_control(session, self._on_battle)
        if not figure:
            return Result()
        self._map_tracker.scenery.addressed.add(home(figure))
        if figure.name == QUIZ and session.seen.menu:
            session.state.hear_out()
            return Result(details={"question": self._map_tracker.last_message})
        if figure.is_item_ball and self._is_still_there(figure):
            return Result("blocked", not_taken(session.facts), cause="bag_full")
        return check_gift_taken(session, Result())

    def _is_still_there(self, ball: Figure) -> bool:
        await_sprites(self._session)
        spots = possible_spots(self._session.seen)
        if self._session.seen.scene != "overworld" or not spots or self._session.seen.npcs is None:
            return False
        return ball.square in sprites(self._session.seen, spots[0])

    def _inspect(self, square: Square) -> str:
        """Press A at a puzzle's square, and return its whole message.

        A repeated call reads on without pressing again: a second look could reset the puzzle.
        """
        progress = self._progress
        if progress.inspecting_since is None:
            address_from_any_side(self._session, *square, None, self._on_battle).or_stop()
            progress.inspecting_since = self._map_tracker.messages
        read_on(self._session)
        count, progress.inspecting_since = self._map_tracker.messages - progress.inspecting_since, None
        return " ".join(list(self._session.state.recent_messages)[-count:]) if count else ""

    def _walk_to(self, square: Square) -> None:
        def goal(here: Place) -> Goal:
            return on_square(Place(here.map_id, *square), self._session.facts.maps[here.map_id].name)

        travel(self._session, ("door", square), goal, self._on_battle, settles=False).or_stop()


def _as_named(facts: GameFacts, figure: Figure) -> Figure:
    """Return the person whose square a figure was given by, or else the figure itself."""
    people = figures(facts, figure.map_id) if figure.map_id >= 0 and not figure.sprite else ()
    return next((each for each in people if each.sprite and each.square == figure.square), figure)


def _undecided(facts: GameFacts, figure: Figure, meant: list[Figure]) -> list[str]:
    """Return the either-or prizes, such as the two fossils, if the name that was given fits more than one of them."""
    choices = facts.generation.battle.EXCLUSIVE_CHOICES
    prizes = choices.get(facts.maps[figure.map_id].name, {}) if figure.map_id >= 0 else {}
    fitting = [prizes[each.square] for each in meant if each.map_id == figure.map_id and each.square in prizes]
    return fitting if figure.square in prizes and len(fitting) > 1 else []
