"""The folders that hold each playthrough's memory, and which of them a trainer's game is.

A slot is where a game is saved: a battery file's path, or a console's cartridge port. Slots only break ties.
"""

import hashlib
import itertools
import logging
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from common.errors import BadInput
from common.files import write_atomically
from pokemon.generation import generation_of, release_of
from pokemon.progress.rules import Trainer

log = logging.getLogger(__name__)

RECORD_FILE = "playthrough.json"
SAVING_MINUTES = 2  # from the card's being drawn to the save itself


class SaveSummary(NamedTuple):
    """What the card shows on saving and on continuing."""

    badges: int
    owned: int
    minutes: int

    def follows(self, saved: "SaveSummary") -> bool:
        return all(now >= then for now, then in zip(self, saved, strict=True))

    def is_from(self, saved: "SaveSummary") -> bool:
        return self[:2] == saved[:2] and 0 <= self.minutes - saved.minutes <= SAVING_MINUTES


class PlaythroughRecord(BaseModel, frozen=True):
    version: Literal[1, 2] = 2  # version 1 was written without looking for the ID
    game: str | None = None
    slot: str | None = None  # None for one that the owner named
    begun: bool = False
    unattended: bool = False  # it was begun under gbrig play, and no other game is saved in its place
    name: str | None = None
    trainer_id: int | None = None
    battery_sha256: str | None = None  # of its last save, on an emulator
    progress: SaveSummary | None = None  # at its last save, on a console
    used: int = 0  # these two put the playthroughs in order, as a Pi's clock cannot
    saved: int = 0


