"""The world memory's file: SQLite, with a keyed seal on every row and one over them all."""

import hashlib
import secrets
import sqlite3
from contextlib import closing
from pathlib import Path

from hal.errors import BadInput
from hal.files import write_atomically

VERSION = 1
FILE, KEY_FILE = "world.sqlite", "world.key"

Key = tuple[int, int, int]  # map, x, y
Values = tuple[int | str | None, ...]
Rows = dict[str, dict[Key, Values]]

TABLES = {
    "squares": ("passable", "walked", "bumped", "battles"),
    "warps": ("to_map", "to_x", "to_y"),
    "readings": ("kind", "text"),
}
_SEAL_BYTES = 7  # fits an SQLite integer
_BUSY_PATIENCE_S = 0.5


class Store:
    """`rows` is the truth while the server runs. The file is only ever read to resume, and only where it is sealed."""

    def __init__(self, folder: Path) -> None:
        self.rows: Rows = {table: {} for table in TABLES}
        self.path = folder / FILE
        self._key = _key(folder / KEY_FILE)
        self._unwritten: set[tuple[str, Key]] = set()
        self._tally = 0  # all the rows' seals together, so that one removed or put back is missed
        self._stamp: tuple[int, ...] | None = None  # of the file as this process left it

    def put(self, table: str, key: Key, values: Values) -> None:
        old = self.rows[table].get(key)
        if old != values:
            self._tally ^= self._seal(table, key, values) ^ (0 if old is None else self._seal(table, key, old))
            self.rows[table][key] = values
            self._unwritten.add((table, key))

    def load(self) -> str | None:
        """Take in the sealed rows, and say what was wrong with the file, if anything."""
        if not self.path.exists():
            return None
        rows, fault = self._read()
        for table, entries in rows.items():
            for key, values in entries.items():
                self.put(table, key, values)
        self._unwritten.clear()
        self._stamp = self._file_stamp()
        if fault:
            self._start_afresh()
        return fault

    def save(self) -> str | None:
        """Write what is new. If the file was changed meanwhile, say how, and write it again from `rows`."""
        fault = None
        if self._stamp != self._file_stamp():
            fault = self._change()
            self._start_afresh()
        if self._unwritten:
            self._write()
        return fault

    def _change(self) -> str | None:
        if not self.path.exists():
            return "it was deleted"
        rows, fault = self._read()
        lost = any(
            rows[table].get(key) != values and (table, key) not in self._unwritten
            for table, entries in self.rows.items()
            for key, values in entries.items()
        )
        return fault or ("it was replaced by an older copy" if lost else None)

    def _start_afresh(self) -> None:
        """The changed file is kept as evidence."""
        if self.path.exists():
            self.path.replace(self.path.with_suffix(".edited.sqlite"))
        self._unwritten = {(table, key) for table, entries in self.rows.items() for key in entries}
        self._write()

    def _write(self) -> None:
        try:
            with closing(sqlite3.connect(self.path, timeout=_BUSY_PATIENCE_S)) as database, database:
                database.execute("PRAGMA synchronous = OFF")  # the journal still undoes a write cut short by a kill
                database.execute("BEGIN IMMEDIATE")
                database.execute(f"PRAGMA user_version = {VERSION}")
                database.execute("CREATE TABLE IF NOT EXISTS tally (id INTEGER PRIMARY KEY, seal)")
                for table in TABLES:
                    self._write_table(database, table)
                database.execute("REPLACE INTO tally VALUES (0, ?)", (self._seal(self._tally),))
            self._unwritten.clear()
        finally:
            self._stamp = self._file_stamp()

    def _write_table(self, database: sqlite3.Connection, table: str) -> None:
        columns = ("map_id", "x", "y", *TABLES[table], "seal")
        database.execute(f"CREATE TABLE IF NOT EXISTS {table} ({', '.join(columns)}, PRIMARY KEY (map_id, x, y))")
        entries = ((key, self.rows[table][key]) for owner, key in self._unwritten if owner == table)
        database.executemany(
            f"REPLACE INTO {table} VALUES ({', '.join('?' * len(columns))})",
            ((*key, *values, self._seal(table, key, values)) for key, values in entries),
        )

    def _read(self) -> tuple[Rows, str | None]:
        rows: Rows = {table: {} for table in TABLES}
        forged: list[str] = []
        tally = 0
        try:
            with closing(sqlite3.connect(self.path, timeout=_BUSY_PATIENCE_S)) as database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > VERSION and self._stamp is None:
                    raise BadInput(f"{self.path} is of version {version}, and this gbrig reads {VERSION}. Upgrade it.")
                if self._stamp is None and not self.path.stat().st_size:  # killed during its first write
                    return rows, None
                for table, columns in TABLES.items():
                    for *row, seal in database.execute(f"SELECT map_id, x, y, {', '.join(columns)}, seal FROM {table}"):
                        key, values = (row[0], row[1], row[2]), tuple(row[3:])
                        if seal == self._seal(table, key, values):
                            rows[table][key] = values
                            tally ^= seal
                        else:
                            forged.append(f"{table}, map {row[0]!r:.8} at {row[1]!r:.8},{row[2]!r:.8}")
                whole = database.execute("SELECT seal FROM tally").fetchall() == [(self._seal(tally),)]
        except sqlite3.DatabaseError as error:
            return rows, f"it cannot be read ({error})"
        if forged:
            return rows, f"{len(forged)} of its rows were not written by gbrig (the first: {forged[0]})"
        return rows, None if whole else "rows were removed from it"

    def _seal(self, *parts: object) -> int:
        text = repr([tuple(part) if isinstance(part, tuple) else part for part in parts])
        return int.from_bytes(hashlib.blake2b(text.encode(), key=self._key, digest_size=_SEAL_BYTES).digest())

    def _file_stamp(self) -> tuple[int, ...] | None:
        if not self.path.exists():
            return None
        status = self.path.stat()
        with self.path.open("rb") as file:
            header = file.read(100)  # holds SQLite's count of changes, which is finer than the file's times
        return status.st_ino, status.st_size, status.st_ctime_ns, hash(header)


def _key(path: Path) -> bytes:
    if not path.exists():
        write_atomically(path, secrets.token_bytes(32))
        path.chmod(0o600)
    return hashlib.sha256(path.read_bytes()).digest()
