"""Produces what `gbrig read` prints: a line of plain data for each picture, and for each change in a video."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import Any

from autopilot.nopack.files import SPREAD, NoPackPictures, spread
from autopilot.nopack.observation import NoPackObservation
from common.errors import BadInput
from common.files import write_atomically
from hal.frame import Pixels
from pokemon.vision import reasons
from pokemon.vision.annotate import annotate
from pokemon.vision.debug import STAGES, draw_stages
from pokemon.vision.pictures import PictureBatch
from pokemon.vision.reader import ScreenReader
from pokemon.vision.stills import Still
from pokemon.vision.tracker import Tracker
from pokemon.vision.video import Change, read_video
from vision.grid import NO_TEXT
from vision.media import is_video, load, write_png
from vision.observation import UNREADABLE_SCENES
from vision.serialise import as_dict

DEBUG_VERSION = 1

Line = dict[str, Any]
Progress = Callable[[int, int | None], None]


class FileReader:
    """Reads picture and video files into lines of plain data.

    It saves annotated pictures in the folder `annotate_in`, and each stage's image in `debug_in`, if they are given.
    """

    def __init__(
        self,
        names: Sequence[str],
        state_dir: Path | None,
        annotate_in: Path | None = None,
        debug_in: Path | None = None,
    ) -> None:
        self._state_dir, self._annotate_in, self._debug_in = state_dir, annotate_in, debug_in
        self._reader = ScreenReader(state_dir=state_dir)
        self.videos = {name for name in names if is_video(Path(name))}
        self._pictures = [Path(name) for name in names if name not in self.videos]
        self._batch, self._no_pack = PictureBatch(self._pictures, self._reader), NoPackPictures(self._pictures)
        self._stems: set[str] = set()

    def lines(self, name: str, progress: Progress) -> Iterator[Line]:
        """Yield one line for a picture, or one for each change in a video.

        An unreadable file gives a line with `error`.
        """
        path = Path(name)
        try:
            if name not in self.videos:
                still = self._batch.examine(path)
                line = self._describe(still, path.stem, lambda: load(path).bgr())
                if self._may_have_no_pack(still) and (seen := self._no_pack.read(path, still.screen)):
                    line = _with_writing(line, seen)
                yield {"file": name, **line}
                return
            for change in read_video(path, self._reader.judge, Tracker(state_dir=self._state_dir), progress):
                when = {"file": name, "frame": change.number, "time_s": round(change.time_s, 3)}
                heard = {"heard": list(change.heard)} if change.heard else {}
                stem = f"{path.stem}.{change.number:06}"
                line = self._describe(self._as_still(change), stem, lambda: None)
                yield when | (_with_writing(line, change.no_pack) if change.no_pack else line) | heard
        except BadInput as error:
            yield {"file": name, "error": str(error)}

    def _may_have_no_pack(self, still: Still) -> bool:
        """Say whether to read a picture with no pack. Another game's can pass for one of Pokémon's fades."""
        return still.seen.scene == "unknown" or (still.seen.scene == "transition" and not self._has_pack)

    @cached_property
    def _has_pack(self) -> bool:
        """Whether a pack reads any of a sample of the pictures."""
        for path in spread(self._pictures, SPREAD):
            with suppress(BadInput):
                if self._batch.examine(path).seen.scene not in UNREADABLE_SCENES:
                    return True
        return False

    def _as_still(self, change: Change) -> Still:
        """Convert a video frame's reading to a single picture's result, with the reason if its scene is unknown."""
        if change.seen.scene != "unknown":
            return Still(change.seen, screen=change.screen)
        reason = reasons.of_screen(change.screen, None, self._reader) if change.screen else reasons.NO_LATTICE
        return Still(change.seen, reason, change.screen)

    def _describe(self, still: Still, stem: str, picture: Callable[[], Pixels | None]) -> Line:
        """Return the output line for a still, and write its annotated and debug pictures if they were asked for."""
        line = as_dict(still.seen) | {"text": list(still.seen.text or NO_TEXT)}
        if still.reason:
            line["reason"] = still.reason
        if self._annotate_in or self._debug_in:
            stem = next(free for free in chain([stem], (f"{stem}-{n}" for n in count(2))) if free not in self._stems)
            self._stems.add(stem)
        if self._annotate_in and still.screen:
            path = self._annotate_in / f"{stem}.annotated.png"
            write_png(path, annotate(still.screen, still.seen, self._reader))
            line["annotated"] = str(path)
        if self._debug_in:
            folder = self._debug_in / stem
            for stage in STAGES:  # an earlier run may have got further
                (folder / f"{stage}.png").unlink(missing_ok=True)
            for stage, drawn in draw_stages(picture(), still, self._reader):
                write_png(folder / f"{stage}.png", drawn)
            geometry = still.geometry.model_dump() if still.geometry else None
            report = {"version": DEBUG_VERSION, "geometry": geometry, "line": line}
            write_atomically(folder / "reading.json", json.dumps(report, indent=2, ensure_ascii=False).encode())
            line["debug"] = str(folder)
        return line


def _with_writing(line: Line, seen: NoPackObservation) -> Line:
    """Return a line that no pack could read, with the writing that was found without one, if there is any."""
    if not seen.text:
        return line
    kept = {key: value for key, value in line.items() if key != "reason" or seen.scene == "unknown"}
    return kept | as_dict(seen)
