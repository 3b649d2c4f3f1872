"""Draws the side panel of a replay video, which lists the agent's tool calls beside the game's picture."""

import bisect
import unicodedata
from pathlib import Path

import cv2
import numpy as np
from pylopdf_fonts_jp import sans_path

from common.errors import BadInput
from hal.buttons import Button
from hal.frame import HEIGHT, Pixels
from hal.interface import FRAMES_PER_SECOND
from mcp_server.replay.run import Run

Colour = tuple[int, int, int]  # blue, green, red: the overlay's own
NIGHT, LINE, TEXT, QUIET = (23, 13, 11), (80, 49, 43), (250, 240, 238), (195, 160, 152)
LIME, BERRY, SKY, AMBER, RED = (105, 231, 185), (141, 92, 255), (255, 198, 108), (87, 200, 255), (98, 98, 255)
TONES = {"done": LIME, "looked": QUIET, "running": SKY, "error": RED, "blocked": RED}
# Lengths are in the Game Boy's pixels. This width makes the whole 16:9.
PANEL_WIDTH, MARGIN, LINE_HEIGHT, TEXT_SIZE, LABEL_SIZE = 96, 5, 6, 4, 3
TEXT_WIDTH = PANEL_WIDTH - 2 * MARGIN
SAY_TOP, SAY_LINES, CALLS_TOP, CALLS_END, PAD_ROW = 22, 4, 54, 131, 140
ASSIST_LEFT = 56
MAX_TEXT = 300


class Captions:
    """Draws the side panel of a video: the time, what the agent said, its latest calls and the held buttons."""

    def __init__(self, run: Run, scale: int, font_file: Path | None = None) -> None:
        self._run, self._scale, self._font = run, scale, cv2.FontFace()
        if not self._font.set(str(font_file or sans_path())):
            raise BadInput(f"{font_file} is not a TrueType font. Name a .ttf file.")
        self._sayings = [n for n, call in enumerate(run.calls) if call.tool == "say" and "error" not in call.content]
        self._shown: object = None
        self._calls_shown: object = None
        self._panel = self._calls = self._blank()

    def at(self, frame: int, begun: int) -> Pixels:
        """Return the side panel for that frame. `begun` is the number of calls that have begun by then."""
        running = begun > 0 and frame < self._run.calls[begun - 1].last_frame
        if (begun, running) != self._calls_shown:
            self._calls_shown, self._calls = (begun, running), self._blank()
            self._draw_say(begun)
            self._draw_calls(begun, running, CALLS_TOP if self._sayings else SAY_TOP)
        seconds, held = int(frame / FRAMES_PER_SECOND), self._run.film.held_at(frame)
        if (begun, running, seconds, held) != self._shown:
            self._shown, self._panel = (begun, running, seconds, held), self._with_time_and_pad(seconds, held)
        return self._panel

    def _with_time_and_pad(self, seconds: int, held: frozenset[Button]) -> Pixels:
        """Return a copy of the panel of calls, with the time, the level of assistance and the held buttons."""
        panel, x = self._calls.copy(), float(MARGIN)
        minutes, seconds = divmod(seconds, 60)
        self._write(panel, f"{minutes // 60}:{minutes % 60:02}:{seconds:02}", MARGIN, 8, TEXT)
        self._write(panel, f"ASSIST: {self._run.assist.upper()}", ASSIST_LEFT, 8, QUIET, LABEL_SIZE)
        for button in Button:
            x = self._write(panel, button.name, x, PAD_ROW, LIME if button in held else LINE, LABEL_SIZE) + 2
        return panel

    def _blank(self) -> Pixels:
        return np.full((HEIGHT * self._scale, PANEL_WIDTH * self._scale, 3), NIGHT, np.uint8)

    def _draw_say(self, begun: int) -> None:
        """Draw the last thing that the agent said in the first `begun` calls."""
        if said := bisect.bisect_left(self._sayings, begun):
            text = str(self._run.calls[self._sayings[said - 1]].arguments.get("text", ""))
            self._write(self._calls, "THE AGENT SAYS", MARGIN, SAY_TOP - LINE_HEIGHT, BERRY, LABEL_SIZE)
            for row, line in enumerate(self._wrapped(text, TEXT_WIDTH, SAY_LINES)):
                self._write(self._calls, line, MARGIN, SAY_TOP + row * LINE_HEIGHT, TEXT)

    def _draw_calls(self, begun: int, running: bool, y: int) -> None:
        """Draw the latest calls, newest first, from row `y` down."""
        panel = self._calls
        self._write(panel, f"CALL {begun} OF {len(self._run.calls)}", MARGIN, y - LINE_HEIGHT, QUIET, LABEL_SIZE)
        for index in reversed(range(begun)):
            if y > CALLS_END:
                return
            line = self._run.lines[index]
            outcome = "running" if running and index == begun - 1 else str(line["outcome"])
            tone = TONES.get(outcome, AMBER)
            corner, side = np.array([MARGIN, y - 2]) * self._scale, 2 * self._scale
            cv2.rectangle(panel, (*corner.tolist(), side, side), tone, cv2.FILLED)
            x = self._write(panel, line["tool"].replace("_", " "), MARGIN + 4, y, TEXT) + 2
            if outcome not in ("done", "looked", "running"):
                x = self._write(panel, outcome.replace("_", " "), x, y, tone) + 2
            for phrase in self._wrapped(line["phrase"], PANEL_WIDTH - MARGIN - x, 1):
                self._write(panel, phrase, x, y, QUIET)
            y += LINE_HEIGHT

    def _wrapped(self, text: str, width: float, max_lines: int) -> list[str]:
        """Wrap the text to `width`, in `max_lines` lines at most. An ellipsis marks what is cut."""
        lines: list[str] = []
        rest = _printable(text)
        while rest and len(lines) < max_lines:
            fitting = bisect.bisect_right(range(1, len(rest) + 1), width, key=lambda n: self._width(rest[:n] + "…"))
            if fitting < len(rest) and len(lines) == max_lines - 1:
                return [*lines, rest[:fitting] + "…"]
            end = rest.rfind(" ", 0, fitting + 1) if fitting < len(rest) and " " in rest[: fitting + 1] else fitting
            lines.append(rest[:end])
            rest = rest[end:].lstrip()
        return lines

    def _width(self, text: str) -> float:
        return cv2.getTextSize((0, 0), text, (0, 0), self._font, TEXT_SIZE * self._scale)[2] / self._scale

    def _write(self, panel: Pixels, text: str, x: float, y: int, colour: Colour, size: int = TEXT_SIZE) -> float:
        """Draw the text at x, y, and return the x at which it ends."""
        origin = round(x * self._scale), y * self._scale
        end, _ = cv2.putText(panel, _printable(text), origin, colour, self._font, size * self._scale)
        return float(end[0] / self._scale)


def _printable(text: str) -> str:
    """Return the text shortened, on one line, and without characters that cannot be drawn."""
    joined = unicodedata.normalize("NFC", text[:MAX_TEXT])  # OpenCV does not place a mark on its letter
    return " ".join("".join(letter if letter.isprintable() else " " for letter in joined).split())
