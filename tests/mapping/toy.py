"""A made-up game seen from above, with perfect sight of it, on which the mapping and the walking run at no cost."""

from collections import deque
from dataclasses import replace
from itertools import product

import numpy as np

from autopilot.follower import FinishedAction, Follower
from autopilot.nopack import state as nopack_state
from autopilot.nopack.observation import Avatar, NoPackObservation
from autopilot.nopack.session import NoPackSession
from autopilot.result import Stop
from autopilot.session import Link
from vision.motion.view import Box, Thing, View
from vision.observation import STEPS

# In a map: . and , are ground, v is a ledge, ! begins a speech, P is a person, and a digit is a door to the same digit.
# A mat, m, leads to the door 0 when the player pushes down from it. All else is a wall.
SQUARE, TURN_FRAMES, FADE_FRAMES, SIGHT = 16, 8, 30, 72


class ToyArea:
    def __init__(self, rows):
        squares = np.array(
            [[ord("1" if sign.isdigit() else "." if sign in "P!@" else sign) for sign in r] for r in rows]
        )
        self._kinds = 4 * squares.repeat(2, 0).repeat(2, 1) + np.tile([[0, 1], [2, 3]], squares.shape)
        self.seen = np.zeros(self._kinds.shape, bool)

    @property
    def revision(self):
        return int(self.seen.sum())

    def show(self, x, y):
        self.seen[max(y - SIGHT, 0) // 8 : (y + SIGHT) // 8, max(x - SIGHT, 0) // 8 : (x + SIGHT) // 8] = True

    def tiles(self):
        return 0, 0, self._kinds * self.seen

    def kind_at(self, column, row):
        inside = 0 <= row < self.seen.shape[0] and 0 <= column < self.seen.shape[1]
        return int(self._kinds[row, column]) if inside and self.seen[row, column] else 0

    def picture(self):
        seen = self.seen.repeat(8, 0).repeat(8, 1)
        return 0, 0, np.full((*seen.shape, 3), 128, np.uint8), seen


class Toy(Follower):
    """The game, and also its pad, clock, perception, motion follower and atlas. `grid` is 0 for free movement."""

    real_time = needs_picture = False

    def __init__(self, maps, grid=16, lag=0, speed=1, perspective="above"):
        self.maps = {number: text.split() for number, text in enumerate(maps, 1)}
        self.grid, self.speed, self.perspective = grid, speed, perspective
        self.area, self.x, self.y = self.find("@")[0]
        self.areas, self.joins, self.atlas, self.view = {}, [], self, View()
        self.frame, self.pad, self.speech = 0, Pad(), None
        self.poster, self._written = (), ()  # the rows that A puts on screen, in no text box
        self._facing, self._turning, self._to_go, self._fading = "down", 0, 0, 0
        self.spoken, self._pictures = set(), deque(maxlen=lag + 1)

    def find(self, sign):
        """The area and the centre of each square with this sign."""
        return [
            (area, x * SQUARE + 8, y * SQUARE + 8)
            for area, rows in self.maps.items()
            for y, row in enumerate(rows)
            for x, there in enumerate(row)
            if there == sign
        ]

    def start(self, folder, monkeypatch):
        monkeypatch.setattr(nopack_state, "MotionFollower", lambda: self)
        self.state = nopack_state.NoPackState(self, folder)
        self.session = NoPackSession(Link(self.pad, self, self), self.state)
        self.session.wait(40)
        return self

    def act(self, run, **arguments):
        """Run an act tool's function, and return its outcome, cause, details and remarks."""
        try:
            with self.session.acting(36_000):
                result = run(self.session, **arguments)
        except Stop as stop:
            result = stop.result
        self.state.end_action(FinishedAction("tool", arguments, result, self.state.take_heard()))
        return {"outcome": result.outcome, "cause": result.cause} | result.details | self.state.remarks()

    def wait_until(self, frame, *, picture=True):
        for self.frame in range(self.frame + 1, frame + 1):  # noqa: B020
            self._tick()
            self._pictures.append(None if self._fading else (self.area, self.x, self.y, self.speech))

    def look(self):
        if not self._pictures or not self._pictures[0]:
            self.view = View(self.frame)
            return NoPackObservation("unknown")
        area, x, y, speech = self._pictures[0]
        self.areas.setdefault(area, None)
        self.areas[area] = self.areas[area] or ToyArea(self.maps[area])
        self.areas[area].show(x, y)
        people = [(px, py) for there, px, py in self.find("P") if there == area and abs(px - x) + abs(py - y) < SIGHT]
        things = tuple(Thing(1, Box.around(person, (16, 16))) for person in people)
        field = Box.around((x, y), (2 * SIGHT, 2 * SIGHT))
        self.view = View(self.frame, "still", area, (0, 0), field, Box.around((x, y), (16, 16)), things)
        self.view = replace(self.view, perspective=self.perspective)
        scene = "dialogue" if speech else "overworld"
        return NoPackObservation(scene, text=self._written, dialogue=speech, area=area, avatar=Avatar(x, y))

    def read(self, seen, picture):
        return seen

    def fingerprint(self):
        return hash(self._pictures[0])

    def take_changes(self):
        return {}

    def restore(self, rows):
        pass

    def _sign(self, x, y):
        rows = self.maps[self.area]
        return (
            rows[y // SQUARE][x // SQUARE] if 0 <= y // SQUARE < len(rows) and 0 <= x // SQUARE < len(rows[0]) else "#"
        )

    def _is_free(self, direction, pixels):
        (dx, dy), passable = STEPS[direction], ".,@!m0123456789" + "v" * (direction == "down")
        sides = ((-8, 7), (0, 7)) if self.grid else ((-4, 3), (-2, 7))  # of the box that walls stop
        return all(
            self._sign(self.x + x + dx * pixels, self.y + y + dy * pixels) in passable for x, y in product(*sides)
        )

    def _tick(self):
        self._fading, self._turning = max(self._fading - 1, 0), max(self._turning - 1, 0)
        self._written = self.poster if "a" in self.pad.held else self._written
        if self._fading or self._turning or self.speech or self._written:
            return
        held = next((direction for direction in STEPS if direction in self.pad.held), None)
        if held and not self._to_go:
            if self.grid == SQUARE and held != self._facing:
                self._turning = TURN_FRAMES
            elif self._is_free(held, self.grid or self.speed):
                self._to_go = self.grid or self.speed
            elif held == "down" and self._sign(self.x, self.y) == "m":
                self.warp(self.find("0")[0], 1)
            self._facing = held
        if self._to_go:
            dx, dy = STEPS[self._facing]
            self.x, self.y, self._to_go = self.x + dx * self.speed, self.y + dy * self.speed, self._to_go - self.speed
            if not self._to_go:
                self._arrive()

    def _arrive(self):
        sign, square = self._sign(self.x, self.y), (self.area, self.x // SQUARE, self.y // SQUARE)
        if sign == "v":
            self._to_go = self.grid or self.speed
        elif sign == "!" and square not in self.spoken:
            self.spoken.add(square)
            self.speech = "Halt!"
        elif sign == "0":
            self.warp(self.find("m")[0], 0)
        elif sign.isdigit():
            self.warp(next(door for door in self.find(sign) if door[0] != self.area), 1)

    def warp(self, door, squares_below):
        (self.area, self.x, self.y), self._fading = door, FADE_FRAMES
        self.y += squares_below * SQUARE


class Pad:
    held = frozenset()

    def hold(self, buttons):
        self.held = frozenset(buttons)

    def release_all(self):
        self.held = frozenset()

    def heartbeat(self):
        pass
