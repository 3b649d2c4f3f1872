"""The English releases' menu labels and message patterns."""

from pokemon.language.messages import MessageKind
from pokemon.language.model import Language, Words

_PATTERNS = {
    MessageKind.GREW: (r"^(?P<who>.+) grew to .*?(?P<what>\d+)!",),
    MessageKind.LEARNED: (r"^(?P<who>.+) learned (?P<what>.+)!",),
    MessageKind.FORGOT: (r"^(?P<who>.+) forgot (?P<what>[^a-z]+)\.",),
    MessageKind.EVOLVED: (r"(?:Your |^)(?P<who>[^!]+) evolved into (?P<what>.+)!",),
    MessageKind.WON_MONEY: (r"(?:got|picked up) ¥(?P<what>\d+)",),
    MessageKind.PP_CHANGED: (r"^(?P<what>.+)'s PP increased", r"^PP was restored"),
    MessageKind.TOOK_VITAMIN: (r"^(?P<who>.+)'s (?P<what>.+) rose\.",),
    MessageKind.FAINTED: (r"^(?P<who>.+) fainted!",),
    MessageKind.DAY_CARE: (r"I'll raise your", r"^.{1,7} got back (?P<what>.+)\."),
    MessageKind.OBTAINED: (r"^(?P<who>.{1,7}) (?:found|received) (?:an? |the )?(?P<what>.+?)[!.]$",),
    MessageKind.CAUGHT: (r" was caught!",),
    MessageKind.TRADED: (r"^(?P<who>.{1,7}) traded (?P<what>.+) for",),
    MessageKind.HEALED: (r"are fully healed",),
    MessageKind.BLACKED_OUT: (r"whited out",),
    MessageKind.USED_MOVE: (r"^(?P<who>.+) used (?P<what>.+)!",),
    MessageKind.GIVE_UP_MOVE: (r"Stop learning",),
    MessageKind.WANTS_MOVE: (r"^(?P<who>.+) is trying to learn (?P<what>.+?)\.",),
    MessageKind.OUT_OF_REACH: (r" (?:dug a hole|flew up high)!",),
    MessageKind.SAVED: (r"saved the game",),
    MessageKind.NO_ROOM: (r"POCKET is full|carry any more",),
    MessageKind.CHALLENGE: (r"^(?P<who>.+?) wants to battle",),
    MessageKind.DEFEATED: (r"^(?P<who>.+) was defeated!",),
    MessageKind.SPEAKER: (r"^(?P<who>[A-Z][A-Zé. ]{1,11}): (?P<what>.*)",),
}

ENGLISH = Language(
    code="en",
    name="English",
    species_name_bytes=10,
    labels={"ITEM": ("PACK", "ITEM"), "MEDIUM": ("MID",)},
    battle_words=Words(
        enemy="Enemy",
        rose="went up!",
        fell="fell!",
        greatly=("way", "sharply"),
        disabled=" was DISABLED",
        enabled="disabled no more",
        stats={"ATTACK": "attack", "DEFENSE": "defense", "SPEED": "speed", "ACCURACY": None, "EVASION": None},
    ),
    patterns=_PATTERNS,
)
