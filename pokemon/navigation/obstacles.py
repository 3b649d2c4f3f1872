"""Works out what it takes to get past doors, trees, people and checkpoints."""

from collections.abc import Iterator
from functools import lru_cache

from pokemon.facts import Checkpoint, GameFacts, MapObject, Swap
from pokemon.navigation.abilities import Need
from pokemon.navigation.boulders import may_reach
from pokemon.navigation.ground import KnownGround
from pokemon.navigation.legs import Leg, Setbacks, need_at, with_cost
from pokemon.observation import Place
from pokemon.story.locks import Lock, lock_at
from pokemon.story.records import StoryEvent
from pokemon.story.rules import story_tables
from pokemon.world.chart import MapMove, chart
from pokemon.world.map_tracker import MapTracker
from pokemon.world.puzzle import Puzzle

# Costs that steer the search, chosen by judgement.
ERRAND_FRAMES = 400  # a field move, a switch or a lift
RIDE_FRAMES = 1500  # by train, or on or off a ship
SWITCH_FRAMES = 2000  # for bringing a boulder there, until the pushes have been worked out
FETCH_FRAMES = 3500  # more, for a switch whose boulder has to come from another floor
NO_WAY_FRAMES = 12000  # for a boulder that cannot be pushed aside from here, but perhaps from elsewhere
DOUBT_FRAMES = 600  # for counting on a door being open, or on someone having gone
CROWD_FRAMES = 300  # for going where somebody stands, who may move
UNLIKELY_FRAMES = 20_000  # for counting on an event that is `presumed_pending`: more than the way round

_OBJECT_NAMES = {"ball": "an item ball", "thing": "an object", "pokemon": "a Pokémon"}


