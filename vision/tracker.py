"""Reading screen after screen, and following the player from each to the next.

It holds every position that fits all it has seen. Each look moves them as far as the player can have gone, and keeps
those that the view bears out. If none is left it searches the whole game again.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from calibration.screen import Screen
from gen1.facts import GameFacts
from gen1.observation import Direction, Observation
from vision.glance import Glance
from vision.motion import DIRECTIONS, SQUARE, Position, arrivals, at_rest, walked
from vision.overworld import describe, with_position
from vision.pack import Library, Pack
from vision.scenery import MOST_POSITIONS, Fit, View, join
from vision.sprites import Likeness

_BEFORE_PLAY = ("main_menu", "continue", "name_choice")
_SHORTEST_STEP_FRAMES = 8  # by bicycle
_SHORTEST_WARP_FRAMES = 18  # the flashes before a battle are shorter
_SHORTEST_OUTING_FRAMES = 120  # to close a box, walk off and open another
_UNSEEN_STEP_FRAMES = 16
_LONGEST_FOLLOWED_FRAMES = 160
_LONGEST_TRANSITION_FRAMES = 600
_JITTER_FRAMES = (1, 12)  # by how much a picture's time may be off: usually, and at worst


@dataclass
class _Trail:
    """The last view that was placed, and what has happened since."""

    positions: list[Position] = field(default_factory=list)
    player: Likeness | None = None
    free_frames: int = 0  # in which the player may have walked unseen
    faded_frames: int = 0
    boxed: bool = False  # a dialogue, menu or battle has shown

    @property
    def halted(self) -> bool:
        return self.boxed or self.faded_frames >= _SHORTEST_WARP_FRAMES


class Tracker:
    """With no `game` it finds the game from the pictures. Give it a look at least every 7 frames."""

    def __init__(self, game: str | None = None, state_dir: Path | None = None) -> None:
        self._library = Library([game] if game else None, state_dir)
        self._pack: Pack | None = self._library.packs[0] if game else None
        self._trail = _Trail()
        self._screen: Screen | None = None
        self._seen = Observation("unknown")
        self._frame: int | None = None
        self._recognised_at: int | None = None

    @property
    def facts(self) -> GameFacts | None:
        """None until the game is recognised."""
        return self._pack.facts if self._pack else None

    def see(self, screen: Screen, frame: int) -> Observation:
        """`frame` is the time at which the picture was taken, in the console's frames."""
        elapsed = 0 if self._frame is None else max(frame - self._frame, 0)
        self._frame = frame
        if screen is not self._screen or elapsed >= _SHORTEST_STEP_FRAMES or self._seen.scene == "transition":
            if elapsed > (_SHORTEST_OUTING_FRAMES if self._trail.halted else 0):
                self._trail.free_frames += elapsed
            self._screen, self._seen = screen, self._read(Glance(screen, self._library, self._pack), frame, elapsed)
        if self._seen.scene not in ("transition", "unknown"):
            self._recognised_at = frame
        return self._seen

    def _read(self, glance: Glance, frame: int, elapsed: int) -> Observation:
        if glance.writing:
            self._pack = glance.pack
            return self._with_writing(glance, glance.writing)
        if (fit := self._place(glance)) and (seen := describe(fit)):
            self._follow(fit)
            return seen
        if glance.tiling.tones != "three":
            self._trail.faded_frames += elapsed
        recent = self._recognised_at is not None and frame - self._recognised_at <= _LONGEST_TRANSITION_FRAMES
        seen = replace(glance.unreadable, game=self._pack.game if self._pack else None)
        return replace(seen, scene="transition") if recent else seen

    def _with_writing(self, glance: Glance, seen: Observation) -> Observation:
        if seen.scene == "title" or seen.screen in _BEFORE_PLAY:
            self._trail = _Trail()
            return seen
        facts, player = glance.pack.facts, self._trail.player
        if fit := self._place(glance):
            self._follow(fit)
            self._trail.player = fit.view.player or player
        trail = self._trail
        trail.boxed = True
        if seen.scene == "dialogue" and not fit:  # an evolution, say, or the last words of a battle
            return seen
        resting = [rest for position in trail.positions if (rest := at_rest(facts, position))]
        return with_position(seen, facts, resting if trail.free_frames < _UNSEEN_STEP_FRAMES else (), trail.player)

    def _follow(self, fit: Fit) -> None:
        self._pack = fit.view.pack
        followed = fit.complete and len(fit.positions) <= MOST_POSITIONS
        self._trail = _Trail(fit.positions if followed else [], fit.view.player)

    def _place(self, glance: Glance) -> Fit | None:
        views = glance.views()
        if not views or views[0].lighting == "fading":
            return None
        if glance.pack is not self._pack or not self._trail.positions:
            return glance.search()
        nearest = None
        for guesses in zip(*(self._guesses(view, sure=len(views) == 1) for view in views), strict=True):
            fit = join(view.check(list(found)) for view, found in zip(views, guesses, strict=True) if found)
            if fit and not fit.wrong:
                return fit
            if fit and not self._trail.halted and fit.view.is_wiped(fit.positions[0]):
                return None
            nearest = fit if fit and (not nearest or fit.wrong < nearest.wrong) else nearest
        found = glance.search()
        return nearest if nearest and nearest.tolerable and (not found or found.wrong) else found

    def _guesses(self, view: View, *, sure: bool) -> Iterator[set[Position]]:
        """Where the player may be now: first by the likeliest account of what happened, then by looser ones."""
        trail, facts = self._trail, view.pack.facts
        if trail.free_frames > _LONGEST_FOLLOWED_FRAMES:
            return
        on_foot = all(player and player.role != "bicycle" for player in (trail.player, view.player))
        facing = view.player.facing if view.player else None

        def from_(starts: Sequence[Position] | set[Position], pixels: int, ways: Sequence[Direction]) -> set[Position]:
            return {end for start in starts for end in walked(facts, start, view.offset, pixels, ways)}

        for jitter in _JITTER_FRAMES:
            pixels = (trail.free_frames + jitter) * (1 if on_foot else 2)
            if trail.faded_frames >= _SHORTEST_WARP_FRAMES and not trail.boxed:
                yield from_(arrivals(facts, trail.positions, pixels // SQUARE), _SHORTEST_STEP_FRAMES - 1, DIRECTIONS)
            if pixels < SQUARE:
                if sure and view.offset == (0, 0) and view.player == trail.player:
                    yield {position for position in trail.positions if position.direction is None}
                yield from_(trail.positions, pixels, [facing] if facing else DIRECTIONS)
                continue
            starts = set(trail.positions)
            if trail.halted or trail.free_frames >= _SHORTEST_WARP_FRAMES:
                starts |= arrivals(facts, trail.positions, pixels // SQUARE)
            yield from_(starts, pixels, DIRECTIONS)
