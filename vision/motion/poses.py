"""Remembers what sprites look like, and finds them again in any palette and over any background.

A pose is the edges within the 16×16 pixels at a sprite's centre, with a mask of those that are the sprite's own. Four
rows share each byte, so that a pose is eight words.
"""

from dataclasses import dataclass

import numpy as np

from calibration.screen import Mask
from hal.frame import HEIGHT, WIDTH, Pixels
from vision.motion.edges import BELOW, BOTH, RIGHT, Words
from vision.motion.view import Point

SIDE = 16
MIN_EDGES = 12  # fewer would be found in any scenery
MIN_INNER_EDGES = 40  # a plainer sprite is known by its outline as well, though the background can hide that
MIN_VISIBLE_SHARE = 0.4  # of a pose's edges, at the border of the screen
MAX_CREDIT = 40
_MARGIN = SIDE // 2  # so that a place in the padded screen is the centre of the pose that starts there
_WORDS = 8
_ERASED = -1000  # the credit of a free slot
_STORED = np.dtype([("edges", "<u8", _WORDS), ("mask", "<u8", _WORDS), ("kind", "<i4"), ("credit", "<i4")])


def _interleaved(plane: Pixels) -> Pixels:
    return np.asarray(plane[:-12] | plane[4:-8] * np.uint8(4) | plane[8:-4] * np.uint8(16) | plane[12:] * np.uint8(64))


def _patches(plane: Pixels) -> Words:
    """View a screen's plane as the words of the pose centred on each pixel, indexed by row, half, y and x."""
    padded = np.zeros((HEIGHT + SIDE, WIDTH + SIDE), np.uint8)
    padded[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN] = plane
    width = WIDTH + SIDE
    return np.ndarray((4, 2, HEIGHT + 1, WIDTH + 1), np.uint64, _interleaved(padded).data, strides=(width, 8, width, 1))


_ON_SCREEN = _patches(np.pad(np.full((HEIGHT - 1, WIDTH - 1), BOTH, np.uint8), (0, 1)))


@dataclass(frozen=True, slots=True)
class Pose:
    """One frame of a sprite."""

    edges: Words
    mask: Words


@dataclass(frozen=True, slots=True)
class Match:
    """Where on screen a stored pose fits best. `error` is wrong edges over the pose's own: scenery gives about 1."""

    index: int
    centre: Point
    error: float
    edges: int  # that the pose has


class Scene:
    """A picture's edges, in the form in which poses are cut from it and sought in it."""

    def __init__(self, edges: Pixels) -> None:
        self.edges, self.patches = edges, _patches(edges)

    def cut(self, centre: Point, foreground: Mask) -> list[Pose]:
        """Return the pose at this centre and its mirror image, or nothing if it is cut off or too plain.

        `foreground` is the 16×16 mask of the sprite's pixels that differ from the background.
        """
        left, top = centre[0] - _MARGIN, centre[1] - _MARGIN
        if not (-_MARGIN <= left <= WIDTH - _MARGIN and -_MARGIN <= top <= HEIGHT - _MARGIN):
            return []
        edges, visible = (_plane(words[:, :, centre[1], centre[0]]) for words in (self.patches, _ON_SCREEN))
        solid = _filled(foreground)
        mask = _pairs(solid, np.logical_and) & visible
        if np.bitwise_count(edges & mask).sum() < MIN_INNER_EDGES:
            mask = _pairs(solid, np.logical_or) & visible
        if np.bitwise_count(edges & mask).sum() < MIN_EDGES:
            return []
        return [Pose(_words(flip(edges & mask)), _words(flip(mask))) for flip in (np.asarray, _mirrored)]


