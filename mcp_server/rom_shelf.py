"""Limits the ROM files that an agent may load to the folders that the operator allows."""

from dataclasses import dataclass
from pathlib import Path

from common.errors import BadInput
from hal.cartridge import ROM_SUFFIXES, read_cartridge

SUFFIXES = (*ROM_SUFFIXES, ".zip")


@dataclass(frozen=True)
class RomFolders:
    """The folders from which `load_rom` may take a ROM."""

    folders: tuple[Path, ...]  # only the files directly in them

    def find(self, name: str) -> Path:
        """Return the ROM file of this name or path. Raises BadInput if it is outside the folders, or not a ROM."""
        allowed = [folder.resolve() for folder in self.folders]
        try:
            candidates = [(folder / name).resolve() for folder in allowed]
        except (ValueError, RuntimeError):  # a NUL in the name, or a loop of links
            candidates = []
        roms = [path for path in candidates if path.parent in allowed and path.suffix.lower() in SUFFIXES]
        if not roms:
            raise BadInput(
                f"Only .gb, .gbc and .zip files in these folders may be loaded: {', '.join(map(str, allowed))}. "
                "The operator allows another with --rom-folder."
            )
        rom = next((path for path in roms if path.is_file()), roms[0])
        read_cartridge(rom)  # refuse a bad file while the present game still runs
        return rom
