"""Reads and checks a ROM file and its battery save file. Offsets are from Pan Docs, The Cartridge Header."""

import hashlib
import io
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from common.errors import BadInput

ROM_BANK_BYTES = 0x4000
RAM_BANK_BYTES = 0x2000
MAX_ROM_BYTES = 8 << 20
TITLE = slice(0x134, 0x144)
CHECKSUMMED = slice(0x134, 0x14D)
COLOUR_FLAG, KIND, ROM_SIZE, RAM_SIZE, CHECKSUM = 0x143, 0x147, 0x148, 0x149, 0x14D
COLOUR_ONLY = 0xC0
RAM_BYTES = {0: 0, 1: 0x800, 2: 0x2000, 3: 0x8000, 4: 0x20000, 5: 0x10000}
MBC2_WITH_BATTERY, MBC2_RAM_BYTES, PACKED_MBC2_BYTES = 0x06, 512, 256
KINDS_WITH_CLOCK = {0x0F, 0x10}
KINDS_WITH_BATTERY = {0x03, 0x06, 0x09, 0x0F, 0x10, 0x13, 0x1B, 0x1E}
GLOBAL_CHECKSUM = slice(0x14E, 0x150)
FOOTER_BYTES = (0, 16, 44, 48)  # emulators append a clock, some of them even where the cartridge has none
PADDED_BYTES = (0x2000, 0x8000, 0x10000, 0x20000)  # flash cartridges and dumpers write the size of their own chip
ROM_SUFFIXES = (".gb", ".gbc")
DUMP_IT = "Name a .gb or .gbc file dumped from your own cartridge."


@dataclass(frozen=True, slots=True)
class Cartridge:
    """A ROM's bytes, and the facts in its header."""

    path: Path
    data: bytes = field(repr=False)
    excess: bytes = field(default=b"", repr=False)  # what a dumper read past the cartridge's end

    @property
    def dump_sha256(self) -> str:
        """The hash of the ROM as it was dumped, including any bytes past the cartridge's end."""
        return hashlib.sha256(self.data + self.excess).hexdigest()

    @property
    def title(self) -> str:
        name = self.data[TITLE].split(b"\0")[0]
        return "".join(chr(code) for code in name if 0x20 <= code < 0x7F).strip()

    @property
    def colour_only(self) -> bool:
        return self.data[COLOUR_FLAG] == COLOUR_ONLY

    @property
    def is_mbc2(self) -> bool:
        return self.data[KIND] == MBC2_WITH_BATTERY

    @property
    def has_clock(self) -> bool:
        return self.data[KIND] in KINDS_WITH_CLOCK

    @property
    def battery_bytes(self) -> int:
        """The size of the cartridge's save in bytes, or 0 if it has no battery."""
        if self.is_mbc2:
            return MBC2_RAM_BYTES
        return RAM_BYTES[self.data[RAM_SIZE]] if self.data[KIND] in KINDS_WITH_BATTERY else 0


def read_cartridge(path: Path) -> Cartridge:
    """Read a ROM from a plain or zipped file. Raise BadInput, with the cause, if it is not a whole ROM."""
    if not path.is_file():
        raise BadInput(f"There is no ROM file at {path}. {DUMP_IT}")
    if path.stat().st_size > MAX_ROM_BYTES:
        raise BadInput(f"{path} is not a Game Boy ROM: it is larger than any cartridge (8 MB). {DUMP_IT}")
    data = _read(path)
    if data.startswith(b"PK\3\4"):
        data = _unzipped(path, data)
    if data.startswith((b"7z\xbc\xaf", b"\x1f\x8b", b"Rar!")):
        raise BadInput(f"{path} is an archive, not a Game Boy ROM. Unpack it and name the .gb or .gbc file inside.")
    if len(data) <= CHECKSUM or not _header_is_sound(data):
        raise BadInput(f"{path} is not a Game Boy ROM: it has no valid cartridge header. {DUMP_IT}")
    expected = 2 * ROM_BANK_BYTES << data[ROM_SIZE]
    if _is_overdump(data, expected):
        return Cartridge(path, data[:expected], data[expected:])
    if len(data) < expected or len(data) % ROM_BANK_BYTES:
        raise BadInput(f"{path} has {len(data):,} bytes, but its header says {expected:,}. Dump the cartridge again.")
    return Cartridge(path, data)


def read_battery(path: Path, cartridge: Cartridge) -> bytes | None:
    """Return a save file's bytes, with any padding and footer, or None if it is missing or empty.

    Raises BadInput if the file cannot be this cartridge's save.
    """
    size = cartridge.battery_bytes
    if not size:
        raise BadInput(f"{cartridge.path.name} has no battery, so it cannot use a save. Leave the save out.")
    if not path.exists():
        if not path.parent.is_dir():
            raise BadInput(f"The folder of the save {path} does not exist. Check the path.")
        return None
    if not path.is_file():
        raise BadInput(f"The save {path} is not a file. Name a battery file (.sav).")
    found = path.stat().st_size
    if not found:
        return None
    battery = _read(path) if found <= MAX_ROM_BYTES else b""
    if not _has_shape_of_save(battery, cartridge):
        cause = "It is cut short, or of another game" if found < size else "It may be an emulator's save state"
        raise BadInput(
            f"The save {path} is the wrong size: it has {found:,} bytes, and {cartridge.path.name} saves {size:,}. "
            f"{cause}. Name a battery file (.sav) of this game."
        )
    return battery


def _has_shape_of_save(battery: bytes, cartridge: Cartridge) -> bool:
    """Return whether a file is as long as the cartridge's RAM, allowing for padding and an emulator's footer."""
    size = cartridge.battery_bytes
    chips = [chip for chip in (size, *PADDED_BYTES) if chip >= size] + [PACKED_MBC2_BYTES] * cartridge.is_mbc2
    ends = [end for footer in FOOTER_BYTES if (end := len(battery) - footer) > 0]
    return any(end in chips or (end > size and set(battery[size:end]) in ({0}, {0xFF})) for end in ends)


def _unzipped(path: Path, data: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = map(PurePosixPath, archive.namelist())
            # macOS adds a hidden file of the same name for each.
            roms = [name for name in names if name.suffix.lower() in ROM_SUFFIXES and not name.name.startswith("._")]
            if len(roms) != 1:
                raise BadInput(f"{path} is an archive with {len(roms)} .gb or .gbc files. Unpack it and name one ROM.")
            with archive.open(str(roms[0])) as member:
                rom = member.read(MAX_ROM_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError) as error:
        raise BadInput(f"{path} is an archive that is damaged or has a password. Unpack it yourself.") from error
    if len(rom) > MAX_ROM_BYTES:
        raise BadInput(f"The file in {path} is larger than any cartridge (8 MB). {DUMP_IT}")
    return rom


def _is_overdump(data: bytes, size: int) -> bool:
    """Return whether the bytes after the header's `size` are a dumper's surplus, and can be dropped.

    Some homebrew understates its size, so they must repeat the ROM, or the ROM's checksum must hold without them.
    """
    rom, stored = data[:size], data[GLOBAL_CHECKSUM]
    if len(data) <= size:
        return False
    return data == rom * (len(data) // size) or (sum(rom) - sum(stored)) & 0xFFFF == int.from_bytes(stored, "big")


def _header_is_sound(data: bytes) -> bool:
    checksum = -sum(byte + 1 for byte in data[CHECKSUMMED]) & 0xFF
    return checksum == data[CHECKSUM] and data[RAM_SIZE] in RAM_BYTES and data[ROM_SIZE] <= 8


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}. Check its permissions.") from error
