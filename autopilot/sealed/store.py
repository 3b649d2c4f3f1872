"""Stores a world memory in SQLite, with a backup copy. Keyed hashes (seals) of the rows reveal outside edits."""

import hashlib
import secrets
import sqlite3
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from common.files import write_atomically
from common.versions import check_version

Key = tuple[int, int, int]  # map, x, y
Values = tuple[int | str | bytes | None, ...]
Rows = dict[str, dict[Key, Values]]

_SEAL_BYTES = 7  # fits an SQLite integer
_BUSY_TIMEOUT_S = 0.5
_COPY_AFTER_SHARE = 0.02  # of the rows changed, since a copy writes them all and waits for the disk
_COPY_PART_BYTES = 1 << 16  # a process keeps the most memory that it has ever needed
_MAGIC, _HEADER_BYTES, _MIN_PAGE_BYTES = b"SQLite format 3\0", 100, 512


class Schema(NamedTuple):
    """The format of one world memory's file."""

    name: str  # the start of its files' names
    version: int
    tables: Mapping[str, tuple[str, ...]]  # each one's columns after the key; the first table holds the squares


class Corruption(str):
    """A message describing damage to the database file that a disk or a power cut can cause.

    A plain string describes a deliberate edit instead.
    """


class _ChangedMeanwhile(Exception):
    """The file was changed from outside while it was being copied."""


class Reading(NamedTuple):
    """The result of reading the world memory's file: the rows whose keyed hashes are valid, and any fault found."""

    rows: Rows  # those that are sealed
    fault: str | None


