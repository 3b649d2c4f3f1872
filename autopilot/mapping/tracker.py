"""Watches the player walk, whoever presses the buttons, and writes the steps, bumps and doors into the map."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from autopilot.follower import FinishedAction, Follower
from autopilot.mapping.ground import Surface
from autopilot.mapping.memory import MapMemory
from autopilot.mapping.places import TILE, Footing, Spot, across
from autopilot.mapping.strokes import Stroke
from autopilot.observer import Observer
from hal.buttons import Button
from vision.motion.view import Box, View
from vision.observation import STEPS, Direction, Observation

ALIGNED_PIXELS = 2  # this near to a line of nodes, the player meets what the nodes do
REACHED_PIXELS = 3  # a player who moves freely is at a node when this near to it
MAX_STEP_PIXELS = 3 * TILE  # between two looks; any more is a jump in the picture, and no walk
DOOR_LEAD_FRAMES = 60  # a door may open or swallow the player for this long before the picture cuts
MAX_DOOR_FRAMES = 600  # a longer absence is a battle or a scene
MIN_THING_FRAMES = 40  # in view, to be put on the map: longer than a puff of dust
DEAF_FRAMES = 24  # for which a game may ignore the pad once its map is back in view
SAVE_EVERY_FRAMES = 3600
FOOT_REACH = 2  # to either side, of a player who moves freely: less than any game's own, so no wall is trodden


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
        self.cuts = 0  # how often the player has been found in another place
        self.planned: list[Spot] = []  # the route being walked, for the overlay
        self._observer, self._motion = observer, motion
        self._held: Direction | None = None
        self._seen_at = self._saved_at = self._looked_at = 0
        self.listens_from = 0  # the frame from which a press that does nothing is a bump
        self._was_cut = self._pressed_other = self._was_text = self._was_flip = False
        self._doubtful: list[tuple[Footing, Direction]] = []  # bumps since the player last answered the pad
        self._words_at: Spot | None = None  # where the text came up whose first message is awaited
        self._began_at: Spot | None = None  # before the first press of this action
        self._in_view_since: dict[int, int] = {}  # by kind of thing
        self._remarks: dict[str, object] = {}

    def on_press(self, buttons: frozenset[Button], /) -> None:
        self._pressed_other |= not self.here and any(button.value not in STEPS for button in buttons)

    def on_message(self, message: str, /) -> None:
        if self._words_at:
            self.memory.heard(self._words_at, message)
            self._words_at = None

    def on_look(self, seen: Observation, /) -> None:
        self.view = view = self._motion.view
        now, has_text = self._observer.now, shows_text(seen)
        self._follow_pad(now)
        self.here = Spot(view.area, *view.avatar.centre) if view.avatar and view.area is not None else None
        if self._was_flip and view.movement == "still" and view.area is not None and view.playfield:
            self.memory.flipped(view.area, view.playfield)
        self._was_flip = view.movement == "flip"
        self._was_cut |= view.movement == "cut"
        if has_text or view.movement == "cut":
            self.forget_doubtful_bumps()
        if has_text and not self._was_text and self.last_place:
            self.expect_words(self.last_place)
        if has_text or view.movement in ("cut", "flip"):
            self.listens_from = now + DEAF_FRAMES
        self._was_text = has_text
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
            if stroke.stopped_by and stroke.aim is None:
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
            self._began_at, self.aim = self._began_at or self.here, None

    def _follow_player(self, here: Spot, now: int) -> None:
        last = self.last_place
        if last and not here.is_near(last, MAX_STEP_PIXELS):
            if self._was_cut or here.area != last.area:
                self._note_cut(last, here, now)
        elif last and here != last and self.view.perspective != "side":
            self._tread(last, here)
        self._in_view_since = {thing.kind: self._in_view_since.get(thing.kind, now) for thing in self.view.things}
        for thing in self.view.things:
            if now - self._in_view_since[thing.kind] >= MIN_THING_FRAMES:
                self.memory.saw_thing(thing.kind, here.area, thing.box.centre)
        self.last_place, self._seen_at = here, now
        self._was_cut = self._pressed_other = False

    def _note_cut(self, last: Spot, here: Spot, now: int) -> None:
        """Record a door, if the player walked into the cut and came out of it with no other press."""
        self.cuts += 1
        stroke, self.stroke = self.last_stroke, None
        self.memory.rested(here)
        if not stroke or stroke.start.area != last.area or self._pressed_other or now - self._seen_at > MAX_DOOR_FRAMES:
            return
        if self._seen_at - (stroke.released_at or now) <= DOOR_LEAD_FRAMES + self.memory.gait.delay_frames:
            self.memory.went_through(self.memory.lattice(last.area).snap(last), stroke.direction, here)

    def _tread(self, last: Spot, here: Spot) -> None:
        """Record the ground that the player has just walked onto under their own steam."""
        stroke, memory = self.stroke, self.memory
        if not stroke or here.along(stroke.direction, last) <= 0:
            return
        if memory.gait.grid:
            lattice = memory.lattice(here.area)
            node = lattice.snap(here.toward(stroke.direction, ALIGNED_PIXELS - lattice.pitch // 2))
            if node.along(stroke.direction, stroke.start) > ALIGNED_PIXELS:
                memory.stepped(memory.feet.footing(node), stroke.direction)
        else:
            feet = memory.feet._replace(reach=FOOT_REACH)
            for back in range(0, here.along(stroke.direction, last), FOOT_REACH):
                memory.stepped(feet.footing(here.toward(stroke.direction, -back)), stroke.direction)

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
        stroke.stopped_by = "thing" if self._is_thing_ahead(here, direction) else "wall"
        if stroke.stopped_by == "thing" or self.view.perspective == "side" or memory.gait.grid is None:
            return
        for node in self._blocked_nodes(here, direction):
            self._doubtful.append((footing := memory.feet.footing(node), direction))
            memory.bumped(footing, direction)

    def _is_thing_ahead(self, here: Spot, direction: Direction) -> bool:
        """Say whether a sprite stands in the way. On a grid, one that is stepping in or out holds the square too."""
        side, slack = across(direction)[0], self.memory.gait.grid or 0
        return any(
            TILE // 2 <= spot.along(direction, here) <= 2 * TILE + TILE // 2 + slack // 2
            and abs(spot.along(side, here)) < 2 * TILE - ALIGNED_PIXELS
            for _, spot in self.things()
        )

    def _blocked_nodes(self, here: Spot, direction: Direction) -> list[Spot]:
        """Return the nodes that a stalled player could not enter, or none if it is unclear which tile is to blame."""
        memory, side = self.memory, across(direction)[0]
        lattice = memory.lattice(here.area)
        if memory.gait.grid:
            return [lattice.snap(here).toward(direction, lattice.pitch)]
        ahead, rules = lattice.snap(here.toward(direction, REACHED_PIXELS + TILE // 2)), memory.rules()

        def is_ground(node: Spot) -> bool:
            return rules.surface(memory.pair_at(node)) is Surface.GROUND

        off_line = here.along(side, ahead)
        if abs(off_line) > ALIGNED_PIXELS:
            beside = ahead.toward(side, TILE if off_line > 0 else -TILE)
            return [] if is_ground(ahead) or is_ground(beside) else [ahead]
        beyond = ahead.toward(direction, TILE)  # a game's own box may reach a tile further than the feet
        return [ahead, beyond] if is_ground(ahead) and not is_ground(beyond) else [ahead]
