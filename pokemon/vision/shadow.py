"""Compares what vision sees with what RAM says, and saves the picture behind each disagreement.

The frame counts were chosen by trial.
"""

import json
import logging
from collections import Counter, deque
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from calibration.screen import Screen
from pokemon.observation import SCREENS_BEFORE_PLAY, Battle, Observation, Pokemon
from pokemon.symbols import UNREAD
from pokemon.vision.motion import SQUARE
from pokemon.vision.remembered import PREFIX, lacks_only_counts, remembered_facts
from vision.media import write_png
from vision.observation import STEPS, UNREADABLE_SCENES, Player

POSITION = "position"
SETTLED_FRAMES = 24  # a text box is in the game's memory for 20 frames, while the font loads, before it shows
LOG_FILE = "disagreements.jsonl"

_DRAWING_FRAMES = 6  # from one look to the next, and from memory to the screen
_CLOSING_FRAMES = 48
_FASTEST_PACE = 2  # pixels a frame, by bicycle
_MAX_KEPT, _MAX_RECENT = 500, 8
_NOT_COMPARED = ("game", "map", "player", "places", "prompt", "dialogue_lines")  # they repeat others, or blink
_FIELDS = tuple(field.name for field in fields(Observation) if field.name not in _NOT_COMPARED)
_REMEMBERED = ("map_id", "x", "y", "facing", "riding")  # vision keeps these behind a battle or a menu
_NOTHING: tuple[object, ...] = (None, ())

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class FieldTally:
    """How often vision got one field right, got it wrong, or left it out."""

    agreed: int
    disagreed: int
    missing: int  # the truth had a value, and vision gave none of it or only part


