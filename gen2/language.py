"""The English releases' menu labels and message patterns."""

from gen2 import battle_messages as battle
from gen2.story import messages as story
from pokemon.language.messages import MessageKind
from pokemon.language.model import Language

_PATTERNS: dict[MessageKind, tuple[str, ...]] = {
    MessageKind.GREW: (r"^(?P<who>.+) grew to .*?(?P<what>\d+)!",),
    MessageKind.LEARNED: (r"^(?P<who>.+) learned (?P<what>.+)!",),
    MessageKind.FORGOT: (r"^(?P<who>.+) forgot (?P<what>[^a-z]+)\.",),
    MessageKind.EVOLVED: (r"(?:Your |^)(?P<who>[^!]+) evolved into (?P<what>.+)!",),
    MessageKind.WON_MONEY: (r"(?:got|picked up) ¥(?P<what>\d+)",),
    MessageKind.PP_CHANGED: (r"^(?P<what>.+)'s PP increased", r"^PP was restored"),
    MessageKind.TOOK_VITAMIN: (r"^(?P<who>.+)'s (?P<what>.+) rose\.",),
    MessageKind.DAY_CARE: (r"I'll raise your", r"^.{1,7} got back (?P<what>.+)\."),
    MessageKind.OBTAINED: (r"^(?P<who>.{1,7}) (?:found|received) (?:an? |the )?(?P<what>.+?)[!.]$",),
    MessageKind.TRADED: (r"^(?P<who>.{1,7}) traded (?P<what>.+) for",),
    MessageKind.HEALED: (r"are fully healed",),
    MessageKind.GIVE_UP_MOVE: (r"Stop learning",),
    MessageKind.WANTS_MOVE: (r"^(?P<who>.+) is trying to learn (?P<what>.+?)\.",),
    MessageKind.SAVED: (r"saved the game",),
    MessageKind.NO_ROOM: (r"POCKET is full|carry any more",),
}

ENGLISH = Language(
    code="en",
    name="English",
    species_name_bytes=10,
    labels={"ITEM": ("PACK", "ITEM"), "MEDIUM": ("MID",)},
    battle_words=battle.WORDS,
    patterns=_PATTERNS | battle.PATTERNS | story.PATTERNS,
)
