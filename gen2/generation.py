"""Bundles Generation II's releases, languages and rules as the plug-in that pokemon/generation.py loads."""

from pathlib import Path
from typing import Any, NoReturn

from common.errors import BadInput
from gen2.language import ENGLISH
from gen2.releases import CRYSTAL, GAMES
from gen2.rom import rules as roms
from pokemon.generation import Generation


class _Unwritten:
    """Takes the place of rules that Generation II does not have yet, and refuses every use of them."""

    def __init__(self, subject: str) -> None:
        self._subject = subject

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        raise BadInput(f"gbrig does not yet know the {self._subject} of Gold, Silver and Crystal. Use --game none.")


def _unwritten(subject: str) -> Any:
    return _Unwritten(subject)


GENERATION = Generation(
    releases=GAMES,
    default_release=CRYSTAL,
    languages=(ENGLISH,),
    packs=Path(__file__).parent / "packs_data",
    roms=roms,
    screens=_unwritten("screens"),
    battle=_unwritten("battles"),
    story=_unwritten("story"),
    saves=_unwritten("saves"),
)
