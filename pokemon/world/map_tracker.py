"""Keeps the world memory and the scenery up to date from every observation."""

from autopilot.follower import Follower
from hal.buttons import Button
from pokemon.facts import Square
from pokemon.observation import Direction, Observation, Place, ScreenName
from pokemon.observer import PokemonObserver
from pokemon.world.chart import Chart, chart
from pokemon.world.memory import WorldMemory
from pokemon.world.puzzle import Puzzle
from pokemon.world.scenery import SPRITES_DRAWN_FRAMES, Scenery
from pokemon.world.story_watch import StoryWatch
from pokemon.world.view import certain_spot, in_view, sprites, steps_apart

SAVE_EVERY_FRAMES = 3600  # and after every action
MAX_SURPRISES = 6  # a view that contradicts the pack on more squares is misplaced or half drawn
BELIEVED_AFTER_FRAMES = 8  # a contradiction that shows for less may be a glitch


class MapTracker(Follower):
    """Follows the player over the maps, and records the squares, warps, sprites and signs that are seen."""

    def __init__(self, observer: PokemonObserver) -> None:
        self.memory = WorldMemory(observer.folder, observer.notices)
        self.scenery = Scenery()
        self.story = StoryWatch(observer)
        self.planned: tuple[Place, ...] = ()  # the route being walked, for the overlay
        self.here: Place | None = None  # where the player was last seen in the overworld
        self.came_from: Place | None = None  # the square from which this map was entered
        self.last_outdoors: Place | None = None  # the door by which the outdoors was left, if that was seen
        self.entered_at = 0  # the frame at which the map came back from a fade, a speech or a menu
        self.messages = 0  # how many have been shown
        self.last_message = ""
        self._observer = observer
        self._last: Observation | None = None  # the observation that gave `here`
        self._interlude: set[str] = set()  # the scenes since then
        self._wild_noted = self._reading_noted = self._away = False
        self._addressed = False  # A was pressed on this square, and nothing has answered yet
        self._surprise: tuple[object, int] = (None, 0)  # a view at odds with the pack, and since which frame
        self._saved_at = 0
        self._sprites_due: int | None = None  # the frame by which all will have been drawn, until it has come
        self.story.on_begin.append(self._begin_play)

    def look_again(self) -> None:
        """Process the current observation again, to record the doors and sprites in view after they were forgotten."""
        with self._observer.lock:
            if self._observer.seen.scene == "overworld":
                self._last = None
                self.on_look(self._observer.seen)

    def on_press(self, buttons: frozenset[Button]) -> None:
        """Note a press of A on the map, so that the next message is credited to the sign or person ahead."""
        self._addressed |= Button.A in buttons and self._observer.seen.scene == "overworld"

    def on_action(self, _: object) -> None:
        self._saved_at = self._observer.now
        self.memory.save()

    def on_close(self) -> None:
        self.memory.close()

    def on_playthrough(self) -> None:
        self.memory.move_to(self._observer.folder)
        self.scenery, self.here, self._last = Scenery(), None, None

    def _begin_play(self) -> None:
        """Reset the scenery when a game is loaded, since doors that were open may be shut again."""
        self.scenery, self.here, self._last = Scenery(), None, None
        self.scenery.puzzle = Puzzle(toggled=self.story.dams())

    def on_look(self, seen: Observation) -> None:
        facts, here = self._observer.known_facts, certain_spot(seen)
        if seen.scene == "overworld" and self._away:
            self.entered_at, self._sprites_due = self._observer.now, self._observer.now + SPRITES_DRAWN_FRAMES // 2
        self._away = seen.scene != "overworld"
        if seen.scene != "overworld" or not facts or not here or here.map_id not in facts.maps:
            self._look_away(seen)
            return
        there = chart(facts, here.map_id)
        if not there.contains(here.x, here.y):
            return
        if here != self.here:
            self._arrive(there, here)
        if "battle" in self._interlude:
            self.scenery.regrow()
        last, fresh = self._last, here != self.here or self._interlude
        if seen.walkable and (fresh or not last or seen.walkable != last.walkable or self._surprise[0]):
            self._see_ground(there, here, seen.walkable)
        in_doubt = self.scenery.missed or self._sprites_due is not None
        if self._sprites_due is not None and self._observer.now >= self._sprites_due:
            self._sprites_due = None
        if seen.npcs is not None and (fresh or not last or seen.npcs != last.npcs or in_doubt):
            self.scenery.see_sprites(there, seen, here, self._observer.now, self._sprites_due is None)
        self.here, self._last, self._interlude = here, seen, set()
        self._wild_noted = self._reading_noted = False
        if self._observer.now - self._saved_at >= SAVE_EVERY_FRAMES:
            self._saved_at = self._observer.now
            self.memory.save(with_copy=False)  # a button may be held

    def _look_away(self, seen: Observation) -> None:
        """Process an observation that shows no known place, and record where a wild battle began."""
        self._interlude.add(seen.scene)
        # What follows the start menu, or the card that is shown on saving, is not said by the square ahead.
        if seen.screen == ScreenName.START_MENU or seen.card is not None:
            self._reading_noted, self._addressed = True, False
        wild = seen.battle and seen.battle.kind in ("wild", "safari")
        provoked = self._reading_noted or "menu" in self._interlude  # by a word, a rod or a flute
        if wild and not self._wild_noted and not provoked:
            self._wild_noted = True
            if spot := self.underfoot:
                self.memory.met_wild(spot)

    @property
    def underfoot(self) -> Place | None:
        """The square that the player last stood on, or was last stepping onto."""
        stride = self._last and self._last.player and self._last.player.stride
        if not (self.here and stride):
            return self.here
        return chart(self._observer.facts, self.here.map_id).spot(*self.here.toward(stride.direction).square)

    @property
    def vanished_heading(self) -> Direction | None:
        """The way the player faced when the map was last readable. None if a speech, menu or battle has shown since."""
        player = self._last and self._last.player
        return player.facing if player and self._interlude <= {"transition", "unknown"} else None

    def _arrive(self, there: Chart, here: Place) -> None:
        """Record a move to a new square: the map entered, any warp taken, and the squares now in view."""
        left, self._addressed = self.underfoot, False
        if not left or not self.here or self.here.map_id != here.map_id:
            self.story.see_fallen(self.scenery.puzzle.toggled)
            self.scenery.enter(there)
            self._note_entry(left)
        elif steps_apart(self.here, here) == 1:
            self.story.walked_off(self.here)
        if left and self._interlude <= {"transition", "unknown"}:
            before = chart(there.facts, left.map_id)
            if steps_apart(left, here) > 2 and (left.square in before.warps or left.square in before.slides):
                self.memory.walked(left)
                self.memory.warped(left, here)
                if trapdoor := before.trapdoors.get(left.square):
                    self.scenery.opened[left.map_id, trapdoor] = True
        known = self.memory.squares(here.map_id)
        for _, _, square in in_view(here):
            if square not in known and (spot := there.spot(*square)):
                self.memory.saw(spot)
        self.memory.walked(here)

    def _note_entry(self, left: Place | None) -> None:
        """Record the square from which the map was entered, and the door if that was the way in from outdoors."""
        self.came_from, before = left, left and chart(self._observer.facts, left.map_id)
        if not left or not before:
            self.last_outdoors = None
        elif before.outdoors:
            self.last_outdoors = left if left.square in before.warps else None

    def _see_ground(self, there: Chart, here: Place, walkable: tuple[str, ...]) -> None:
        """Compare the walkable squares on screen with the pack, and record open doors and differences."""
        shown = {square: walkable[row][column] == "1" for row, column, square in in_view(here)
                 if walkable[row][column] != "?" and there.contains(*square)}  # fmt: skip
        surprises = {
            square: passable
            for square, passable in shown.items()
            if square not in there.gates and passable != (there.tile(*square) in there.ground)
        }
        if len(surprises) > MAX_SURPRISES:
            return
        for square in shown.keys() & there.gates.keys():
            # A whirlpool is no more walkable than the water under it.
            if there.tile(*square) in there.ground and not there.looks_the_same(there.gates[square]):
                self.scenery.see_gate(there, there.gates[square], shown[square])
                self.story.see_door(here.map_id, there.gates[square], shown[square])
        for square in shown.keys() & self.memory.exceptions(here.map_id).keys() - surprises.keys():
            self.memory.saw_ground(Place(here.map_id, *square), None)
        self._believe_if_lasting(here, surprises)

    def _believe_if_lasting(self, here: Place, surprises: dict[Square, bool]) -> None:
        """Record the squares that contradict the pack, once they have shown too long to be a glitch."""
        view = (here, surprises) if surprises else None
        if view != self._surprise[0]:
            self._surprise = view, self._observer.now
        elif self._observer.now - self._surprise[1] >= BELIEVED_AFTER_FRAMES:
            for square, passable in surprises.items():
                self.memory.saw_ground(Place(here.map_id, *square), passable)

    def on_message(self, message: str) -> None:
        """Count the message, and store it as the words of the sign or person ahead if it answered an A."""
        self.messages, self.last_message = self.messages + 1, message
        last, here, addressed = self._last, self.here, self._addressed
        self._addressed = False
        if self._reading_noted or self._interlude & {"battle", "overworld"} or not (last and here and last.player):
            return
        self._reading_noted = True
        if not addressed or last.player.stride or not last.player.facing or "dialogue" not in self._interlude:
            return
        there, ahead = chart(self._observer.facts, here.map_id), here.toward(last.player.facing)
        if ahead.square in there.map.signs:
            self.memory.read(ahead, "sign", message)
            return
        if there.tile(*ahead.square) in there.tileset.counters:
            ahead = ahead.toward(last.player.facing)
        if (npc := sprites(last, here).get(ahead.square)) and npc.kind == "person":
            self.memory.read(ahead, "person", message)
