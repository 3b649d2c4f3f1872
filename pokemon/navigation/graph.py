"""The graph that a route search explores: each map's moves, adjusted for obstacles, boulders and shortcuts."""

from collections.abc import Container, Iterator
from functools import cache, lru_cache, partial

from pokemon.facts import Floor, GameFacts, GameMap, Square
from pokemon.navigation.boulders import may_shove, push_sequences
from pokemon.navigation.ground import KnownGround
from pokemon.navigation.legs import Leg, Setbacks, need_at, with_cost
from pokemon.navigation.obstacles import ERRAND_FRAMES, FETCH_FRAMES, NO_WAY_FRAMES, Obstacles
from pokemon.navigation.shortcuts import Shortcuts
from pokemon.observation import STEPS, Place
from pokemon.story.rules import story_tables
from pokemon.world.chart import STEP_FRAMES, WARP_FRAMES, Chart, Kind, MapMove, arrival, chart
from pokemon.world.map_tracker import MapTracker
from pokemon.world.puzzle import Puzzle, partners

# Costs that steer the search, chosen by judgement.
DAM_FRAMES = 5000  # for building a dam of boulders, until the pushes have been worked out
OLD_BUMP_FRAMES = 2000  # for a square that was once bumped into
UNSEEN_DAM_FRAMES = 100_000  # for counting on a dam that nobody has seen: more than any walk, so it is a last resort
UNKNOWN_FLOOR_FRAMES = 3000  # for leaving a lift with no floor chosen, so that a working panel is always preferred


