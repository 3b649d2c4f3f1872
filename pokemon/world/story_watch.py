"""Learns the story from the screen: from the bag and badges, from who stands where, and from doors seen open."""

import re
from collections.abc import Callable
from functools import lru_cache

from autopilot.follower import FinishedAction, Follower
from hal.buttons import Button
from pokemon.facts import GameFacts, MapObject, Square, Swap
from pokemon.labels import find_label
from pokemon.language.messages import MessageKind
from pokemon.observation import Observation, Place, ScreenName
from pokemon.observer import PokemonObserver
from pokemon.progress.playthroughs import SaveSummary
from pokemon.story.figures import Figure, figures
from pokemon.story.map_names import landing_by
from pokemon.story.plot import Plot, plot
from pokemon.story.records import StoryEvent
from pokemon.story.rules import story_tables
from pokemon.world.chart import chart
from pokemon.world.puzzle import whole_dams
from pokemon.world.safari import Safari
from pokemon.world.scenery import SPRITES_RETURN_FRAMES, SURE_SQUARES
from pokemon.world.story import StoryFacts, StoryRecord
from pokemon.world.view import certain_spot, is_within, possible_spots, sprites

SEEN_FRAMES = 4  # somebody who is there for one look may be a misreading


class StoryWatch(Follower):
    """Infers from each observation and message which story events have happened, and answers questions on them."""

    def __init__(self, observer: PokemonObserver) -> None:
        self.record = StoryRecord(observer.folder)
        self.safari = Safari()
        self.in_ceremony = False  # from the Hall of Fame's door to the end of the credits
        self.has_just_won = False  # from then until the game is continued
        self.gift_refused = False  # for want of room in the bag, during this action
        self.battles = 0  # how many have begun
        self.on_begin: list[Callable[[], None]] = []  # as a new or continued game first shows its map
        self.last_seen: dict[Place, int] = {}  # the frame, for each sprite that the story shows or hides
        self._observer = observer
        self._maps: set[int] = set()  # those that the player may be on
        self._holdings: object = None
        self._sightings: dict[Place, tuple[bool, int]] = {}  # whether each is there, and since which frame
        self._opening: ScreenName | None = None  # how the game that is about to show was begun
        self._in_battle = False
        self._battles_on_entry = 0
        self._card: SaveSummary | None = None

    def remarks(self) -> dict[str, object]:
        return {"safari": safari} if (safari := self.safari.state()) else {}

    def on_close(self) -> None:
        self.record.store()

    @property
    def plot(self) -> Plot:
        return plot(self._observer.facts)

    @property
    def credits_button(self) -> Button | None:
        """The button to keep pressing, if credits that need it may be rolling: after the League or the last battle."""
        if not (facts := self._observer.known_facts):
            return None
        tables = story_tables(facts)
        last = facts.map_named.get(tables.last_battle_map or "")
        return tables.credits_button if self.in_ceremony or (last and self.has_fought_here(last.id)) else None

    def happened(self, key: str) -> bool | None:
        return self.record.happened(self.plot, key)

    def learn(self, key: str, value: bool) -> None:
        self.record.learn(self.plot, key, value)

    def has_visited(self, town: str) -> bool | None:
        return self.record.fact(_visit_key(town))

    def note_visit(self, town: str, value: bool) -> None:
        self.learn(_visit_key(town), value)

    def stands(self, spot: Place) -> bool | None:
        """Return whether the sprite that the story shows or hides on this square is there. None if unknown."""
        by_story = self._stands_by_story(spot)
        return by_story if by_story is False or (is_due := self._is_due(spot)) else is_due

    def _is_due(self, spot: Place) -> bool | None:
        """Return whether the hour and the weekday let any sprite stand on this square. None if they are unknown."""
        if not (timed := _timed_sprites(self._observer.facts, spot.map_id).get(spot.square)):
            return True
        now = self._observer.shown
        due = [_is_among(now.time_of_day, each.times) and _is_among(now.weekday, each.weekdays) for each in timed]
        return True if any(due) else None if None in due else False

    def _stands_by_story(self, spot: Place) -> bool | None:
        remover, bringer = self.plot.removed_by.get(spot), self.plot.brought_by.get(spot)
        gone = self.record.fact(_gone_key(self._observer.facts, spot))
        has_come = self.happened(bringer.key) if bringer else True
        has_left = self.happened(remover.key) if remover else None
        if has_left or has_come is False:
            return False
        if has_left is False:
            return has_come and not gone
        if bringer:
            return None if remover else has_come
        return None if gone is None else not gone

    def was_seen_standing(self, spot: Place) -> bool:
        return spot in self.last_seen or self.record.fact(_gone_key(self._observer.facts, spot)) is False

    def see_door(self, map_id: int, door: Swap, is_open: bool) -> None:
        """Record whether the event that opens this door has happened."""
        if event := self.plot.opener(map_id, door):
            self.learn(event.key, is_open)

    def turned_back(self, at: Place) -> StoryEvent | None:
        """Record that the player was turned back here, and return the event that would open the square, if any."""
        if (event := self.plot.barred_by.get(at)) and not self.happened(event.key):
            for key in event.after if event.bars_only_after else ():
                self.learn(key, True)
            self.learn(event.key, False)
            self._holdings = None
        return event

    def walked_off(self, spot: Place) -> None:
        """Record, as the player leaves a square, that any rival or boss who stops the player on it has been beaten."""
        for each in self.plot.showdowns_by_step.get(spot, ()):
            if each.until and (each.after is None or self.happened(each.after)):
                self.learn(each.key, True)

    def has_fought_here(self, map_id: int) -> bool:
        """Return whether the player is on this map, and a battle has begun since they entered it."""
        return self._maps == {map_id} and self.battles != self._battles_on_entry

    def dams(self) -> frozenset[Place]:
        """Return the places of the fallen boulders that are known to have stopped a water current."""
        return frozenset(spot for dam in whole_dams(self._observer.facts) if self.is_dammed(dam) for spot in dam)

    def is_dammed(self, dam: frozenset[Place]) -> bool | None:
        return self.record.fact(_dam_key(self._observer.facts, dam))

    def note_dam(self, dam: frozenset[Place], is_whole: bool) -> None:
        self.learn(_dam_key(self._observer.facts, dam), is_whole)

    def see_fallen(self, boulders: frozenset[Place]) -> None:
        """Record as stopped each water current whose blocking boulders are all among these fallen `boulders`."""
        for dam in whole_dams(self._observer.facts):
            if dam <= boulders:
                self.note_dam(dam, True)

    def on_action(self, action: FinishedAction) -> None:
        self.gift_refused &= action.result.outcome == "timeout"
        self.record.store()

    def on_playthrough(self) -> None:
        self.record.store()
        self.record.move_to(self._observer.folder)
        self._holdings, self.last_seen = None, {}

    def on_look(self, seen: Observation) -> None:
        if not (facts := self._observer.known_facts):
            return
        self.safari.look(facts, seen)
        if seen.card:
            self._card = _progress(seen) or self._card
        if seen.scene != "overworld":
            self._sightings.clear()
            self._look_away(facts, seen)
            return
        self._in_battle = False
        if self._opening:
            self._begin(facts)
        if (maps := {spot.map_id for spot in possible_spots(seen)}) and maps != self._maps:
            self._maps, self._battles_on_entry = maps, self.battles
            self._enter(facts, {facts.maps[map_id].name for map_id in maps})
        if (holdings := (seen.bag, seen.badges, bool(seen.party))) != self._holdings:
            self._holdings = holdings
            self._see_holdings(facts, seen)
        here = certain_spot(seen)
        if here and here.square in facts.maps[here.map_id].triggers:  # the scene that starts there may have no words
            self._doubt_events_on({facts.maps[here.map_id].name})
        if seen.npcs is not None and here and _toggled_figures(facts, here.map_id):
            self._see_sprites(facts, seen, here)

    def _doubt_events_on(self, names: set[str]) -> None:
        """Stop being sure that the events of these maps have not happened. With no names, it is every map's."""
        events = self.plot.events.values()
        self.record.doubt(self.plot, (each.key for each in events if not names or names.intersection(each.scenes)))

    def _look_away(self, facts: GameFacts, seen: Observation) -> None:
        """Process an observation that is not of the map: a battle, the title, or a menu."""
        if seen.scene == "battle":
            self.battles, self._in_battle = self.battles + (not self._in_battle), True
        elif seen.screen in (ScreenName.CONTINUE, ScreenName.NAME_CHOICE):
            self._opening, self.has_just_won = seen.screen, False
        elif seen.scene == "title":
            self.has_just_won |= self.in_ceremony
            self.in_ceremony, self._card, self._maps = False, None, set()
        elif seen.screen == ScreenName.START_MENU and seen.menu and self.plot.events and not self._opening:
            bag = find_label("ITEM", seen.menu.options, facts)
            if bag and len(seen.menu.options) >= bag + 5:
                self.learn("pokedex", bag == 2)  # it comes before the party and the bag

    def _begin(self, facts: GameFacts) -> None:
        """Initialise the record of story events for a new or continued game.

        It is called once the map shows, by when the playthrough is known.
        """
        if self._opening == ScreenName.CONTINUE:
            self.record.game_continued(self._card)
        else:
            tables = story_tables(facts)
            keys = [*self.plot.events, *(_visit_key(town) for town in tables.towns if town in facts.map_named)]
            keys += [_dam_key(facts, dam) for dam in whole_dams(facts)]
            home = tables.home if tables.home in facts.map_named else None
            self.record.game_begun(StoryFacts(known=dict.fromkeys(keys, False), rested_in=home))
        self._opening, self._holdings, self._maps, self.last_seen = None, None, set(), {}
        for listener in self.on_begin:
            listener()

    def _enter(self, facts: GameFacts, names: set[str]) -> None:
        """Record what is proved by the player's being on one of these maps."""
        for event in self.plot.events.values():
            if names <= set(event.beyond):
                self.learn(event.key, True)
        if len(names) == 1 and (name := min(names)) in story_tables(facts).towns:
            self.note_visit(name, True)
        self.in_ceremony = names == {story_tables(facts).hall_of_fame}
        if self.in_ceremony:  # the game saves at its end, and will go on from home
            self.record.rested(story_tables(facts).home)
            self.record.game_saved(self.record.saved_progress)

    def _see_holdings(self, facts: GameFacts, seen: Observation) -> None:
        carried = {facts.item_named[item.name].key for item in seen.bag or () if item.name in facts.item_named}
        for event in self.plot.events.values():
            if event.badge and seen.badges is not None and (event.badge in seen.badges or not seen.unnamed_badges):
                self.learn(event.key, event.badge in seen.badges)
            elif carried.intersection(event.items) or (event.key == "starter" and seen.party):
                self.learn(event.key, True)

    def _see_sprites(self, facts: GameFacts, seen: Observation, here: Place) -> None:
        """Learn from the sprites that the story shows or hides. An absence must last, since sprites are drawn late."""
        now, shown = self._observer.now, sprites(seen, here)
        settled: dict[Place, bool] = {}
        for figure in _toggled_figures(facts, here.map_id):
            spot = Place(here.map_id, *figure.square)
            npc = shown.get(figure.square)
            there = npc is not None and (npc.kind == "ball") == bool(figure.sprite and figure.sprite.kind == "ball")
            if not there and not is_within(here.square, figure.square, SURE_SQUARES):
                self._sightings.pop(spot, None)
                continue
            was_there, since = self._sightings.get(spot, (None, now))
            if was_there != there:
                self._sightings[spot] = there, now
            elif now - since >= (SEEN_FRAMES if there else SPRITES_RETURN_FRAMES) or here == spot:
                settled[spot] = there
                self._see_sprite(facts, figure, there)
        for event in {self.plot.removed_by[spot] for spot in settled.keys() & self.plot.removed_by.keys()}:
            spots = self.plot.squares(event.leaves)
            bringers = [self.plot.brought_by[spot] for spot in spots if spot in self.plot.brought_by]
            signs = [settled.get(spot) for spot in spots] if all(self.happened(each.key) for each in bringers) else []
            if signs and (False in signs or all(signs)):
                self.learn(event.key, False in signs)

    def _see_sprite(self, facts: GameFacts, figure: Figure, there: bool) -> None:
        """Record that a figure is there or gone, and any event that this proves."""
        spot = Place(figure.map_id, *figure.square)
        seen_before = self.was_seen_standing(spot)
        if there:
            self.last_seen[spot] = self._observer.now
        else:
            self.last_seen.pop(spot, None)
        if there and (bringer := self.plot.brought_by.get(spot)) and spot in self.plot.squares(bringer.comes):
            self.learn(bringer.key, True)
        # A trainer who is not at home may only have walked up to the player, and one who starts hidden may yet come.
        sprite = None if figure.square in _timed_sprites(facts, figure.map_id) else figure.sprite
        if sprite and sprite.kind not in ("trainer", "person") and (there or not sprite.hidden or seen_before):
            self.learn(_gone_key(facts, spot), not there)

    def on_message(self, message: str) -> None:
        if not (facts := self._observer.known_facts) or self._opening:
            return
        names = {facts.maps[map_id].name for map_id in self._maps}
        events = self.plot.events.values()
        self._doubt_events_on(names)
        for event in events:
            if event.heard and names.intersection(event.scenes) and re.search(event.heard, message):
                self.learn(event.key, True)
        self._holdings = None
        says = facts.release.language.says
        if got := facts.release.language.match(MessageKind.OBTAINED, message):
            item = facts.item_named.get(got.what)
            for event in (each for each in events if item and item.key in each.items):
                self.learn(event.key, True)
        if says(MessageKind.SAVED, message):
            self.record.game_saved(self._card)
        elif says(MessageKind.HEALED, message) and any(facts.maps[map_id].nurse for map_id in self._maps):
            outside = {landing_by(facts, map_id) for map_id in self._maps}
            self.record.rested(outside.pop() if len(outside) == 1 else None)
        elif says(MessageKind.NO_ROOM, message):
            self.gift_refused = True

    def came_down_at(self, spot: Place) -> None:
        """Record where Dig or a rope led, which is where the player last healed."""
        name = self._observer.facts.maps[spot.map_id].name
        self.record.rested(name if story_tables(self._observer.facts).landings.get(name) == spot.square else None)