class PoseBank:
    """A bounded set of poses, each with a kind. When it is full, the one with least credit gives way."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._poses = np.zeros(0, _STORED)
        self.last_kind = 0  # no number is used twice
        self.is_unsaved = False

    def __len__(self) -> int:
        return len(self._poses)

    @property
    def kinds(self) -> np.ndarray:
        return self._poses["kind"]

    @property
    def credits(self) -> np.ndarray:
        return self._poses["credit"]

    def edges(self, indices: np.ndarray) -> np.ndarray:
        """Count the edges of these poses."""
        return np.asarray(np.bitwise_count(self._poses["edges"][indices]).sum(axis=1))

    def add(self, poses: list[Pose], kind: int = 0) -> int:
        """Store these poses as frames of a kind, and return the index of the first. No other index changes."""
        free = int(np.count_nonzero(self.credits == _ERASED))
        new = np.zeros(max(0, min(len(poses) - free, self._capacity - len(self))), _STORED)
        new["credit"] = _ERASED
        self._poses, self.is_unsaved = np.concatenate((self._poses, new)), True
        indices = np.argsort(self.credits, kind="stable")[: len(poses)]
        self._poses[indices] = np.array([(pose.edges, pose.mask, kind, 0) for pose in poses], _STORED)
        return int(indices[0])

    def erase(self, index: int) -> None:
        self._poses[index], self.is_unsaved = (0, 0, 0, _ERASED), True

    def credit(self, index: int, amount: int) -> None:
        """Add to a pose's credit, or take from it."""
        if (credits := self.credits)[index] != _ERASED:
            credits[index] = min(credits[index] + amount, MAX_CREDIT)
            self.is_unsaved |= bool(credits[index] < MAX_CREDIT)

    def favourites(self, count: int) -> np.ndarray:
        """Return the indices of the poses with most credit."""
        return np.argsort(-self.credits, kind="stable")[:count]

    def match(self, scene: Scene, centre: Point, reach: int, among: np.ndarray | None = None) -> Match | None:
        """Return the best fit within `reach` pixels of a centre, of all poses or of those with these indices."""
        rows, columns = (slice(max(0, at - reach), max(0, at + reach + 1)) for at in centre[::-1])
        patches = scene.patches[:, :, rows, columns]
        poses = self._poses if among is None else self._poses[among]
        if not (patches.size and len(poses)):
            return None
        edges, mask = (poses[field].T[:, :, None] for field in ("edges", "mask"))
        total = np.bitwise_count(edges).sum(axis=0, dtype=np.uint16)
        wrong = (patches.reshape(_WORDS, 1, -1) ^ edges) & mask
        if min(*centre, WIDTH - 1 - centre[0], HEIGHT - 1 - centre[1]) >= reach + _MARGIN:
            errors = (np.bitwise_count(wrong).sum(axis=0, dtype=np.uint16) + (total == 0)) / np.maximum(total, 1)
        else:
            visible = _ON_SCREEN[:, :, rows, columns].reshape(_WORDS, 1, -1)
            shown, missed = (np.bitwise_count(bits & visible).sum(axis=0, dtype=np.uint16) for bits in (edges, wrong))
            enough = shown >= np.maximum(MIN_VISIBLE_SHARE * total, MIN_EDGES)
            errors = np.where(enough, missed / np.maximum(shown, 1) + 0.1 * (1 - shown / np.maximum(total, 1)), 1)
        # A part of a sprite fits as well as the whole, so a pose with few edges is put at a disadvantage.
        pose, place = divmod(int((errors + 8 / (total + 8)).argmin()), errors.shape[1])
        y, x = divmod(place, patches.shape[3])
        index = pose if among is None else int(among[pose])
        return Match(index, (columns.start + x, rows.start + y), float(errors[pose, place]), int(total[pose, 0]))

    def search(self, scene: Scene, among: np.ndarray, max_error: float) -> list[Match]:
        """Return the places on the whole screen where one of these poses fits, the best first."""
        found = []
        middle = np.ascontiguousarray(scene.patches[1:3]).reshape(4, -1)
        for index in among.tolist():
            pose = self._poses[index]
            total = int(np.bitwise_count(pose["edges"]).sum())
            # Half of the words rule out nearly every place.
            wrong = np.bitwise_count((middle ^ pose["edges"][2:6, None]) & pose["mask"][2:6, None]).sum(0, np.uint16)
            likely = np.flatnonzero(wrong <= max_error * total * 0.7)
            for place in likely[np.argsort(wrong[likely])[:3]].tolist():
                y, x = divmod(place, WIDTH + 1)
                match = self.match(scene, (x, y), 0, np.array([index]))
                found += [match] if match and match.error <= max_error else []
        return sorted(found, key=lambda match: match.error)

    def export(self) -> bytes:
        self.is_unsaved = False
        return self.last_kind.to_bytes(4, "little") + self._poses.tobytes()

    def restore(self, data: bytes) -> None:
        self.last_kind, self._poses = int.from_bytes(data[:4], "little"), np.frombuffer(data[4:], _STORED).copy()


def _words(plane: Pixels) -> Words:
    return _interleaved(np.ascontiguousarray(plane)).view(np.uint64).ravel()


def _plane(words: Words) -> Pixels:
    rows = np.ascontiguousarray(words).view(np.uint8).reshape(4, SIDE)
    return np.vstack([rows >> shift & BOTH for shift in (0, 2, 4, 6)])


def _filled(mask: Mask) -> Mask:
    """Return the pixels that the mask encloses on all four sides: parts of a sprite in the background's colour."""
    inside = np.ones_like(mask)
    for axis in (0, 1):
        inside &= np.logical_or.accumulate(mask, axis) & np.flip(
            np.logical_or.accumulate(np.flip(mask, axis), axis), axis
        )
    return inside


def _pairs(mask: Mask, combine: np.ufunc) -> Pixels:
    """Return the edge bits for which `combine` holds of the mask's two pixels."""
    bits = np.zeros(mask.shape, np.uint8)
    bits[:, :-1] = combine(mask[:, :-1], mask[:, 1:]) * np.uint8(RIGHT)
    bits[:-1] |= combine(mask[:-1], mask[1:]) * np.uint8(BELOW)
    return bits


def _mirrored(bits: Pixels) -> Pixels:
    return np.asarray(bits[:, ::-1] & BELOW | np.roll(bits[:, ::-1], -1, axis=1) & RIGHT)
