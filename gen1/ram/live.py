"""Reads a running game's RAM. Only the needed parts are fetched, since all of it costs two frames of emulation."""

from collections.abc import Iterator

from gen1.ram.addresses import PLAYER_MON_NUMBER, SPRITE_BYTES, SPRITE_SLOTS, SPRITES, TILE_MAP
from gen1.ram.reader import RamReader
from gen1.ram.records import BATTLE_MON_BYTES, BATTLER_NAME_BYTES, PARTY_MON_BYTES
from gen1.releases import record_of
from gen1.releases.record import WORK_RAM_BYTES, WORK_RAM_START, Addresses
from hal.interface import Memory
from pokemon.facts import GameFacts
from pokemon.observation import BAG_KINDS, PARTY_SIZE, Observation
from vision.grid import COLUMNS, ROWS

_MAX_WARPS = 32
_MAX_MERGED_GAP = 24  # bytes that cost as much as one more request


class LiveRamReader:
    """Reads observations from an emulator's memory, parsing again only when the bytes that matter have changed."""

    def __init__(self, memory: Memory, facts: GameFacts, *, privileged: bool = True) -> None:
        self._memory, self._reader = memory, RamReader(facts, privileged)
        self._spans = _merged(sorted(_needed(record_of(facts.game).ram)))
        self._addresses = [slice(WORK_RAM_START + span.start, WORK_RAM_START + span.stop) for span in self._spans]
        self._wram = bytearray(WORK_RAM_BYTES)
        self._fetched = b""
        self._seen = Observation("unknown")

    @property
    def tile_map(self) -> bytes:
        """The screen's tile codes, as of the last `read`."""
        return bytes(self._wram[TILE_MAP : TILE_MAP + ROWS * COLUMNS])

    def read(self) -> Observation:
        fetched = self._memory.read_spans(self._addresses)
        if fetched != self._fetched:
            self._fetched, start = fetched, 0
            for span in self._spans:
                end = start + span.stop - span.start
                self._wram[span], start = fetched[start:end], end
            self._seen = self._reader.read(bytes(self._wram))
        return self._seen


def _needed(at: Addresses) -> Iterator[tuple[int, int]]:
    """Yield the start and length of each part of RAM that `RamReader` uses."""
    lengths = {
        "party_mons": PARTY_SIZE * PARTY_MON_BYTES,
        "party_mon_nicks": PARTY_SIZE * at.name_bytes,
        "num_bag_items": 1 + 2 * BAG_KINDS,
        "player_money": 3,
        "cur_map_tileset": 3,
        "number_of_warps": 1 + 4 * _MAX_WARPS,
    }
    yield from ((start, lengths.get(name, 1)) for name, start in vars(at).items() if name != "name_bytes")
    for battler in (at.enemy_mon, at.battle_mon):
        yield battler - BATTLER_NAME_BYTES, BATTLER_NAME_BYTES + BATTLE_MON_BYTES
    yield from ((SPRITES, SPRITE_SLOTS * SPRITE_BYTES), (TILE_MAP, ROWS * COLUMNS), (PLAYER_MON_NUMBER, 1))


def _merged(pieces: list[tuple[int, int]]) -> list[slice]:
    """Join sorted (start, length) ranges that overlap or lie close together."""
    spans: list[slice] = []
    for start, length in pieces:
        if spans and start <= spans[-1].stop + _MAX_MERGED_GAP:
            spans[-1] = slice(spans[-1].start, max(spans[-1].stop, start + length))
        else:
            spans.append(slice(start, start + length))
    return spans
