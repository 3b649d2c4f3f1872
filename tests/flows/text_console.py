"""A console whose game is a Python generator and whose screens are text, under the real parser and play loop.

The game yields what is on screen, and is sent each new press. The boxes lie where Red draws them, and the
words are ours.
"""

import copy
import textwrap
from collections import deque
from dataclasses import replace

from autopilot.follower import FinishedAction
from autopilot.result import Stop
from autopilot.session import Link
from hal.buttons import Button
from pokemon.observer import KnownRelease
from pokemon.session import PokemonSession
from pokemon.state import PokemonState
from tests.screens.conftest import Canvas

A, B, UP, DOWN = Button.A, Button.B, Button.UP, Button.DOWN
ANSWER_FRAMES = 3
LIST_ROWS = 4


class TextConsole:
    """It is the pad, the clock and the sight at once."""

    real_time = needs_picture = False

    def __init__(self, game, folder, lag_frames=0):
        self.game, self.facts, self.frame, self.held = game, game.facts, 0, frozenset()
        self._lag_frames, self._coming = lag_frames, deque()
        self._playing = game.play()
        self._shown = self._observed(next(self._playing))
        self.state = PokemonState(self, KnownRelease(self.facts), folder)
        self.session = PokemonSession(Link(self, self, self, lag_frames + ANSWER_FRAMES), self.state)
        self.session.wait(60)

    def __call__(self, errand, *arguments, budget_frames=60_000, **keywords):
        """As the server runs an action."""
        try:
            with self.session.acting(budget_frames):
                result = errand(self.session, *arguments, **keywords)
        except Stop as stop:
            result = stop.result
        action = FinishedAction(errand.__name__, {}, result, self.state.take_heard())
        self.state.end_action(action)
        return result

    @property
    def seen(self):
        return self.session.seen

    def hold(self, buttons):
        before, self.held = self.held, frozenset(buttons)
        for button in self.held - before:
            drawn = self._observed(self._playing.send(button))
            self._coming.append((self.frame + ANSWER_FRAMES + self._lag_frames, drawn))

    def release_all(self):
        self.held = frozenset()

    def heartbeat(self):
        pass

    def wait_until(self, frame, picture=False):
        self.frame = max(self.frame, frame)
        while self._coming and self._coming[0][0] <= self.frame:
            self._shown = self._coming.popleft()[1]

    def look(self):
        return self._shown

    def screen(self):
        return None

    def fingerprint(self):
        return hash(self._shown)

    def _observed(self, drawn):
        if not isinstance(drawn, Canvas):
            return drawn
        seen, here = drawn.seen, self.game.overworld()
        over_the_map = seen.scene != "battle" and not seen.party
        return replace(seen, map_id=here.map_id, map=here.map, player=here.player) if over_the_map else seen


def over(canvas):
    """A copy to draw on."""
    drawn = copy.copy(canvas)
    drawn.cells = [list(row) for row in canvas.cells]
    return drawn


def saying(canvas, words):
    return over(canvas).says(*textwrap.wrap(words, 17))


def say(canvas, words):
    while (yield saying(canvas, words).put(18, 16, "▼")) not in (A, B):
        pass


def menu(canvas, box, labels, *, top=2, step=2, cursor=0):
    """Returns the place chosen, or None for B, and the screen as it is left."""
    left, row = box[0], box[1] + top
    drawn = over(canvas).box(*box).put(left + 2, row, *labels, step=step)
    while (button := (yield over(drawn).put(left + 1, row + step * cursor, "▶"))) not in (A, B):
        cursor = min(max(cursor + (button == DOWN) - (button == UP), 0), len(labels) - 1)
    return cursor if button == A else None, drawn.put(left + 1, row + step * cursor, "▷")


def ask(canvas, words):
    chosen, _ = yield from menu(saying(canvas, words), (14, 7, 19, 11), ["YES", "NO"], top=1)
    return chosen == 0


def scrolling(canvas, entries, start=0):
    """Four entries show, and the cursor stops on the third. Returns the index chosen or None, and the screen."""
    entries = [*entries, "CANCEL"]
    index = min(start, len(entries) - 1)
    top = max(0, index - 2)
    while True:
        drawn = over(canvas).item_list(*entries[top : top + LIST_ROWS], cursor=index - top)
        if (button := (yield drawn)) in (A, B):
            chosen = index if button == A and index < len(entries) - 1 else None
            return chosen, over(drawn).put(5, 4 + 2 * (index - top), "▷")
        index = min(max(index + (button == DOWN) - (button == UP), 0), len(entries) - 1)
        top = min(max(top, index - 2), index)


def how_many(canvas, most, price=None):
    count = 1
    while True:
        left, cost = (7, f"¥{count * price}".rjust(8)) if price else (15, "")
        button = yield over(canvas).box(left, 9, 19, 11).put(left + 1, 10, f"×{count:02}{cost}")
        if button in (A, B):
            return count if button == A else None
        count = (count - 1 + (button == UP) - (button == DOWN)) % most + 1
