"""Bytes that identify the saves of some games with no pack. Offsets are from the games' public disassemblies."""

from collections.abc import Mapping
from typing import NamedTuple


class Signature(NamedTuple):
    """The fixed bytes that every save of one game contains."""

    name: str
    titles: tuple[str, ...]  # how the titles in the headers of its cartridges begin
    marks: Mapping[int, bytes]  # by their offset in the battery

    def is_in(self, battery: bytes) -> bool:
        return all(battery.startswith(mark, offset) for offset, mark in self.marks.items())


SIGNATURES = (
    Signature("Pokémon Pinball", ("POKEPINBALL",), {0x82: b"NT", 0x108: b"NT"}),
    Signature("Link's Awakening", ("ZELDA",), {0x100: bytes([1, 3, 5, 7, 9])}),
)
