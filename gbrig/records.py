"""Opens a recorded run for replay."""

from functools import partial
from pathlib import Path

from gen1.rom.practice import SHIPPED_ROM
from mcp_server.replay.run import Run, open_run
from pokemon.overlay.commentary import commentator_for


def open_record(folder: Path, rom: Path | None = None, state_dir: Path | None = None) -> Run:
    """Open a recorded run, with the commentator that describes calls in the game that was played."""
    return open_run(folder, rom, partial(commentator_for, state_dir=state_dir), {"practice": SHIPPED_ROM})
