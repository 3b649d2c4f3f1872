"""Reads whose game a battery file holds. It implements the SaveRules interface."""

from gen2.charmap import decode_name
from pokemon.progress.rules import Trainer

_GAME_DATA, _NAME = 0x2009, slice(2, 13)  # the trainer's id comes first
# Where the checked data ends in the file, where its checksum is, and the play time's offset in that data
_GOLD = (0x2D69, 0x2D69, 0x4A)
_LAYOUTS = {"gold": _GOLD, "silver": _GOLD, "crystal": (0x2B83, 0x2D0D, 0x49)}
_SAVED_MARK = 99  # in the byte before the data


def _game_data(battery: bytes, game: str) -> bytes | None:
    """Return the saved game's data, or None unless it is there with the right checksum."""
    end, checksum, _ = _LAYOUTS[game]
    if len(battery) < checksum + 2 or battery[_GAME_DATA - 1] != _SAVED_MARK:
        return None
    data = battery[_GAME_DATA:end]
    return data if sum(data) & 0xFFFF == int.from_bytes(battery[checksum : checksum + 2], "little") else None


def read_trainer(battery: bytes, game: str) -> Trainer | None:
    data = _game_data(battery, game)
    return Trainer(decode_name(data[_NAME]), int.from_bytes(data[:2])) if data else None


def read_play_frames(battery: bytes, game: str) -> int | None:
    if not (data := _game_data(battery, game)):
        return None
    start = _LAYOUTS[game][2]
    minutes, seconds, frames = data[start + 2 : start + 5]
    return ((int.from_bytes(data[start : start + 2]) * 60 + minutes) * 60 + seconds) * 60 + frames
