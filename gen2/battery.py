"""Reads a battery file: whose game it holds, and which release wrote it. It implements the SaveRules interface.

Gold and Silver write the same bytes, and each can play the other's save.
"""

from typing import NamedTuple

from gen2.charmap import decode_name
from pokemon.progress.rules import Trainer


class _Copy(NamedTuple):
    """Where one of a save's two copies is in the file. A game falls back on the second if the first is damaged."""

    pieces: tuple[tuple[int, int], ...]  # the start and end of each, in the order that they have in work RAM
    first_mark: int
    checksum: int  # the second mark follows it


class _Layout(NamedTuple):
    """One save format. The public references are ram/sram.asm in pret/pokegold and pret/pokecrystal."""

    name: str
    games: tuple[str, ...]
    titles: tuple[bytes, ...]  # in the headers of its cartridges, hacks included
    copies: tuple[_Copy, _Copy]
    play_time: int  # this and the next are offsets in a copy
    objects: int


_GOLD_BACKUP = ((0x15C7, 0x17ED), (0x3D96, 0x3F40), (0x0C6B, 0x10E8), (0x7E39, 0x7E6D), (0x10E8, 0x15C7))
_LAYOUTS = (
    _Layout(
        "Pokémon Gold or Silver", ("gold", "silver"), (b"POKEMON_GLD", b"POKEMON_SLV"),
        (_Copy(((0x2009, 0x2D69),), 0x2008, 0x2D69), _Copy(_GOLD_BACKUP, 0x7E38, 0x7E6D)), 0x4A, 0x2B4,
    ),
    _Layout(
        "Pokémon Crystal", ("crystal",), (b"PM_CRYSTAL",),
        (_Copy(((0x2009, 0x2B83),), 0x2008, 0x2D0D), _Copy(((0x1209, 0x1D83),), 0x1208, 0x1F0D)), 0x49, 0x2B3,
    ),
)  # fmt: skip
_MARKS = (b"\x63", b"\x7f")
_NAME, _TITLE_AT = slice(2, 13), 0x134  # the trainer's ID comes before the name
_OBJECTS, _OBJECT_BYTES = 15, 16
_SPRITE, _FROM_ROM = 1, slice(10, 14)  # of an object: its script's address and its event flag


def _saved(battery: bytes, layout: _Layout) -> bytes | None:
    """Return the copy that the game would load, or None if neither is there with the right checksum."""
    for pieces, first_mark, checksum in layout.copies:
        if battery.startswith(_MARKS[0], first_mark) and battery.startswith(_MARKS[1], checksum + 2):
            data = b"".join(battery[start:end] for start, end in pieces)
            if sum(data) & 0xFFFF == int.from_bytes(battery[checksum : checksum + 2], "little"):
                return data
    return None


def _layout_for(game: str) -> _Layout:
    return next(layout for layout in _LAYOUTS if game in layout.games)


def holds_save(battery: bytes) -> bool:
    return any(_saved(battery, layout) for layout in _LAYOUTS)


def other_game(battery: bytes, rom: bytes, game: str | None) -> str | None:
    for layout in _LAYOUTS:
        if data := _saved(battery, layout):
            if game not in (None, *layout.games) or not rom.startswith(layout.titles, _TITLE_AT):
                return layout.name
            return None if _fits(data, layout, rom) else f"{layout.name} in another language, or a hack of it"
    return None


def _fits(data: bytes, layout: _Layout, rom: bytes) -> bool:
    """Return whether this ROM has the scripts of the people on the saved map, which CONTINUE does not look up again."""
    objects = [data[layout.objects + slot * _OBJECT_BYTES :][:_OBJECT_BYTES] for slot in range(_OBJECTS)]
    # A script may rewrite one person's record, so most of them decide.
    found = [each[_FROM_ROM] in rom for each in objects if each[_SPRITE]]
    return 2 * sum(found) >= len(found)


def read_trainer(battery: bytes, game: str) -> Trainer | None:
    data = _saved(battery, _layout_for(game))
    return Trainer(decode_name(data[_NAME]), int.from_bytes(data[:2])) if data else None


def read_play_frames(battery: bytes, game: str) -> int | None:
    layout = _layout_for(game)
    if not (data := _saved(battery, layout)):
        return None
    minutes, seconds, frames = data[layout.play_time + 2 : layout.play_time + 5]
    hours = int.from_bytes(data[layout.play_time : layout.play_time + 2])
    return ((hours * 60 + minutes) * 60 + seconds) * 60 + frames
