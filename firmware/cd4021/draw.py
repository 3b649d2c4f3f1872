"""Writes README.md and schematic.svg, beside this file, from the netlist."""

from pathlib import Path

import schemdraw
from schemdraw import elements

from hal.bench import adapter
from hal.bench.netlist import Netlist, shipped_netlist

HEADER_PLACES = {"GND": 39, "GPIO16": 36, "GPIO17": 11, "GPIO22": 15, "GPIO23": 16}
HEADER_PLACES |= {"GPIO24": 18, "GPIO25": 22, "GPIO26": 37, "GPIO27": 13}
PLUG = ("5V", "CLOCK", "LATCH", "DATA", None, None, "GND")  # from the flat end
PULLED_UP = ("CLOCK", "LATCH")
REGISTER_PINS = {pin: f"PI-{8 - place}" for place, pin in enumerate(adapter.INPUTS)}
REGISTER_PINS |= {adapter.OUT: "Q8", adapter.SERIAL_IN: "SER", adapter.LOAD: "P/S", adapter.CLOCK: "CLK"}
REGISTER_PINS |= {adapter.VDD: "VDD", adapter.VSS: "VSS", 2: "Q6", 12: "Q7"}
CHANNEL_HEIGHT, CHANNEL_WIDTH = 4.6, 14


class Circuit:
    """Looks up parts and connections in a netlist."""

    def __init__(self, netlist: Netlist) -> None:
        self.netlist, self.net = netlist, netlist.net_by_pin()
        self.ohms = {ref: part.ohms for part in netlist.parts for ref in part.refs if part.kind == "resistor"}

    def resistor_at(self, pin: str) -> tuple[str, str]:
        """Return the resistor on this pin's net, and the net at its other end."""
        ref, end = next(other.split(".") for other in self.netlist.nets[self.net[pin]] if other.startswith("R"))
        return ref, self.net[f"{ref}.{3 - int(end)}"]

    def on(self, net: str, prefix: str) -> str:
        """Return the first pin on a net whose name starts with `prefix`, without the prefix."""
        return next(pin.removeprefix(prefix) for pin in self.netlist.nets[net] if pin.startswith(prefix))

    def value(self, ref: str) -> str:
        """Return a resistor's label, such as "R1 10 kΩ"."""
        ohms = self.ohms[ref]
        return f"{ref} {ohms / 1000:g} kΩ" if ohms >= 1000 else f"{ref} {ohms} Ω"


def table(heading: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *rows])


def page(circuit: Circuit) -> str:
    """Return the README: the parts list and the wiring tables."""
    netlist, net = circuit.netlist, circuit.net
    parts = [
        [str(len(part.refs)), part.description, " to ".join(dict.fromkeys([part.refs[0], part.refs[-1]]))]
        for part in netlist.parts
    ]
    registers = netlist.refs("register")
    pins = [
        [str(pin), name, *(net.get(f"{ref}.{pin}", "not connected") for ref in registers)]
        for pin, name in sorted(REGISTER_PINS.items())
    ]
    pull_ups = {name: "{} to {}".format(*pull_up_of(circuit, name)) for name in PULLED_UP}
    plug = [
        [str(place), net.get(f"SNES.{name}", "not connected"), pull_ups.get(name, "")]
        for place, name in enumerate(PLUG, 1)
    ]
    sections = [
        "# The shift-register adapter",
        "`python firmware/cd4021/draw.py` writes this page and the schematic from "
        "[the netlist](../../hal/bench/netlist.toml), which is also the bench's model. "
        "[The hardware page](../../docs/hardware.md) says how to build it.",
        "![Schematic](schematic.svg)",
        "## Parts",
        table(["Count", "Part", "Names"], parts),
        "## Button lines",
        f"PI_GND is pin {HEADER_PLACES['GND']} of the Pi's header. It is not joined to the console's GND.",
        table(
            ["Button", "Pi", "Header pin", "Through", "Optocoupler", "Its pin 2", "Its pin 3", "Its pin 4", "Pull-up"],
            [channel_row(circuit, ref) for ref in netlist.refs("optocoupler")],
        ),
        "## Registers",
        table(["Pin", "Name", *registers], pins),
        "## Plug",
        table(["Pin, from the flat end", "Net", "Pull-up"], plug),
    ]
    return "\n\n".join(sections) + "\n"


def pull_up_of(circuit: Circuit, plug_pin: str) -> tuple[str, str]:
    """Return the label of a plug pin's pull-up resistor, and the supply that it goes to."""
    ref, supply = circuit.resistor_at(f"SNES.{plug_pin}")
    return circuit.value(ref), supply


