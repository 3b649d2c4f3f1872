"""Whose game a battery file holds, and of which release."""

from typing import NamedTuple

from gen1.charmap import decode_name
from gen1.observation import PARTY_SIZE
from gen1.releases import GAMES, RED, release_of
from gen1.releases.model import SaveFormat
from gen1.symbols import END_OF_TEXT

END_OF_LIST = 0xFF
PIKACHU = 0x54  # the starter in Yellow, whose saves have the same layout


class Trainer(NamedTuple):
    name: str
    id: int


def format_of(game: str) -> SaveFormat:
    return release_of(game).save


def read_trainer(battery: bytes, game: str) -> Trainer | None:
    """None unless it holds a save in that game's format."""
    layout = format_of(game)
    if not _fits(battery, layout):
        return None
    name = decode_name(battery[layout.data][: layout.name_bytes], layout.language)
    return Trainer(name, int.from_bytes(battery[layout.trainer_id : layout.trainer_id + 2], "big"))


def other_release(battery: bytes, game: str) -> str | None:
    """What the save is of, if that is known and is not this game. Red and Blue read each other's."""
    own = format_of(game)
    known = (own, RED.save, *(release.save for release in GAMES.values()))
    layout = next((layout for layout in known if _fits(battery, layout)), None)
    if layout is None:
        return None
    if layout.starter and battery[layout.starter] == PIKACHU:
        return None if layout is own and game == "yellow" else f"{layout.title} Yellow"
    return None if layout is own else layout.title


def is_blank(battery: bytes, game: str) -> bool:
    return len(set(battery[format_of(game).data])) <= 1


def _fits(battery: bytes, layout: SaveFormat) -> bool:
    """The checksum is not enough: an English save followed by zeros has a true Japanese one too."""
    if len(battery) <= max(layout.checksum, layout.data.stop):
        return False
    data, members = battery[layout.data], battery[layout.party]
    has_party = members <= PARTY_SIZE and battery[layout.party + 1 + members] == END_OF_LIST
    return has_party and END_OF_TEXT in data[: layout.name_bytes] and ~sum(data) & 0xFF == battery[layout.checksum]
