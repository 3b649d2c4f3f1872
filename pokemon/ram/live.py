"""Reads a running game's RAM. Only the needed parts are fetched, since all of it costs two frames of emulation."""

from hal.interface import Memory
from pokemon.facts import GameFacts
from pokemon.observation import Observation
from pokemon.ram.reader import ram_reader
from pokemon.release import WORK_RAM_BYTES, WORK_RAM_START

_MAX_MERGED_GAP = 24  # bytes that cost as much as one more request


class LiveRamReader:
    """Reads observations from an emulator's memory, parsing again only when the bytes that matter have changed."""

    def __init__(self, memory: Memory, facts: GameFacts, *, privileged: bool = True) -> None:
        self._memory, self._reader = memory, ram_reader(facts, privileged)
        self._spans = _merged(sorted(self._reader.needed()))
        self._addresses = [slice(WORK_RAM_START + span.start, WORK_RAM_START + span.stop) for span in self._spans]
        self._wram = bytearray(WORK_RAM_BYTES)
        self._fetched = b""
        self._seen = Observation("unknown")

    @property
    def tile_map(self) -> bytes:
        """The screen's tile codes, as of the last `read`."""
        return bytes(self._wram[self._reader.tile_map])

    def read(self) -> Observation:
        fetched = self._memory.read_spans(self._addresses)
        if fetched != self._fetched:
            self._fetched, start = fetched, 0
            for span in self._spans:
                end = start + span.stop - span.start
                self._wram[span], start = fetched[start:end], end
            self._seen = self._reader.read(bytes(self._wram))
        return self._seen


def _merged(pieces: list[tuple[int, int]]) -> list[slice]:
    """Join sorted (start, length) ranges that overlap or lie close together."""
    spans: list[slice] = []
    for start, length in pieces:
        if spans and start <= spans[-1].stop + _MAX_MERGED_GAP:
            spans[-1] = slice(spans[-1].start, max(spans[-1].stop, start + length))
        else:
            spans.append(slice(start, start + length))
    return spans
