"""Loads the netlist (parts and connections) of the shift-register controller adapter."""

import tomllib
from importlib.resources import files
from typing import Literal

from pydantic import BaseModel


class Component(BaseModel):
    """A line of the parts list: identical parts, and their reference names."""

    kind: Literal["pi", "plug", "register", "optocoupler", "resistor", "capacitor"]
    refs: list[str]
    description: str
    ohms: int = 0


class Netlist(BaseModel):
    """A circuit's parts, and for each net the pins that it joins, written as REF.PIN."""

    parts: list[Component]
    nets: dict[str, list[str]]

    def refs(self, kind: str) -> list[str]:
        return [ref for part in self.parts if part.kind == kind for ref in part.refs]

    def net_by_pin(self) -> dict[str, str]:
        return {pin: net for net, pins in self.nets.items() for pin in pins}


def shipped_netlist() -> Netlist:
    return Netlist.model_validate(tomllib.loads((files("hal.bench") / "netlist.toml").read_text("utf-8")))
