"""Defines the tags that mark a Pokémon tool's purpose, which decide what its brief reply leaves out."""

from enum import Enum, auto


class Purpose(Enum):
    DRAWS_MAP = auto()  # its reply needs only the position beside the map
    ERRAND = auto()  # `done` says all that its menus did
    TRAVELS = auto()  # what people say on the way is no answer to it
    USES_MENUS_BY_THE_WAY = auto()
    SEEKS_BATTLES = auto()  # so a battle that begins is progress
