"""Keeps a folder of memory for each playthrough, and finds the one that belongs to the running game.

A slot is where a game is saved: a battery file's path, or a console's cartridge port. Slots only break ties.
"""

import hashlib
import itertools
import logging
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from common.documents import parse_stored
from common.files import write_atomically
from pokemon.generation import generation_of, release_of
from pokemon.progress.rules import Trainer

log = logging.getLogger(__name__)

RECORD_FILE = "playthrough.json"
FRAMES_PER_MINUTE = 3600  # by the game's own clock
MAX_SAVING_MINUTES = 2  # between the card's being drawn and the save itself


class SaveSummary(NamedTuple):
    """The badges, Pokémon owned and play time that the game shows on saving and on continuing."""

    badges: int
    owned: int
    minutes: int

    def follows(self, saved: "SaveSummary") -> bool:
        """Whether this could be a later state of the `saved` game: no figure has gone down."""
        return all(now >= then for now, then in zip(self, saved, strict=True))

    def is_from(self, saved: "SaveSummary") -> bool:
        """Whether this is the same save as `saved`, allowing for the time that saving takes."""
        return self[:2] == saved[:2] and 0 <= self.minutes - saved.minutes <= MAX_SAVING_MINUTES


class PlaythroughRecord(BaseModel, frozen=True):
    """The format of playthrough.json: what identifies the game that a folder belongs to."""

    version: Literal[1, 2] = 2  # version 1 was written without looking for the ID
    game: str | None = None
    slot: str | None = None  # None for one that the owner named
    begun: bool = False
    unattended: bool = False  # it was begun under gbrig play, and no other game is saved in its place
    name: str | None = None
    trainer_id: int | None = None
    battery_sha256: str | None = None  # of its last save, on an emulator
    progress: SaveSummary | None = None  # at its last save, on a console
    used: int = 0  # serial numbers of the last use and the last save: a Pi's clock may be wrong
    saved: int = 0