def _visit_key(town: str) -> str:
    return f"visited {town}"


def _gone_key(facts: GameFacts, spot: Place) -> str:
    return f"gone {facts.maps[spot.map_id].name} {spot.x},{spot.y}"


def _dam_key(facts: GameFacts, dam: frozenset[Place]) -> str:
    return f"dammed {facts.maps[min(dam).map_id].name}"


def _progress(seen: Observation) -> SaveSummary | None:
    card = seen.card
    if not card or not card.time or card.badge_count is None or card.owned is None:
        return None
    hours, minutes = map(int, card.time.split(":"))
    return SaveSummary(card.badge_count, card.owned, 60 * hours + minutes)


def _is_among(now: str | None, allowed: tuple[str, ...]) -> bool | None:
    """Return whether `now` is one of the `allowed` times, where none means any. None if `now` is unknown."""
    return not allowed or (None if now is None else now in allowed)


@lru_cache(maxsize=256)
def _timed_sprites(facts: GameFacts, map_id: int) -> dict[Square, list[MapObject]]:
    """Return all the sprites of each square on which some sprite stands only at certain hours or on certain days."""
    sprites = facts.maps[map_id].objects
    squares = {(each.x, each.y) for each in sprites if each.times or each.weekdays}
    return {square: [each for each in sprites if (each.x, each.y) == square] for square in squares}


@lru_cache(maxsize=256)
def _toggled_figures(facts: GameFacts, map_id: int) -> tuple[Figure, ...]:
    """Return a map's stationary figures that can appear or disappear, boulders aside."""
    there = chart(facts, map_id)
    return tuple(
        each
        for each in figures(facts, map_id)
        if each.sprite and (each.sprite.toggled or each.is_item_ball) and there.contains(*each.square)
        if not each.sprite.wanders and each.sprite.kind != "boulder"
    )