def channel_row(circuit: Circuit, ref: str) -> list[str]:
    """Return the wiring table's row for one button's optocoupler."""
    series, source = circuit.resistor_at(f"{ref}.{adapter.ANODE}")
    pull_up, supply = circuit.resistor_at(f"{ref}.{adapter.COLLECTOR}")
    gpio = circuit.on(source, "PI.")
    cathode, emitter, button = (circuit.net[f"{ref}.{pin}"] for pin in (2, 3, 4))
    return [
        *(button, gpio, str(HEADER_PLACES[gpio]), circuit.value(series), f"{ref} pin 1", cathode, emitter),
        *("U" + circuit.on(button, "U").replace(".", " pin "), f"{circuit.value(pull_up)} to {supply}"),
    ]


def schematic(circuit: Circuit) -> bytes:
    """Draw the circuit as SVG. Wire ends with the same label are connected."""
    drawing = schemdraw.Drawing(canvas="svg", show=False, fontsize=11, bgcolor="white", margin=0.6)
    for place, ref in enumerate(circuit.netlist.refs("optocoupler")):
        draw_channel(drawing, circuit, ref, (place // 4 * CHANNEL_WIDTH, -(place % 4) * CHANNEL_HEIGHT))
    bottom = -4 * CHANNEL_HEIGHT - 4.5
    for place, ref in enumerate(circuit.netlist.refs("register")):
        left = [(str(pin), REGISTER_PINS[pin]) for pin in range(8, 0, -1)]
        right = [(str(pin), REGISTER_PINS[pin]) for pin in range(9, 17)]
        draw_box(drawing, circuit, ref, f"{ref} CD4021B", left, right, (place * 8.5 - 4, bottom))
    plug = [(name, f"pin {place}") for place, name in enumerate(PLUG, 1) if name]
    draw_box(drawing, circuit, "SNES", "SNES plug", plug[::-1], [], (13, bottom + 1))
    for place, ref in enumerate(circuit.netlist.refs("capacitor")):
        capacitor = elements.Capacitor().at((18 + place * 2.4, bottom + 1)).up().label(f"{ref}\n100 nF")
        drawing.add(capacitor.label(circuit.net[f"{ref}.1"], "right").label(circuit.net[f"{ref}.2"], "left"))
    for place, name in enumerate(PULLED_UP):
        value, supply = pull_up_of(circuit, name)
        resistor = elements.Resistor().at((18 + place * 2.4, bottom - 4)).up().label(value.replace(" ", "\n", 1))
        drawing.add(resistor.label(supply, "right").label(name, "left"))
    return drawing.get_imagedata("svg")


def draw_channel(drawing: schemdraw.Drawing, circuit: Circuit, ref: str, at: tuple[float, float]) -> None:
    """Draw one button's optocoupler and its two resistors."""
    series, source = circuit.resistor_at(f"{ref}.{adapter.ANODE}")
    pull_up, supply = circuit.resistor_at(f"{ref}.{adapter.COLLECTOR}")
    cathode, emitter, button = (circuit.net[f"{ref}.{pin}"] for pin in (2, 3, 4))
    coupler = drawing.add(elements.Optocoupler().right().at(at).label(f"{ref} PC817", "bottom", ofst=0.2))
    resistor = elements.Resistor().at(coupler.anode).left().label(circuit.value(series))
    drawing.add(resistor.label(circuit.on(source, "PI."), "left"))
    drawing.add(elements.Line().at(coupler.cathode).left(3).label(cathode, "left"))
    drawing.add(elements.Line().at(coupler.emitter).right(2.5).label(emitter, "right"))
    junction = drawing.add(elements.Line().at(coupler.collector).right(1).dot())
    drawing.add(elements.Line().right(1.5).label(button, "right"))
    drawing.add(
        elements.Resistor().at(junction.end).up(1.8).label(circuit.value(pull_up), "bottom").label(supply, "right")
    )


Pins = list[tuple[str, str]]  # each pin's name in the netlist, and in the drawing


def draw_box(
    drawing: schemdraw.Drawing, circuit: Circuit, ref: str, title: str, left: Pins, right: Pins, at: tuple[float, float]
) -> None:
    """Draw a chip or plug as a box, with each pin labelled by its net."""
    sides = [(side, pin, name) for side, pins in (("left", left), ("right", right)) for pin, name in pins]
    pins = [
        elements.IcPin(name=name, pin=pin if pin.isdigit() else None, side=side, anchorname=f"p{pin}")
        for side, pin, name in sides
    ]
    box = drawing.add(elements.Ic(pins=pins, size=(3, len(left) * 0.75)).right().at(at).label(title, "top"))
    for side, pin, _ in sides:
        if net := circuit.net.get(f"{ref}.{pin}"):
            stub = elements.Line().at(box.absanchors[f"p{pin}"])
            drawing.add(getattr(stub, side)(0.3).label(net, side))


def products(netlist: Netlist) -> dict[str, bytes]:
    """Return the contents of each generated file, by its name."""
    circuit = Circuit(netlist)
    return {"README.md": page(circuit).encode(), "schematic.svg": schematic(circuit)}


if __name__ == "__main__":
    for name, contents in products(shipped_netlist()).items():
        Path(__file__).with_name(name).write_bytes(contents)
