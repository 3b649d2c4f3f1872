import itertools
import runpy
from pathlib import Path

import pytest

from hal.bench.adapter import Adapter, WiringError
from hal.bench.netlist import shipped_netlist
from hal.buttons import Button
from hal.pi.settings import PinSettings

FOLDER = Path(__file__).parents[2] / "firmware" / "cd4021"
GPIO = {button: getattr(PinSettings(), button) for button in Button}


def works(netlist):
    try:
        adapters = Adapter(netlist), Adapter(netlist, diodes=True)
        return all(each.buttons(frozenset({GPIO[button]})) == {button} for each in adapters for button in Button)
    except WiringError:
        return False


def test_every_set_of_pins_reaches_the_console_as_those_buttons():
    adapter = Adapter(shipped_netlist())
    for count in range(len(Button) + 1):
        for held in itertools.combinations(Button, count):
            assert adapter.buttons(frozenset(GPIO[button] for button in held)) == set(held)


def test_the_report_is_in_the_order_that_a_snes_expects():
    bits = Adapter(shipped_netlist()).poll({GPIO[Button.B], GPIO[Button.UP], GPIO[Button.A]}, 20)
    assert "".join(str(int(bit)) for bit in bits) == "0111" + "0111" + "0111" + "1111" + "0000"


def test_any_missing_wire_is_caught():
    shipped = shipped_netlist()
    assert works(shipped)
    for pin, net in shipped.net_by_pin().items():
        if pin.split(".")[0] not in shipped.refs("capacitor"):  # logic cannot tell whether these are there
            cut = shipped.model_copy(deep=True)
            cut.nets[net].remove(pin)
            assert not works(cut), pin


@pytest.mark.parametrize(
    ("pin", "wrong_net"),
    [("U1.14", "START"), ("U2.11", "5V"), ("U2.4", "GND"), ("U1.9", "CLOCK"), ("OK3.2", "GND"), ("U2.3", "DATA")],
)
def test_a_wire_to_the_wrong_place_is_caught(pin, wrong_net):
    netlist = shipped_netlist()
    netlist.nets[netlist.net_by_pin()[pin]].remove(pin)
    netlist.nets[wrong_net].append(pin)
    assert not works(netlist)


def test_no_pin_is_on_two_nets_and_none_is_shared_by_the_two_sides():
    nets = shipped_netlist().nets
    pins = [pin for net in nets.values() for pin in net]
    assert len(pins) == len(set(pins))
    assert not [net for net, on_it in nets.items() if {"PI", "SNES"} <= {pin.split(".")[0] for pin in on_it}]


def test_the_weakest_optocoupler_still_pulls_its_input_low():
    ohms = {ref: part.ohms for part in shipped_netlist().parts for ref in part.refs}
    largest_forward_volts, smallest_transfer_ratio = 1.4, 0.5
    led_amperes = (3.3 - largest_forward_volts) / ohms["R1"]
    assert led_amperes < 0.008  # a GPIO's default drive
    assert led_amperes * smallest_transfer_ratio > 2 * 5 / ohms["R9"]


def test_the_table_and_the_drawing_are_those_of_the_netlist():
    draw = runpy.run_path(str(FOLDER / "draw.py"))
    for name, contents in draw["products"](shipped_netlist()).items():
        assert (FOLDER / name).read_bytes() == contents, "run python firmware/cd4021/draw.py"


def test_the_header_pins_agree_with_gpiozero():
    from gpiozero.pins.mock import MockFactory

    header = MockFactory().board_info.headers["J8"].pins
    places = runpy.run_path(str(FOLDER / "draw.py"))["HEADER_PLACES"]
    assert {name: header[place].name for name, place in places.items()} == {name: name for name in places}
