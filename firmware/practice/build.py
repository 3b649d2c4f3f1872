"""Build the practice cartridge with sdcc: python firmware/practice/build.py OUT.gb [--boot-logo]"""

import argparse
import subprocess
import tempfile
import tomllib
from pathlib import Path

import tables

HERE = Path(__file__).resolve().parent
CODE_START = "0x0200"
DATA_START = "0xDB00"  # past every address of Red's that src/ram.h uses
MBC3_WITH_BATTERY = "0x13"


def build(out: Path, boot_logo: bool) -> None:
    """Compile and link the cartridge, and write its ROM to `out`."""
    world = tomllib.loads((HERE / "world.toml").read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as folder:

        def run(*command: str | Path) -> None:
            subprocess.run(command, cwd=folder, check=True)

        Path(folder, "data.s").write_text(tables.assemble(world))
        run("sdasgb", "-g", "-o", "boot.rel", HERE / "src" / "boot.s")
        run("sdasgb", "-g", "-o", "data.rel", "data.s")
        sources = sorted(HERE.glob("src/*.c"))
        for source in sources:
            run("sdcc", "-msm83", "--std-c11", "--Werror", "-c", source)
        parts = ["boot.rel", *(f"{source.stem}.rel" for source in sources), "data.rel"]
        layout = ["--code-loc", CODE_START, "--data-loc", DATA_START]
        run("sdcc", "-msm83", "--no-std-crt0", "--nostdlib", *layout, "-o", "game.ihx", *parts)
        header = ["-yn", "WICKLIGHT", "-yt", MBC3_WITH_BATTERY, "-ya", "4", "-yj", *([] if boot_logo else ["-yN"])]
        run("makebin", "-Z", *header, "game.ihx", out.resolve())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the practice cartridge.")
    parser.add_argument("out", type=Path, help="the ROM to write")
    parser.add_argument("--boot-logo", action="store_true", help="include the logo that a real console demands")
    build(**vars(parser.parse_args()))