class Obstacles:
    """Adds the cost and the need of an obstacle to a leg that meets it. Each method returns the changed leg."""

    def __init__(self, ground: KnownGround, map_tracker: MapTracker, setbacks: Setbacks) -> None:
        self._facts, self._ground, self._setbacks = ground.facts, ground, setbacks
        self._scenery, self._story, self._here = map_tracker.scenery, map_tracker.story, map_tracker.here
        rides = story_tables(self._facts).locks
        self._gangways = {Place(self._facts.map_named[each.map].id, *each.gangway) for each in rides if each.gangway}

    def through_gate(self, leg: Leg, swap: Swap, pushing: bool) -> Leg:
        """Return the leg as it passes a tree, a door or a barrier. With `pushing`, no switch is assumed reachable."""
        move, tables = leg.move, story_tables(self._facts)
        is_open = self._scenery.opened.get((move.over.map_id, swap))
        if not self._ground.is_known(move.over):
            return leg._replace(look_first=True)
        if swap.kind in ("boulder", "statue"):
            if leg.before.opens(move.over.map_id, swap):
                return leg._replace(look_first=True)
            if swap.switch and not pushing:
                at_hand = may_reach(chart(self._facts, move.over.map_id), leg.before.boulders, swap.switch)
                frames = SWITCH_FRAMES if at_hand else SWITCH_FRAMES + FETCH_FRAMES
                return self.by_strength(leg, "a barrier, which a boulder on its switch opens,", frames)
            return leg._replace(need=need_at("a barrier, which a switch opens,", move.over, " is in the way"))
        if is_open or self._ground.chart(move.start.map_id).gates.get(move.start.square) == swap:
            return leg
        if swap.kind == "tree":
            cut = move._replace(kind="cut", frames=ERRAND_FRAMES)
            return leg._replace(move=cut, need=need_at("a tree", move.over, move="CUT"))
        if swap.kind == "whirlpool":
            calm = move._replace(kind="whirlpool", frames=ERRAND_FRAMES)
            return leg._replace(move=calm, need=need_at("a whirlpool", move.over, move="WHIRLPOOL"))
        if swap.kind == "card_key":
            unlock = move._replace(kind="unlock", frames=ERRAND_FRAMES)
            return leg._replace(move=unlock, need=need_at("a locked door", move.over, item=tables.door_key))
        event, is_open = self._story.plot.opener(move.over.map_id, swap), self.is_open(move.over.map_id, swap)
        if is_open or (is_open is None and not self._ground.chart(move.over.map_id).looks_the_same(swap)):
            return with_cost(leg, 0 if is_open else DOUBT_FRAMES)._replace(look_first=True)
        if (lock := lock_at(tables.locks, self._facts, move.over)) and self._knows_of(lock):
            need = need_at("a locked door", move.over, item=lock.item) if lock.item else None
            return with_cost(leg._replace(move=move._replace(kind="open"), need=need), ERRAND_FRAMES)
        condition = event.condition if event else tables.league_doors.get(self._facts.maps[move.over.map_id].name)
        need = need_at("a closed door", move.over, f" is in the way{f' until {condition}' if condition else ''}")
        return leg._replace(need=need._replace(event=event.key if event else None))

    def is_open(self, map_id: int, door: Swap) -> bool | None:
        """Return whether a door that the story opens is open, by its event or else by sight. None if unknown."""
        event = self._story.plot.opener(map_id, door)
        known = self._story.happened(event.key) if event else None
        return self._scenery.opened.get((map_id, door)) if known is None else known

    def rides(self, spot: Place, puzzle: Puzzle) -> Iterator[Leg]:
        """Yield a leg for each ride, by ship or train, that an attendant offers to someone on this square."""
        for lock in self.rides_from(spot.map_id):
            asking = lock.ways[0][-1]
            attendant = asking.place(self._facts)
            if asking.facing and spot.toward(asking.facing) == attendant:
                need = need_at("the ride from the attendant", attendant, item=lock.item) if lock.item else None
                for end in self._story.plot.squares(*lock.ends):
                    move = MapMove("open", asking.facing, spot, attendant, end, RIDE_FRAMES)
                    after = puzzle.entering(self._facts, end.map_id)
                    yield Leg(move, puzzle, after, self._setbacks.failure(move) or need)

    def rides_from(self, map_id: int) -> list[Lock]:
        """Return the known rides that start on this map."""
        name = self._facts.maps[map_id].name
        return [
            each for each in story_tables(self._facts).locks if each.ends and each.map == name and self._knows_of(each)
        ]

    def _knows_of(self, lock: Lock) -> bool:
        """Return whether the search may know of all that one of the ways to open a lock takes."""
        return any(all(self._ground.is_known(press.place(self._facts)) for press in way) for way in lock.ways)

    def by_strength(self, leg: Leg, what: str, frames: int) -> Leg:
        """Return the leg as one that needs Strength and about this many frames, or more if that failed before."""
        need = need_at(what, leg.move.over, move="STRENGTH")
        return with_cost(leg, frames + 2 * NO_WAY_FRAMES * (need in self._setbacks.unsolved))._replace(need=need)

    def past_people(self, leg: Leg) -> Leg:
        """Return the leg with the cost or the need of any person or object on the square that it enters."""
        spot = leg.move.over
        thing = self._ground.fixed_objects(spot.map_id).get(spot.square)
        spot = Place(spot.map_id, thing.x, thing.y) if thing else spot  # a wide one goes by its own square
        occupied = self._ground.occupied(spot.map_id).get(spot.square)
        if thing and thing.toggled and occupied is None:
            occupied = self._story.stands(spot)
            if occupied is None:
                occupied = self._scenery.present.get(spot)
            if occupied is None:
                event = self._story.plot.removed_by.get(spot)
                is_unlikely = event and event.presumed_pending and not all(map(self._story.happened, event.after))
                doubt_frames = UNLIKELY_FRAMES if is_unlikely else DOUBT_FRAMES
                return leg if thing.hidden or self._ground.was_walked(spot) else with_cost(leg, doubt_frames)
        if occupied is False or not (thing or occupied):
            return leg
        if not thing:
            return with_cost(leg, CROWD_FRAMES * (1 + self._setbacks.waits.get(spot, 0)) ** 2)
        if thing.kind == "rock" and leg.move.kind == "step":
            smash = leg.move._replace(kind="smash", frames=ERRAND_FRAMES)
            return leg._replace(move=smash, need=need_at("a rock", spot, move="ROCK SMASH"))
        if thing.item and leg.move.kind == "step":
            return leg._replace(move=leg.move._replace(kind="take", frames=leg.move.frames + DOUBT_FRAMES))
        return leg if self._is_same_row(leg.move.start, spot) else leg._replace(need=self._need_to_move(thing, spot))

    def _is_same_row(self, start: Place, spot: Place) -> bool:
        """Return whether a step goes from one sprite to another that leaves with it, so that they are one obstacle."""
        event = self._story.plot.removed_by.get(spot)
        is_barred = self._story.stands(start) and self._ground.occupied(start.map_id).get(start.square, True)
        return bool(event and self._story.plot.removed_by.get(start) is event and is_barred and start != self._here)

    def past_checkpoint(self, leg: Leg) -> Leg:
        """Return the leg with the need of any guard or story event that turns the player back there."""
        move = leg.move
        if move.over in self._gangways:
            return leg._replace(need=need_at("a gangway", move.over, " is for those whom the attendant lets by"))
        if (event := self._story.plot.barred_by.get(move.over)) and (passed := self._past_bar(leg, event)):
            return passed
        checkpoint = checkpoint_at(self._facts, move.over)
        if not checkpoint or checkpoint.heading not in (None, move.direction):
            return leg
        if checkpoint.favour:
            walked = any(self._ground.was_walked(Place(move.over.map_id, *square)) for square in checkpoint.squares)
            return leg if walked else with_cost(leg, DOUBT_FRAMES)
        ending = "" if checkpoint.item or checkpoint.badges else " is shut for good"
        need = need_at("the way", move.over, ending, item=checkpoint.item)._replace(badges=checkpoint.badges)
        return leg._replace(need=leg.need or need)

    def _need_to_move(self, thing: MapObject, spot: Place) -> Need:
        """Return the need that describes a sprite in the way, and how it can be cleared."""
        event = self._story.plot.removed_by.get(spot)
        name = (event and thing.kind != "person" and event.obstacle) or _OBJECT_NAMES.get(thing.kind, "a person")
        on_the_spot = thing.toggled and thing.kind not in ("person", "trainer")
        on_the_spot &= not event or self._facts.maps[spot.map_id].name in event.scenes
        remedy = (event and event.advice) or "which talk_to may clear"
        advice = f", {remedy}," if on_the_spot else ""
        until = f" until {event.condition}" if event and not advice else ""
        # The agent can do nothing about it while an earlier event is known to be missing.
        liftable = on_the_spot and not (event and any(self._story.happened(key) is False for key in event.after))
        need = need_at(name, spot, f"{advice} is in the way{until}")
        return need._replace(liftable=liftable, event=event.key if event else None)

    def _past_bar(self, leg: Leg, event: StoryEvent) -> Leg | None:
        """Return the leg across a square that is closed until this event.

        None if it is not known whether it is open.
        """
        story, at = self._story, leg.move.over
        happened = story.happened(event.key)
        if happened or (event.bars_only_after and not all(map(story.happened, event.after))):
            return leg
        if len(event.passes) == 1:
            return leg._replace(need=leg.need or need_at("the way", at, item=event.passes[0]))
        if happened is None:
            return None
        need = need_at("the way", at, f" is closed until {event.condition}")
        return leg._replace(need=leg.need or need._replace(event=event.key, any_of=event.passes))


def checkpoint_at(facts: GameFacts, spot: Place) -> Checkpoint | None:
    return _checkpoints(facts).get(spot)


@lru_cache(maxsize=4)
def _checkpoints(facts: GameFacts) -> dict[Place, Checkpoint]:
    """Return the first checkpoint on each square that has any."""
    every = ((game_map.id, each) for game_map in facts.maps.values() for each in reversed(game_map.checkpoints))
    return {Place(map_id, *square): each for map_id, each in every for square in each.squares}
