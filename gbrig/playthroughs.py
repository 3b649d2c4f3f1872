"""Finds the playthroughs that a ROM and its battery file, or a real console, may be."""

from pathlib import Path

from gbrig.backends import battery_path, cartridge_of, game_of
from gbrig.batteries import path_digest
from gbrig.settings import Settings
from hal.cartridge import read_battery
from pokemon.progress.playthroughs import Playthroughs


def slot_name(game: str, save: Path | None) -> str:
    return f"{game}-{path_digest(save) if save else 'cartridge'}"


def open_playthroughs(settings: Settings, pack: str | None, save: Path | None, battery: bytes | None) -> Playthroughs:
    # An emulated game that once had no pack was filed under its HAL.
    games = [pack, "sim", "bench"] if pack and save else [pack or settings.hal]
    playthroughs = Playthroughs(settings.state_dir / "playthroughs", [slot_name(game, save) for game in games], pack)
    playthroughs.open(settings.playthrough, battery, on_console=settings.hal == "pi")
    return playthroughs


def current_folder(settings: Settings) -> Path:
    """Where an emulator with these settings would keep its memory at power-on."""
    cartridge = cartridge_of(settings)
    save = battery_path(settings, cartridge)
    battery = read_battery(save, cartridge) if save and save.exists() else None
    return open_playthroughs(settings, game_of(cartridge), save, battery and battery[: cartridge.battery_bytes]).folder
