"""Earlier contents of one battery file, as plain copies named NUMBER-TIME-KIND.sav."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from hal.files import sync_folder, write_atomically

# first: the file as it was first found, kept for good. found: a file that someone else put there later.
# saved: one that the game saved. last: the last that it saved before another file or another trainer took its place.
MOST_KEPT = {"found": 50, "last": 50, "saved": 10}
NAME = re.compile(r"([0-9]+)-[0-9T]+-(first|found|last|saved)\.sav")


class Copy(NamedTuple):
    number: int
    kind: str
    path: Path


class Backups:
    """`trainer_of` tells whose game a battery holds."""

    def __init__(self, folder: Path, trainer_of: Callable[[bytes], object] = lambda battery: None) -> None:
        self.folder, self._trainer_of = folder, trainer_of

    def keep_found(self, battery: bytes | None) -> Path | None:
        """Back up what was found in the battery file, unless it is the latest backup already. Returns the copy."""
        copies = self._copies()
        if copies and copies[-1].path.read_bytes() == battery:
            return copies[-1].path
        self._keep_longer(copies)
        if battery is None:
            return None
        twins = [copy for copy in copies if copy.kind == "found" and copy.path.read_bytes() == battery]
        kept = self._add(battery, "found" if any(copy.kind == "first" for copy in copies) else "first")
        for twin in twins:
            twin.path.unlink(missing_ok=True)
        return kept

    def last_saved(self) -> bytes | None:
        """The last backup of the game's own save, unless another file has been found since."""
        return next((copy.path.read_bytes() for copy in self._copies()[-1:] if copy.kind == "saved"), None)

    def keep_saved(self, battery: bytes) -> Path:
        if copies := self._copies():
            newest = copies[-1].path.read_bytes()
            if newest == battery:
                return copies[-1].path
            if self._trainer_of(newest) != self._trainer_of(battery):
                self._keep_longer(copies)
        return self._add(battery, "saved")

    def _copies(self) -> list[Copy]:
        """Oldest first. Any other file in the folder is left alone."""
        named = ((NAME.fullmatch(path.name), path) for path in self.folder.glob("*.sav"))
        return sorted(Copy(int(name[1]), name[2], path) for name, path in named if name)

    def _keep_longer(self, copies: list[Copy]) -> None:
        if copies and copies[-1].kind == "saved":
            path = copies[-1].path
            path.rename(path.with_name(path.name.replace("saved", "last")))

    def _add(self, battery: bytes, kind: str) -> Path:
        copies = self._copies()
        number = copies[-1].number + 1 if copies else 1
        path = self.folder / f"{number:06}-{time.strftime('%Y%m%dT%H%M%S')}-{kind}.sav"
        write_atomically(path, battery)
        sync_folder(self.folder)
        copies.append(Copy(number, kind, path))
        for bounded, most in MOST_KEPT.items():
            for copy in [copy for copy in copies if copy.kind == bounded][:-most]:
                copy.path.unlink()
        return path
