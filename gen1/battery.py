"""Read a battery save file: whose game it holds, and which release wrote it."""

import re
from typing import NamedTuple

from gen1.charmap import decode_name
from gen1.releases import GAMES, RED, record_of
from gen1.releases.record import SaveFormat
from pokemon.observation import PARTY_SIZE
from pokemon.packs import load_facts
from pokemon.progress.rules import Trainer
from pokemon.symbols import END_OF_TEXT

END_OF_LIST = 0xFF
_LAYOUTS = (RED.save, *(release.save for release in GAMES.values()))
_LANGUAGE_NAMES = {"en": "English", "de": "German", "fr": "French", "es": "English"}  # Spain kept the English ones
_TITLE_AT, _TITLES = 0x134, (b"POKEMON RED", b"POKEMON BLUE", b"POKEMON GREEN", b"POKEMON YEL")
# Offsets from the saved map header (wCurMapHeader in pret/pokered), which are the same in every release.
_MAP_ID_BEFORE, _OBJECTS_POINTER, _DOUBLED_SIZE, _TILESET_HEADER = 9, 0x42, 0x1BD, 0x1C4
_MAP_HEADER_BYTES, _LINK_BYTES, _TILESET_BYTES = 10, 11, 7  # of the tileset's header, its bank and three pointers
_MAPS_THAT_SWAP_TEXT = (0x28, 0x2A)  # the scripts of Oak's lab and Viridian's mart change the pointer to their text
_MEMBER_BYTES, _MEMBER_TRAINER_ID = 44, 12


class _Headers(NamedTuple):
    """The copies of ROM data in a save, by which it can be matched to a ROM."""

    map_pattern: bytes  # a regular expression for the map's header, as the ROM must have it
    tileset: bytes


def format_of(game: str) -> SaveFormat:
    return record_of(game).save


def read_trainer(battery: bytes, game: str) -> Trainer | None:
    """Return the saved trainer's name and ID, or None if the file holds no save in that game's format."""
    layout = format_of(game)
    if not _fits(battery, layout):
        return None
    name = decode_name(battery[layout.data][: layout.name_bytes], layout.language)
    return Trainer(name, int.from_bytes(battery[layout.trainer_id : layout.trainer_id + 2], "big"))


def read_play_frames(battery: bytes, game: str) -> int | None:
    """Return the saved play time in frames, at 60 a second, or None if the file holds no such save."""
    layout = format_of(game)
    if not _fits(battery, layout):
        return None
    hours, _, minutes, seconds, frames = battery[layout.play_time : layout.play_time + 5]
    return ((hours * 60 + minutes) * 60 + seconds) * 60 + frames


def layout_of(battery: bytes) -> SaveFormat | None:
    """Return the format in which the file holds a valid save, or None. The translations share English Red's."""
    return next((layout for layout in _LAYOUTS if _fits(battery, layout)), None)


def holds_save(battery: bytes) -> bool:
    return layout_of(battery) is not None


def other_game(battery: bytes, rom: bytes, game: str | None) -> str | None:
    if (layout := layout_of(battery)) is None:
        return None
    if game and format_of(game).data != layout.data:
        return _describe(battery, layout)
    if not layout.has_rom_pointers:
        return None if game else layout.title
    headers = _saved_headers(battery, layout)
    if headers is None:  # a hack that stores them otherwise can only be told from a game that is none
        return None if not game and rom.startswith(_TITLES, _TITLE_AT) else f"a hack of {layout.title}"
    if headers.tileset not in rom or not re.search(headers.map_pattern, rom, re.DOTALL):
        return _describe(battery, layout)
    language = _language(battery, layout, format_of(game).language) if game else None
    return _describe(battery, layout) if game and language not in (None, format_of(game).language) else None


def _describe(battery: bytes, layout: SaveFormat) -> str:
    """Name the release that wrote a save, as closely as its contents tell."""
    if not layout.has_rom_pointers:
        return layout.title
    headers = _saved_headers(battery, layout)
    # Only Yellow keeps the list of walkable tiles outside the ROM's first bank.
    version = "Yellow" if headers and _is_banked(headers.tileset[5:7]) else "Red, Green or Blue"
    language = _language(battery, layout, layout.language)
    return f"{layout.title} {version}" + (f", with {_LANGUAGE_NAMES[language]} names" if language else "")


def _saved_headers(battery: bytes, layout: SaveFormat) -> _Headers | None:
    """Find the copies of the map's and the tileset's headers, which CONTINUE uses without reloading them.

    Hacks move them, so they are known by the map's size, which the game keeps a second time, doubled.
    """
    for at in range(layout.data.start, layout.data.stop - _TILESET_HEADER - _TILESET_BYTES):
        header, tileset = battery[at : at + _MAP_HEADER_BYTES], battery[at + _TILESET_HEADER :][:_TILESET_BYTES]
        doubled = battery[at + _DOUBLED_SIZE : at + _DOUBLED_SIZE + 2]
        if all(doubled) and [2 * side for side in header[1:3]] == list(doubled) and _is_banked(tileset[1:3]):
            text = b".." if battery[at - _MAP_ID_BEFORE] in _MAPS_THAT_SWAP_TEXT else re.escape(header[5:7])
            sides = [side for side in range(4) if header[9] & 8 >> side]
            links = [battery[at + _MAP_HEADER_BYTES + side * _LINK_BYTES :][:_LINK_BYTES] for side in sides]
            rest = header[7:] + b"".join(links) + battery[at + _OBJECTS_POINTER : at + _OBJECTS_POINTER + 2]
            return _Headers(re.escape(header[1:5]) + text + re.escape(rest), tileset)
    return None


def _is_banked(pointer: bytes) -> bool:
    """Return whether a pointer is into the switchable ROM bank."""
    return 0x4000 <= int.from_bytes(pointer, "little") < 0x8000


def _language(battery: bytes, layout: SaveFormat, likely: str) -> str | None:
    """Return the language of the party's species names, or None if they do not tell.

    The game saves the species name as the nickname of each Pokémon that was given none.
    """
    if layout.title != RED.save.title:
        return None
    members, trainer_id = layout.party + 2 + PARTY_SIZE, battery[layout.trainer_id : layout.trainer_id + 2]
    nicknames = members + PARTY_SIZE * (_MEMBER_BYTES + layout.name_bytes)
    own = [
        battery[nicknames + slot * layout.name_bytes :][: layout.name_bytes]
        for slot in range(battery[layout.party])
        if battery.startswith(trainer_id, members + slot * _MEMBER_BYTES + _MEMBER_TRAINER_ID)
    ]

    def matches(language: str) -> int:
        game = next(game for game, release in GAMES.items() if release.save == layout._replace(language=language))
        return sum(decode_name(name, language) in load_facts(game).species_named for name in own)

    if (matched := matches(likely)) == len(own):  # the usual case, which needs no other pack
        return likely if own else None
    best = max(_LANGUAGE_NAMES, key=matches)
    return best if matches(best) > matched else likely if matched else None


def _fits(battery: bytes, layout: SaveFormat) -> bool:
    """Return whether the file holds a save in this format: a party, a name and a true checksum.

    The checksum alone is not enough: an English save followed by zeros has a true Japanese one too.
    """
    if len(battery) <= max(layout.checksum, layout.data.stop):
        return False
    data, members = battery[layout.data], battery[layout.party]
    has_party = members <= PARTY_SIZE and battery[layout.party + 1 + members] == END_OF_LIST
    return has_party and END_OF_TEXT in data[: layout.name_bytes] and ~sum(data) & 0xFF == battery[layout.checksum]