class Shadow:
    """Checks vision's observations against the truth from RAM, counting and logging the disagreements.

    Call `compare` at every look. A field is compared once its true value has held for longer than the picture can lag.
    The position is checked every time, and must be one that was recently true.
    """

    def __init__(self, folder: Path, lag_frames: int = 0) -> None:
        self._folder, self._window = folder, SETTLED_FRAMES + lag_frames
        self._trail_frames = _DRAWING_FRAMES + lag_frames
        self._held: dict[str, tuple[object, int]] = {}  # each field's true value, and since which frame
        self._squares: deque[tuple[int, tuple[int, int, int]]] = deque()
        self._counts: Counter[tuple[str, str]] = Counter()
        self.differences: dict[str, Any] = {}  # where the latest look disagreed
        self._last_misremembered: dict[str, Any] = {}
        self._calls: Counter[str] = Counter()
        self._in_step_at: int | None = None
        self._kept = 0
        self.recent: deque[dict[str, Any]] = deque(maxlen=_MAX_RECENT)  # the latest lines of the log

    def compare(self, seen: Observation, truth: Observation, screen: Screen | None, frame: int) -> None:
        """Compare one look with the truth, and log any new disagreement."""
        differences = self._check_position(seen, truth, frame)
        said = _values(seen)
        settled = self._settled(truth, frame)
        for name, value in ({} if self._box_is_closing(seen, truth, frame) else settled).items():
            got = said[name]
            if value in _NOTHING and (got in _NOTHING or name in _REMEMBERED):
                continue
            verdict = _verdict(name, got, value)
            self._counts[name, verdict] += 1
            if verdict == "disagreed":
                differences[name] = {"vision": got, "truth": value}
        if differences and differences != self.differences:
            self._keep(differences, screen, frame)
        self.differences = differences

    def compare_memory(
        self, seen: Observation, truth: Observation, screen: Screen | None, frame: int, call: str
    ) -> None:
        """Compare the remembered party, bag, money and badges with the game's records, at the end of a tool call.

        In the middle of a speech or a turn the records are ahead of the screen, so such a call is only counted.
        """
        is_at_rest = seen.scene == "overworld" or (seen.menu and seen.screen not in SCREENS_BEFORE_PLAY)
        self._calls["compared" if is_at_rest else "not_at_rest"] += 1
        differences: dict[str, Any] = {}
        for fact in remembered_facts(seen, truth) if is_at_rest else ():
            verdict = fact.verdict
            self._counts[PREFIX + fact.name, verdict] += 1
            if verdict == "disagreed":
                name = f"{PREFIX}{fact.name} {fact.whose}".rstrip()
                differences[name] = {"vision": fact.remembered, "truth": fact.true}
        if differences and differences != self._last_misremembered:
            self._keep(differences, screen, frame, call)
        self._last_misremembered = differences if is_at_rest else self._last_misremembered

    def verdict(self) -> dict[str, int]:
        """Return a run's totals: how many positions and remembered facts were compared, and how many were wrong."""
        summary = self.summary()
        remembered = [tally for name, tally in summary.items() if name.startswith(PREFIX)]
        position = summary.get(POSITION, FieldTally(0, 0, 0))
        return {
            "positions": position.agreed + position.disagreed,
            "wrong_positions": position.disagreed,
            "calls_compared": self._calls["compared"],
            "calls_not_at_rest": self._calls["not_at_rest"],
            "remembered_facts": sum(tally.agreed + tally.disagreed for tally in remembered),
            "wrong_remembered_facts": sum(tally.disagreed for tally in remembered),
            "absent_facts": sum(tally.missing for tally in remembered),
        }

    def summary(self) -> dict[str, FieldTally]:
        """Return the tally of each field that has been compared."""
        names = sorted({name for (name, _), count in self._counts.items() if count})
        return {name: FieldTally(*(self._counts[name, field.name] for field in fields(FieldTally))) for name in names}

    def _settled(self, truth: Observation, frame: int) -> dict[str, object]:
        """Return the true values that have held long enough to compare.

        There are none in mid-step or as the scene changes.
        """
        values = _values(truth) | {"stride": truth.player and truth.player.stride}
        for name, value in values.items():
            if name not in self._held or self._held[name][0] != value:
                self._held[name] = value, frame
        settled = {name: value for name, (value, since) in self._held.items() if frame - since >= self._window}
        at_rest = settled.pop("stride", True) is None
        return settled if at_rest and settled.get("scene") and {"text", "screen", "menu"} <= settled.keys() else {}

    def _box_is_closing(self, seen: Observation, truth: Observation, frame: int) -> bool:
        """Return whether a box has just left the screen but is still in RAM, where it stays until the sprites are
        reloaded.
        """
        if seen.scene == truth.scene:
            self._in_step_at = frame
        closing = seen.scene == "overworld" and truth.scene in ("dialogue", "menu")
        return closing and self._in_step_at is not None and frame - self._in_step_at <= _CLOSING_FRAMES

    def _check_position(self, seen: Observation, truth: Observation, frame: int) -> dict[str, Any]:
        """Tally whether vision's position was recently true, and return the difference if it was not."""
        if truth.map_id is not None and (at := truth.player) and at.x is not None and at.y is not None:
            dx, dy = STEPS[at.stride.direction] if at.stride else (0, 0)
            if self._squares and self._squares[-1][0] < frame - self._trail_frames:  # it stood there until now
                self._squares = deque((frame, square) for _, square in list(self._squares)[-2:])
            # A step runs to its end, so this much is known of the frames before the next look.
            until = frame + ((SQUARE - at.stride.pixels) // _FASTEST_PACE - 1 if at.stride else 0)
            self._squares += [(until, (truth.map_id, at.x, at.y)), (until, (truth.map_id, at.x + dx, at.y + dy))]
            while self._squares[0][0] < frame - self._trail_frames:
                self._squares.popleft()
        said = seen.map_id, (seen.player or Player()).x, (seen.player or Player()).y
        if said == (None, None, None) or truth.scene == "transition":
            return {}
        squares = sorted({square for _, square in self._squares})
        right = any(all(got in (None, true) for got, true in zip(said, square, strict=True)) for square in squares)
        self._counts[POSITION, "agreed" if right else "disagreed"] += 1
        return {} if right else {POSITION: {"vision": said, "truth": squares}}

    def _keep(self, differences: dict[str, Any], screen: Screen | None, frame: int, call: str = "") -> None:
        """Log a disagreement and save its picture, up to a limit for the run."""
        line = json.dumps({"frame": frame, **differences}, default=asdict, ensure_ascii=False)
        self.recent.append(json.loads(line))
        self._kept += 1
        if self._kept > _MAX_KEPT:
            return
        picture = self._folder / f"{frame:09}.png"
        names, evidence = ", ".join(differences), picture if screen else self._folder / LOG_FILE
        _log.warning("%sVision disagrees with RAM on %s: see %s", call and f"After {call}: ", names, evidence)
        self._folder.mkdir(parents=True, exist_ok=True)
        if screen:
            write_png(picture, screen.picture)
        with (self._folder / LOG_FILE).open("a", encoding="utf-8") as log:
            print(line, file=log)


def _values(seen: Observation) -> dict[str, object]:
    """Return an observation's comparable fields by name. An unreadable scene counts as no value."""
    player = seen.player or Player()
    on_map = seen.scene == "overworld"
    return {name: getattr(seen, name) for name in _FIELDS} | {
        "scene": None if seen.scene in UNREADABLE_SCENES else seen.scene,
        "text": seen.text if any(seen.text) else None,
        "dark": seen.dark if on_map else None,
        "npcs": None if seen.npcs is None else [replace(npc, facing=None) for npc in seen.npcs],
        "x": player.x,
        "y": player.y,
        "facing": player.facing,
        "riding": (player.riding or "on foot") if player.facing else None,
    }


def _verdict(name: str, got: Any, true: Any) -> str:
    """Return "agreed", "disagreed" or "missing" for one field. A value that is right but incomplete is "missing"."""
    if got == true:
        return "agreed"
    if got in _NOTHING:
        return "missing"
    part = lacks_only_counts(got, true)
    if name == "walkable" and true:
        part = all(cell in ("?", real) for cell, real in zip("".join(got), "".join(true), strict=True))
    elif name == "text" and true:
        part = all(_is_within(row, real) for row, real in zip(got, true, strict=True))
    elif isinstance(got, Battle | Pokemon) and isinstance(true, type(got)):
        pairs = ((getattr(got, field.name), getattr(true, field.name)) for field in fields(got))
        part = all(_verdict(name, *pair) != "disagreed" for pair in pairs)
    return "missing" if part else "disagreed"


def _is_within(letters: str, text: str) -> bool:
    """Return whether the readable letters all appear in `text`, in the same order."""
    rest = iter(text)
    return all(letter in rest for letter in letters if letter not in (" ", UNREAD))
