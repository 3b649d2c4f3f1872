"""Defines the tools that switch the emulator on and off."""

from typing import Annotated

from pydantic import Field

from autopilot.answer import Answer
from autopilot.tools import assist
from common.errors import BadInput, DeviceError, GbrigError
from mcp_server.host import Host
from mcp_server.registry import console_tool


@assist("buttons")
@console_tool
def load_rom(host: Host, rom_path: Annotated[str, Field(max_length=4096)], headless: bool | None = None) -> Answer:
    """Power on with a .gb, .gbc or .zip file from an allowed folder. Unsaved play is lost."""
    _require_power_switch(host)
    rom = host.find_rom(rom_path)
    try:
        host.switch_on(rom, None if headless is None else not headless)
    except GbrigError as error:
        raise BadInput(f"{error} The emulator is now off: call load_rom again.") from error
    return Answer({"outcome": "done"}, with_state=True)


@assist("buttons")
@console_tool
def quit_emulator(host: Host) -> Answer:
    """Power off, keeping the last in-game save."""
    _require_power_switch(host)
    host.switch_off()
    return Answer({"outcome": "done"})


def _require_power_switch(host: Host) -> None:
    """Raise unless the power may be switched: the game is emulated, and its last save is on disk."""
    if host.running and host.running.hal.memory is None:
        raise BadInput("This is a real console: only a person can switch it off or change its cartridge.")
    if battery := host.running and host.running.battery:
        battery.retry()
        if battery.failure:
            raise DeviceError(f"{battery.failure} The power stays on until it is written: tell a person.")
