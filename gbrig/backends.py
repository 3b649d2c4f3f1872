"""Opens the HAL that the settings name, importing no other."""

import hashlib
from pathlib import Path

from gbrig.settings import Settings
from gen1.rom import identify
from gen1.rom.practice import SHIPPED_ROM
from hal.cartridge import Cartridge, read_cartridge
from hal.errors import BadInput
from hal.interface import Hal

SPRITE_SCRATCH_BYTES = 0x498  # Generation I unpacks pictures into the start of its battery RAM


def open_hal(settings: Settings) -> Hal:
    if settings.hal == "pi":
        from hal.pi import PiHal

        return PiHal(settings.pins, settings.capture)
    cartridge = read_cartridge(settings.rom or SHIPPED_ROM)
    save = battery_path(settings, cartridge)
    if save and not settings.save:
        save.parent.mkdir(parents=True, exist_ok=True)
    scratch_bytes = SPRITE_SCRATCH_BYTES if game_of(cartridge) not in (None, "practice") else 0
    if settings.hal == "bench":
        from hal.bench import BenchHal

        return BenchHal(
            cartridge.path,
            save,
            model=settings.model,
            speed=settings.speed,
            window=settings.window,
            record=settings.record,
            scratch_bytes=scratch_bytes,
            rig=settings.rig,
            lag_ms=settings.lag_ms,
            seed=settings.seed or 0,
            faults=settings.faults,
        )
    from hal.sim import SimHal

    return SimHal(
        cartridge.path,
        save,
        model=settings.model,
        speed=settings.speed,
        window=settings.window,
        record=settings.record,
        scratch_bytes=scratch_bytes,
    )


def battery_path(settings: Settings, cartridge: Cartridge) -> Path | None:
    if settings.save or not cartridge.battery_bytes:
        return settings.save
    digest = hashlib.sha256(cartridge.data).hexdigest()[:8]
    return settings.state_dir / "saves" / f"{game_of(cartridge) or 'game'}-{digest}.sav"


def game_of(cartridge: Cartridge) -> str | None:
    """None for a game with no pack, which still gets buttons and screenshots."""
    try:
        return identify(cartridge.data)
    except BadInput:
        return None
