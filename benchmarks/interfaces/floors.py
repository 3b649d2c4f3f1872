"""Times the least that a feature can cost (its floor): the same frames on bare PyBoy, or the same pictures decoded.

As a program it takes `frames ROM COUNT` or `pictures FILE...`, so that a command's floor includes Python's start.
"""

import io
import sys
import time
import warnings
from pathlib import Path

WARM_UP_FRAMES = 2400  # past the title, with A pressed as a player would
PRESS_EVERY_FRAMES = 40


def emulate(rom: Path, battery: bytes, frames: int, pictures: int, *, warm_up: bool = True) -> float:
    """Run `frames` frames on bare PyBoy, copy the screen `pictures` times on the way, and return the CPU seconds."""
    with warnings.catch_warnings(action="ignore"):
        from pyboy import PyBoy

    ram = io.BytesIO(battery.ljust(1 << 17, b"\0"))
    pyboy = PyBoy(io.BytesIO(rom.read_bytes()), ram_file=ram, window="null", sound_emulated=False, cgb=False)
    pyboy.set_emulation_speed(0)
    for _ in range(WARM_UP_FRAMES // PRESS_EVERY_FRAMES if warm_up else 0):
        pyboy.button("a", 6)
        pyboy.tick(PRESS_EVERY_FRAMES, False, False)
    began = time.process_time()
    for number in range(pictures):
        pyboy.button(("left", "right")[number // 4 % 2], 6)
        pyboy.tick(max(1, round(frames / pictures)), True, False)
        pyboy.screen.ndarray.copy()
    seconds = time.process_time() - began
    pyboy.stop(save=False)
    return seconds


if __name__ == "__main__":
    kind, *arguments = sys.argv[1:]
    if kind == "frames":
        emulate(Path(arguments[0]), b"", int(arguments[1]), 1, warm_up=False)
    else:
        import cv2

        for name in arguments:
            cv2.imread(name)