class MoveGraph:
    """Tells one route search which legs lead on from a square, and what each costs and needs.

    Unless `pushing` is set, boulder puzzles are assumed to be solvable with Strength, at an estimated cost.
    """

    def __init__(
        self, facts: GameFacts, map_tracker: MapTracker, setbacks: Setbacks, here: Place, seen_only: bool
    ) -> None:
        self.facts, self.setbacks = facts, setbacks
        self.ground = KnownGround(facts, map_tracker, here, seen_only)
        self._obstacles = Obstacles(self.ground, map_tracker, setbacks)
        self.pushing = False
        self.nudging = False  # a boulder beside another may also be pushed one square, for want of a better way
        self.shortcuts = Shortcuts()
        self.counts_steps = False  # minimise steps instead of frames, so grass costs no more than a path
        self.boulder_maps: Container[int] = facts.maps  # the maps on which it may push boulders
        self.maps: Container[int] = facts.maps  # those that the search may enter
        self._memory, self._scenery, self._story = map_tracker.memory, map_tracker.scenery, map_tracker.story
        self._start_map, self._came_from = here.map_id, map_tracker.came_from
        self.special_squares = cache(self._special_squares)

    def is_plain(self, move: MapMove, puzzle: Puzzle) -> bool:
        """Return whether a move is an ordinary step with nothing in its way, so that it needs no further checks."""
        map_id, x, y = move.over
        is_step = move.kind == "step" and map_id == move.start.map_id
        return is_step and (x, y) not in self.special_squares(map_id) and (x, y) not in puzzle.boulders

    def depends_on_puzzle(self, move: MapMove) -> bool:
        """Return whether a move's outcome depends on a dungeon's switches, dammed water currents, ice or lift.

        A boulder in its way is not considered.
        """
        here = self.ground.chart(move.start.map_id)
        is_changeable = bool(here.map.floors) or move.over.square in here.gates or move.over.square in here.ice
        is_changeable |= move.over.square in here.trapdoors
        return is_changeable or move.end.square in self.ground.chart(move.end.map_id).slides

    def options(self, move: MapMove, puzzle: Puzzle) -> Iterator[tuple[Leg, ...]]:
        """Yield each sequence of legs that trying this chart move can lead to."""
        if move.over.map_id == move.start.map_id and move.over.square in puzzle.boulders:
            if move.over.square in self.ground.chart(move.start.map_id).ice:  # it has fallen there, and is stuck
                return
            if self.pushing:
                yield from self._pushes(move, puzzle) if move.start.map_id in self.boulder_maps else ()
            elif move.kind in ("step", "door"):
                gives_way = may_shove(chart(self.facts, move.start.map_id), move.start, move.direction)
                frames = ERRAND_FRAMES if gives_way else NO_WAY_FRAMES
                push = Leg(move._replace(kind="push"), puzzle, puzzle)
                yield (self._obstacles.by_strength(push, "a boulder", frames),)
        elif not self.pushing and self._is_dammable(move.end, puzzle):
            if carried := self.leg(move, puzzle):
                yield (carried,)
            crossing = Leg(move, puzzle, self.after(move, puzzle))
            yield (self._obstacles.by_strength(crossing, "a current, which boulders can stop,", DAM_FRAMES),)
            if trial := self._testing_dam(move, puzzle):
                yield (trial,)
        elif leg := self.leg(move, puzzle):
            yield (leg,)
            yield from ((other,) for other in self.other_ends(move, leg))

    def other_ends(self, move: MapMove, leg: Leg) -> Iterator[Leg]:
        """Yield where else a chart move may end: on a warp that is still covered, or at a boulder dropped on ice."""
        there, puzzle = self.ground.chart(move.over.map_id), leg.before
        if (swap := there.trapdoors.get(move.over.square)) and not self._obstacles.is_open(there.map.id, swap):
            step = move._replace(kind="step", end=move.over, frames=STEP_FRAMES)
            yield self._obstacles.past_people(Leg(step, puzzle, puzzle, self.setbacks.failure(step)))
        is_on_ice = leg.move.kind == "slide" and move.over.square in there.ice
        if is_on_ice and not self.pushing and any(spot.map_id == there.map.id for spot in partners(self.facts)):
            for last in there.glide(move, partial(self._is_taken, puzzle)):
                if last.end.toward(move.direction) in partners(self.facts) and last.end != leg.move.end:
                    stopped = leg._replace(move=leg.move._replace(end=last.end))
                    yield self._obstacles.by_strength(stopped, "ice, on which a boulder has to stop you,", FETCH_FRAMES)

    def errands(self, spot: Place, puzzle: Puzzle) -> Iterator[tuple[Leg, ...]]:
        """Yield the legs that need no step from here: pressing a statue's switch, taking a ride or a lift."""
        yield from ((ride,) for ride in self._obstacles.rides(spot, puzzle))
        game_map = self.facts.maps[spot.map_id]
        if spot.toward("up").square in game_map.statues:
            move = MapMove("statue", "up", spot, spot.toward("up"), spot, ERRAND_FRAMES)
            yield (Leg(move, puzzle, puzzle._replace(pressed=not puzzle.pressed), self.setbacks.failure(move)),)
        for direction in STEPS if game_map.panel and not puzzle.floor else ():
            if spot.toward(direction).square == game_map.panel:
                move = MapMove("lift", direction, spot, spot.toward(direction), spot, ERRAND_FRAMES)
                lock = story_tables(self.facts).locked_lifts.get(game_map.name)
                need = self.setbacks.failure(move) or (need_at("the lift", move.over, item=lock.key) if lock else None)
                for floor in game_map.floors:
                    yield (Leg(move, puzzle, puzzle._replace(floor=floor), need),)

    def errand_squares(self, map_id: int) -> list[Square]:
        """Return the squares of a map beside which `errands` may have something to offer."""
        game_map, attendants = self.facts.maps[map_id], (each.attendant for each in self._obstacles.rides_from(map_id))
        return [*game_map.statues, *filter(None, [game_map.panel, *attendants])]

    def shortcut_from(self, map_id: int) -> str | None:
        """Return the shortcut that the player can use on this map: "fly", "dig", "rope" or None."""
        if self.ground.chart(map_id).outdoors:
            return "fly" if self.shortcuts.towns else None
        return self.shortcuts.escape if map_id in story_tables(self.facts).escape_maps else None

    def shortcut_legs(self, spot: Place, puzzle: Puzzle) -> Iterator[tuple[Leg, ...]]:
        """Yield the legs of each trip by Fly, Dig or Escape Rope from this place."""
        flies = self.shortcut_from(spot.map_id) == "fly"
        for moves in self.shortcuts.flights(self.facts, spot) if flies else self.shortcuts.escapes(self.facts, spot):
            legs = [Leg(moves[0], puzzle, self.after(moves[0], puzzle))]
            legs += [Leg(move, legs[0].after, self.after(move, legs[0].after)) for move in moves[1:]]
            if moves[-1].end.map_id in self.maps:
                yield tuple(legs)

    def leg(self, move: MapMove, puzzle: Puzzle) -> Leg | None:
        """Return a chart move as a leg, with its real end, cost and need. None if the search may not take it."""
        here = self.ground.chart(move.start.map_id)
        if here.map.floors and move.kind in ("door", "mat", "leave") and move.end == move.over:
            floor = puzzle.floor or self._floor_entered_from(here.map)
            if not (floor and (end := arrival(self.facts, floor.to_map, floor.to_warp))):
                return None
            move = move._replace(end=end, frames=move.frames + (0 if puzzle.floor else UNKNOWN_FLOOR_FRAMES))
        leg = Leg(move, puzzle, puzzle)
        if move.kind == "surf":
            leg = with_cost(leg, ERRAND_FRAMES)._replace(need=need_at("water", move.over, move="SURF"))
        elif move.kind == "waterfall":
            leg = with_cost(leg, ERRAND_FRAMES)._replace(need=need_at("a waterfall", move.over, move="WATERFALL"))
        there = self.ground.chart(move.over.map_id)
        if swap := there.gates.get(move.over.square) or there.trapdoors.get(move.over.square):
            leg = self._obstacles.through_gate(leg, swap, self.pushing)
        if move.kind != "leave":
            leg = self._obstacles.past_checkpoint(self._obstacles.past_people(leg))
        leg = self._carried(self._over_ice(there, leg))
        if self.facts.maps[leg.move.end.map_id].dark and not here.map.dark and self.facts.release.travel.needs_light:
            leg = leg._replace(need=leg.need or need_at("a dark cave", move.over, move="FLASH"))
        if self.ground.is_untried(leg.move):
            leg = leg._replace(untried=True)
        elif leg.move.end.map_id not in self.maps:
            return None
        if (known := self._memory.known(move.over)) and known.bumped:
            leg = with_cost(leg, OLD_BUMP_FRAMES)
        need = self.setbacks.closed.get(move.over) or self.setbacks.failure(leg.move) or leg.need
        return leg if need is leg.need else leg._replace(need=need)

    def _floor_entered_from(self, lift: GameMap) -> Floor | None:
        """Guess where the door of the lift that the player is in leads while no floor is chosen.

        It leads back the way they came. If the guess is wrong, the journey plans again from where they come out.
        """
        if lift.id != self._start_map:
            return None
        if lift.is_shared:
            below = self._came_from and self._came_from.map_id
            return next((floor for floor in lift.floors if floor.to_map == below), lift.floors[0])
        lock = story_tables(self.facts).locked_lifts.get(lift.name)
        keyless = (each for each in lift.floors if lock and self.facts.maps[each.to_map].name == lock.open_floor)
        return next(keyless, lift.floors[0])

    def _is_dammable(self, spot: Place, puzzle: Puzzle) -> bool:
        """Return whether this square has a running water current that boulders could stop."""
        slide = self.ground.chart(spot.map_id).slides.get(spot.square)
        return bool(slide and slide.dam and not slide.from_above and not puzzle.stills(slide))

    def _testing_dam(self, move: MapMove, puzzle: Puzzle) -> Leg | None:
        """Return a route step into a water current, on the guess that boulders have already stopped the current.

        Return None if it is already known whether they have, or if the move is not allowed.
        """
        dam = frozenset(Place(*boulder) for boulder in self.ground.chart(move.end.map_id).slides[move.end.square].dam)
        if not self.may_be_dammed(dam) or not (leg := self.leg(move, puzzle._replace(toggled=puzzle.toggled | dam))):
            return None
        return with_cost(leg, UNSEEN_DAM_FRAMES)._replace(before=puzzle, look_first=True, tests_dam=dam)

    def may_be_dammed(self, dam: frozenset[Place]) -> bool:
        """Return whether it is still unknown if the boulders in `dam` have fallen and stopped their water current."""
        return self._story.is_dammed(dam) is None

    def _special_squares(self, map_id: int) -> set[Square]:
        """Return the squares that a step cannot enter unchecked: doors, people, checkpoints and earlier failures."""
        there, setbacks = self.ground.chart(map_id), self.setbacks
        squares = {*there.gates, *there.slides, *there.ice, *self.ground.fixed_objects(map_id)}
        squares.update(self._memory.exceptions(map_id))
        squares.update(square for checkpoint in there.map.checkpoints for square in checkpoint.squares)
        squares.update(spot.square for spot in self._story.plot.barred_by if spot.map_id == map_id)
        squares.update(spot.square for spot in setbacks.closed if spot.map_id == map_id)
        starts = (start for start, _, _ in setbacks.failed if start.map_id == map_id)
        squares.update(start.toward(direction).square for start in starts for direction in STEPS)
        squares.update(self.ground.occupied(map_id))
        return squares

    def blocked_alike(self, map_id: int) -> set[Square]:
        """Return the squares blocked by a stationary person or object that costs the same to pass from every side."""
        there = self.ground.chart(map_id)
        guarded = {square for checkpoint in there.map.checkpoints for square in checkpoint.squares}
        standing = self.ground.fixed_objects(map_id).keys()
        return set() if self.setbacks.failed else standing - guarded - there.gates.keys()

    def _over_ice(self, there: Chart, leg: Leg) -> Leg:
        """Return a step or a jump onto ice as going on to where the player comes to rest. Others stay as they are."""
        if leg.move.kind not in ("step", "jump") or leg.move.over.square not in there.ice:
            return leg
        *passed, last = there.glide(leg.move, partial(self._is_taken, leg.before))
        frames = leg.move.frames + last.frames + len(passed) * STEP_FRAMES // 2
        kind: Kind = "slide" if leg.move.kind == "step" else "jump"
        return leg._replace(move=leg.move._replace(kind=kind, end=last.end, frames=frames))

    def _is_taken(self, puzzle: Puzzle, spot: Place) -> bool:
        """Return whether somebody or something stands on this square, as far as is known."""
        if spot.square in self.ground.fixed_objects(spot.map_id):
            return self._stands(spot)
        return spot.square in puzzle.boulders or self.ground.occupied(spot.map_id).get(spot.square, False)

    def _carried(self, leg: Leg) -> Leg:
        """Return the leg extended over spinners, holes and currents to where they release the player."""
        move, puzzle = leg.move, leg.before
        passed: set[Place] = set()
        while (slide := self.ground.chart(move.end.map_id).slides.get(move.end.square)) and move.end not in passed:
            if puzzle.stills(slide) or not self.ground.is_known(move.end) or (slide.from_above and not passed):
                break
            passed.add(move.end)
            end = Place(slide.to_map, slide.to_x, slide.to_y)
            frames = WARP_FRAMES + STEP_FRAMES * (abs(end.x - move.end.x) + abs(end.y - move.end.y))
            kind = "slide" if move.kind == "step" else move.kind
            move = move._replace(kind=kind, end=end, frames=move.frames + frames)
        return Leg(move, puzzle, self.after(move, puzzle), *leg[3:])

    def after(self, move: MapMove, puzzle: Puzzle) -> Puzzle:
        """Return the dungeon's boulder and switch state after an ordinary move.

        It changes only if the move enters another map.
        """
        if move.end.map_id == move.start.map_id:
            return puzzle
        if self.ground.chart(move.end.map_id).outdoors:  # else the world is searched once per puzzle state
            puzzle = self._scenery.puzzle
        return _entering(puzzle, self.facts, move.end.map_id)

    def _pushes(self, move: MapMove, puzzle: Puzzle) -> Iterator[tuple[Leg, ...]]:
        """Yield the legs of each useful sequence of pushes that begins with this move into a boulder."""
        map_id = move.start.map_id
        there, occupied = self.ground.chart(map_id), self.ground.occupied(map_id)
        fixed = (
            {square for square in self.ground.fixed_objects(map_id) if self._stands(Place(map_id, *square))}
            | {square for square, taken in occupied.items() if taken}
            | {square for square, swap in there.gates.items() if not puzzle.opens(map_id, swap)}
            | puzzle.boulders - {move.over.square}
        )
        need = need_at("a boulder", move.over, move="STRENGTH")
        for moves in push_sequences(there, frozenset(fixed), puzzle, move, self.nudging):
            legs, now = [], puzzle
            for part in moves:
                if part.kind == "push":
                    after = now.pushing(there, part.over.square, part.over.toward(part.direction).square)
                    legs.append(Leg(part, now, after, self.setbacks.failure(part) or need))
                    now = after
                else:
                    legs.append(Leg(part, now, now))
            yield (with_cost(legs[0], ERRAND_FRAMES), *legs[1:])

    def _stands(self, spot: Place) -> bool:
        return self.ground.occupied(spot.map_id).get(spot.square, self._scenery.present.get(spot, True))


_entering = lru_cache(maxsize=1024)(Puzzle.entering)
