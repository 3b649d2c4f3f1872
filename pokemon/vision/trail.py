"""Predicts where the player may be, from the last known positions and what has happened since.

The frame counts were chosen by trial.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from pokemon.facts import GameFacts
from pokemon.vision.drift import Drift
from pokemon.vision.motion import DIRECTIONS, SQUARE, Position, arrivals, at_rest, offset_of, walked
from pokemon.vision.scenery import Fit, View
from pokemon.vision.sprites import Likeness
from vision.observation import Direction
from vision.tiles import Offset

MIN_STEP_FRAMES = 8  # by bicycle; on foot it is a pixel a frame
MAX_WIPE_FRAMES = 180
USUAL_JITTER_FRAMES, WORST_JITTER_FRAMES = 1, 12  # by how much a picture's time may be off

_MIN_WARP_FRAMES = 18  # of fading; the flashes before a battle are shorter
_MIN_OUTING_FRAMES = 120  # to close a box, walk off and open another
_MAX_FOLLOWED_FRAMES = 160
_MAX_DOOR_FRAMES = 240  # of fading; a screen that stays two-toned for longer is something else
_MAX_JOLT_PIXELS = 8


@dataclass
class Trail:
    """The player's last known positions, and the frames spent since then in walking, fades and wipes."""

    positions: list[Position] = field(default_factory=list)
    player: Likeness | None = None
    free_frames: int = 0  # in which the player may have walked unseen
    faded_frames: int = 0
    disturbed_frames: int = 0  # of a wipe or a shake
    boxed: bool = False  # a dialogue, menu or battle has shown
    moved: bool = False  # at the last look
    drift: Drift | None = None  # while the sea hides the scroll, and until it is plain how far the player went

    @property
    def warped(self) -> bool:
        """Whether the screen has faded for long enough to mean a door or another warp."""
        return self.faded_frames >= _MIN_WARP_FRAMES and not self.boxed

    @property
    def may_be_wiping(self) -> bool:
        """Whether a disturbed map could still be the wipe that starts a battle."""
        return not (self.boxed or self.warped) and self.disturbed_frames <= MAX_WIPE_FRAMES

    @property
    def _is_halted(self) -> bool:
        return bool(self.boxed or self.disturbed_frames or self.faded_frames)

    def pass_time(self, frames: int) -> None:
        """Count frames in which the player may have walked.

        A short spell behind a box, fade, wipe or shake does not count.
        """
        if not self._is_halted or frames > _MIN_OUTING_FRAMES:
            self.free_frames += frames

    def lose_sight(self, frames: int) -> None:
        """Count frames on a map that could not be matched as walking time, even after a box, fade or wipe."""
        if self._is_halted and frames <= _MIN_OUTING_FRAMES:
            self.free_frames += frames

    def resting(self, facts: GameFacts) -> list[Position]:
        """Return the squares where the player may be standing while a text box or menu is up.

        The list is empty if there was time for an unseen step.
        """
        if self.drift:
            return self.drift.positions
        if self.free_frames >= SQUARE:
            return []
        return [rest for position in self.positions if (rest := at_rest(facts, position))]

    def has_left(self, fit: Fit) -> bool:
        """Return whether the fit has none of the last known positions, if there are any."""
        return bool(self.positions) and set(self.positions).isdisjoint(fit.positions)

    def may_have_entered_the_dark(self, facts: GameFacts) -> bool:
        """Return whether a door within reach leads to an unlit cave."""
        squares = (self.free_frames + WORST_JITTER_FRAMES) // MIN_STEP_FRAMES + 2
        return any(facts.maps[at.map_id].dark for at in arrivals(facts, self.positions, squares))

    def is_jolt(self, fit: Fit) -> bool:
        """Return whether the fit has the player leaving another square, a few pixels above or below the last position.

        An earthquake looks like that. Ask only of a fit that no walk explains.
        """
        return self.free_frames < MIN_STEP_FRAMES and any(
            at.direction
            and at.map_id == was.map_id
            and (at.x, at.y) != (was.x, was.y)
            and at.in_pixels[0] == was.in_pixels[0]
            and abs(at.in_pixels[1] - was.in_pixels[1]) <= _MAX_JOLT_PIXELS
            for at in fit.positions
            for was in self.positions
        )

    def within_reach(self, facts: GameFacts, found: Sequence[Position]) -> list[Position]:
        """Keep the candidate positions in `found` that the player can have walked to since last seen.

        All are kept if a door or a map's edge was in reach. This holds when the steps could not be counted, as after a
        slow look or a torn picture taken for a battle's wipe.
        """
        maps = [facts.maps[at.map_id] for at in self.positions]
        frames = self.free_frames + self.faded_frames + self.disturbed_frames + WORST_JITTER_FRAMES
        squares = frames // MIN_STEP_FRAMES + 2
        may_have_left = any(one.connections or (self.boxed and not one.dark) for one in maps)
        if may_have_left or len(found) == 1 or arrivals(facts, self.positions, squares):
            return list(found)
        return [at for at in found if any(was.is_near(at, squares) for was in self.positions)] or list(found)

    def likely_offsets(self) -> list[Offset]:
        """Return the tile offsets to expect on the next screen if the step under way goes on."""
        if self.boxed or not self.positions or not (direction := self.positions[0].direction):
            return []
        pace = 2 if self.player and self.player.role == "bicycle" else 1
        expected = self.positions[0].pixels + pace * (self.free_frames // 2 * 2)
        return [offset_of(direction, pixels) for pixels in (expected, expected + 2 * pace, expected - 2)]

    def guesses(self, view: View, jitter_frames: int, *, may_be_still: bool) -> Iterator[set[Position]]:
        """Yield sets of positions where the player may be now, likeliest first: after a warp, standing still, or
        walking.
        """
        if self.free_frames > _MAX_FOLLOWED_FRAMES or (self.warped and self.faded_frames > _MAX_DOOR_FRAMES):
            return
        if self.drift:
            yield set(self.drift.sighted(view.offset).positions)
        facts = view.pack.facts
        on_foot = all(player and player.role != "bicycle" for player in (self.player, view.player))
        pixels = (self.free_frames + jitter_frames) * (1 if on_foot else 2)

        def onward(starts: Collection[Position], pixels: int, ways: Sequence[Direction]) -> set[Position]:
            return {end for start in starts for end in walked(facts, start, view.offset, pixels, ways)}

        if self.warped:
            far_ends = arrivals(facts, self.positions, pixels // SQUARE)
            yield onward(far_ends, MIN_STEP_FRAMES - 1, DIRECTIONS)
            yield onward(far_ends, pixels, DIRECTIONS)
        if pixels < SQUARE:
            if may_be_still and _pose(view.player) == _pose(self.player):
                yield onward(self.positions, 0, ())
            facing = view.player.facing if view.player else None
            yield onward(self.positions, pixels, [facing] if facing else DIRECTIONS)
            if view.pack.ranked and self.faded_frames:  # a staircase's fade is barely long enough to count as a warp
                yield onward(arrivals(facts, self.positions, 1), MIN_STEP_FRAMES - 1, DIRECTIONS)
            return
        starts = set(self.positions)
        if self.boxed or self.free_frames >= _MIN_WARP_FRAMES:
            starts |= arrivals(facts, self.positions, pixels // SQUARE)
        yield onward(starts, pixels, DIRECTIONS)


def _pose(player: Likeness | None) -> object:
    return player and (player.role, player.facing, player.walking)
