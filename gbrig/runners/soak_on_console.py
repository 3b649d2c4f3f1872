"""The soak on a real rig: an owner's burn-in, on the practice cartridge."""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from mcp import Client

from common.errors import BadInput, DeviceError
from gbrig.assembly import open_host
from gbrig.diagnostics.evidence import held_on_card
from gbrig.games import offered_tools, pokemon_session
from gbrig.runners.doctor import NO_SIGNAL
from gbrig.settings import Settings
from hal.buttons import Button
from hal.pi import PiHal
from mcp_server.server import build_server
from mcp_server.supervision.policy import Policy
from pokemon.observation import Observation
from pokemon.session import PokemonSession
from study.soak import Soak, Tally
from vision.observation import UNREADABLE_SCENES

OPENING_FRAMES = 1800
CARD_EXIT, CARD_EXIT_FRAMES = (Button.A, Button.B, Button.START), 12
WARM_UP_SHARE = 0.2  # of the run, in which caches fill
MAX_GROWTH_MB = 10
NOT_PRACTICE = "The burn-in walks about and opens menus, so it plays only the practice cartridge. Put that in."


@dataclass(frozen=True, slots=True)
class BurnIn:
    tally: Tally
    outages: int
    wire_presses: int  # every one, those that got past the title included
    expired_holds: int
    damaged_frames: int
    memory_mb: tuple[float, float]  # once warmed up, and at the end

    def faults(self) -> Iterator[str]:
        yield from self.tally.mishaps
        if self.expired_holds:
            yield f"The play loop hung with a button held {self.expired_holds} times."
        if (growth := self.memory_mb[1] - self.memory_mb[0]) > MAX_GROWTH_MB:
            yield f"Memory grew by {growth:.0f} MB."

    def __str__(self) -> str:
        tally, (warm_mb, last_mb) = self.tally, self.memory_mb
        return (
            f"{tally.presses} menu presses and {tally.steps} steps; {tally.lost} lost, {tally.doubled} doubled.\n"
            f"{self.wire_presses} presses on the wires in all. The pad's watchdog fired {self.expired_holds} times.\n"
            f"The picture was lost {self.outages} times, and {self.damaged_frames} damaged frames were dropped.\n"
            f"Memory: {warm_mb:.0f} MB once warmed up, and {last_mb:.0f} MB at the end."
        )


async def burn_in(
    settings: Settings, seconds: float, count: int | None, on_progress: Callable[[float], None]
) -> BurnIn:
    """For so long, or so many presses and steps. It has a state folder of its own, and leaves the owner's alone."""
    with tempfile.TemporaryDirectory(prefix="gbrig-soak-") as state:
        own = {"perception": "vision", "state_dir": Path(state), "record": None, "policy": Policy()}
        chosen = settings.model_copy(update=own)
        with open_host(chosen) as host:
            pi, game_state = host.game.hal, host.game.state
            assert isinstance(pi, PiHal)
            with host.turn():
                _leave_the_test_card(pokemon_session(host.game))
            outage, began, memory = _OutageWatch(), time.monotonic(), list[float]()
            game_state.on_look.append(outage.see)

            def is_over() -> bool:
                memory.append(_resident_mb())
                on_progress(elapsed := time.monotonic() - began)
                return elapsed >= seconds

            async with Client(build_server(host, offered_tools(chosen))) as client:
                soak = Soak(
                    client,
                    lambda: game_state.seen,
                    pokemon_session(host.game).facts,
                    settings.seed or 0,
                    outage.take,
                )
                try:
                    tally = await soak.run(count or sys.maxsize, is_over=is_over)
                    warm_and_last = memory[int(WARM_UP_SHARE * len(memory))], _resident_mb()
                    return BurnIn(
                        tally, soak.outages, pi.pad.presses, pi.pad.expired_holds, pi.capture.damaged, warm_and_last
                    )
                except BadInput as error:
                    refusal = error  # raised outside the client, which would wrap it in a group
    raise refusal


class _OutageWatch:
    def __init__(self) -> None:
        self._lost = False

    def see(self, seen: Observation) -> None:
        self._lost = self._lost or seen.scene == "no_signal"

    def take(self) -> bool:
        lost, self._lost = self._lost, False
        return lost


def _leave_the_test_card(session: PokemonSession) -> None:
    """Doctor and calibrate end on it."""
    session.wait_until(lambda seen: seen.scene not in UNREADABLE_SCENES and seen.game, OPENING_FRAMES)
    if session.seen.scene == "no_signal":
        raise DeviceError(f"Signal: {NO_SIGNAL}")
    if session.seen.game != "practice":
        raise BadInput(NOT_PRACTICE)
    if held_on_card(session.seen) is not None:
        session.hold(*CARD_EXIT)
        session.wait(CARD_EXIT_FRAMES)
        session.keypad.release()
        session.wait_until(lambda seen: seen.scene == "title", OPENING_FRAMES)


def _resident_mb() -> float:
    [line] = (line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmRSS"))
    return int(line.split()[1]) / 1024
