import pytest

# A ROM of our own. Each frame it reads the pad into 0xC000 (a set bit is held: A B Select Start Right Left Up Down),
# counts frames in 0xC001, adds the pad to 0xC002, and is black while anything is held. While Start is held it
# writes the count to the next byte of the battery's second bank, and while Select is held, to the first bank's start.
PROGRAM = """
f3 3e0a ea0000 2100a0  af ea01c0 ea02c0  3e91 e040
f044 fe90 28fa  f044 fe90 20fa
3e20 e000 f000 2f e60f cb37 47  3e10 e000 f000 2f e60f b0 47 ea00c0
fa02c0 80 ea02c0  fa01c0 3c ea01c0 f680 4f
78 a7 2802 3eff e047
cb58 2807 3e01 ea0040 79 22
cb50 2808 af ea0040 79 ea00a0
c36401
"""


@pytest.fixture(scope="session")
def pad_rom(tmp_path_factory):
    rom = bytearray(0x8000)
    rom[0x100:0x104] = bytes.fromhex("00 c35001")
    rom[0x134:0x13B] = b"PADTEST"
    rom[0x147], rom[0x149], rom[0x14A] = 0x1B, 3, 1
    rom[0x14D] = -sum(byte + 1 for byte in rom[0x134:0x14D]) & 0xFF
    code = bytes.fromhex(PROGRAM)
    rom[0x150 : 0x150 + len(code)] = code
    path = tmp_path_factory.mktemp("rom") / "pad.gb"
    path.write_bytes(rom)
    return path
