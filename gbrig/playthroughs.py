"""Opens the stored playthroughs that belong to a battery file, or to the cartridge in a real console."""

from pathlib import Path

from gbrig.backends import battery_path, cartridge_of, game_of
from gbrig.batteries import path_digest
from gbrig.settings import Settings
from hal.cartridge import read_battery
from pokemon.progress.playthroughs import Playthroughs


def slot_name(game: str, save: Path | None) -> str:
    """Return the name under which data about one battery file, or about a real cartridge, is stored."""
    return f"{game}-{path_digest(save) if save else 'cartridge'}"


def open_playthroughs(settings: Settings, pack: str | None, save: Path | None, battery: bytes | None) -> Playthroughs:
    """Open this save's playthroughs, and select the one that is named, or that the battery holds."""
    # An emulated game that once had no pack was filed under its HAL.
    games = [pack, "sim", "bench"] if pack and save else [pack or settings.hal]
    playthroughs = Playthroughs(settings.state_dir / "playthroughs", [slot_name(game, save) for game in games], pack)
    playthroughs.open(settings.playthrough, battery, on_console=settings.hal == "pi")
    return playthroughs


def current_folder(settings: Settings) -> Path:
    """Return the playthrough folder that an emulator with these settings would use at power-on."""
    cartridge = cartridge_of(settings)
    save = battery_path(settings, cartridge)
    battery = read_battery(save, cartridge) if save and save.exists() else None
    return open_playthroughs(settings, game_of(cartridge), save, battery and battery[: cartridge.battery_bytes]).folder
