"""Names that a release offered and that nothing here uses any more. hal/aliases.toml points their old homes here."""

import logging

import numpy as np

from autopilot.battle.adviser import Adviser
from autopilot.navigation.journey import Journey
from autopilot.observer import FinishedAction, Observer
from autopilot.progress.journal import Journal
from autopilot.progress.stuck import StuckWatch
from autopilot.world.surveyor import Surveyor
from calibration.sampling import RIM
from gen1.languages import LANGUAGES, MessageKind
from gen1.releases import GAMES
from hal.frame import HEIGHT, WIDTH

BIN_PARTS = np.stack([np.arange(256) >> 2 << 10, np.arange(256) >> 3 << 5, np.arange(256) >> 3], -1).astype(np.uint16)
BLACKED_OUT = "Blacked out"
CLOCK_FOOTER_BYTES = (44, 48)
GUARDIAN = ("POKEMON_TOWER_6F", 105)
KINDS_WITH_CLOCK = {0x0F, 0x10}
LISTENING_PARTS = (Surveyor, Adviser, StuckWatch, Journal)
MOST_STATES, CHECK_EVERY_STATES, TURN_FRAMES = 400_000, 4096, 3
REGULAR, BOLD = 400, 600
RIM_PIXELS = np.flatnonzero(np.pad(np.zeros((HEIGHT + 2, WIDTH + 2), bool), RIM - 1, constant_values=True))
MOST_ESCAPES = 10
NO_SAY = "The turn went by with no choice of move: asleep, frozen, trapped, locked into a move or out of PP."
TYPICAL_POWER = 40
EVEN_ENOUGH = 0.97
MOST_BATTLES = 300
MOST_TURNS = 100
MOST_DOSES = 3
TIRED_HP_SHARE = 0.35
LOW_HP_SHARE_IN_BATTLE = 0.4
LOW_HP_SHARE_ON_THE_MAP = 0.6
battery_log = logging.getLogger("hal.sim.battery")
memory_log = logging.getLogger("autopilot.world.memory")


class UnfinishedJourney:
    """Replaced by autopilot.resuming."""

    def __init__(self, _: Observer) -> None:
        self.request: object = None
        self.journey: Journey | None = None


class UnfinishedTurn:
    """Replaced by autopilot.resuming."""

    def __init__(self, watcher: Observer) -> None:
        self.turn: tuple[object, ...] | None = None
        watcher.on_action.append(self._after_action)

    def _after_action(self, action: FinishedAction) -> None:
        if action.result.outcome != "timeout":
            self.turn = None


# Tables by language
_BOTH = {code: LANGUAGES[code] for code in ("en", "ja")}
ADDRESSES = {"en": GAMES["red"].ram, "ja": GAMES["red-jp"].ram}
LAYOUTS = {code: language.layout for code, language in _BOTH.items()}
SHEETS = {code: language.sheets for code, language in _BOTH.items()}
WORDS = {code: language.battle_words for code, language in _BOTH.items()}
BLACKOUT = tuple(word for language in _BOTH.values() for word in language.patterns[MessageKind.BLACKED_OUT])
GIVING_UP = tuple(word for language in _BOTH.values() for word in language.patterns[MessageKind.GIVE_UP_MOVE])
