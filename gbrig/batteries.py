"""Locks a battery file for one server, and locates its backups in the state folder."""

import hashlib
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from common.errors import BadInput
from common.locks import acquire_lock
from hal.cartridge import Cartridge, read_battery
from hal.sim.backups import Backups
from hal.sim.battery_file import require_permission, require_room, why
from pokemon.generation import generation_of


def path_digest(save: Path) -> str:
    """Return a short hash of a save's full path, for the names of the folders that belong to it."""
    return hashlib.sha256(bytes(save.resolve())).hexdigest()[:12]


def backups_of(save: Path, game: str | None, state_dir: Path) -> Backups:
    """Return the store of a save's backups. With a known `game`, it can tell whose game each backup holds."""
    folder = state_dir / "backups" / f"{save.resolve().stem[:40]}-{path_digest(save)}"
    return Backups(folder, partial(generation_of(game).saves.read_trainer, game=game)) if game else Backups(folder)


def claim_save(save: Path, cartridge: Cartridge, timeout_s: float) -> AbstractContextManager[object]:
    """Check that a save can be written, and lock it until the returned context exits.

    The lock file is beside the save, so that it also excludes a server with another state folder.
    """
    battery, target = read_battery(save, cartridge), save.resolve()
    if_busy = f"Another gbrig is playing on the save {save}. Stop it, or play on a copy."
    try:
        require_permission(save)
        require_room(save, len(battery or b"") or cartridge.battery_bytes)
        return acquire_lock(target.with_name(f".{target.name}.lock"), timeout_s, if_busy)
    except OSError as error:
        raise BadInput(
            f"The save {save} cannot be written ({why(error)}), so play would be lost. Mend that, or play on a copy."
        ) from error
