"""Parses the script language into a timetable of frames. A script is checked whole before anything is pressed."""

import re
from dataclasses import dataclass

from common.errors import BadInput
from hal.buttons import Button, allowed_together, parse_button
from hal.interface import FRAMES_PER_SECOND

MAX_SCRIPT_S, MAX_CHARACTERS, MAX_SHOTS = 120, 10_000, 48
TAP_MS = 100
GAP_MS = 50  # between two changes of one button that would fall in the same frame; some games read only every other
FRAME_MS = 1000 / FRAMES_PER_SECOND
GRAMMAR = "down:KEY up:KEY tap:KEY hold:KEY:MS wait:MS shot"

_FIELDS = {"down": 1, "up": 1, "tap": 1, "hold": 2, "wait": 1, "shot": 0}


@dataclass(frozen=True, slots=True)
class Timetable:
    """A parsed script: when the held buttons change, and when to take shots, in frames from its start."""

    changes: dict[int, frozenset[Button]]  # all that is held from each of these frames on, in order
    shots: tuple[int, ...]
    frames: int


@dataclass(frozen=True, slots=True)
class Token:
    """One word of a script, such as `hold:a:200`."""

    verb: str
    button: Button | None = None
    ms: int = 0


def parse_script(script: str) -> Timetable:
    """Return the script's timetable, or raise BadInput that names the token at fault."""
    if len(script) > MAX_CHARACTERS:
        raise BadInput(f"The script passes the limit at character {MAX_CHARACTERS + 1}. Split it over several calls.")
    if not script.strip():
        raise BadInput(f"The script is empty. Its tokens are: {GRAMMAR}.")
    plan = _Plan()
    for number, word in enumerate(re.finditer(r"\S+", script), 1):
        try:
            plan.add(parse_token(word[0]))
        except BadInput as fault:
            where = f"Token {number} ({word[0][:40]!r}, at character {word.start() + 1})"
            raise BadInput(f"{where}: {fault} Nothing was pressed.") from None
    return plan.finish()


def parse_token(word: str) -> Token:
    verb, *fields = word.lower().split(":")
    if _FIELDS.get(verb) != len(fields):
        raise BadInput(f"this is not one of {GRAMMAR}, which are separated by spaces.")
    if verb == "shot":
        return Token(verb)
    if verb == "wait":
        return Token(verb, ms=_milliseconds(fields[0]))
    return Token(verb, parse_button(fields[0]), _milliseconds(fields[1]) if verb == "hold" else TAP_MS)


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

    @property
    def _frame(self) -> int:
        return round(self._ms / FRAME_MS)

    def add(self, token: Token) -> None:
        """Append one token. Raises BadInput if it holds a button that is down, or passes a limit."""
        if token.verb == "shot":
            self._shots.append(self._frame)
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
        if self._ms > MAX_SCRIPT_S * 1000:
            raise BadInput(f"the script passes the limit of {MAX_SCRIPT_S} s. Split it over several calls.")

    def finish(self) -> Timetable:
        """Release whatever is still held, and return the timetable."""
        for button in sorted(self._held):
            self._set(button, down=False)
        return Timetable(self._changes, tuple(self._shots), self._frame)

    def _set(self, button: Button, *, down: bool) -> None:
        """Press or release a button at the present time."""
        if down == (button in self._held):
            return
        if self._changed_at.get(button) == self._frame:
            self._ms += GAP_MS  # or the game would see neither change
        self._held = allowed_together(self._held ^ {button})
        self._changes[self._frame], self._changed_at[button] = self._held, self._frame
