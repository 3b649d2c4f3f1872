"""The words by which the English releases' battle messages are recognised."""

from typing import Literal

from pokemon.language.messages import MessageKind
from pokemon.language.model import Words

PATTERNS: dict[MessageKind, tuple[str, ...]] = {
    MessageKind.FAINTED: (r"^(?P<who>.+) fainted!",),
    MessageKind.CAUGHT: (r" was caught!",),
    MessageKind.SWAP_CATCH: (r"^Switch POKéMON\?",),
    MessageKind.BLACKED_OUT: (r"whited out",),
    MessageKind.USED_MOVE: (r"^(?P<who>.+) used (?P<what>.+)!",),
    MessageKind.OUT_OF_REACH: (r" (?:dug a hole|flew up high)!",),
    MessageKind.CHALLENGE: (r"^(?P<who>.+?) wants to battle",),
    MessageKind.DEFEATED: (r"^(?P<who>.+) was defeated!",),
}
WORDS = Words(
    enemy="Enemy",
    rose=" up!",
    fell="fell!",
    greatly=("went way up", "sharply fell"),
    disabled=" was DISABLED",
    enabled="disabled no more",
    stats={
        "ATTACK": "attack",
        "DEFENSE": "defense",
        "SPEED": "speed",
        "SPCL.ATK": "special",
        "SPCL.DEF": "special_defense",
        "ACCURACY": None,
        "EVASION": None,
    },
)

Weather = Literal["rain", "sun", "sand"]
Condition = Literal[
    "seeded", "cursed", "nightmare", "toxic", "confused", "in_love", "encored", "identified", "curled", "minimized",
    "bound",  # by a move such as Wrap
    "watched",  # by Mean Look or Spider Web
    "perish_song", "perishing",  # the latter in the count's last turn
    "bonded",  # by its own Destiny Bond
    "aiming",  # by its own Lock-On or Mind Reader
    "passing",  # by its own Baton Pass
    "hooked",  # by a rod
]  # fmt: skip

# Each is about `who`, or else about the Pokémon that the message names first.
BEGINNINGS: dict[Condition, str] = {
    "seeded": r" was seeded!",
    "cursed": r"put a CURSE on (?P<who>.+)",
    "nightmare": r"a NIGHTMARE!",
    "toxic": r"'s badly poisoned!",
    "confused": r" (?:became|is) confused!",
    "in_love": r" in love",
    "encored": r" got an ENCORE!",
    "identified": r" identified (?P<who>.+)",
    "bound": r" used BIND on (?P<who>.+)| was (?:trapped|WRAPPED|CLAMPED)",
    "watched": r". can't (?:escape now|be recalled)!",
    "perishing": r"'s PERISH count is 1!",
    "bonded": r"trying to take its opponent",
    "aiming": r" took aim!",
}
ENDINGS: dict[Condition, str] = {
    "seeded": r" shed LEECH SEED!",
    "confused": r"'s confused no more!| rid (?P<who>.+) of its confusion",
    "encored": r"'s ENCORE ended!",
    "bound": r" was released ",
}
SHIELDS: dict[str, tuple[Literal["defense", "special_defense"], bool]] = {  # the stat, and whether the screen is up
    "DEFENSE rose!": ("defense", True),
    "SPCL.DEF rose!": ("special_defense", True),
    "REFLECT faded!": ("defense", False),
    "LIGHT SCREEN fell!": ("special_defense", False),
}
WEATHERS: dict[str, Weather | None] = {
    "downpour started": "rain", "Rain continues": "rain", "rain stopped": None,
    "sunlight got": "sun", "sunlight is": "sun", "sunlight faded": None,
    "SANDSTORM brewed": "sand", "SANDSTORM rages": "sand", "SANDSTORM subsided": None,
}  # fmt: skip
CUES = {
    "hooked": r"^The hooked ",
    "no_escape": r"^Can't escape!",
    "FLY": r" flew up high!",
    "DIG": r" dug a hole!",
    "enemy_sent": r" sent out ",
    "dragged_out": r" was dragged out!",
    "missed": r"attack missed!|doesn't affect|PROTECTING itself|t failed!",
    "interrupted": r"fully paralyzed!| flinched!|fast asleep!|frozen solid!|kept it from",
    "hazed": r"^All stat changes",
    "copied": r" copied the stat",
    "maximized": r" maximized ATTACK",
    "focused": r" getting pumped!",
    "disguised": r"(?i) transformed into",
    "poison_hurt": r" hurt by poison!",
    "perish_song": r"will faint in 3",
}