class Playthroughs:
    """The playthrough folders under `root`, and which one is current. The `by_` methods select one from evidence.

    `slots` are the present slot, then any older names of it. `game` is None on a console, and with no pack.
    """

    def __init__(self, root: Path, slots: Sequence[str], game: str | None) -> None:
        self._root, self._slots, self._game = root, slots, game
        self._records = {path.parent.name: record for path in root.glob(f"*/{RECORD_FILE}") if (record := _read(path))}
        self.current = slots[0]
        self.named: str | None = None  # a folder that the owner chose, used whoever's game is on

    @property
    def folder(self) -> Path:
        return self._root / (self.named or self.current)

    @property
    def record(self) -> PlaythroughRecord:
        return self._records.get(self.current, PlaythroughRecord())

    def open(self, name: str | None, battery: bytes | None, *, on_console: bool = False) -> None:
        """Select a playthrough before anything is on screen.

        A console may hold any cartridge, so it starts with a blank one.
        """
        if name:
            self._open_named(name)
        if on_console:
            self.current = self._unclaimed() or self._unbegun() or self._create()
        elif not (battery and self.by_battery(battery)):
            # An empty battery is not the game that was once saved in its place.
            latest = self._best(lambda record: self._is_here(record) and not record.battery_sha256, by="used")
            self.current = latest or self._unclaimed() or self._create()
        self.folder.mkdir(parents=True, exist_ok=True)

    def strays(self) -> list[str]:
        """Return the playthrough folders that have no playthrough.json and may hold this saved game's memory.

        They are returned only if the game's own folder is empty.
        """
        is_saved = not self.named and self.record.battery_sha256
        if not is_saved or [path.name for path in self.folder.iterdir()] != [RECORD_FILE]:
            return []
        folders = sorted(folder.name for folder in self._root.glob(f"{self._game}-{'?' * 12}"))
        return [name for name in folders if name not in self._records and name != self.current]

    def begin_new_game(self, game: str | None) -> None:
        """Select an unused playthrough for a new game, and mark it as begun."""
        if self.current not in self._records or self.record.begun:
            self.current = self._create()
        self._note(game=game, begun=True)

    def note_game(self, game: str | None) -> None:
        """Record that the present playthrough is under way, and its release if that is known."""
        self._note(game=game, begun=True)

    def note_unattended(self) -> None:
        """Record that the current playthrough was begun under `gbrig play`, which may therefore save over it."""
        self._note(unattended=True)

    def note_name(self, name: str) -> None:
        self._note(name=name)

    def discard(self, name: str) -> None:
        """Delete a placeholder playthrough's folder, unless it is in use."""
        if name not in (self.current, self.named):
            self._records.pop(name, None)
            shutil.rmtree(self._root / name, ignore_errors=True)

    def by_battery(self, battery: bytes) -> bool:
        """Select the playthrough of the game saved in a battery file. Return False if it holds no save."""
        if not self._game or not (trainer := self._trainer_in(battery)):
            return False

        def same(record: PlaythroughRecord) -> bool:
            return (record.game, record.name, record.trainer_id) == (self._game, *trainer)

        # An emulator is deterministic, so two new games can get one ID.
        digest = _digest(battery)
        exact = self._best(lambda record: same(record) and record.battery_sha256 == digest)
        here = self._best(lambda record: same(record) and self._is_here(record))
        found = (exact or here) if here else self._unclaimed() or exact or self._best(same)
        self.current = found or self._unbegun() or self._create()
        self._note_battery(battery)
        return True

    def battery_saved(self, battery: bytes) -> None:
        """Record a new save in the battery. If it is another trainer's, select that trainer's playthrough."""
        trainer = self._trainer_in(battery)
        if trainer and self.record.trainer_id is not None and (self.record.name, self.record.trainer_id) != trainer:
            self.by_battery(battery)
        else:
            self._note_battery(battery)

    def by_card(self, game: str | None, name: str, progress: SaveSummary) -> bool:
        """Select the playthrough that fits the summary shown at CONTINUE.

        Return False if none does, and use a blank one.
        """

        alike = partial(self._may_be, game, name)

        def earlier(record: PlaythroughRecord) -> object:
            return alike(record) and _needs_no_id(record) and record.progress and progress.follows(record.progress)

        found = (
            self._best(lambda record: alike(record) and record.progress and progress.is_from(record.progress))
            or self._best(earlier)
            or self._unclaimed()
            or self._best(lambda record: alike(record) and _needs_no_id(record) and not record.progress, by="used")
        )
        self.current = found or self._unbegun() or self._create()
        self._note(game=game, begun=True)
        self.card_saved(name, progress)
        return found is not None

    def has_namesake(self, name: str | None) -> bool:
        """Whether another playthrough begun in this slot has this trainer's name, or may have."""
        others = (record for folder, record in self._records.items() if folder != self.current)
        return any(self._may_be(None, name, record) for record in others)

    def card_saved(self, name: str, progress: SaveSummary) -> None:
        """Record the name and summary with which the current playthrough was saved."""
        self._note(name=name, progress=progress, saved=self._next_serial())

    def by_name(self, game: str | None, name: str | None, *, has_party: bool = True) -> bool:
        """Select a playthrough by the trainer's name, among those that have no ID. Return whether one was found."""

        def fits(record: PlaythroughRecord) -> bool:
            too_early = not has_party and record.trainer_id is None  # both are from before the first Pokémon
            return (
                self._may_be(game, name, record) and record is not self.record and (too_early or _needs_no_id(record))
            )

        found = self._best(fits, by="used")
        self.current = found or (self.current if _agree(self.record.name, name) else self._create())
        self._note(game=game, name=name, begun=True)
        return found is not None

    def by_id(self, game: str | None, name: str, trainer_id: int) -> None:
        """Select the playthrough with this name and ID.

        If there is none, the current one takes them, unless it has an ID.
        """
        known = self._best(
            lambda record: (record.name, record.trainer_id) == (name, trainer_id) and _agree(record.game, game)
        )
        if self.record.trainer_id != trainer_id:
            self.current = known or (self.current if self.record.trainer_id is None else self._create())
        self.note_id(game, name, trainer_id)

    def note_id(self, game: str | None, name: str, trainer_id: int) -> None:
        self._note(game=game, name=name, trainer_id=trainer_id, begun=True)

    def _trainer_in(self, battery: bytes) -> Trainer | None:
        return generation_of(self._game).saves.read_trainer(battery, self._game) if self._game else None

    def _open_named(self, name: str) -> None:
        """Use the folder that the owner named. If it is another release's, use one with this release's name added."""
        fits = _agree(self._records.get(name, PlaythroughRecord()).game, self._game)
        self.named = name if fits else f"{name}-{self._game}"
        if not self.folder.exists():
            self._write(self.named, PlaythroughRecord(game=self._game))

    def _note_battery(self, battery: bytes) -> None:
        if self._game and (trainer := self._trainer_in(battery)):
            digest = _digest(battery)
            saved = self.record.saved if digest == self.record.battery_sha256 else self._next_serial()
            self._note(name=trainer.name, trainer_id=trainer.id, begun=True, battery_sha256=digest, saved=saved)

    def _is_here(self, record: PlaythroughRecord) -> bool:
        """Return whether a playthrough was last played from the present save file or cartridge port."""
        return record.slot == self._slots[0]

    def _may_be(self, game: str | None, name: str | None, record: PlaythroughRecord) -> bool:
        """Return whether a stored playthrough could be the running game.

        It must have been begun in this slot (save file or cartridge port), and not contradict this release and
        trainer's name.
        """
        return self._is_here(record) and record.begun and _agree(record.name, name) and _agree(record.game, game)

    def _best(self, fits: Callable[[PlaythroughRecord], object], by: Literal["saved", "used"] = "saved") -> str | None:
        """Return the playthrough that fits, preferring this slot's, and then the one last saved or used."""
        fitting = [(self._is_here(one), getattr(one, by), name) for name, one in self._records.items() if fits(one)]
        return max(fitting)[2] if fitting else None

    def _unclaimed(self) -> str | None:
        """Return the folder named after this save file or cartridge port, if it has files but no playthrough.json.

        Older versions of gbrig left such folders.
        """
        unrecorded = (slot for slot in self._slots if slot not in self._records)
        return next((slot for slot in unrecorded if any(self._root.glob(f"{slot}/*"))), None)

    def _unbegun(self) -> str | None:
        """Return a playthrough of this save file or cartridge port in which no game has been begun."""
        return self._best(lambda record: self._is_here(record) and not record.begun)

    def _create(self) -> str:
        """Create a blank playthrough, named after the slot, and return its name."""
        slot = self._slots[0]
        names = itertools.chain([slot], (f"{slot}-{number}" for number in itertools.count(2)))
        name = next(name for name in names if name not in self._records and not any(self._root.glob(f"{name}/*")))
        self._write(name, PlaythroughRecord(game=self._game, slot=slot, used=self._next_serial()))
        return name

    def _next_serial(self) -> int:
        return 1 + max((max(record.used, record.saved) for record in self._records.values()), default=0)

    def _note(self, **facts: object) -> None:
        """Update the current record with those facts that are not None, and mark it as the one last used."""
        used = None if self._best(self._is_here, by="used") == self.current else self._next_serial()
        facts = {"game": self._game} | facts | {"slot": self._slots[0], "used": used}
        record = self.record.model_copy(update={key: value for key, value in facts.items() if value is not None})
        if record != self.record:
            self._write(self.current, record)

    def _write(self, name: str, record: PlaythroughRecord) -> None:
        self._records[name] = record
        try:
            write_atomically(self._root / name / RECORD_FILE, record.model_dump_json(indent=1).encode())
        except OSError as error:
            log.warning("A restart may not find the playthrough %s again: %s", name, error)


def _needs_no_id(record: PlaythroughRecord) -> bool:
    """Whether a playthrough must be recognised by name, because its trainer's ID was not looked for or is not shown."""
    shows_id = record.game is None or release_of(record.game).shows_trainer_id
    return record.trainer_id is None and (record.version == 1 or not shows_id)


def _agree(one: str | None, other: str | None) -> bool:
    """Whether two values are equal, or either is unknown."""
    return one is None or other is None or one == other


def _digest(battery: bytes) -> str:
    return hashlib.sha256(battery).hexdigest()


def _read(path: Path) -> PlaythroughRecord | None:
    """Return a folder's record, or None if it is damaged. Raise BadInput if it is from a newer gbrig."""
    try:
        return parse_stored(PlaythroughRecord, path.read_bytes(), PlaythroughRecord().version, path)
    except (OSError, ValidationError):
        log.warning("%s cannot be read. To go on with that playthrough, use --playthrough %s.", path, path.parent.name)
        return None