class Store:
    """Holds the world memory's rows, and keeps their file in step. Only sealed rows are ever loaded from it.

    A file that cannot be opened just now is not treated as damaged: OSError or sqlite3.Error is raised, and nothing is
    changed.
    """

    def __init__(self, folder: Path, schema: Schema) -> None:
        self.rows: Rows = {table: {} for table in schema.tables}
        self.path, self._good = folder / f"{schema.name}.sqlite", folder / f"{schema.name}.good.sqlite"
        self.loaded = False
        self._key_paths = self.path.with_suffix(".key"), self._good.with_suffix(".key")
        self._version, self._tables = schema.version, schema.tables
        self._secret = self._key = b""
        self._unwritten: set[tuple[str, Key]] = set()
        self._uncopied = 0  # rows written since the last good copy
        self._tally = 0  # all the rows' seals together, so that one removed or put back is missed
        self._stamp: tuple[int, int, int, bytes] | None = None  # of the file as this process left it

    def put(self, table: str, key: Key, values: Values) -> None:
        old = self.rows[table].get(key)
        if old != values:
            self._tally ^= self._seal(table, key, values) ^ (0 if old is None else self._seal(table, key, old))
            self.rows[table][key] = values
            self._unwritten.add((table, key))

    def load(self) -> str | None:
        """Load the sealed rows, keeping any newer ones in memory. Return what was wrong with the files, if anything."""
        (rows, fault), key_fault = self._find_key()
        if fault:
            fault = self._judged(fault, _header(self._good))
            for table, entries in self._read(self._good).rows.items():
                rows[table] = entries | rows[table]
        elif not any(rows.values()) and any((copied := self._read(self._good).rows).values()):
            rows, fault = copied, Corruption("it was missing or empty")
        self._take_in(rows)
        self._stamp = self._file_stamp()
        if fault:
            self._set_aside(fault)
        self.loaded = True
        if _header(self._good) != _header(self.path):
            self._uncopied = sum(map(len, self.rows.values()))
        return fault or key_fault

    def check(self) -> str | None:
        """Return how the file was changed from outside, if it was. The next `save` then rewrites it from `rows`."""
        if not self.loaded:
            return self.load()
        if (stamp := self._file_stamp()) == self._stamp:
            return None
        if fault := self._change():
            self._set_aside(fault)
        else:
            self._stamp = stamp
        return fault

    def save(self) -> str | None:
        """Write the new rows, and return any fault that `check` found first."""
        fault = self.check()
        for path in self._key_paths:
            _keep_key(path, self._secret)
        if self._unwritten:
            self._write()
        return fault

    def keep_copy(self, *, whatever_changed: bool) -> None:
        """Renew the backup if enough rows have changed or, with `whatever_changed`, if any has."""
        min_rows = 1 if whatever_changed else max(1, _COPY_AFTER_SHARE * sum(map(len, self.rows.values())))
        if self._uncopied >= min_rows and self._stamp and not self._unwritten:
            with suppress(_ChangedMeanwhile), self.path.open("rb") as file:
                parts = iter(partial(file.read, _COPY_PART_BYTES), b"")
                write_atomically(self._good, parts, before_replacing=self._require_unchanged)
                self._uncopied = 0

    def _require_unchanged(self) -> None:
        if self._file_stamp() != self._stamp:
            raise _ChangedMeanwhile

    def _find_key(self) -> tuple[Reading, Corruption | None]:
        """Read the file with the key or its backup, whichever fits. Also return any fault of the key."""
        own, spare = (path.read_bytes() if path.exists() else b"" for path in self._key_paths)
        for secret in filter(None, dict.fromkeys((own, spare))):
            reading = self._read_with(secret)
            if any(reading.rows.values()) or any(self._read(self._good).rows.values()):
                return reading, None if secret == own else Corruption("its key was lost or changed")
        reading = self._read_with(own or spare or secrets.token_bytes(32))
        if reading.fault and not (own or spare) and _header(self.path).startswith(_MAGIC):
            reading = Reading(reading.rows, Corruption("its key was lost, so none of it can be trusted"))
        return reading, None

    def _read_with(self, secret: bytes) -> Reading:
        self._secret, self._key = secret, hashlib.sha256(secret).digest()
        return self._read(self.path)

    def _take_in(self, stored: Rows) -> None:
        newer = {table: entries.copy() for table, entries in self.rows.items()}
        self._tally = 0
        self._unwritten = {(table, key) for table, entries in newer.items() for key in entries}
        for table in self._tables:
            self.rows[table] = stored[table] | newer[table]
            for key, values in self.rows[table].items():
                self._tally ^= self._seal(table, key, values)

    def _change(self) -> str | None:
        """Return how the file differs from what this process wrote, or None if no row was lost."""
        if not self.path.exists():
            return "it was deleted"
        rows, fault = self._read(self.path)
        if fault:
            return self._judged(fault, self._stamp[-1] if self._stamp else b"")
        lost = any(
            rows[table].get(key) != values and (table, key) not in self._unwritten
            for table, entries in self.rows.items()
            for key, values in entries.items()
        )
        if not lost:
            return None
        return "it was replaced by an older copy" if any(rows.values()) else Corruption("it is empty")

    def _judged(self, fault: str, known_header: bytes) -> str:
        """Classify a fault in the database file: as Corruption if the header is unchanged, and else as an edit.

        SQLite counts every edit in the header.
        """
        return Corruption(fault) if _header(self.path) == known_header else fault

    def _set_aside(self, fault: str) -> None:
        """Rename the faulty file to keep it as evidence, and mark every row to be written again."""
        if self.path.exists():
            suffix = ".damaged.sqlite" if isinstance(fault, Corruption) else ".edited.sqlite"
            self.path.replace(self.path.with_suffix(suffix))
        self._stamp = None
        self._unwritten = {(table, key) for table, entries in self.rows.items() for key in entries}

    def _write(self) -> None:
        try:
            with closing(sqlite3.connect(self.path, timeout=_BUSY_TIMEOUT_S)) as database, database:
                database.execute("PRAGMA synchronous = OFF")  # the journal still undoes a write cut short by a kill
                database.execute("BEGIN IMMEDIATE")
                database.execute(f"PRAGMA user_version = {self._version}")
                database.execute("CREATE TABLE IF NOT EXISTS tally (id INTEGER PRIMARY KEY, seal)")
                for table in self._tables:
                    self._write_table(database, table)
                database.execute("REPLACE INTO tally VALUES (0, ?)", (self._seal(self._tally),))
            self._uncopied += len(self._unwritten)
            self._unwritten.clear()
        finally:
            self._stamp = self._file_stamp()

    def _write_table(self, database: sqlite3.Connection, table: str) -> None:
        columns = ("map_id", "x", "y", *self._tables[table], "seal")
        database.execute(f"CREATE TABLE IF NOT EXISTS {table} ({', '.join(columns)}, PRIMARY KEY (map_id, x, y))")
        entries = ((key, self.rows[table][key]) for owner, key in self._unwritten if owner == table)
        database.executemany(
            f"REPLACE INTO {table} VALUES ({', '.join('?' * len(columns))})",
            ((*key, *values, self._seal(table, key, values)) for key, values in entries),
        )

    def _read(self, path: Path) -> Reading:
        rows: Rows = {table: {} for table in self._tables}
        if not path.exists():
            return Reading(rows, None)
        try:
            with closing(sqlite3.connect(path, timeout=_BUSY_TIMEOUT_S)) as database:
                database.text_factory = lambda text: text.decode(errors="replace")
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if not self.loaded:
                    check_version({"version": version}, self._version, path)
                if not path.stat().st_size:  # killed during its first write
                    return Reading(rows, None)
                return Reading(rows, self._read_tables(database, rows))
        except sqlite3.DatabaseError as error:
            return Reading(rows, _fault_of(error, path))

    def _read_tables(self, database: sqlite3.Connection, rows: Rows) -> str | None:
        """Put the validly sealed rows in `rows`, and return what is wrong with the file, if anything."""
        forged: list[str] = []
        tally = 0
        for table, columns in self._tables.items():
            for *row, seal in database.execute(f"SELECT map_id, x, y, {', '.join(columns)}, seal FROM {table}"):
                key, values = (row[0], row[1], row[2]), tuple(row[3:])
                if seal == self._seal(table, key, values):
                    rows[table][key] = values
                    tally ^= seal
                else:
                    forged.append(f"{table}, map {row[0]!r:.8} at {row[1]!r:.8},{row[2]!r:.8}")
        if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            return Corruption("some of its pages are spoilt")
        if forged:
            return f"{len(forged)} of its rows were not written by gbrig (the first: {forged[0]})"
        whole = database.execute("SELECT seal FROM tally").fetchall() == [(self._seal(tally),)]
        return None if whole else "rows were removed from it"

    def _seal(self, *parts: object) -> int:
        """Return a keyed hash of these values."""
        text = repr([tuple(part) if isinstance(part, tuple) else part for part in parts])
        return int.from_bytes(hashlib.blake2b(text.encode(), key=self._key, digest_size=_SEAL_BYTES).digest())

    def _file_stamp(self) -> tuple[int, int, int, bytes] | None:
        """Return a value that changes whenever the file does. It includes SQLite's header, as file times are coarse."""
        if not self.path.exists():
            return None
        status = self.path.stat()
        return status.st_ino, status.st_size, status.st_ctime_ns, _header(self.path)


def _fault_of(error: sqlite3.DatabaseError, path: Path) -> str:
    """Describe the fault that this error shows in the file. Raise it again if the file is only locked or forbidden."""
    code, fault = error.sqlite_errorcode & 0xFF, f"it cannot be read ({error})"
    if code == sqlite3.SQLITE_ERROR:  # a table or a column is gone
        return fault
    if code not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        raise error
    is_a_remnant = _MAGIC.startswith(_header(path)[: len(_MAGIC)]) or not path.stat().st_size % _MIN_PAGE_BYTES
    return Corruption(fault) if is_a_remnant else fault


def _header(path: Path) -> bytes:
    if not path.exists():
        return b""
    with path.open("rb") as file:
        return file.read(_HEADER_BYTES)


def _keep_key(path: Path, secret: bytes) -> None:
    if not path.exists() or path.read_bytes() != secret:
        write_atomically(path, secret)
        path.chmod(0o600)
