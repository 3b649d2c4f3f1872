"""What `gbrig read` prints: a line of plain data for each picture, and for each change in a video."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

import cv2

from calibration.screen import Screen
from gen1.observation import Observation
from gen1.plain import as_dict
from hal.errors import BadInput
from hal.files import write_atomically
from vision.overworld import NO_TEXT
from vision.pictures import PictureBatch
from vision.reader import ScreenReader
from vision.tracker import Tracker
from vision.video import is_video, read_video

Line = dict[str, Any]
Progress = Callable[[int, int | None], None]


class FileReader:
    """With `annotate_in`, it also draws what it sees and saves that in the folder."""

    def __init__(self, names: Sequence[str], state_dir: Path | None, annotate_in: Path | None = None) -> None:
        self._state_dir, self._annotate_in = state_dir, annotate_in
        self._reader = ScreenReader(state_dir=state_dir)
        self.videos = {name for name in names if is_video(Path(name))}
        self._batch = PictureBatch([Path(name) for name in names if name not in self.videos], self._reader)
        self._drawn: set[Path] = set()

    def lines(self, name: str, progress: Progress) -> Iterator[Line]:
        """A file that cannot be read gives a line with `error`."""
        path = Path(name)
        try:
            if name not in self.videos:
                yield {"file": name, **self._describe(*self._batch.read(path), path.stem)}
                return
            for change in read_video(path, self._reader.judge, Tracker(state_dir=self._state_dir), progress):
                when = {"file": name, "frame": change.number, "time_s": round(change.time_s, 3)}
                heard = {"heard": list(change.heard)} if change.heard else {}
                yield when | self._describe(change.seen, change.screen, f"{path.stem}.{change.number:06}") | heard
        except BadInput as error:
            yield {"file": name, "error": str(error)}

    def _describe(self, seen: Observation, screen: Screen | None, stem: str) -> Line:
        line = as_dict(seen) | {"text": list(seen.text or NO_TEXT)}
        if self._annotate_in and screen:
            from vision.annotate import annotate

            stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
            paths = (self._annotate_in / f"{free}.annotated.png" for free in stems)
            path = next(path for path in paths if path not in self._drawn)
            write_atomically(path, cv2.imencode(".png", annotate(screen, seen, self._reader))[1].tobytes())
            self._drawn.add(path)
            line["annotated"] = str(path)
        return line
