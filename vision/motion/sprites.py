"""Finds the patches that the background does not explain, follows each from look to look, and gives it a kind."""

from dataclasses import dataclass, field

import numpy as np

from calibration.screen import TILE
from vision.motion.look import Look, Patch
from vision.motion.poses import PoseBank
from vision.motion.presses import Obedience, PressLog
from vision.motion.view import Box, Thing, distance

MAX_WIDTH, MAX_HEIGHT = 48, 64  # of a sprite
MAX_JUMP_PIXELS = 17  # between two looks: a square of a grid
MAX_MISSING_FRAMES = 12  # a sprite that flickers or passes behind another keeps its track
MAX_KIND_ERROR = 0.2  # see `Match`
MAX_IDENTIFIED = 2  # in one look, which bounds its cost
RETRY_FRAMES = 4
MAX_KIND_POSES = 24
MIN_OVERLAY_LOOKS = 12  # after which a sprite that ignores the scrolling is a gauge, and no thing
MIN_WALK_MOVES, MAX_WALK_GAP_FRAMES = 3, 4
MIN_WHOLE_SIDE = 13
MIN_KIND_EDGES = 40  # a plainer pose can be a part of any larger sprite
MIN_SETTLED_LOOKS = 12  # after two sprites have met, before a new pose is learnt
INNER_ROWS = Box(0, 16, 160, 112)  # of the screen: what stays outside them may be a figure in a status bar
CENTRE = Box(40, 32, 80, 80)  # of the screen, where a camera keeps the player


@dataclass(slots=True, eq=False)
class Track:
    """One sprite, followed from look to look."""

    patch: Patch
    first_box: Box
    obedience: Obedience
    began_at: int
    seen_at: int
    changed_at: int  # when its patch last did
    looks: int = 1
    steady_looks: int = 0  # in a row, with about the same size
    moved_at: int = 0
    moves: int = 0  # in close succession
    has_walked: bool = False  # and not only jumped from place to place
    kind: int | None = None
    guess: int | None = None  # at its kind, until it has been seen whole
    fixed_looks: int = 0  # for which it has kept its place near the screen's border while the view scrolled
    is_on_map: bool = False  # it has reached into the INNER_ROWS, or moved by a tile
    is_unbroken: bool = False  # it has surely been the same sprite since it got its kind
    tried_at: int = 0  # when its pose was last looked up
    shapes: set[tuple[int, int, int]] = field(default_factory=set)  # of the patches that have been identified


