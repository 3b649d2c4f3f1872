"""Writes README.md and schematic.svg beside this file. The Pi's side is that of the shift-register adapter."""

from pathlib import Path

import schemdraw
from schemdraw import elements

from firmware.cd4021.draw import CHANNEL_WIDTH, HEADER_PLACES, Circuit, table
from hal.bench import adapter
from hal.bench.netlist import shipped_netlist

# Each button's GPIO in GP2040-CE's configs/Pico/BoardConfig.h, and the Pico's pin that has it
PICO_PINS = {"UP": (2, 4), "DOWN": (3, 5), "RIGHT": (4, 6), "LEFT": (5, 7)}
PICO_PINS |= {"A": (6, 9), "B": (7, 10), "SELECT": (16, 21), "START": (17, 22)}
PICO_GROUND = 8
CHANNEL_HEIGHT = 3.2


def channels(circuit: Circuit) -> list[list[str]]:
    """Return, for each button: its name, the Pi's GPIO, the resistor, the optocoupler and the Pico's pin."""
    rows = []
    for ref in circuit.netlist.refs("optocoupler"):
        series, source = circuit.resistor_at(f"{ref}.{adapter.ANODE}")
        button, gpio = circuit.net[f"{ref}.{adapter.COLLECTOR}"], circuit.on(source, "PI.")
        pins = f"{gpio} (pin {HEADER_PLACES[gpio]})", "GP{} (pin {})".format(*PICO_PINS[button])
        rows.append([button, pins[0], circuit.value(series), ref, pins[1]])
    return rows


def page(circuit: Circuit) -> str:
    """Return the README: the parts list and the wiring table."""
    shared = [part for part in circuit.netlist.parts if part.refs[0] in ("PI", "OK1", "R1")]
    parts = [["1", "Raspberry Pi Pico (RP2040) with header pins"], ["1", "Micro-USB data cable, to the console"]]
    sections = [
        "# The USB pad",
        "`python -m firmware.gp2040.draw` writes this page and the schematic. "
        "[The hardware page](../../docs/hardware.md#the-usb-pad) says how to use it, and what is unconfirmed.",
        "![Schematic](schematic.svg)",
        "## Parts",
        table(["Count", "Part"], parts + [[str(len(part.refs)), part.description] for part in shared]),
        "## Button lines",
        f"Every optocoupler's pin 2 goes to the Pi's ground (pin {HEADER_PLACES['GND']}), and its pin 3 to the Pico's "
        f"(pin {PICO_GROUND}). The two grounds are not joined. The Pico has its own pull-ups.",
        table(["Button", "Pi", "Through", "To pin 1 of", "Its pin 4 to the Pico's"], channels(circuit)),
    ]
    return "\n\n".join(sections) + "\n"


def schematic(circuit: Circuit) -> bytes:
    """Draw the circuit as SVG. Wire ends with the same label are connected."""
    drawing = schemdraw.Drawing(canvas="svg", show=False, fontsize=11, bgcolor="white", margin=0.6)
    for place, (button, pi, resistor, ref, pico) in enumerate(channels(circuit)):
        at = place // 4 * (CHANNEL_WIDTH + 2), -(place % 4) * CHANNEL_HEIGHT
        coupler = drawing.add(elements.Optocoupler().right().at(at).label(f"{ref} PC817: {button}", "bottom", ofst=0.2))
        drawing.add(elements.Resistor().at(coupler.anode).left().label(resistor).label(f"Pi {pi}", "left"))
        drawing.add(elements.Line().at(coupler.cathode).left(3).label(f"Pi GND (pin {HEADER_PLACES['GND']})", "left"))
        drawing.add(elements.Line().at(coupler.collector).right(1.5).label(f"Pico {pico}", "right"))
        drawing.add(elements.Line().at(coupler.emitter).right(1.5).label(f"Pico GND (pin {PICO_GROUND})", "right"))
    return drawing.get_imagedata("svg")


def products() -> dict[str, bytes]:
    """Return the contents of each generated file, by its name."""
    circuit = Circuit(shipped_netlist())
    return {"README.md": page(circuit).encode(), "schematic.svg": schematic(circuit)}


if __name__ == "__main__":
    for name, contents in products().items():
        Path(__file__).with_name(name).write_bytes(contents)
