"""The ways on from a square as things stand: the charts, with doors, people, boulders and refusals laid over them."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokemon.facts import Checkpoint, Floor, GameFacts, GameMap, MapObject, Square, Swap
from pokemon.navigation.abilities import Need
from pokemon.navigation.bitboard import Bitboard, bitboard
from pokemon.navigation.boulders import may_reach, may_shove, useful_pushes
from pokemon.navigation.shortcuts import Shortcuts
from pokemon.observation import Place
from pokemon.story.records import StoryEvent
from pokemon.story.rules import story_tables
from pokemon.terrain import MARGIN
from pokemon.world.chart import GROUND, STEP_FRAMES, UNSEEN, WALL, WARP_FRAMES, Chart, MapMove, arrival, chart
from pokemon.world.map_tracker import MapTracker
from pokemon.world.puzzle import Puzzle
from pokemon.world.view import in_view
from vision.observation import STEPS

ERRAND_FRAMES = 400  # a field move, a switch or a lift
SWITCH_FRAMES, DAM_FRAMES = 2000, 5000  # for bringing boulders there, until the pushes have been worked out
FETCH_FRAMES = 3500  # more, for a switch whose boulder has to come from another floor
NO_WAY_FRAMES = 12000  # for a boulder that cannot be pushed aside from here, but perhaps from elsewhere
DOUBT_FRAMES = 600  # for counting on a door being open, or on someone having gone
CROWD_FRAMES = 300  # for going where somebody stands, who may move
OLD_BUMP_FRAMES = 2000
UNLIKELY_FRAMES = 20_000  # for counting on an event that is `presumed_pending`: more than the way round
UNSEEN_DAM_FRAMES = 100_000  # for counting on a dam that nobody has seen: more than any walk, so it is a last resort
UNKNOWN_FLOOR_FRAMES = 3000  # for leaving a lift with no floor chosen, so that a working panel is always preferred

_OBJECT_NAMES = {"ball": "an item ball", "thing": "an object", "pokemon": "a Pokémon"}


class Leg(NamedTuple):
    """A move, with how the dungeon stands before and after it."""

    move: MapMove
    before: Puzzle
    after: Puzzle
    need: Need | None = None
    look_first: bool = False  # stop short of it, to see whether it is open
    untried: bool = False  # a door whose far side is withheld, so that a route can only end with it
    rough: bool = False  # in a dungeon further on, whose pushes are worked out on getting there
    tests_dam: frozenset[Place] = frozenset()  # it enters a current, in the hope that these boulders stop it already


@dataclass
class Setbacks:
    """What trying has taught. It holds until the story may have moved on."""

    closed: dict[Place, Need] = field(default_factory=dict)
    failed: dict[tuple[Place, str, str], Need] = field(default_factory=dict)  # by start, kind and direction
    waits: dict[Place, int] = field(default_factory=dict)  # for somebody to move
    shortcuts: set[str] = field(default_factory=set)  # the kinds that the game has refused
    unsolved: set[Need] = field(default_factory=set)  # what boulders were hoped to clear, and no pushes would

    def fail(self, move: MapMove, reason: str) -> None:
        self.failed[move.start, move.kind, move.direction] = Need(reason, move.start.map_id)

    def forget_people(self) -> None:
        for spot in self.waits:
            self.closed.pop(spot, None)
        self.waits.clear()


class MoveGraph:
    """A snapshot, for one search. Unless `pushing` is set, Strength is taken to clear whatever boulders could."""

    def __init__(
        self, facts: GameFacts, map_tracker: MapTracker, setbacks: Setbacks, here: Place, seen_only: bool
    ) -> None:
        self.facts = facts
        self.pushing = False
        self.shortcuts = Shortcuts()
        self.counts_steps = False  # and not frames, so that grass is no dearer than a path
        self.yards: Container[int] = facts.maps  # the maps on which it may push boulders
        self.maps: Container[int] = facts.maps  # those that the search may enter
        self._on_screen = {Place(here.map_id, *square) for _, _, square in in_view(here)} if seen_only else set()
        self._memory, self._scenery, self._setbacks = map_tracker.memory, map_tracker.scenery, setbacks
        self._story, self._seen_only = map_tracker.story, seen_only
        self._start_map = here.map_id
        self._live_map = here.map_id if map_tracker.here and map_tracker.here.map_id == here.map_id else None
        self._charts: dict[int, Chart] = {}
        self._boards: dict[int, Bitboard] = {}
        self._special: dict[int, set[Square]] = {}
        self._standing: dict[int, dict[Square, MapObject]] = {}

    def chart(self, map_id: int) -> Chart:
        if map_id not in self._charts:
            amended = self.is_amended(map_id)
            self._charts[map_id] = Chart(self.facts, map_id, self._amend) if amended else chart(self.facts, map_id)
        return self._charts[map_id]

    def is_amended(self, map_id: int) -> bool:
        return self._seen_only or any(k.passable is not None for k in self._memory.exceptions(map_id).values())

    def board(self, map_id: int) -> Bitboard:
        if map_id not in self._boards:
            there = self.chart(map_id)
            self._boards[map_id] = Bitboard(there, self._tiles(there)) if self.is_amended(map_id) else bitboard(there)
        return self._boards[map_id]

    def is_plain(self, move: MapMove, puzzle: Puzzle) -> bool:
        """Most steps are just what the chart says, and the search takes those without further ado."""
        map_id, x, y = move.over
        return (
            move.kind == "step"
            and map_id == move.start.map_id
            and (x, y) not in self.special_squares(map_id)
            and (x, y) not in puzzle.boulders
        )

    def minds_puzzle(self, move: MapMove) -> bool:
        """Whether what comes of this move depends on how the dungeon stands, a boulder in its way apart."""
        here = self.chart(move.start.map_id)
        return bool(
            here.map.floors or move.over.square in here.gates or move.end.square in self.chart(move.end.map_id).slides
        )

    def options(self, move: MapMove, puzzle: Puzzle) -> Iterator[tuple[Leg, ...]]:
        """What can come of trying this move of the chart's."""
        if move.over.map_id == move.start.map_id and move.over.square in puzzle.boulders:
            if self.pushing:
                yield from self._pushes(move, puzzle) if move.start.map_id in self.yards else ()
            elif move.kind in ("step", "door"):
                gives_way = may_shove(chart(self.facts, move.start.map_id), move.start, move.direction)
                frames = ERRAND_FRAMES if gives_way else NO_WAY_FRAMES
                yield (self._by_strength(Leg(move._replace(kind="push"), puzzle, puzzle), "a boulder", frames),)
        elif not self.pushing and self._is_dammable(move.end, puzzle):
            if carried := self.leg(move, puzzle):
                yield (carried,)
            yield (
                self._by_strength(
                    Leg(move, puzzle, self.after(move, puzzle)), "a current, which boulders can stop,", DAM_FRAMES
                ),
            )
            if trial := self._testing_dam(move, puzzle):
                yield (trial,)
        elif leg := self.leg(move, puzzle):
            yield (leg,)

    def errands(self, spot: Place, puzzle: Puzzle) -> Iterator[tuple[Leg, ...]]:
        """What can be done from here without moving."""
        game_map = self.facts.maps[spot.map_id]
        if spot.toward("up").square in game_map.statues:
            move = MapMove("statue", "up", spot, spot.toward("up"), spot, ERRAND_FRAMES)
            yield (Leg(move, puzzle, puzzle._replace(pressed=not puzzle.pressed), self.failure(move)),)
        for direction in STEPS if game_map.floors and not puzzle.floor else ():
            if spot.toward(direction).square == game_map.signs[0]:
                move = MapMove("lift", direction, spot, spot.toward(direction), spot, ERRAND_FRAMES)
                lock = story_tables(self.facts).locked_lifts.get(game_map.name)
                need = self.failure(move) or (_need("the lift", move.over, item=lock.key) if lock else None)
                for floor in game_map.floors:
                    yield (Leg(move, puzzle, puzzle._replace(floor=floor), need),)

    def shortcut_from(self, map_id: int) -> str | None:
        """The kind that works anywhere on this map."""
        if self.chart(map_id).tileset.outdoors:
            return "fly" if self.shortcuts.towns else None
        return self.shortcuts.escape if map_id in story_tables(self.facts).escape_maps else None

    def shortcut_legs(self, spot: Place, puzzle: Puzzle) -> Iterator[tuple[Leg, ...]]:
        flies = self.shortcut_from(spot.map_id) == "fly"
        for moves in self.shortcuts.flights(spot) if flies else self.shortcuts.escapes(self.facts, spot):
            legs = [Leg(moves[0], puzzle, self.after(moves[0], puzzle))]
            legs += [Leg(move, legs[0].after, self.after(move, legs[0].after)) for move in moves[1:]]
            if moves[-1].end.map_id in self.maps:
                yield tuple(legs)

    def leg(self, move: MapMove, puzzle: Puzzle) -> Leg | None:
        here = self.chart(move.start.map_id)
        if here.map.floors and move.kind in ("door", "mat", "leave"):
            floor = puzzle.floor or self._floor_entered_from(here.map)
            if not (floor and (end := arrival(self.facts, floor.to_map, floor.to_warp))):
                return None
            move = move._replace(end=end, frames=move.frames + (0 if puzzle.floor else UNKNOWN_FLOOR_FRAMES))
        leg = Leg(move, puzzle, puzzle)
        if move.kind == "surf":
            leg = _dearer(leg, ERRAND_FRAMES)._replace(need=_need("water", move.over, move="SURF"))
        if swap := self.chart(move.over.map_id).gates.get(move.over.square):
            leg = self._through_gate(leg, swap)
        if move.kind != "leave":
            leg = self._past_checkpoint(self._past_people(leg))
        leg = self._carried(leg)
        if self.is_untried(leg.move):
            leg = leg._replace(untried=True)
        elif leg.move.end.map_id not in self.maps:
            return None
        if (known := self._memory.known(move.over)) and known.bumped:
            leg = _dearer(leg, OLD_BUMP_FRAMES)
        need = self._setbacks.closed.get(move.over) or self.failure(leg.move) or leg.need
        return leg._replace(need=need)

    def _floor_entered_from(self, lift: GameMap) -> Floor | None:
        """Guess where the door of the lift that the player is in leads while no floor is chosen.

        It leads back the way they came. If the guess is wrong, the journey plans again from where they come out.
        """
        if lift.id != self._start_map:
            return None
        lock = story_tables(self.facts).locked_lifts.get(lift.name)
        keyless = (each for each in lift.floors if lock and self.facts.maps[each.to_map].name == lock.open_floor)
        return next(keyless, lift.floors[0])

    def give_up_on(self, route: list[Leg]) -> None:
        """Or a route would come back to this dungeon as soon as it had left."""
        self._setbacks.unsolved.update(leg.need for leg in route if leg.need)

    def _by_strength(self, leg: Leg, what: str, frames: int) -> Leg:
        need = _need(what, leg.move.over, move="STRENGTH")
        return _dearer(leg, frames + 2 * NO_WAY_FRAMES * (need in self._setbacks.unsolved))._replace(need=need)

    def _is_dammable(self, spot: Place, puzzle: Puzzle) -> bool:
        slide = self.chart(spot.map_id).slides.get(spot.square)
        return bool(slide and slide.dam and not slide.from_above and not puzzle.stills(slide))

    def _testing_dam(self, move: MapMove, puzzle: Puzzle) -> Leg | None:
        """Return the move as it would be if the current had been dammed unseen, unless it is known not to be."""
        dam = frozenset(Place(*boulder) for boulder in self.chart(move.end.map_id).slides[move.end.square].dam)
        if not self.may_be_dammed(dam) or not (leg := self.leg(move, puzzle._replace(toggled=puzzle.toggled | dam))):
            return None
        return _dearer(leg, UNSEEN_DAM_FRAMES)._replace(before=puzzle, look_first=True, tests_dam=dam)

    def may_be_dammed(self, dam: frozenset[Place]) -> bool:
        return self._story.is_dammed(dam) is None

    def _amend(self, spot: Place, tile: int) -> int:
        known = self._memory.known(spot)
        if known is None:
            return tile if self.is_known(spot) else UNSEEN
        return tile if known.passable is None else GROUND if known.passable else WALL

    def _tiles(self, there: Chart) -> NDArray[np.uint16]:
        """What `_amend` makes of all of this map's own squares."""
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

    def special_squares(self, map_id: int) -> set[Square]:
        """Those onto which a step may be more than the chart says."""
        if map_id in self._special:
            return self._special[map_id]
        there, setbacks = self.chart(map_id), self._setbacks
        squares = {*there.gates, *there.slides, *self._objects(map_id), *self._memory.exceptions(map_id)}
        squares.update(square for checkpoint in there.map.checkpoints for square in checkpoint.squares)
        squares.update(self._barred(map_id))
        squares.update(spot.square for spot in setbacks.closed if spot.map_id == map_id)
        starts = (start for start, _, _ in setbacks.failed if start.map_id == map_id)
        squares.update(start.toward(direction).square for start in starts for direction in STEPS)
        squares.update(self._occupied(map_id))
        self._special[map_id] = squares
        return squares

    def blocked_alike(self, map_id: int) -> set[Square]:
        """Where somebody or something stands that costs the same to pass from any side."""
        there = self.chart(map_id)
        guarded = {square for checkpoint in there.map.checkpoints for square in checkpoint.squares}
        return set() if self._setbacks.failed else self._objects(map_id).keys() - guarded - there.gates.keys()

    def _barred(self, map_id: int) -> list[Square]:
        return [(x, y) for owner, x, y in self._story.plot.barred_by if owner == map_id]

    def _occupied(self, map_id: int) -> Mapping[Square, bool]:
        return self._scenery.occupied if map_id == self._live_map else {}

    def _objects(self, map_id: int) -> dict[Square, MapObject]:
        """Those that stay where they are put."""
        if map_id not in self._standing:
            self._standing[map_id] = {
                (thing.x, thing.y): thing
                for thing in self.facts.maps[map_id].objects
                if not thing.wanders and thing.kind != "boulder"
                if self.is_known(Place(map_id, thing.x, thing.y))
            }
        return self._standing[map_id]

    def failure(self, move: MapMove) -> Need | None:
        return self._setbacks.failed.get((move.start, move.kind, move.direction))

    def _through_gate(self, leg: Leg, swap: Swap) -> Leg:
        move = leg.move
        is_open = self._scenery.opened.get((move.over.map_id, swap))
        if not self.is_known(move.over):
            return leg._replace(look_first=True)
        if swap.kind in ("boulder", "statue"):
            if leg.before.opens(move.over.map_id, swap):
                return leg._replace(look_first=True)
            if swap.switch and not self.pushing:
                at_hand = may_reach(chart(self.facts, move.over.map_id), leg.before.boulders, swap.switch)
                frames = SWITCH_FRAMES if at_hand else SWITCH_FRAMES + FETCH_FRAMES
                return self._by_strength(leg, "a barrier, which a boulder on its switch opens,", frames)
            return leg._replace(need=_need("a barrier, which a switch opens,", move.over, " is in the way"))
        if is_open or self.chart(move.start.map_id).gates.get(move.start.square) == swap:
            return leg
        if swap.kind == "tree":
            cut = move._replace(kind="cut", frames=ERRAND_FRAMES)
            return leg._replace(move=cut, need=_need("a tree", move.over, move="CUT"))
        if swap.kind == "card_key":
            unlock = move._replace(kind="unlock", frames=ERRAND_FRAMES)
            return leg._replace(
                move=unlock, need=_need("a locked door", move.over, item=story_tables(self.facts).door_key)
            )
        if (known := self._story.is_open(move.over.map_id, swap)) is not None:
            is_open = known
        if is_open is not False:
            return _dearer(leg, 0 if is_open else DOUBT_FRAMES)._replace(look_first=True)
        plot = self._story.plot
        event, condition = plot.opener(move.over.map_id, swap), plot.opens_when(move.over.map_id, swap)
        need = _need("a closed door", move.over, f" is in the way{f' until {condition}' if condition else ''}")
        return leg._replace(need=need._replace(event=event.key if event else None))

    def _past_people(self, leg: Leg) -> Leg:
        spot = leg.move.over
        thing, occupied = self._objects(spot.map_id).get(spot.square), self._occupied(spot.map_id).get(spot.square)
        if thing and thing.toggled and occupied is None:
            occupied = self._story.stands(spot)
            if occupied is None:
                occupied = self._scenery.present.get(spot)
            if occupied is None:
                event = self._story.plot.removed_by.get(spot)
                is_unlikely = event and event.presumed_pending and not all(map(self._story.happened, event.after))
                doubt_frames = UNLIKELY_FRAMES if is_unlikely else DOUBT_FRAMES
                return leg if thing.hidden or self._was_walked(spot) else _dearer(leg, doubt_frames)
        if occupied is False or not (thing or occupied):
            return leg
        if not thing:
            return _dearer(leg, CROWD_FRAMES * (1 + self._setbacks.waits.get(spot, 0)) ** 2)
        if thing.item and leg.move.kind == "step":
            return leg._replace(move=leg.move._replace(kind="take", frames=leg.move.frames + DOUBT_FRAMES))
        return leg._replace(need=self._need_to_move(thing, spot))

    def _need_to_move(self, thing: MapObject, spot: Place) -> Need:
        event = self._story.plot.removed_by.get(spot)
        name = (event and thing.kind != "person" and event.obstacle) or _OBJECT_NAMES.get(thing.kind, "a person")
        on_the_spot = thing.toggled and thing.kind not in ("person", "trainer")
        on_the_spot &= not event or self.facts.maps[spot.map_id].name in event.scenes
        remedy = (event and event.advice) or "which talk_to may clear"
        advice = f", {remedy}," if on_the_spot else ""
        until = f" until {event.condition}" if event and not advice else ""
        # The agent can do nothing about it while an earlier event is known to be missing.
        liftable = on_the_spot and not (event and any(self._story.happened(key) is False for key in event.after))
        need = _need(name, spot, f"{advice} is in the way{until}")
        return need._replace(liftable=liftable, event=event.key if event else None)

    def _was_walked(self, spot: Place) -> bool:
        known = self._memory.known(spot)
        return bool(known and known.walked)

    def _past_checkpoint(self, leg: Leg) -> Leg:
        move = leg.move
        if (event := self._story.plot.barred_by.get(move.over)) and (passed := self._past_bar(leg, event)):
            return passed
        checkpoint = checkpoint_at(self.facts, move.over)
        if not checkpoint or checkpoint.heading not in (None, move.direction):
            return leg
        if checkpoint.favour:
            walked = any(self._was_walked(Place(move.over.map_id, *square)) for square in checkpoint.squares)
            return leg if walked else _dearer(leg, DOUBT_FRAMES)
        ending = "" if checkpoint.item or checkpoint.badges else " is shut for good"
        need = _need("the way", move.over, ending, item=checkpoint.item)._replace(badges=checkpoint.badges)
        return leg._replace(need=leg.need or need)

    def _past_bar(self, leg: Leg, event: StoryEvent) -> Leg | None:
        """None while it is not known whether the player would be turned back."""
        story, at = self._story, leg.move.over
        happened = story.happened(event.key)
        if happened or (event.bars_only_after and not all(map(story.happened, event.after))):
            return leg
        if len(event.passes) == 1:
            return leg._replace(need=leg.need or _need("the way", at, item=event.passes[0]))
        if happened is None:
            return None
        need = _need("the way", at, f" is closed until {event.condition}")
        return leg._replace(need=leg.need or need._replace(event=event.key, any_of=event.passes))

    def _carried(self, leg: Leg) -> Leg:
        """Follow spinners, holes and currents to where they let go."""
        move, puzzle = leg.move, leg.before
        passed: set[Place] = set()
        while (slide := self.chart(move.end.map_id).slides.get(move.end.square)) and move.end not in passed:
            if puzzle.stills(slide) or not self.is_known(move.end) or (slide.from_above and not passed):
                break
            passed.add(move.end)
            end = Place(slide.to_map, slide.to_x, slide.to_y)
            frames = WARP_FRAMES + STEP_FRAMES * (abs(end.x - move.end.x) + abs(end.y - move.end.y))
            kind = "slide" if move.kind == "step" else move.kind
            move = move._replace(kind=kind, end=end, frames=move.frames + frames)
        return leg._replace(move=move, after=self.after(move, puzzle))

    def after(self, move: MapMove, puzzle: Puzzle) -> Puzzle:
        """How the dungeon stands at the end of a move that pushes and presses nothing."""
        if move.end.map_id == move.start.map_id:
            return puzzle
        if self.chart(move.end.map_id).tileset.outdoors:  # or the whole world would be searched once for each setting
            puzzle = self._scenery.puzzle
        return _entering(puzzle, self.facts, move.end.map_id)

    def is_known(self, spot: Place) -> bool:
        """The memory takes nothing in while the position is in doubt, but every twin has the same view."""
        return not self._seen_only or bool(self._memory.known(spot)) or spot in self._on_screen

    def is_untried(self, move: MapMove) -> bool:
        if not self._seen_only or move.end == move.over or self._memory.warp_from(move.over):
            return False
        return not self._memory.visited(move.end.map_id)

    def _pushes(self, move: MapMove, puzzle: Puzzle) -> Iterator[tuple[Leg, ...]]:
        map_id = move.start.map_id
        there, occupied = self.chart(map_id), self._occupied(map_id)
        fixed = (
            {square for square in self._objects(map_id) if self._stands(Place(map_id, *square))}
            | {square for square, taken in occupied.items() if taken}
            | {square for square, swap in there.gates.items() if not puzzle.opens(map_id, swap)}
            | puzzle.boulders - {move.over.square}
        )
        switches = {swap.switch for swap in there.map.swaps if swap.switch and not puzzle.opens(map_id, swap)}
        targets = switches | {square for square, slide in there.slides.items() if slide.boulder}
        need = _need("a boulder", move.over, move="STRENGTH")
        for moves in useful_pushes(there, frozenset(fixed), frozenset(targets), move.start, move.direction):
            legs, now = [], puzzle
            for part in moves:
                if part.kind == "push":
                    after = now.pushing(there, part.over.square, part.over.toward(part.direction).square)
                    legs.append(Leg(part, now, after, self.failure(part) or need))
                    now = after
                else:
                    legs.append(Leg(part, now, now))
            yield (_dearer(legs[0], ERRAND_FRAMES), *legs[1:])

    def _stands(self, spot: Place) -> bool:
        return self._occupied(spot.map_id).get(spot.square, self._scenery.present.get(spot, True))


_entering = lru_cache(maxsize=1024)(Puzzle.entering)


def checkpoint_at(facts: GameFacts, spot: Place) -> Checkpoint | None:
    return next((each for each in facts.maps[spot.map_id].checkpoints if spot.square in each.squares), None)


def _need(what: str, spot: Place, ending: str = "", move: str | None = None, item: str | None = None) -> Need:
    noun, comma, remark = what.partition(",")
    return Need(f"{noun} at {spot.x},{spot.y}{comma}{remark}{ending}", spot.map_id, move, item)


def _dearer(leg: Leg, frames: int) -> Leg:
    return leg._replace(move=leg.move._replace(frames=leg.move.frames + frames))
