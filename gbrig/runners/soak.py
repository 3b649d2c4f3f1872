"""Opens a bench for each of the soak's conditions."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from mcp import Client

from common.errors import GbrigError
from gbrig.assembly import open_host
from gbrig.games import offered_tools
from gbrig.settings import Settings
from gen1.ram import RamReader
from gen1.rom import identify
from gen1.rom.practice import SHIPPED_ROM
from hal.bench import Faults
from hal.cartridge import read_cartridge
from mcp_server.server import build_server
from pokemon.packs import load_facts
from study.soak import Soak, Tally

ROUGH = Faults(jitter_ms=50, dropped=0.1, repeated=0.1, torn=0.1, console_speed=1.024)
CONDITIONS = [(lag_ms, fps) for lag_ms in range(0, 501, 100) for fps in (60, 30)]


async def soak(settings: Settings, lag_ms: int, fps: int, count: int, on_progress: Callable[[int], None]) -> Tally:
    """Each run has a new state folder, so it begins with no rig profile and no idea of the lag."""
    facts = load_facts(identify(read_cartridge(settings.rom or SHIPPED_ROM).data), settings.state_dir)
    reader = RamReader(facts)
    seed = (settings.seed or 0) * 1000 + lag_ms + fps
    with tempfile.TemporaryDirectory(prefix="gbrig-soak-") as state:
        bench = {"hal": "bench", "lag_ms": lag_ms, "faults": ROUGH.model_copy(update={"capture_fps": fps})}
        run = {"perception": "vision", "speed": 0, "seed": seed, "state_dir": Path(state), "record": None}
        chosen = settings.model_copy(update=bench | run)
        with open_host(chosen) as host:
            memory = host.game.hal.memory
            assert memory
            async with Client(build_server(host, offered_tools(chosen))) as client:
                try:
                    return await Soak(client, lambda: reader.read(memory.work_ram()), facts, seed).run(
                        count, on_progress
                    )
                except GbrigError as error:
                    refusal = error  # raised outside the client, which would wrap it in a group
    raise refusal
