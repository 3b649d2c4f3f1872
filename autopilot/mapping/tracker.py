"""Watches the player walk, whoever presses the buttons, and writes the steps, bumps and doors into the map."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from autopilot.follower import FinishedAction, Follower
from autopilot.mapping.contact import blocked_nodes, is_thing_ahead, trigger_nodes, trodden
from autopilot.mapping.memory import MapMemory
from autopilot.mapping.places import TILE, Footing, Spot
from autopilot.mapping.strokes import Stroke
from autopilot.observer import Observer
from hal.buttons import Button
from vision.motion.view import Box, View
from vision.observation import STEPS, Direction, Observation

MAX_STEP_PIXELS = 3 * TILE  # between two looks; any more is a jump in the picture, and no walk
DOOR_LEAD_FRAMES = 60  # a door may open or swallow the player for this long before the picture cuts
MAX_DOOR_FRAMES = 600  # a longer absence is a battle or a scene
MIN_THING_FRAMES = 40  # in view, to be put on the map: longer than a puff of dust
DEAF_FRAMES = 24  # for which a game may ignore the pad once its map is back in view
SAVE_EVERY_FRAMES = 3600


class Motion(Protocol):
    """The source of the views, and of the buttons that were held before each."""

    view: View
    held: Callable[[], frozenset[Button]]


def shows_text(seen: Observation) -> bool:
    """Say whether a text box or a menu has the pad."""
    return bool(seen.dialogue or seen.menu)


class WalkTracker(Follower):
    """Turns each view into what the presses did. It adds `moved` and `stopped_by` to the reply of an action."""

    def __init__(self, observer: Observer[Any], memory: MapMemory, motion: Motion) -> None:
        self.memory = memory
        self.view = View()
        self.here: Spot | None = None  # None while the player is out of sight
        self.last_place: Spot | None = None
        self.stroke: Stroke | None = None  # the press that is showing
        self.last_stroke: Stroke | None = None  # that one, or the one before it
        self.aim: int | None = None  # set by the walker, for its next press
        self.listens_from = 0  # the frame from which a press that does nothing is a bump
        self.cuts = 0  # how often the player has been found in another place
        self.planned: list[Spot] = []  # the route being walked, for the overlay
        self._observer, self._motion = observer, motion
        self._held: Direction | None = None
        self._seen_at = self._saved_at = self._looked_at = 0
        self._was_cut = self._was_text = self._was_flip = False
        self._was_busy = False  # there has been text, or another button, since the last stroke began
        self._is_door = False  # the last cut was walked into
        self._doubtful: set[tuple[Footing, Direction]] = set()  # bumps since the player last answered the pad
        self._words_at: Spot | None = None  # where the text came up whose first message is awaited
        self._walked_into: Direction | None = None  # that text, if a walk alone set it off
        self._spoke_after: Stroke | None = None  # later pages of one speech are noted nowhere
        self._began_at: Spot | None = None  # before the first press of this action
        self._in_view_since: dict[int, int] = {}  # by kind of thing
        self._remarks: dict[str, object] = {}

    def on_press(self, buttons: frozenset[Button], /) -> None:
        self._was_busy |= any(button.value not in STEPS for button in buttons)

    def on_message(self, message: str, /) -> None:
        spot, self._words_at, memory = self._words_at, None, self.memory
        if not spot:
            return
        if self._walked_into and memory.was_heard(spot.area, message):
            for node in trigger_nodes(memory, spot, self._walked_into):
                memory.bumped(memory.feet.footing(node), self._walked_into)
        memory.heard(spot, message)

    def on_look(self, seen: Observation, /) -> None:
        self.view = view = self._motion.view
        now, has_text = self._observer.now, shows_text(seen)
        if self.memory.follow_joins():
            self.last_place = self.last_place and self.memory.renamed(self.last_place)
            self.here = self.stroke = self.last_stroke = self._words_at = None
            self._doubtful.clear()
        self._follow_pad(now)
        self.here = Spot(view.area, *view.avatar.centre) if view.avatar and view.area is not None else None
        self._follow_view(view, now, has_text=has_text)
        if self.here and view.avatar:
            self.memory.size = view.avatar.width, view.avatar.height
            self._follow_player(self.here, now)
        if stroke := self.stroke:
            if has_text or not self.here or view.movement == "flip":
                stroke.is_plain = False
            self._judge(stroke, now)
        if now - self._saved_at >= SAVE_EVERY_FRAMES and not self._held:
            self._saved_at = now
            self.memory.save(with_copy=False)

    def on_action(self, action: FinishedAction, /) -> None:
        began, here, stroke = self._began_at, self.here, self.last_stroke
        self._remarks, self._began_at, self.planned = {}, None, []
        if began and here and stroke and began.area == here.area and self._has_shown(stroke):
            self._remarks["moved"] = {"x": here.x - began.x, "y": here.y - began.y}
            could_walk = stroke.direction in ("left", "right") or self.view.perspective == "above"
            if stroke.stopped_by and stroke.aim is None and could_walk:
                self._remarks["stopped_by"] = stroke.stopped_by
        self._saved_at = self._observer.now
        self.memory.save()

    def remarks(self) -> Mapping[str, object]:
        remarks, self._remarks = self._remarks, {}
        return remarks

    def on_playthrough(self) -> None:
        self.memory.move_to(self._observer.folder)
        self.here = self.last_place = self.stroke = self.last_stroke = self._words_at = self._began_at = None
        self._doubtful.clear()

    def on_close(self) -> None:
        self.memory.close()

    def things(self) -> list[tuple[int, Spot]]:
        """Return the kind and the place of each thing in view."""
        area = self.view.area
        return [] if area is None else [(thing.kind, Spot(area, *thing.box.centre)) for thing in self.view.things]

    def shows(self, spot: Spot) -> bool:
        """Say whether a sprite at this place would be wholly in view."""
        field = self.view.playfield
        return bool(field and spot.area == self.view.area and field.grown(-TILE).overlap(Box(spot.x, spot.y, 1, 1)))

    def expect_words(self, spot: Spot) -> None:
        """Note the next message at this place, whose answer it is, and not where the player stands."""
        self._words_at = self.memory.lattice(spot.area).snap(spot)

    def forget_doubtful_bumps(self) -> None:
        """Take back the bumps since the player last moved: the game was not listening to the pad."""
        for footing, direction in self._doubtful:
            self.memory.take_back_bump(footing, direction)
        self._doubtful.clear()
        if self.stroke:
            self.stroke.stopped_by = None

    def _has_shown(self, stroke: Stroke) -> bool:
        """Say whether a press has had all its effect, so that the reply can tell it."""
        return stroke is not self.stroke or stroke.stopped_by is not None

    def _follow_pad(self, now: int) -> None:
        """Begin or end a stroke if the direction has changed. Buttons change just after a look."""
        held = [direction for direction in STEPS if Button(direction) in self._motion.held()]
        direction, frame, self._looked_at = held[0] if len(held) == 1 else None, self._looked_at, now
        if self.stroke and len(held) > 1:
            self.stroke.is_plain = False
        if direction == self._held:
            return
        self._held = direction
        if self.stroke and self.stroke.released_at is None:
            self.stroke.released_at = frame
        if direction and self.here and not self._was_text:
            stroke = Stroke(direction, frame, self.here, self.here, self.aim, from_rest=self.stroke is None)
            self.stroke = self.last_stroke = stroke
            self._began_at, self.aim, self._was_busy = self._began_at or self.here, None, False

    def _follow_view(self, view: View, now: int, *, has_text: bool) -> None:
        """Note text, a flip or a cut, during which the game does not listen to the pad."""
        if self._was_flip and view.movement == "still" and view.area is not None and view.playfield:
            self.memory.flipped(view.area, view.playfield)
        if has_text or view.movement in ("cut", "flip"):
            self.listens_from = now + DEAF_FRAMES
        if has_text or view.movement == "cut":
            self.forget_doubtful_bumps()
        if has_text and self.last_place and self._spoke_after is not self.last_stroke:
            self._spoke_after = self.last_stroke
            self.expect_words(self.last_place)
            self._walked_into = self.last_stroke.direction if self.last_stroke and not self._was_busy else None
        self._was_text, self._was_flip = has_text, view.movement == "flip"
        self._was_busy |= has_text
        if view.movement == "cut":
            # A scene may play behind a door before the player is found. A cut after one is no door's.
            self._was_cut, self._is_door = True, not self._was_busy and now - self._seen_at <= MAX_DOOR_FRAMES

    def _follow_player(self, here: Spot, now: int) -> None:
        last = self.last_place
        if last and not here.is_near(last, MAX_STEP_PIXELS):
            if self._was_cut or here.area != last.area:
                self._note_cut(last, here, now)
        elif last and here != last and self.stroke and self.view.perspective != "side":
            for footing in trodden(self.memory, self.stroke, last, here):
                self.memory.stepped(footing, self.stroke.direction)
        self._in_view_since = {thing.kind: self._in_view_since.get(thing.kind, now) for thing in self.view.things}
        for thing in self.view.things:
            if now - self._in_view_since[thing.kind] >= MIN_THING_FRAMES:
                self.memory.saw_thing(thing.kind, here.area, thing.box.centre)
        self.last_place, self._seen_at = here, now
        self._was_cut, self._is_door = False, not self._was_busy

    def _note_cut(self, last: Spot, here: Spot, now: int) -> None:
        """Record a door, if the player walked into the cut."""
        self.cuts += 1
        stroke, self.stroke = self.last_stroke, None
        self.memory.rested(here)
        if not stroke or stroke.start.area != last.area or not self._is_door:
            return
        if self._seen_at - (stroke.released_at or now) <= DOOR_LEAD_FRAMES + self.memory.gait.delay_frames:
            self.memory.went_through(self.memory.lattice(last.area).snap(last), stroke.direction, here)

    def _judge(self, stroke: Stroke, now: int) -> None:
        """Follow a stroke up to this look: note a bump, and end the stroke once the player rests."""
        here, gait = self.here, self.memory.gait
        if here and not self._was_text and self.view.movement != "flip":
            if stroke.advance(here, now):
                self._doubtful.clear()
            elif not stroke.stopped_by and stroke.has_stalled(now, gait, self.listens_from):
                self._bump(stroke, here)
        if stroke.is_over(now, gait):
            self.stroke = None
            if here:
                stroke.teach(gait, here)
                self.memory.rested(here)
                self._forget_missing_things(here.area)

    def _forget_missing_things(self, area: int) -> None:
        """Take a thing off the map if its place is in view and it is not."""
        for kind, spot in list(self.memory.things()):
            if spot.area == area and kind not in self._in_view_since and self.shows(spot):
                self.memory.saw_thing(kind, area, None)

    def _bump(self, stroke: Stroke, here: Spot) -> None:
        """Note what stopped the player, and record it in the map unless it was a thing."""
        direction, memory = stroke.direction, self.memory
        things = (spot for _, spot in self.things())
        stroke.stopped_by = "thing" if is_thing_ahead(here, direction, things, memory.gait.grid or 0) else "wall"
        if stroke.stopped_by == "thing" or self.view.perspective == "side" or memory.gait.grid is None:
            return
        for node in blocked_nodes(memory, here, direction):
            self._doubtful.add((footing := memory.feet.footing(node), direction))
            memory.bumped(footing, direction)
