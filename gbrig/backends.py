"""Opens the HAL that the settings name, and finds an emulator's ROM and battery file."""

import hashlib
from pathlib import Path

from common.errors import BadInput
from common.notices import Notices
from gbrig.batteries import backups_of
from gbrig.save_check import check_save
from gbrig.save_check import game_of as game_of
from gbrig.settings import Settings
from gen1.rom.practice import SHIPPED_ROM
from hal.bench.rigs import RIGS
from hal.cartridge import Cartridge, read_cartridge
from hal.interface import Hal
from pokemon.generation import identify, release_of


def open_hal(settings: Settings, notices: Notices | None = None) -> Hal:
    """Open the HAL that the settings name, importing only that one.

    An emulator's save is first checked against the ROM.
    """
    if settings.hal == "pi":
        from hal.pi import PiHal

        return PiHal(settings.pins, settings.capture)
    cartridge = cartridge_of(settings)
    save = battery_path(settings, cartridge)
    if save and not settings.save:
        save.parent.mkdir(parents=True, exist_ok=True)
    game = game_of(cartridge)
    backups = backups_of(save, game, settings.state_dir) if save else None
    if save and backups:
        check_save(save, cartridge, game, backups)
    emulator = settings.model_dump(include={"speed", "window", "record"})
    emulator["model"] = settings.console_model
    emulator |= {"scratch": release_of(game).scratch if game else (), "backups": backups, "notices": notices}
    if settings.start:
        from hal.sim.snapshot import Snapshot

        emulator["start"] = Snapshot.load(settings.start)
    if settings.hal == "bench":
        from hal.bench import BenchHal

        if settings.console_model not in RIGS[settings.rig].models:
            raise BadInput(f"{cartridge.path.name} needs a Game Boy Color, which rig {settings.rig} cannot show.")
        rig, lag_ms, seed = settings.rig, settings.lag_ms, settings.seed or 0
        return BenchHal(cartridge.path, save, rig=rig, lag_ms=lag_ms, seed=seed, faults=settings.faults, **emulator)
    from hal.sim import SimHal

    return SimHal(cartridge.path, save, **emulator)


def cartridge_of(settings: Settings) -> Cartridge:
    """Read the ROM that the settings name, or else the practice cartridge."""
    return read_cartridge(settings.rom or SHIPPED_ROM)


def game_named(settings: Settings) -> str | None:
    """Return the game that will be played, if it is known before play: the ROM's, or on a console the setting's."""
    return settings.game if settings.hal == "pi" else game_of(cartridge_of(settings))


def battery_path(settings: Settings, cartridge: Cartridge) -> Path | None:
    """Return the battery file to play on: the one named, or this ROM's default. None if there is no battery."""
    if settings.save or not cartridge.battery_bytes:
        return settings.save
    saves, digest = settings.state_dir / "saves", hashlib.sha256(cartridge.data).hexdigest()
    without_pack = saves / f"game-{cartridge.dump_sha256[:8]}.sav"  # from when this dump was not recognised
    return without_pack if without_pack.exists() else saves / f"{game_of(cartridge) or 'game'}-{digest[:8]}.sav"


def why_no_pack(cartridge: Cartridge) -> str | None:
    """Return the reason that this ROM has no game pack, or None if it has one."""
    try:
        identify(cartridge.data)
    except BadInput as error:
        return str(error)
    return None
