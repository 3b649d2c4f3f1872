"""What a task's tests can ask about a game, read from an emulator's RAM or from an observation."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol, cast

from pydantic import TypeAdapter

from pokemon.facts import GameFacts
from pokemon.observation import Pokemon
from pokemon.ram.reader import ram_reader
from study.route import State
from vision.observation import UNREADABLE_SCENES

WORK_RAM, HIGH_RAM = range(0xC000, 0xE000), range(0xFF80, 0xFFFF)
_PARTY = TypeAdapter(tuple[Pokemon, ...])

ReadBytes = Callable[[int, int], bytes]  # (address, count)


class Facts(Protocol):
    """The game at one moment. A fact that is not known is None."""

    @property
    def map(self) -> tuple[int, str] | None: ...

    @property
    def square(self) -> tuple[int, int] | None: ...

    @property
    def in_battle(self) -> bool | None: ...

    @property
    def party(self) -> tuple[Pokemon, ...] | None: ...

    @property
    def bag(self) -> dict[str, int] | None: ...

    @property
    def money(self) -> int | None: ...

    @property
    def badges(self) -> tuple[str, ...] | None: ...

    def read(self, address: int, count: int) -> bytes | None: ...


class ObservedFacts:
    """The facts in an observation's JSON: what vision knows on a real console, or what a script has been told."""

    def __init__(self, state: State) -> None:
        self._state, player = state, state.get("player", {})
        self.map = (state["map_id"], state.get("map", "")) if "map_id" in state else None
        self.square = (player["x"], player["y"]) if "x" in player else None
        self.in_battle = None if state.get("scene") in (None, *UNREADABLE_SCENES) else state["scene"] == "battle"
        self.bag = {item["name"]: item.get("count", 1) for item in state["bag"]} if "bag" in state else None
        self.money: int | None = state.get("money")
        self.badges = tuple(state["badges"]) if "badges" in state else None

    @cached_property
    def party(self) -> tuple[Pokemon, ...] | None:
        return _PARTY.validate_python(self._state["party"]) if "party" in self._state else None

    def read(self, address: int, count: int) -> None:
        return None


class RamFacts:
    """The facts in an emulator's RAM. Each is read when it is first asked for, so a test pays only for its own.

    With no `pack`, only `read` works.
    """

    def __init__(self, read: ReadBytes, pack: GameFacts | None) -> None:
        self._read, self._wram = read, cast("bytes", _WorkRam(read))
        if pack:
            self._reader = ram_reader(pack)

    def read(self, address: int, count: int) -> bytes:
        return self._read(address, count)

    @cached_property
    def map(self) -> tuple[int, str] | None:
        loaded = self._reader.loaded_map(self._wram)
        return (loaded.id, loaded.name) if loaded else None

    @cached_property
    def square(self) -> tuple[int, int] | None:
        return self._reader.square(self._wram) if self.map else None

    @cached_property
    def in_battle(self) -> bool | None:
        return self._reader.in_battle(self._wram)

    @cached_property
    def party(self) -> tuple[Pokemon, ...] | None:
        return self._reader.party(self._wram)

    @cached_property
    def bag(self) -> dict[str, int] | None:
        if (bag := self._reader.bag(self._wram)) is None:
            return None
        counts: dict[str, int] = {}
        for item in bag:  # over 99 take a second slot
            counts[item.name] = counts.get(item.name, 0) + (item.count or 1)
        return counts

    @cached_property
    def money(self) -> int | None:
        return self._reader.money(self._wram)

    @cached_property
    def badges(self) -> tuple[str, ...] | None:
        return self._reader.badges(self._wram)


def frozen(read: ReadBytes) -> ReadBytes:
    """Return a function that reads work RAM and high RAM as they are now, however the game goes on."""
    copy = bytearray(HIGH_RAM.stop)
    for span in (WORK_RAM, HIGH_RAM):
        copy[span.start : span.stop] = read(span.start, len(span))
    return lambda address, count: bytes(copy[address : address + count])


class _WorkRam:
    """Stands in for the bytes of work RAM, and reads only those that are indexed. Copying all takes a frame's time."""

    def __init__(self, read: ReadBytes) -> None:
        self._read = read

    def __getitem__(self, where: int | slice) -> Any:
        if isinstance(where, int):
            return self._read(WORK_RAM.start + where, 1)[0]
        return self._read(WORK_RAM.start + where.start, where.stop - where.start) if where.stop > where.start else b""
