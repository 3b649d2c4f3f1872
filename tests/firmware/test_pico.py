"""Runs firmware/pico/main.py itself, with stand-ins for MicroPython's modules, and its programs on a PIO emulator."""

import itertools
import runpy
import sys
import types
from collections import deque
from pathlib import Path
from unittest import mock

import adafruit_pioasm
import pytest
from pioemu import State, emulate

from hal.bench.adapter import Adapter, decode_report
from hal.bench.netlist import shipped_netlist
from hal.buttons import Button
from hal.pi.settings import PinSettings

MAIN = Path(__file__).parents[2] / "firmware" / "pico" / "main.py"
CYCLES_PER_US = 125
OPERANDS = {name: name for name in ("pins", "pin", "x", "y", "null", "isr", "osr", "block")}
OPERANDS |= {"x_dec": "x--", "y_dec": "y--", "not_y": "!y", "invert": lambda source: f"~{source}"}
SPELLINGS = {"label": "{}:", "wrap_target": ".wrap_target", "wrap": ".wrap"}
SPELLINGS |= {name: name.rstrip("_") + " {}" for name in ("mov", "out", "in_", "jmp", "set", "wait", "pull")}


def asm_pio(**options):
    """Like MicroPython's, it hides the module's own names from the program."""

    def assemble(function):
        lines = []

        def emitter(spelling):
            return lambda *operands: lines.append(spelling.format(" ".join(map(str, operands))))

        names = OPERANDS | {name: emitter(spelling) for name, spelling in SPELLINGS.items()}
        types.FunctionType(function.__code__, names)()
        return adafruit_pioasm.Program("\n".join(lines)), options

    return assemble


class Pin(int):
    IN, PULL_DOWN = "in", "pull down"

    def __new__(cls, number, *_):
        return super().__new__(cls, number)


class StateMachine:
    def __init__(self, number, program, *, in_base, jmp_pin, freq=CYCLES_PER_US * 10**6, out_base=None, set_base=None):
        self.block, (self.program, self.options), self.freq = number // 4, program, freq
        self.in_base, self.jmp_pin, self.output = in_base, jmp_pin, set_base if out_base is None else out_base
        self.words, self.started = [], False

    def put(self, word):
        self.words.append(word)

    def active(self, on):
        self.started = bool(on)

    def run(self, spells, words=None):
        """Each spell is (cycles, the pins that are high). Gives the output's level at the end of each."""
        assert self.started
        inputs = [sum(1 << self._place(pin) for pin in high) for cycles, high in spells for _ in range(cycles)]
        output = self._place(self.output)

        def source(clock: int):
            return inputs[clock]

        steps = emulate(
            list(self.program.assembled),
            stop_when=lambda _, state: state.clock >= len(inputs),
            initial_state=State(pin_directions=1 << output, transmit_fifo=deque(words or self.words)),
            input_source=source,
            shift_isr_right=self.options.get("in_shiftdir") == "right",
            shift_osr_right=self.options.get("out_shiftdir") == "right",
            **{"out_base": output, "out_count": 1, "set_base": output, "set_count": 1},
            jmp_pin=self._place(self.jmp_pin),
            wrap_target=self.program.pio_kwargs["wrap_target"],
            wrap_top=self.program.pio_kwargs["wrap"],
        )
        levels = [bool(state.pin_values >> output & 1) for _, state in steps]
        assert len(levels) == len(inputs), "the emulator stopped at an instruction that it lacks"
        return [levels[end - 1] for end in itertools.accumulate(cycles for cycles, _ in spells)]

    def _place(self, pin):
        return (pin - self.in_base) % 32  # the emulator's inputs always begin at pin 0


