"""Keeps backups of one battery file, as plain copies named NUMBER-TIME-KIND.sav."""

import re
import time
from collections.abc import Callable
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from common.files import sync_folder, write_atomically

# first: the file as it was first found. start: another file that a later run began with.
# last: the game's last save before a restart, another file or another game. These three are kept for good.
# saved: any other save of the game's. found: a file that someone put there during play. These two are thinned.
RECENT_KEPT = {"found": 50, "saved": 10}
MINUTE_S, HOUR_S, DAY_S = 60, 3600, 86400
# Up to each age, one older copy is kept for each period. That is about 130 copies after two months of play.
PERIOD_BY_AGE_S = {10 * MINUTE_S: MINUTE_S, 2 * HOUR_S: 10 * MINUTE_S, 2 * DAY_S: HOUR_S, 60 * DAY_S: DAY_S}
MAX_PERIOD_S = 30 * DAY_S
NAME = re.compile(r"([0-9]+)-([0-9]{8}T[0-9]{6})-(first|start|found|last|saved)\.sav")


class Copy(NamedTuple):
    """One backup file, with the parts of its name."""

    number: int
    kind: str
    path: Path
    made_s: float  # on the local clock


class Backups:
    """A folder of backups of one battery file, in which older copies are thinned out.

    `owner_of` identifies the playthrough in a save. When that changes, the last save of the old one is kept for good.
    """

    def __init__(self, folder: Path, owner_of: Callable[[bytes], object] = lambda battery: None) -> None:
        self.folder, self._owner_of = folder, owner_of

    def keep_start(self, battery: bytes | None) -> None:
        """Back up the save with which the server starts, and mark the copy as never to be deleted."""
        if self.keep_found(battery):
            self._rename_newest({"saved": "last", "found": "start"})

    def keep_found(self, battery: bytes | None) -> Path | None:
        """Back up what was found in the battery file, unless it is the latest backup already. Returns the copy."""
        copies = self._copies()
        if copies and copies[-1].path.read_bytes() == battery:
            return copies[-1].path
        self.keep_last_save()
        if battery is None:
            return None
        twins = [copy for copy in copies if copy.kind in ("found", "start") and copy.path.read_bytes() == battery]
        kind = twins[0].kind if twins else "found" if any(copy.kind == "first" for copy in copies) else "first"
        kept = self._add(battery, kind)
        for twin in twins:
            twin.path.unlink(missing_ok=True)
        return kept

    def last_saved(self) -> bytes | None:
        """Return the newest backup's bytes if the game itself saved it, or None if it came from outside."""
        return next((copy.path.read_bytes() for copy in self._copies()[-1:] if copy.kind in ("saved", "last")), None)

    def keep_saved(self, battery: bytes) -> Path:
        """Back up a save that the game has just made, unless it is the latest backup already. Returns the copy."""
        if copies := self._copies():
            newest = copies[-1].path.read_bytes()
            if newest == battery:
                return copies[-1].path
            if self._owner_of(newest) != self._owner_of(battery):
                self.keep_last_save()
        return self._add(battery, "saved")

    def keep_last_save(self) -> None:
        """Mark the backup of the game's newest save as never to be deleted, as something is about to replace it."""
        self._rename_newest({"saved": "last"})

    def _copies(self) -> list[Copy]:
        """Return the backups, oldest first, ignoring any other file in the folder."""
        return sorted(copy for path in self.folder.glob("*.sav") if (copy := _parse(path)))

    def _rename_newest(self, kinds: dict[str, str]) -> None:
        for copy in self._copies()[-1:]:
            if copy.kind in kinds:
                copy.path.rename(copy.path.with_name(copy.path.name.replace(copy.kind, kinds[copy.kind])))

    def _add(self, battery: bytes, kind: str) -> Path:
        copies = self._copies()
        number = copies[-1].number + 1 if copies else 1
        path = self.folder / f"{number:06}-{time.strftime('%Y%m%dT%H%M%S')}-{kind}.sav"
        write_atomically(path, battery)
        sync_folder(self.folder)
        for copy in _surplus(self._copies()):
            copy.path.unlink()
        return path


def _parse(path: Path) -> Copy | None:
    if not (name := NAME.fullmatch(path.name)):
        return None
    try:
        return Copy(int(name[1]), name[3], path, (datetime.fromisoformat(name[2]) - datetime.min).total_seconds())
    except ValueError:
        return None


def _surplus(copies: list[Copy]) -> list[Copy]:
    """Return the backups to delete. In each period the one that was current longest stays.

    A burst of saves therefore cannot push out an older one.
    """
    stood_s = {copy: following.made_s - copy.made_s for copy, following in pairwise(copies)}
    periods: dict[tuple[int, float], list[Copy]] = {}
    for kind, recent in RECENT_KEPT.items():
        for copy in [copy for copy in copies if copy.kind == kind][:-recent]:
            age_s = copies[-1].made_s - copy.made_s
            period_s = next((period for age, period in PERIOD_BY_AGE_S.items() if age_s < age), MAX_PERIOD_S)
            periods.setdefault((period_s, copy.made_s // period_s), []).append(copy)
    return [copy for alike in periods.values() for copy in sorted(alike, key=lambda copy: -stood_s[copy])[1:]]
