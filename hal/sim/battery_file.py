"""A battery file on disk, which other programs and people can change too."""

import errno
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from common.errors import BadInput
from common.files import sync_folder, write_atomically
from common.notices import Notices
from hal.cartridge import MAX_ROM_BYTES
from hal.sim.backups import Backups


class BatteryFile:
    """A battery file on disk. With `backups`, its contents are always copied before they are overwritten."""

    def __init__(self, path: Path, backups: Backups | None = None, notices: Notices | None = None) -> None:
        self.path, self.notices = path, notices or Notices()
        self._backups = backups
        self._known: bytes | None = None  # the file as it was last found or written

    def take_over(self, found: bytes | None) -> None:
        """Back up what the file holds at power-on, and warn if that is not the last save that gbrig made."""
        self._known = found
        if not (backups := self._backups):
            return
        try:
            last_saved = backups.last_saved()
            backups.keep_start(found)
        except OSError as error:
            raise BadInput(f"No copy of the save can be kept in {backups.folder} ({why(error)}). Mend that.") from error
        if last_saved not in (None, found):
            text = f"{self.path} is not the save that gbrig last made. That one is kept in {backups.folder}."
            self.notices.tell("save_file", text)

    def check(self) -> None:
        """Back up and report the file's contents if something else has changed them."""
        found = self._read()
        if self._backups is None or found == self._known:
            return
        copy = self._backups.keep_found(found)
        self._known = found
        what = f"replaced from outside, and what was put there is kept as {copy}" if copy else "removed or emptied"
        self.notices.tell(
            "save_file",
            f"The save {self.path} was {what}. The game in play goes on, and its next save takes the file's place. "
            f"Its earlier saves are in {self._backups.folder}.",
        )

    def write(self, battery: bytes) -> None:
        """Replace the file with a new save, and back that up. On OSError the old file is left whole."""
        require_permission(self.path)
        write_atomically(self.path, battery, before_replacing=self.check)
        sync_folder(self.path.resolve().parent)
        self._known = battery
        self.keep_copy(battery)  # again, in case that last look kept a newer one

    def keep_copy(self, battery: bytes) -> Path | None:
        """Back up a save and return the copy's path, or None if backups are off or failing.

        The backups may be on another disk than the file, so either can fail alone.
        """
        if self._backups is None:
            return None
        with suppress(OSError):
            self.check()
        try:
            copy = self._backups.keep_saved(battery)
        except OSError as error:
            self.notices.begin("backups", f"No copy of the save can be kept in {self._backups.folder} ({why(error)}).")
            return None
        self.notices.end("backups")
        return copy

    def pin_last_backup(self) -> None:
        """Exempt the copy of the game's newest save from thinning."""
        if self._backups:
            with suppress(OSError):  # the next save reports what is wrong with the folder
                self._backups.keep_last_save()

    def _read(self) -> bytes | None:
        if not self.path.exists():
            return None
        if not self.path.is_file() or self.path.stat().st_size > MAX_ROM_BYTES:
            raise OSError(errno.EEXIST, "something that is no save is in its place")
        return self.path.read_bytes() or None


def why(error: OSError) -> str:
    """Return the error's text without the temporary file's name, which differs at each try."""
    return error.strerror or str(error)


def require_permission(save: Path) -> None:
    """Refuse a read-only file by its mode bits, since replacing the file or being root would get round them."""
    target = save.resolve()
    for name, path in (("its folder", target.parent), ("it", target)):
        if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
            raise PermissionError(errno.EACCES, f"{name} is read-only")


def require_room(save: Path, size: int) -> None:
    """Raise OSError unless `size` bytes can be written in the save's folder."""
    with tempfile.TemporaryFile(dir=save.resolve().parent) as trial:
        trial.write(bytes(size))
