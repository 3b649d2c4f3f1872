"""Refuses a save that is another game's, or that cannot work on this ROM, before the game can write to it."""

import hashlib
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from common.documents import parse_stored
from common.errors import BadInput
from common.files import write_atomically
from gbrig.save_signatures import SIGNATURES
from hal.cartridge import ROM_SUFFIXES, Cartridge, read_battery, read_cartridge
from hal.sim.backups import Backups
from hal.sim.battery import without_scratch
from pokemon.generation import generations, identify, release_of
from pokemon.progress.rules import SaveRules

PLAYED_WITH_FILE, PLAYED_WITH_VERSION = "played-with.json", 1
MAX_ROMS_SUGGESTED_FROM = 200  # a folder with a whole collection is not read to the end for one message


class PlayedWith(BaseModel, frozen=True):
    """A stored note of the game and ROM that a battery file was last opened with."""

    version: int = PLAYED_WITH_VERSION
    game: str  # its pack, or else the title in its header, so that a revision or a rebuild is the same game
    rom: str  # the file's name, for messages
    rom_sha256: str


def check_save(save: Path, cartridge: Cartridge, game: str | None, backups: Backups) -> None:
    """Raise BadInput if the save is another game's, and else note that this ROM plays it. `game` is the ROM's pack."""
    note, digest = backups.folder / PLAYED_WITH_FILE, hashlib.sha256(cartridge.data).hexdigest()
    now = PlayedWith(game=game or cartridge.title, rom=cartridge.path.name, rom_sha256=digest)
    battery, before = read_battery(save, cartridge), _read(note)
    if battery and not _is_blank(battery[: cartridge.battery_bytes], game):
        saved_here = before is not None and battery == backups.last_saved()
        same_rom = before is not None and before.rom_sha256 == digest
        if not (same_rom and saved_here):
            _require_fit(save, battery, cartridge, game, backups)
        if before and not same_rom and before.game != now.game and (saved_here or not _is_known(battery)):
            raise BadInput(
                f"The save {save} belongs to {before.rom} ({before.game}), which it was played with, and not to "
                f"{now.rom} ({now.game}). Name that ROM, or another save. If it really is this ROM's, delete {note}."
            )
    if now != before:
        with suppress(OSError):  # the first backup goes to the same folder, and its failure stops the start
            write_atomically(note, now.model_dump_json(indent=1).encode())


def _require_fit(save: Path, battery: bytes, cartridge: Cartridge, game: str | None, backups: Backups) -> None:
    """Raise BadInput if the save's contents show that it is damaged, or of another game or release."""
    if owner := _other_game(battery, cartridge, game):
        fitting = " or ".join(_roms_that_fit(battery, cartridge))
        raise BadInput(
            f"The save {save} is of another release: {owner}. The ROM {cartridge.path.name} is "
            f"{game or cartridge.title}, which could crash on it or erase it. "
            f"Name the ROM that it belongs to{f', such as {fitting}' if fitting else ''}, or another save."
        )
    if game and not _is_known(battery):
        raise BadInput(
            f"The save {save} is damaged, or of a game other than {game}, which would write over it. "
            f"Name another save, or a file that does not exist yet. Any earlier copies are in {backups.folder}."
        )


def _other_game(battery: bytes, cartridge: Cartridge, game: str | None) -> str | None:
    """Name the game that the save is of, if its contents show that it is not this ROM's."""
    if rules := _rules_for(battery):
        return rules.other_game(battery, cartridge.data, game)
    marked = [signature for signature in SIGNATURES if signature.is_in(battery)]
    return marked[0].name if marked and not any(cartridge.title.startswith(each.titles) for each in marked) else None


def _is_known(battery: bytes) -> bool:
    """Return whether the battery holds a save in any format that gbrig recognises."""
    return _rules_for(battery) is not None or any(signature.is_in(battery) for signature in SIGNATURES)


def _rules_for(battery: bytes) -> SaveRules | None:
    """Return the rules of the Pokémon generation whose save the battery holds, if any."""
    return next((each.saves for each in generations() if each.saves.holds_save(battery)), None)


def _is_blank(ram: bytes, game: str | None) -> bool:
    """Return whether the battery holds no save, ignoring the part that the game uses as work space.

    Other emulators write the file at power-on, so that part may be filled before anything is saved.
    """
    return set(without_scratch(ram, release_of(game).scratch if game else ())) <= {0, 0xFF}


def _roms_that_fit(battery: bytes, cartridge: Cartridge) -> list[str]:
    """Return the names of the ROMs in this ROM's folder that would accept the save."""
    names = []
    with suppress(OSError):
        paths = sorted(path for path in cartridge.path.parent.iterdir() if path.suffix.lower() in ROM_SUFFIXES)
        for path in paths[:MAX_ROMS_SUGGESTED_FROM]:
            with suppress(BadInput):
                other = read_cartridge(path)
                names += [] if _other_game(battery, other, game_of(other)) else [path.name]
    return names


def _read(note: Path) -> PlayedWith | None:
    """Return the stored note, or None if it is missing or damaged. Raise BadInput if its version is too new."""
    try:
        return parse_stored(PlayedWith, note.read_bytes(), PLAYED_WITH_VERSION, note)
    except (OSError, ValidationError):
        return None


def game_of(cartridge: Cartridge) -> str | None:
    """Return the name of the ROM's game pack, or None if it has none."""
    try:
        return identify(cartridge.data)
    except BadInput:
        return None
