"""One record for each cartridge: how its ROM is known, its addresses, its language and its story.

A module is found by its `RELEASES`, so adding one changes nothing else.
"""

import importlib
import pkgutil

from gen1.releases.record import Gen1Release
from gen1.releases.red_blue import RED

__all__ = ["GAMES", "RED", "RELEASES", "record_of"]

_MODULES = [importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
RELEASES: tuple[Gen1Release, ...] = tuple(each for module in _MODULES for each in getattr(module, "RELEASES", ()))
GAMES: dict[str, Gen1Release] = {release.game: release for release in RELEASES if release.header.revision == 0}


def record_of(game: str) -> Gen1Release:
    """Return a game's record, or English Red's for a pack that a user has made under another name."""
    return GAMES.get(game, RED)
