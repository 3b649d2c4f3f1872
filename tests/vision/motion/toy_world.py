"""A small game drawn from random tiles, which knows where its player and its camera truly are."""

from collections import deque
from dataclasses import dataclass, field

import numpy as np

from vision.motion.tracker import MotionTracker
from vision.observation import STEPS

GREYS = np.repeat(np.uint8([248, 168, 88, 0])[:, None], 3, axis=1)
SUNSET = np.uint8([(160, 208, 248), (80, 120, 216), (88, 48, 120), (40, 8, 16)])
CLEAR = 4  # a sprite's transparent pixels
TILES = (np.random.default_rng(0).random((24, 8, 8)) < 0.15) * np.arange(24)[:, None, None] % 3
TILES[:2] = 0
TILES[1, 3, 2:5] = 1
WAVES = np.random.default_rng(1).integers(1, 3, (3, 8, 8))


def ground(seed, columns=48, rows=50):
    """Return a map's shades: mostly two kinds of floor, with other tiles strewn over it."""
    luck = np.random.default_rng(seed)
    tiles = np.where(luck.random((rows, columns)) < 0.6, 1, luck.integers(0, len(TILES), (rows, columns)))
    return TILES[tiles].swapaxes(1, 2).reshape(rows * 8, columns * 8).astype(np.uint8)


def figure(seed):
    """Return a round 16×16 sprite with a black outline."""
    radius = np.hypot(*(np.mgrid[:16, :16] - 7.5))
    inside = np.random.default_rng(seed).choice([0, 2, 3], (8, 8)).repeat(2, axis=0).repeat(2, axis=1)
    return np.where(radius > 8, CLEAR, np.where(radius > 6.8, 3, inside))


@dataclass
class Actor:
    """A sprite that shows each of its frames in turn as it moves."""

    x: int
    y: int
    seeds: tuple[int, ...]
    speed: int = 0  # rightwards, turning every 40 frames
    size: tuple[int, int] = 16, 16

    def frame(self):
        columns, rows = (np.arange(side) * 16 // side for side in self.size)
        return figure(self.seeds[(self.x + self.y) // 8 % len(self.seeds)])[np.ix_(rows, columns)]


@dataclass
class ToyWorld:
    """`camera` is "follows", "fixed" or "flips". The tracker gets every second picture, `lag` frames late."""

    shades: np.ndarray = field(default_factory=lambda: ground(1))
    camera: str = "follows"
    lag: int = 0
    status_rows: int = 0
    sky_rows: int = 0  # these scroll at half speed
    blends: bool = False  # each picture with the one before
    pond: bool = False
    floor: int | None = None  # with gravity, the lowest y
    others: list[Actor] = field(default_factory=list)
    tracker: MotionTracker = field(default_factory=MotionTracker)

    def __post_init__(self):
        self.player, self.palette, self.cover = Actor(232, 180, (100, 101)), GREYS, None
        self.corner, self.now, self.views = np.array([160, 128]), 0, []
        self.text_box = None
        self._pictures = deque(maxlen=self.lag // 2 + 1)
        self.tracker.presses.lag = self.lag + 3

    @property
    def view(self):
        return self.tracker.view

    def offset(self):
        """Return the area's origin as the player's reported centre implies it."""
        return tuple(np.subtract(self.view.avatar.centre, (self.player.x + 8, self.player.y + 8)).tolist())

    def walk(self, way, frames=24, rest=20):
        self.tracker.presses.hold(frozenset([way]), self.now)
        self.wait(frames, STEPS[way])
        self.tracker.presses.hold(frozenset(), self.now)
        self.wait(rest + self.lag)
        return self.view

    def jump(self, way):
        """Tap a direction, to which the player answers by appearing a square away."""
        self.tracker.presses.hold(frozenset([way]), self.now)
        self.wait(2, np.multiply(STEPS[way], 8).tolist())
        self.tracker.presses.hold(frozenset(), self.now)
        return self.wait(30)

    def learn(self):
        """Walk out and back, which is enough to find the player."""
        for way in ("right", "left", "left", "right"):
            self.walk(way)
        return self

    def wait(self, frames, step=(0, 0)):
        for _ in range(frames // 2):
            self.now += 2
            before = self.palette[self._draw()] if self.blends else None
            self._move(step)
            picture = self.palette[self._draw()]
            self._pictures.append(picture // 2 + before // 2 if self.blends else picture)
            self.views.append(self.tracker.look(self._pictures[0], self.now, self.text_box))
        return self.view

    def warp(self, shades, x, y, step_frames=8):
        """Fade to black, and in again on another map."""
        palette = self.palette
        for darkness in (1, 2, 3, 2, 1, 0):
            self.palette = palette[np.minimum(np.arange(4) + darkness, 3)]
            if darkness == 3:
                self.shades, self.player.x, self.player.y = shades, x, y
            self.wait(step_frames)
        return self.wait(40 + step_frames)

    def _move(self, step):
        player, screen = self.player, np.array([160, 144 - self.status_rows])
        target = np.add((player.x, player.y), 8) // screen * screen
        if self.camera == "flips" and (self.corner != target).any():
            self.corner += np.sign(target - self.corner) * (8, 16)
            return
        player.x, player.y = player.x + 2 * step[0], player.y + 2 * step[1]
        if self.floor and step[1] >= 0:
            player.y = min(player.y + 4, self.floor)
        for other in self.others:
            other.x += other.speed * (2 if self.now // 40 % 2 else -2)
        if self.camera == "follows":
            self.corner = np.array([player.x - 72, 96 if self.sky_rows else player.y - 60])

    def _draw(self):
        shades, (left, top) = self.shades.copy(), self.corner
        if self.pond:
            shades[136:160, 176:216] = np.tile(WAVES[self.now // 16 % 3], (3, 5))
        for actor in (*self.others, self.player):
            sprite = actor.frame()
            np.copyto(shades[actor.y :, actor.x :][: actor.size[1], : actor.size[0]], sprite, "unsafe", sprite != CLEAR)
        screen = shades[top : top + 144, left : left + 160]
        screen[: self.sky_rows] = self.shades[: self.sky_rows, left // 2 : left // 2 + 160]
        screen[144 - self.status_rows :] = np.tile(figure(7) % CLEAR, (2, 10))[: self.status_rows]
        if self.cover:
            screen[-self.cover :] = np.tile(figure(8) % CLEAR, (9, 10))[: self.cover]
        return screen
