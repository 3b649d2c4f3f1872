"""Bundles Generation II's releases, languages and rules as the plug-in that pokemon/generation.py loads."""

from pathlib import Path
from types import MappingProxyType
from typing import NoReturn, cast

from common.errors import BadInput
from gen2 import battery
from gen2.battle.field import Field
from gen2.language import ENGLISH
from gen2.ram.reader import RamReader
from gen2.releases import CRYSTAL, GAMES
from gen2.rom import rules as roms
from gen2.screens import rules as screens
from gen2.story import rules as story
from pokemon.battle.rules import BattleRules
from pokemon.facts import MoveFacts
from pokemon.generation import Generation
from pokemon.observation import Observation


class _Battles:
    """The battle rules that watching and walking need. Any other use is refused: there is no arithmetic yet."""

    new_field = Field
    MEDICINES = BOOSTERS = MappingProxyType[str, object]({})  # so the server uses none by itself
    FINITE_ITEMS = frozenset[str]()
    TRAINER_ITEMS = (
        "FULL RESTORE", "MAX POTION", "HYPER POTION", "SUPER POTION", "POTION", "FULL HEAL", "X ACCURACY",
        "GUARD SPEC.", "DIRE HIT", "X ATTACK", "X DEFEND", "X SPEED", "X SPECIAL",
    )  # fmt: skip

    def is_attack(self, move: MoveFacts) -> bool:
        return move.power > 0

    def advise(self, field: Field, seen: Observation) -> dict[str, object]:
        return {}

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        raise BadInput("gbrig does not yet know the battles of Gold, Silver and Crystal. Use choose and press_button.")


GENERATION = Generation(
    releases=GAMES,
    default_release=CRYSTAL,
    languages=(ENGLISH,),
    packs=Path(__file__).parent / "packs_data",
    roms=roms,
    screens=screens,
    ram_reader=RamReader,
    battle=cast(BattleRules, _Battles()),
    story=story,
    saves=battery,
)
