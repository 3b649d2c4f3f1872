"""Parses the script language into a timetable of frames. A script is checked whole before anything is pressed."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from common.errors import BadInput
from hal.buttons import Button, allowed_together, parse_button
from hal.interface import FRAMES_PER_SECOND

MAX_SCRIPT_S, MAX_CHARACTERS, MAX_SHOTS = 120, 10_000, 48
MAX_TOKENS = 20_000  # with repeats written out: more than can fit in the time limit, unless they take none
MAX_STOPS, MAX_PATTERN_CHARACTERS = 8, 300
TAP_MS = 100
GAP_MS = 50  # between two changes of one button that would fall in the same frame; some games read only every other
FRAME_MS = 1000 / FRAMES_PER_SECOND
GRAMMAR = "down:KEY up:KEY tap:KEY hold:KEY:MS wait:MS shot repeat:N end stop:text[:REGEX] stop:change:REGION"

_FIELDS = {"down": 1, "up": 1, "tap": 1, "hold": 2, "wait": 1, "shot": 0, "repeat": 1, "end": 0}


@dataclass(frozen=True, slots=True)
class StopCondition:
    """Something on screen that ends a script early, if it happens after `frame`."""

    kind: Literal["text", "change"]
    subject: str  # a regular expression for new text, or the region that may change
    frame: int = 0


@dataclass(frozen=True, slots=True)
class Timetable:
    """A parsed script: when the held buttons change, and when to take shots, in frames from its start."""

    changes: dict[int, frozenset[Button]]  # all that is held from each of these frames on, in order
    shots: tuple[int, ...]
    frames: int
    stops: tuple[StopCondition, ...] = ()


@dataclass(frozen=True, slots=True)
class Token:
    """One word of a script, such as `hold:a:200`."""

    verb: str
    button: Button | None = None
    ms: int = 0
    times: int = 1
    stop: StopCondition | None = None


def parse_script(script: str) -> Timetable:
    """Return the script's timetable, or raise BadInput that names the token at fault."""
    if len(script) > MAX_CHARACTERS:
        raise BadInput(f"The script passes the limit at character {MAX_CHARACTERS + 1}. Split it over several calls.")
    if not script.strip():
        raise BadInput(f"The script is empty. Its tokens are: {GRAMMAR}.")
    plan, words = _Plan(), list(re.finditer(r"\S+", script))
    loops: list[tuple[int, int]] = []  # each open repeat's place in `words`, and the passes that it has left
    place = 0
    try:
        for _ in range(MAX_TOKENS):
            token = parse_token(words[place][0])
            if token.verb == "repeat":
                loops.append((place, token.times))
            elif token.verb != "end":
                plan.add(token)
            elif not loops:
                raise BadInput("this ends no repeat.")
            elif (loop := loops.pop())[1] > 1:
                place = loop[0]
                loops.append((place, loop[1] - 1))
            if place == len(words) - 1:
                if not loops:
                    return plan.finish()
                place = loops[-1][0]
                raise BadInput("this repeat has no end.")
            place += 1
        raise BadInput(f"with its repeats, the script passes the limit of {MAX_TOKENS} tokens.")
    except BadInput as fault:
        where = f"Token {place + 1} ({words[place][0][:40]!r}, at character {words[place].start() + 1})"
        raise BadInput(f"{where}: {fault} Nothing was pressed.") from None


def parse_token(word: str) -> Token:
    verb, *fields = word.lower().split(":")
    if verb == "stop":
        return Token(verb, stop=_stop_condition(word))
    if _FIELDS.get(verb) != len(fields):
        raise BadInput(f"this is not one of {GRAMMAR}, which are separated by spaces.")
    if verb in ("shot", "end"):
        return Token(verb)
    if verb == "wait":
        return Token(verb, ms=_milliseconds(fields[0]))
    if verb == "repeat":
        if not re.fullmatch(r"[1-9][0-9]{0,11}", fields[0]):
            raise BadInput("N is a whole number of times, from 1.")
        return Token(verb, times=int(fields[0]))
    return Token(verb, parse_button(fields[0]), _milliseconds(fields[1]) if verb == "hold" else TAP_MS)


def _stop_condition(word: str) -> StopCondition:
    """Parse a `stop:` token. Its pattern or region keeps its case."""
    kind, _, subject = word.partition(":")[2].partition(":")
    if len(subject) > MAX_PATTERN_CHARACTERS:
        raise BadInput(f"a pattern may have at most {MAX_PATTERN_CHARACTERS} characters.")
    if kind.lower() == "text":
        return StopCondition("text", subject or r".*\w\w.*")
    if kind.lower() == "change" and subject:
        return StopCondition("change", subject)
    raise BadInput("write stop:text, stop:text:REGEX with \\s for a space, or stop:change:x,y,width,height.")


def _milliseconds(field: str) -> int:
    if not re.fullmatch(r"[0-9]{1,12}", field):
        raise BadInput(f"MS is a whole number of milliseconds, from 0 to {MAX_SCRIPT_S * 1000}.")
    return int(field)


class _Plan:
    """Builds a timetable from tokens. Time is summed in milliseconds, so rounding to frames never accumulates."""

    def __init__(self) -> None:
        self._ms = 0.0
        self._held: frozenset[Button] = frozenset()
        self._changed_at: dict[Button, int] = {}
        self._changes: dict[int, frozenset[Button]] = {}
        self._shots: list[int] = []
        self._stops: dict[StopCondition, int] = {}  # with the frame from which each counts

    @property
    def _frame(self) -> int:
        return round(self._ms / FRAME_MS)

    def add(self, token: Token) -> None:
        """Append one token. Raises BadInput if it holds a button that is down, or passes a limit."""
        if token.verb == "shot":
            self._shots.append(self._frame)
        elif token.stop:
            self._stops.setdefault(token.stop, self._frame)
        elif token.button is None:
            self._ms += token.ms
        elif token.verb in ("down", "up"):
            self._set(token.button, down=token.verb == "down")
        elif token.button in self._held:
            raise BadInput(f"{token.button} is already down. Put up:{token.button} first.")
        else:
            self._set(token.button, down=True)
            self._ms += max(token.ms, FRAME_MS)
            self._set(token.button, down=False)
        if len(self._shots) > MAX_SHOTS:
            raise BadInput(f"a script may take at most {MAX_SHOTS} shots.")
        if len(self._stops) > MAX_STOPS:
            raise BadInput(f"a script may have at most {MAX_STOPS} stops.")
        if self._ms > MAX_SCRIPT_S * 1000:
            raise BadInput(f"the script passes the limit of {MAX_SCRIPT_S} s. Split it over several calls.")

    def finish(self) -> Timetable:
        """Release whatever is still held, and return the timetable."""
        for button in sorted(self._held):
            self._set(button, down=False)
        stops = tuple(replace(stop, frame=frame) for stop, frame in self._stops.items())
        return Timetable(self._changes, tuple(self._shots), self._frame, stops)

    def _set(self, button: Button, *, down: bool) -> None:
        """Press or release a button at the present time."""
        if down == (button in self._held):
            return
        if self._changed_at.get(button) == self._frame:
            self._ms += GAP_MS  # or the game would see neither change
        self._held = allowed_together(self._held ^ {button})
        self._changes[self._frame], self._changed_at[button] = self._held, self._frame
