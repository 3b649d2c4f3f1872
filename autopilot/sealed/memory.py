"""Loads and saves a world memory without ever stopping play, and tells the operator of faults in its file."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path

from autopilot.sealed.store import Corruption, Schema, Store
from common.errors import BadInput
from common.notices import Notices

_FILE_ERRORS = (sqlite3.Error, OSError, BadInput)


class SealedMemory(ABC):
    """Base class for what a playthrough has seen of the world, kept in a file that shows outside edits."""

    def __init__(self, folder: Path, schema: Schema, notices: Notices | None = None) -> None:
        self.edits: list[str] = []  # a report of each edit from outside, for the operator
        self._schema, self._store = schema, Store(folder, schema)
        self._notices = notices or Notices()
        self._guarded(self._load, (sqlite3.Error, OSError))

    def move_to(self, folder: Path) -> None:
        """Switch to another playthrough's folder."""
        self.close()
        self._store = Store(folder, self._schema)
        self._index_all()
        self._guarded(self._load)

    def save(self, *, with_copy: bool = True) -> None:
        """Write the changes to the file. `with_copy` may also renew the backup, which waits for the disk."""
        self._guarded(lambda: self._save(copy=with_copy, closing=False))

    def close(self) -> None:
        self._guarded(lambda: self._save(copy=True, closing=True))

    @abstractmethod
    def _index_all(self) -> None:
        """Rebuild whatever is derived from the store's rows, which have just been loaded or emptied."""

    def _load(self) -> None:
        self._report(self._store.load())
        self._index_all()
        self._store.save()

    def _save(self, *, copy: bool, closing: bool) -> None:
        if not self._store.loaded:
            self._load()
        self._report(self._store.check())  # apart, so that a write that fails cannot hide it
        self._report(self._store.save())
        if copy:
            self._store.keep_copy(whatever_changed=closing)

    def _guarded(self, use_file: Callable[[], None], passing: tuple[type[Exception], ...] = _FILE_ERRORS) -> None:
        """Run a file operation, turning the errors in `passing` into a notice so that play goes on."""
        try:
            use_file()
        except passing as error:
            cause = error.strerror if isinstance(error, OSError) and error.strerror else error
            text = f"The world memory {self._store.path} cannot be used ({cause}). Play goes on, and it is tried again."
            self._notices.begin("world_file", text)
        else:
            self._notices.end("world_file")

    def _report(self, fault: str | None) -> None:
        """Tell the operator that the file was damaged or edited, if there is a fault."""
        if not fault:
            return
        if isinstance(fault, Corruption):
            text = f"The world memory was damaged: {fault}."
        else:
            text = f"The world memory was edited from outside: {fault}. The edit is not trusted."
            self.edits.append(text)
        squares = next(iter(self._store.rows.values()))
        kept = f"{len(squares)} squares of it are kept, and anything else has to be seen again."
        self._notices.tell("world", f"{text} {kept} The file is {self._store.path}.")
