"""A battery file has one server at a time, and is backed up in the state folder."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import filelock

from common.errors import BadInput
from gen1.battery import read_trainer
from hal.cartridge import Cartridge, read_battery
from hal.sim.backups import Backups
from hal.sim.battery_file import require_permission, require_room, why


def path_digest(save: Path) -> str:
    return hashlib.sha256(bytes(save.resolve())).hexdigest()[:12]


def backups_of(save: Path, game: str | None, state_dir: Path) -> Backups:
    folder = state_dir / "backups" / f"{save.resolve().stem[:40]}-{path_digest(save)}"
    return Backups(folder, partial(read_trainer, game=game)) if game else Backups(folder)


@contextmanager
def claim_save(save: Path, cartridge: Cartridge, timeout_s: float) -> Iterator[None]:
    """The lock is beside the save, where a server with another state folder meets it too."""
    battery, target = read_battery(save, cartridge), save.resolve()
    lock = filelock.FileLock(target.with_name(f".{target.name}.lock"), thread_local=False)
    try:
        require_permission(save)
        require_room(save, len(battery or b"") or cartridge.battery_bytes)
        lock.acquire(timeout=timeout_s)
    except filelock.Timeout:
        raise BadInput(f"Another gbrig is playing on the save {save}. Stop it, or play on a copy.") from None
    except OSError as error:
        raise BadInput(
            f"The save {save} cannot be written ({why(error)}), so play would be lost. Mend that, or play on a copy."
        ) from error
    try:
        yield
    finally:
        lock.release()
