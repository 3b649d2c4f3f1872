"""Keeps a battery file in step with the cartridge's RAM, and never writes half a save."""

import logging
from collections.abc import Callable
from pathlib import Path

from hal.files import write_atomically

LOOK_EVERY_FRAMES = 120  # reading the RAM costs as much as ten frames of emulation
QUIET_FRAMES = 20  # a game that has written nothing for this long has finished saving

log = logging.getLogger(__name__)


class BatteryKeeper:
    def __init__(self, path: Path, read_ram: Callable[[], bytes], footer: bytes, scratch_bytes: int) -> None:
        """A change to the first `scratch_bytes` alone is not a save: some games use them as work space."""
        self._path, self._read_ram, self._footer, self._scratch_bytes = path, read_ram, footer, scratch_bytes
        self._written = self._seen = read_ram()[scratch_bytes:]
        self._changed_at = -QUIET_FRAMES
        self._failing = False
        self.next_look = LOOK_EVERY_FRAMES

    def look(self, frame: int) -> bool:
        """Write the file if a save has finished. False while one may be under way."""
        ram = self._read_ram()
        saved = ram[self._scratch_bytes :]
        if saved != self._seen:
            self._seen, self._changed_at = saved, frame
        if frame < self._changed_at + QUIET_FRAMES:
            self.next_look = self._changed_at + QUIET_FRAMES
            return False
        self.next_look = frame + LOOK_EVERY_FRAMES
        if saved != self._written:
            self.write(ram)
        return True

    def write(self, ram: bytes) -> None:
        try:
            write_atomically(self._path, ram + self._footer)
        except OSError as error:
            if not self._failing:
                log.error("The save %s cannot be written (%s). The old one is intact; make room.", self._path, error)
            self._failing = True
        else:
            self._written, self._failing = ram[self._scratch_bytes :], False
