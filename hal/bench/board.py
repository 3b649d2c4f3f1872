"""gpiozero's mock pins, wired to the adapter's model."""

from collections.abc import Callable
from typing import Any

from hal.bench.adapter import Adapter
from hal.bench.netlist import shipped_netlist
from hal.buttons import Button

PI_4_REVISION = "c03114"


def wired_pins(on_change: Callable[[frozenset[Button]], None]) -> Any:
    """Return a mock pin factory that calls `on_change` whenever the buttons that the console would read change."""
    from gpiozero.pins.mock import MockFactory, MockPin  # slow, and the settings import this package

    adapter = Adapter(shipped_netlist())
    high: set[int] = set()
    reported: frozenset[Button] = frozenset()

    class WiredPin(MockPin):  # type: ignore[misc]
        def _change_state(self, value: bool) -> Any:
            nonlocal reported
            changed = super()._change_state(value)
            del self.states[:-1]  # a mock pin remembers every edge, and a heartbeat makes millions
            (high.add if value else high.discard)(int(self.info.name.removeprefix("GPIO")))
            if (buttons := adapter.buttons(frozenset(high))) != reported:
                reported = buttons
                on_change(buttons)
            return changed

    return MockFactory(PI_4_REVISION, WiredPin)