class Sprites:
    """The sprites in view, but for the player. `poses` holds every kind that has been seen."""

    def __init__(self, poses: PoseBank, presses: PressLog) -> None:
        self.tracks: list[Track] = []
        self._poses, self._presses = poses, presses

    def follow(self, look: Look, patches: list[Patch]) -> None:
        """Continue each track with the nearest patch, and start one for each patch that is left."""
        patches = [patch for patch in patches if patch.box.width <= MAX_WIDTH and patch.box.height <= MAX_HEIGHT]
        centres = [patch.box.centre for patch in patches]
        pairs = sorted(
            (gap + abs(patch.pixels - track.patch.pixels) / 16, number, index)
            for number, (track, centre) in enumerate((track, track.patch.box.centre) for track in self.tracks)
            for index, patch in enumerate(patches)
            if (gap := distance(centre, centres[index])) <= MAX_JUMP_PIXELS
        )
        free_tracks, free_patches = dict(enumerate(self.tracks)), dict(enumerate(patches))
        for _, number, index in pairs:
            if number in free_tracks and index in free_patches:
                self._continue(free_tracks.pop(number), free_patches.pop(index), look)
        self.tracks = [track for track in self.tracks if look.frame - track.seen_at <= MAX_MISSING_FRAMES]
        self.tracks += [
            Track(patch, patch.box, Obedience(patch.box.centre), look.frame, look.frame, look.frame)
            for patch in free_patches.values()
        ]

    def identify(self, look: Look, player: Box) -> None:
        """Give a kind to a few of the tracks whose shape is new, and learn that shape if it is seen whole."""
        due = [track for track in self.in_view(look.frame) if track.steady_looks and _shape(track) not in track.shapes]
        due = [track for track in due if look.frame - track.tried_at >= RETRY_FRAMES]
        for track in sorted(due, key=lambda track: track.tried_at)[:MAX_IDENTIFIED]:
            box, track.tried_at = track.patch.box, look.frame
            is_whole = track.steady_looks > 1 and _is_whole(box, look.comparison.playfield, player)
            if not look.is_imprint(box) and self._identify(track, look, is_whole):
                track.shapes = track.shapes | {_shape(track)} if len(track.shapes) < 4 * MAX_KIND_POSES else set()

    def in_view(self, frame: int) -> list[Track]:
        return [track for track in self.tracks if track.seen_at == frame]

    def things(self, frame: int) -> tuple[Thing, ...]:
        """Return the sprites that were seen at this frame and have a kind, in reading order."""
        tracks = (track for track in self.in_view(frame) if track.fixed_looks < MIN_OVERLAY_LOOKS)
        tracks = (track for track in tracks if track.is_on_map)
        things = (Thing(kind, track.patch.box) for track in tracks if (kind := track.kind or track.guess))
        return tuple(sorted(things, key=lambda thing: (thing.box.y, thing.box.x)))

    def _continue(self, track: Track, patch: Patch, look: Look) -> None:
        old, new = track.patch.box, patch.box
        is_steady = distance((old.width, old.height), (new.width, new.height)) <= 2
        track.steady_looks = track.steady_looks + 1 if is_steady else 0
        if distance((old.width, old.height), (new.width, new.height)) > 4 or distance(old.centre, new.centre) > 8:
            track.is_unbroken = False
        if old.centre != new.centre:
            is_going_on = look.frame - track.moved_at <= max(MAX_WALK_GAP_FRAMES, look.frame - track.seen_at)
            track.moves, track.moved_at = track.moves + 1 if is_going_on else 1, look.frame
            track.has_walked |= track.moves >= MIN_WALK_MOVES
        track.changed_at = track.changed_at if patch == track.patch else look.frame
        track.patch, track.seen_at, track.looks = patch, look.frame, track.looks + 1
        if not track.is_on_map:
            has_moved = distance(track.first_box.centre, new.centre) > TILE
            track.is_on_map = has_moved or INNER_ROWS.moved(*look.comparison.camera).overlap(new) > 0
        is_followed = look.shift != (0, 0) and CENTRE.overlap(Box(*look.on_screen(new.centre), 1, 1)) > 0
        if look.shift != (0, 0):
            is_fixed = not is_followed and distance(old.moved(*look.shift).centre, new.centre) < distance(
                old.centre, new.centre
            )
            track.fixed_looks = (
                min(track.fixed_looks + 1, 2 * MIN_OVERLAY_LOOKS) if is_fixed else max(0, track.fixed_looks - 2)
            )
        track.obedience.follow(new.centre, look.frame, self._presses, is_followed=is_followed)

    def _identify(self, track: Track, look: Look, is_whole: bool) -> bool:
        """Look a track's pose up, and learn it if it is new and whole. Say whether that has settled this shape."""
        box, bank = track.patch.box, self._poses
        match = bank.match(look.scene, look.on_screen(box.centre), 2)
        is_distinct = match and (match.edges >= MIN_KIND_EDGES or box.width * box.height <= 100)
        if match and is_distinct and match.error <= MAX_KIND_ERROR:
            kind = int(bank.kinds[match.index])
            if not is_whole:  # a part can be like another sprite's
                track.guess = kind
                return False
            bank.credit(match.index, 1)
            if track.kind and track.kind != kind and track.is_unbroken:
                kind = self._merge(track.kind, kind)  # one sprite has shown the poses of both
            track.kind, track.is_unbroken = kind, True
            return True
        if not is_whole or (track.kind and not track.is_unbroken and track.steady_looks < MIN_SETTLED_LOOKS):
            return False
        if poses := look.poses(box.centre, box):
            if not track.kind:
                track.kind = bank.last_kind = bank.last_kind + 1
                track.is_unbroken = True
            if np.count_nonzero(bank.kinds == track.kind) < 2 * MAX_KIND_POSES:
                bank.add(poses, track.kind)
        return True

    def _merge(self, one: int, other: int) -> int:
        """Give the poses and tracks of the newer of two kinds to the older, and return that."""
        older, newer = sorted((one, other))
        self._poses.kinds[self._poses.kinds == newer] = older
        self._poses.is_unsaved = True
        for track in self.tracks:
            track.kind = older if track.kind == newer else track.kind
        return older


def _is_whole(box: Box, playfield: Box, player: Box) -> bool:
    """Say whether a patch is likely to be all of its sprite: clear of the border, and of the player or else large."""
    around = box.grown(1)
    is_clear = not player.grown(1).overlap(around) or min(box.width, box.height) >= MIN_WHOLE_SIDE
    return is_clear and playfield.overlap(around) == around.width * around.height


def _shape(track: Track) -> tuple[int, int, int]:
    return track.patch.box.width, track.patch.box.height, track.patch.pixels // 8