class Playthroughs:
    """`slots` are the present one, then any older names of it. `game` is None on a console, and with no pack."""

    def __init__(self, root: Path, slots: Sequence[str], game: str | None) -> None:
        self._root, self._slots, self._game = root, slots, game
        self._records = {path.parent.name: record for path in root.glob(f"*/{RECORD_FILE}") if (record := _read(path))}
        self.current = slots[0]
        self.named: str | None = None  # the owner's folder for the memory. Whose game it is is followed all the same

    @property
    def folder(self) -> Path:
        return self._root / (self.named or self.current)

    @property
    def record(self) -> PlaythroughRecord:
        return self._records.get(self.current, PlaythroughRecord())

    def open(self, name: str | None, battery: bytes | None, *, on_console: bool = False) -> None:
        """Choose a playthrough before anything is on screen. A console may hold any cartridge, so it gets a blank."""
        if name:
            self._open_named(name)
        if on_console:
            self.current = self._unclaimed() or self._unbegun() or self._fresh()
        elif not (battery and self.by_battery(battery)):
            # An empty battery is not the game that was once saved in its place.
            latest = self._best(lambda record: self._is_here(record) and not record.battery_sha256, by="used")
            self.current = latest or self._unclaimed() or self._fresh()
        self.folder.mkdir(parents=True, exist_ok=True)

    def strays(self) -> list[str]:
        """For a saved game with no memory, the old folders, named after a save's path, that may be its own."""
        if (
            self.named
            or not self.record.battery_sha256
            or [path.name for path in self.folder.iterdir()] != [RECORD_FILE]
        ):
            return []
        folders = sorted(folder.name for folder in self._root.glob(f"{self._game}-{'?' * 12}"))
        return [name for name in folders if name not in self._records and name != self.current]

    def begin_new_game(self, game: str | None) -> None:
        if self.current not in self._records or self.record.begun:
            self.current = self._fresh()
        self._note(game=game, begun=True)

    def note_game(self, game: str | None) -> None:
        """Record that the present playthrough is under way, and its release if that is known."""
        self._note(game=game, begun=True)

    def note_unattended(self) -> None:
        self._note(unattended=True)

    def note_name(self, name: str) -> None:
        self._note(name=name)

    def discard(self, name: str) -> None:
        """Remove the folder that stood in until the trainer was known."""
        if name not in (self.current, self.named):
            self._records.pop(name, None)
            shutil.rmtree(self._root / name, ignore_errors=True)

    def by_battery(self, battery: bytes) -> bool:
        """Go to the playthrough that a battery file holds, if it holds one."""
        if not self._game or not (trainer := self._trainer_in(battery)):
            return False

        def same(record: PlaythroughRecord) -> bool:
            return (record.game, record.name, record.trainer_id) == (self._game, *trainer)

        # An emulator has no chance in it, so two new games can get one ID.
        digest = _digest(battery)
        exact = self._best(lambda record: same(record) and record.battery_sha256 == digest)
        here = self._best(lambda record: same(record) and self._is_here(record))
        found = (exact or here) if here else self._unclaimed() or exact or self._best(same)
        self.current = found or self._unbegun() or self._fresh()
        self._note_battery(battery)
        return True

    def battery_saved(self, battery: bytes) -> None:
        trainer = self._trainer_in(battery)
        if trainer and self.record.trainer_id is not None and (self.record.name, self.record.trainer_id) != trainer:
            self.by_battery(battery)
        else:
            self._note_battery(battery)

    def by_card(self, game: str | None, name: str, progress: SaveSummary) -> bool:
        """Go to the playthrough whose last save has this card. False if only the ID can tell whose it is."""

        def alike(record: PlaythroughRecord) -> bool:
            return self._is_here(record) and record.begun and _agree(record.name, name) and _agree(record.game, game)

        def earlier(record: PlaythroughRecord) -> object:
            return alike(record) and _needs_no_id(record) and record.progress and progress.follows(record.progress)

        found = (
            self._best(lambda record: alike(record) and record.progress and progress.is_from(record.progress))
            or self._best(earlier)
            or self._unclaimed()
            or self._best(lambda record: alike(record) and _needs_no_id(record) and not record.progress, by="used")
        )
        self.current = found or self._unbegun() or self._fresh()
        self._note(game=game, begun=True)
        self.card_saved(name, progress)
        return found is not None

    def has_namesake(self, name: str | None) -> bool:
        """Whether another playthrough that has been begun here could be this trainer's."""
        others = (record for folder, record in self._records.items() if folder != self.current)
        return any(self._is_here(record) and record.begun and _agree(record.name, name) for record in others)

    def card_saved(self, name: str, progress: SaveSummary) -> None:
        self._note(name=name, progress=progress, saved=self._next_turn())

    def by_name(self, game: str | None, name: str | None, *, has_party: bool = True) -> bool:
        """Go to the playthrough of a game under way, if it is one that no ID can tell. True if there is one."""

        def fits(record: PlaythroughRecord) -> bool:
            too_early = not has_party and record.trainer_id is None  # both are from before the first Pokémon
            alike = self._is_here(record) and record.begun and _agree(record.name, name) and _agree(record.game, game)
            return alike and record is not self.record and (too_early or _needs_no_id(record))

        found = self._best(fits, by="used")
        self.current = found or (self.current if _agree(self.record.name, name) else self._fresh())
        self._note(game=game, name=name, begun=True)
        return found is not None

    def by_id(self, game: str | None, name: str, trainer_id: int) -> None:
        """Go to the playthrough of this name and ID. New ones go to the present one, unless it has others."""
        known = self._best(
            lambda record: (record.name, record.trainer_id) == (name, trainer_id) and _agree(record.game, game)
        )
        if self.record.trainer_id != trainer_id:
            self.current = known or (self.current if self.record.trainer_id is None else self._fresh())
        self.note_id(game, name, trainer_id)

    def note_id(self, game: str | None, name: str, trainer_id: int) -> None:
        self._note(game=game, name=name, trainer_id=trainer_id, begun=True)

    def _trainer_in(self, battery: bytes) -> Trainer | None:
        return generation_of(self._game).saves.read_trainer(battery, self._game) if self._game else None

    def _open_named(self, name: str) -> None:
        """Another release has other maps, so it gets a folder of its own."""
        fits = _agree(self._records.get(name, PlaythroughRecord()).game, self._game)
        self.named = name if fits else f"{name}-{self._game}"
        if not self.folder.exists():
            self._write(self.named, PlaythroughRecord(game=self._game))

    def _note_battery(self, battery: bytes) -> None:
        if self._game and (trainer := self._trainer_in(battery)):
            digest = _digest(battery)
            saved = self.record.saved if digest == self.record.battery_sha256 else self._next_turn()
            self._note(name=trainer.name, trainer_id=trainer.id, begun=True, battery_sha256=digest, saved=saved)

    def _is_here(self, record: PlaythroughRecord) -> bool:
        return record.slot == self._slots[0]

    def _best(self, fits: Callable[[PlaythroughRecord], object], by: Literal["saved", "used"] = "saved") -> str | None:
        fitting = [(self._is_here(one), getattr(one, by), name) for name, one in self._records.items() if fits(one)]
        return max(fitting)[2] if fitting else None

    def _unclaimed(self) -> str | None:
        """A folder from before there were records goes to the first saved game that is met in its slot."""
        return next(
            (slot for slot in self._slots if slot not in self._records and any(self._root.glob(f"{slot}/*"))), None
        )

    def _unbegun(self) -> str | None:
        return self._best(lambda record: self._is_here(record) and not record.begun)

    def _fresh(self) -> str:
        slot = self._slots[0]
        names = itertools.chain([slot], (f"{slot}-{number}" for number in itertools.count(2)))
        name = next(name for name in names if name not in self._records and not any(self._root.glob(f"{name}/*")))
        self._write(name, PlaythroughRecord(game=self._game, slot=slot, used=self._next_turn()))
        return name

    def _next_turn(self) -> int:
        return 1 + max((max(record.used, record.saved) for record in self._records.values()), default=0)

    def _note(self, **facts: object) -> None:
        is_latest = self._best(self._is_here, by="used") == self.current
        facts = (
            {"game": self._game} | facts | {"slot": self._slots[0], "used": None if is_latest else self._next_turn()}
        )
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
    """Whether a name is all that this playthrough can be known by."""
    shows_id = record.game is None or release_of(record.game).shows_trainer_id
    return record.trainer_id is None and (record.version == 1 or not shows_id)


def _agree(one: str | None, other: str | None) -> bool:
    return one is None or other is None or one == other


def _digest(battery: bytes) -> str:
    return hashlib.sha256(battery).hexdigest()


def _read(path: Path) -> PlaythroughRecord | None:
    try:
        return PlaythroughRecord.model_validate_json(path.read_bytes())
    except (OSError, ValidationError) as error:
        if isinstance(error, ValidationError) and error.errors()[0]["loc"] == ("version",):
            raise BadInput(f"{path} has a version that this gbrig cannot read. Upgrade gbrig.") from None
        log.warning("%s cannot be read. To go on with that playthrough, use --playthrough %s.", path, path.parent.name)
        return None