@pytest.fixture(scope="module")
def pico():
    pio = types.SimpleNamespace(OUT_HIGH=1, OUT_LOW=0, SHIFT_RIGHT="right")
    rp2 = types.SimpleNamespace(asm_pio=asm_pio, StateMachine=StateMachine, PIO=pio)
    with mock.patch.dict(sys.modules, rp2=rp2, machine=types.SimpleNamespace(Pin=Pin)):
        return types.SimpleNamespace(**runpy.run_path(str(MAIN)))


def read(pico, *polls, latch_us=1, half_clock_us=0.2, alive=True):
    """Each poll is (buttons held, bits clocked). Gives the bits of each, sampled as the clock falls."""
    latch, half = round(latch_us * CYCLES_PER_US), round(half_clock_us * CYCLES_PER_US)
    spells, samples = [], []
    for held, count in polls:
        lines = {pico.BUTTONS[button] for button in held} | ({pico.ALIVE} if alive else set())
        spells += [(latch, lines | {pico.LATCH, pico.CLOCK}), (half, lines | {pico.CLOCK})]
        samples.append(range(len(spells) - 1, len(spells) - 1 + 2 * count, 2))
        spells += [(half, lines), (half, lines | {pico.CLOCK})] * count
    levels = pico.pad.run(spells)
    return [[levels[place] for place in places] for places in samples]


def test_standard_timing_reads_the_buttons_held(pico):
    held = {Button.B, Button.START, Button.LEFT, Button.A}
    [bits] = read(pico, (held, 17), latch_us=12, half_clock_us=6)
    assert decode_report(bits) == held


@pytest.mark.parametrize("button", Button)
def test_short_clock_pulses_give_the_same_bits_as_the_shift_registers(pico, button):
    [bits] = read(pico, ({button}, 24), latch_us=0.2)
    assert bits == Adapter(shipped_netlist()).poll({getattr(PinSettings(), button)}, 24)


def test_repeated_latches_report_the_last_state(pico):
    *_, bits = read(pico, ({Button.B}, 0), ({Button.UP}, 0), ({Button.A}, 17))
    assert decode_report(bits) == {Button.A}


@pytest.mark.parametrize("count", [1, 8, 15])
def test_a_read_cut_short_does_not_shift_the_next(pico, count):
    _, bits = read(pico, ({Button.B, Button.DOWN}, count), ({Button.SELECT}, 17))
    assert decode_report(bits) == {Button.SELECT}


def test_every_bit_after_the_sixteenth_is_low(pico):
    [bits] = read(pico, (set(), 70))
    assert bits == [True] * 16 + [False] * 54


def test_the_first_bit_is_ready_before_the_latch_falls(pico):
    latched = {pico.ALIVE, pico.LATCH, pico.CLOCK}
    assert pico.pad.run([(40, latched), (40, latched | {pico.BUTTONS["b"]})]) == [True, False]


def test_nothing_is_pressed_while_the_heartbeat_is_stopped(pico):
    [bits] = read(pico, (set(Button), 17), alive=False)
    assert decode_report(bits) == set()
    assert pico.watch.output == pico.ALIVE


@pytest.mark.parametrize("beats", [5, 6], ids=["stuck high", "stuck low"])
def test_the_heartbeat_counts_as_stopped_at_its_limit_and_revives(pico, beats):
    count = 100  # the shipped count would take a million emulated cycles
    limit = count * pico.CYCLES_PER_COUNT
    level = [set(), {pico.HEARTBEAT}]
    beating = [(limit - 10, level[beat % 2]) for beat in range(beats + 1)]
    alive = pico.watch.run([*beating, (20, level[beats % 2]), (10, level[1 - beats % 2])], [count])
    assert alive == [False] + [True] * beats + [False, True]


def test_the_shipped_count_lasts_a_second(pico):
    [count] = pico.watch.words
    assert count * pico.CYCLES_PER_COUNT / pico.watch.freq == 1


def test_the_programs_fit_their_blocks(pico):
    assert pico.pad.block != pico.watch.block
    assert max(len(machine.program.assembled) for machine in (pico.pad, pico.watch)) <= 32
