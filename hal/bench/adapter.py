"""Simulates the controller adapter's logic from its netlist, and a console's port that reads it."""

from collections.abc import Set

from hal.bench.netlist import Netlist
from hal.buttons import Button

# The CD4021's pins (nesdev.org/wiki/4021). Its inputs are listed in the order in which they are shifted out.
INPUTS, OUT, SERIAL_IN, LOAD, CLOCK, VDD, VSS = (1, 15, 14, 13, 4, 5, 6, 7), 3, 11, 9, 10, 16, 8
ANODE, CATHODE, EMITTER, COLLECTOR = 1, 2, 3, 4  # the PC817's
# What a console takes each bit for. None is Y, X, L, R or an id bit, all of which must stay high.
REPORT = (Button.B, None, Button.SELECT, Button.START, Button.UP, Button.DOWN, Button.LEFT, Button.RIGHT, Button.A)
REPORT_BITS = 16


class WiringError(Exception):
    """The netlist describes a circuit that would not work."""


class Adapter:
    """A logic simulation of the adapter that turns the Pi's GPIO levels into a SNES pad's serial report.

    With `diodes`, as on some PAL consoles, the port can pull clock and latch low but cannot drive them high.
    """

    def __init__(self, netlist: Netlist, *, diodes: bool = False) -> None:
        self._diodes = diodes
        self._net = netlist.net_by_pin()
        self._couplers = netlist.refs("optocoupler")
        self._resistors = [(self._at(ref, 1), self._at(ref, 2)) for ref in netlist.refs("resistor")]
        self._bits = {ref: [False] * len(INPUTS) for ref in netlist.refs("register")}
        self._reports: dict[frozenset[int], frozenset[Button]] = {}

    def buttons(self, high_gpios: frozenset[int]) -> frozenset[Button]:
        """Return the buttons that the console reads when these GPIO pins are high.

        The result is cached: a latch reloads every bit, so the same pins always give the same answer.
        """
        if high_gpios not in self._reports:
            self._reports[high_gpios] = decode_report(self.poll(high_gpios, REPORT_BITS + 1))
        return self._reports[high_gpios]

    def poll(self, high_gpios: Set[int], count: int) -> list[bool]:
        """Latch, then clock out `count` bits as a console does: it samples on the fall, and the pad shifts after."""
        before = self._levels(high_gpios, latch=True, clock=True)
        self._step(before, before)
        bits = []
        for _ in range(count):
            before = self._levels(high_gpios, latch=False, clock=False)
            bits.append(self._read(before, "SNES", "DATA"))
            self._step(before, self._levels(high_gpios, latch=False, clock=True))
        return bits

    def _step(self, before: dict[str, bool], after: dict[str, bool]) -> None:
        """Load or shift each shift register, given the nets' levels before and after a change."""
        for ref, bits in self._bits.items():
            if not self._read(after, ref, VDD) or self._read(after, ref, VSS):
                raise WiringError(f"{ref} has no power")
            if self._read(after, ref, LOAD):
                bits[:] = [self._read(after, ref, pin) for pin in INPUTS]
            elif self._read(after, ref, CLOCK) and not self._read(before, ref, CLOCK):
                bits[:] = [*bits[1:], self._read(before, ref, SERIAL_IN)]

    def _levels(self, high_gpios: Set[int], *, latch: bool, clock: bool) -> dict[str, bool]:
        """Return the logic level of each driven or pulled net on the console's side of the optocouplers."""
        gpios = {pin: int(pin.removeprefix("PI.GPIO")) in high_gpios for pin in self._net if pin.startswith("PI.GPIO")}
        pi_side = self._pulled(self._driven({"PI.GND": False, **gpios}))
        outputs = {f"{ref}.{OUT}": bits[0] for ref, bits in self._bits.items()}
        port = {
            pin: high for pin, high in (("SNES.LATCH", latch), ("SNES.CLOCK", clock)) if not (high and self._diodes)
        }
        driven = self._driven({"SNES.5V": True, "SNES.GND": False, **port, **outputs})
        for ref in self._couplers:
            lit = self._read(pi_side, ref, ANODE) > self._read(pi_side, ref, CATHODE)
            if lit and not self._read(driven, ref, EMITTER) and driven.setdefault(self._at(ref, COLLECTOR), False):
                raise WiringError(f"{ref} shorts {self._at(ref, COLLECTOR)} to ground")
        console_side = self._pulled(driven)
        if shared := pi_side.keys() & console_side.keys():
            raise WiringError(f"{min(shared)} joins the Pi to the console")
        return console_side

    def _driven(self, sources: dict[str, bool]) -> dict[str, bool]:
        levels = {self._at(*pin.split(".")): level for pin, level in sources.items()}
        if len(levels) < len(sources):
            raise WiringError("two outputs drive one net")
        return levels

    def _pulled(self, driven: dict[str, bool]) -> dict[str, bool]:
        """Return the driven levels, plus those of the nets that a resistor ties to a driven one."""
        ends = [*self._resistors, *(pair[::-1] for pair in self._resistors)]
        return {far: driven[near] for near, far in ends if near in driven} | driven

    def _read(self, levels: dict[str, bool], ref: str, pin: int | str) -> bool:
        if self._at(ref, pin) not in levels:
            raise WiringError(f"{ref}.{pin} floats")
        return levels[self._at(ref, pin)]

    def _at(self, ref: str, pin: int | str) -> str:
        if f"{ref}.{pin}" not in self._net:
            raise WiringError(f"{ref}.{pin} is not connected")
        return self._net[f"{ref}.{pin}"]


def decode_report(bits: list[bool]) -> frozenset[Button]:
    """Return the buttons in a SNES pad's serial report (low is pressed). Raise WiringError if it is invalid."""
    low = {place for place, bit in enumerate(bits[:REPORT_BITS]) if not bit}
    held = frozenset(button for place, button in enumerate(REPORT) if button and place in low)
    if len(held) < len(low) or any(bits[REPORT_BITS:]):
        raise WiringError("the console would not take this for a pad with only the Game Boy's buttons")
    return held
