"""A toy console whose games are Python generators, drawn in the practice cartridge's font."""

from collections import deque
from functools import cache

import numpy as np
import pytest

from firmware.practice.art import read_sheet
from hal.frame import Frame

WHITE, BLACK, BLUE, GREEN = (250, 250, 250), (10, 10, 10), (120, 40, 20), (60, 160, 70)


@cache
def font():
    return {letter: np.array([list(row) for row in rows]) != "." for letter, rows in read_sheet("font").items()}


class Toy:
    """A HAL in lock-step. Its game is a generator that draws on `picture`, and yields once a frame."""

    memory, real_time = None, False

    def __init__(self, game, lag_frames=0):
        self.pad = self.capture = self.clock = self
        self.frame, self.held, self.pressed, self.chosen = 0, frozenset(), frozenset(), []
        self.picture = np.zeros((144, 160, 3), np.uint8)
        self.clear()
        self._game, self._before = game(self), frozenset()
        self._shown = deque([self.picture.copy()], maxlen=lag_frames + 1)

    def clear(self, top=0, bottom=144):
        """Draw scenery: stripes, which are neither writing nor a box."""
        self.picture[top:bottom] = GREEN
        self.picture[top:bottom, ::5] = BLACK

    def box(self, top=96, bottom=144):
        self.picture[top:bottom] = BLUE

    def write(self, x, y, text, ink=WHITE):
        for place, letter in enumerate(text):
            if letter != " ":
                self.picture[y : y + 8, x + 8 * place : x + 8 * place + 8][font()[letter]] = ink

    def wait(self, frames):
        yield from range(frames)

    def until(self, *buttons):
        """Wait for a new press of one of these buttons, and return it."""
        yield
        while not self.pressed & set(buttons):
            yield
        return min(self.pressed & set(buttons))

    def type(self, y, text, frames=2):
        for length in range(1, len(text) + 1):
            self.write(8, y, text[:length])
            yield from self.wait(frames)

    def say(self, *rows):
        """Type rows into a box of three, which scrolls after a press once it is full."""
        for number, row in enumerate(rows):
            if number >= 3:
                yield from self.until("a")
            self.box()
            shown = rows[max(number - 2, 0) : number]
            for place, old in enumerate(shown):
                self.write(8, 104 + 12 * place, old)
            yield from self.type(104 + 12 * len(shown), row)

    def hold(self, buttons):
        self.held = frozenset(buttons)

    def release_all(self):
        self.held = frozenset()

    def wait_until(self, frame, *, picture=True):
        while self.frame < frame:
            self.frame += 1
            self.pressed, self._before = self.held - self._before, self.held
            next(self._game, None)
            self._shown.append(self.picture.copy())

    def latest(self):
        return Frame(self._shown[0], "bgr", self.frame, self.frame)

    def describe(self):
        return {}

    def heartbeat(self):
        pass

    flush = close = heartbeat


@pytest.fixture
def console(play, monkeypatch):
    """`async with console(game) as agent:` serves a toy game as a real console's. `agent.host.game.hal` is the Toy."""

    def serve(toy_game, lag_frames=0, **changes):
        monkeypatch.setattr("gbrig.assembly.open_hal", lambda *_: Toy(toy_game, lag_frames))
        return play(**{"hal": "pi", "game": "none", **changes})

    return serve
