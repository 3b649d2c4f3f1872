"""Keeps a battery file in step with the cartridge's RAM, and never writes half a save."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from hal.sim.battery_file import BatteryFile, why

LOOK_EVERY_FRAMES = 120  # reading the RAM costs as much as ten frames of emulation
QUIET_FRAMES = 20  # a game that has written nothing for this long has finished saving


def without_scratch(ram: bytes, scratch: Sequence[range]) -> bytes:
    """Return a cartridge's RAM less these ranges, which are in order."""
    starts, ends = (0, *(span.stop for span in scratch)), (*(span.start for span in scratch), None)
    return b"".join(ram[start:end] for start, end in zip(starts, ends, strict=True))


class BatteryWriter:
    """Polls the cartridge's RAM, and writes the battery file each time the game finishes saving."""

    def __init__(
        self,
        file: BatteryFile,
        read_ram: Callable[[], bytes],
        file_for: Callable[[bytes], bytes],
        scratch: Sequence[range],
    ) -> None:
        """Start from the RAM as it is now. `file_for` converts RAM to the file's contents.

        A change to the `scratch` ranges alone is not a save: some games use them as work space.
        """
        self._file = file
        self._read_ram, self._file_for, self._scratch = read_ram, file_for, scratch
        self.saved = read_ram()  # as of the last save that finished
        self._contents = b""  # of the file, for `saved`
        self.saves = 0
        self.failure: str | None = None  # why `saved` is not in the file
        self.next_look = LOOK_EVERY_FRAMES
        self._seen = without_scratch(self.saved, scratch)
        self._changed_at = -QUIET_FRAMES
        self._lock = threading.RLock()

    @property
    def saving(self) -> bool:
        """Whether the last poll found RAM that differs from the last finished save."""
        return self._seen != without_scratch(self.saved, self._scratch)

    def look(self, frame: int) -> bool:
        """Poll the RAM, and write the file if a save has finished. Return False while one may be under way."""
        ram = self._read_ram()
        if (kept := without_scratch(ram, self._scratch)) != self._seen:
            self._seen, self._changed_at = kept, frame
        if frame < self._changed_at + QUIET_FRAMES:
            self.next_look = self._changed_at + QUIET_FRAMES
            return False
        self.next_look = frame + LOOK_EVERY_FRAMES
        if self.saving:
            self.write(ram)
        else:
            self.retry()
        return True

    def write(self, ram: bytes) -> None:
        with self._lock:
            self.saved, self._seen = ram, without_scratch(ram, self._scratch)
            self._contents = self._file_for(ram)
            self.saves += 1
            self._write()

    def retry(self) -> None:
        """Write the last save again if writing it failed. It does not use the emulator, so any thread may call it."""
        with self._lock:
            if self.failure:
                self._write()

    def check(self) -> None:
        """Back up and report any change that another program has made to the file."""
        with self._lock, suppress(OSError):  # the next save looks again before it writes, and reports what it meets
            self._file.check()

    def pin_last_backup(self) -> None:
        """Exempt the backup of the last save from thinning, as a new game may replace that save."""
        with self._lock:
            self._file.pin_last_backup()

    def _write(self) -> None:
        file, battery = self._file, self._contents
        copy = file.keep_copy(battery)
        try:
            file.write(battery)
        except OSError as error:
            kept = f" A copy of the new one is at {copy}." if copy else ""
            self.failure = f"The game is NOT saved: {file.path} cannot be written ({why(error)}).{kept}"
            advice = "The old file is whole. The write is tried again by itself: a person has to remove the cause."
            file.notices.begin("unsaved", f"{self.failure} {advice}")
        else:
            self.failure = None
            file.notices.end("unsaved")
