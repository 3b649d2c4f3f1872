"""A ROM file and its battery file, checked before anything runs. Offsets are from Pan Docs, The Cartridge Header."""

from dataclasses import dataclass, field
from pathlib import Path

from hal.errors import BadInput

ROM_BANK_BYTES = 0x4000
RAM_BANK_BYTES = 0x2000
LARGEST_ROM_BYTES = 8 << 20
TITLE = slice(0x134, 0x144)
CHECKSUMMED = slice(0x134, 0x14D)
COLOUR_FLAG, KIND, ROM_SIZE, RAM_SIZE, DESTINATION, CHECKSUM = 0x143, 0x147, 0x148, 0x149, 0x14A, 0x14D
COLOUR_ONLY = 0xC0
RAM_BYTES = {0: 0, 1: 0x800, 2: 0x2000, 3: 0x8000, 4: 0x20000, 5: 0x10000}
MBC2_WITH_BATTERY, MBC2_RAM_BYTES = 0x06, 512
KINDS_WITH_BATTERY = {0x03, 0x06, 0x09, 0x0F, 0x10, 0x13, 0x1B, 0x1E}
KINDS_WITH_CLOCK = {0x0F, 0x10}
CLOCK_FOOTER_BYTES = (44, 48)  # what other emulators append to the save of a cartridge with a clock
DUMP_IT = "Name a .gb or .gbc file dumped from your own cartridge."


@dataclass(frozen=True, slots=True)
class Cartridge:
    path: Path
    data: bytes = field(repr=False)

    @property
    def title(self) -> str:
        name = self.data[TITLE].split(b"\0")[0]
        return "".join(chr(code) for code in name if 0x20 <= code < 0x7F).strip()

    @property
    def japanese(self) -> bool:
        return self.data[DESTINATION] == 0

    @property
    def colour_only(self) -> bool:
        return self.data[COLOUR_FLAG] == COLOUR_ONLY

    @property
    def battery_bytes(self) -> int:
        """The size of its save; 0 if it keeps none."""
        if self.data[KIND] == MBC2_WITH_BATTERY:
            return MBC2_RAM_BYTES
        return RAM_BYTES[self.data[RAM_SIZE]] if self.data[KIND] in KINDS_WITH_BATTERY else 0


def read_cartridge(path: Path) -> Cartridge:
    if not path.is_file():
        raise BadInput(f"There is no ROM file at {path}. {DUMP_IT}")
    if path.stat().st_size > LARGEST_ROM_BYTES:
        raise BadInput(f"{path} is not a Game Boy ROM: it is larger than any cartridge (8 MB). {DUMP_IT}")
    data = _read(path)
    if data.startswith((b"PK\3\4", b"7z\xbc\xaf", b"\x1f\x8b")):
        raise BadInput(f"{path} is an archive, not a Game Boy ROM. Unpack it and name the .gb or .gbc file inside.")
    if len(data) <= CHECKSUM or not _header_is_sound(data):
        raise BadInput(f"{path} is not a Game Boy ROM: it has no valid cartridge header. {DUMP_IT}")
    expected = 2 * ROM_BANK_BYTES << data[ROM_SIZE]
    if len(data) < expected or len(data) % ROM_BANK_BYTES:
        raise BadInput(f"{path} has {len(data):,} bytes, but its header says {expected:,}. Dump the cartridge again.")
    return Cartridge(path, data)


def read_battery(path: Path, cartridge: Cartridge) -> bytes | None:
    """The save's bytes, or None if the game has yet to make it."""
    size = cartridge.battery_bytes
    if not size:
        raise BadInput(f"{cartridge.path.name} has no battery, so it cannot use a save. Leave the save out.")
    if not path.exists():
        if not path.parent.is_dir():
            raise BadInput(f"The folder of the save {path} does not exist. Check the path.")
        return None
    if not path.is_file():
        raise BadInput(f"The save {path} is not a file. Name a battery file (.sav).")
    footers = CLOCK_FOOTER_BYTES if cartridge.data[KIND] in KINDS_WITH_CLOCK else ()
    found = path.stat().st_size
    if found - size not in (0, *footers):
        raise BadInput(
            f"The save {path} is the wrong size: it has {found:,} bytes, and {cartridge.path.name} saves {size:,}. "
            "Name a plain battery file (.sav) of this game, not an emulator's save state."
        )
    return _read(path)


def _header_is_sound(data: bytes) -> bool:
    checksum = -sum(byte + 1 for byte in data[CHECKSUMMED]) & 0xFF
    return checksum == data[CHECKSUM] and data[RAM_SIZE] in RAM_BYTES and data[ROM_SIZE] <= 8


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}. Check its permissions.") from error
