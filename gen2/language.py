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
    MessageKind.OBTAINED: (
        r"^(?P<who>.{1,7}) (?:found|received|obtained|borrowed) (?:an? |the )?(?P<what>.+?)[!.]$",
        r"^Obtained (?P<what>.+)!",
        r"(?P<what>FRESH WATER|SODA POP|LEMONADE) popped out!",
    ),
    MessageKind.POCKETED: (r"^.{1,7} put the (?P<what>.+) in the .+ POCKET",),
    MessageKind.GOT_BADGE: (r"^.{1,7} received (?P<what>[A-Z]+)BADGE",),
    MessageKind.GOT_EGG: (r"^.{1,7} received (?:the |ODD )?EGG[!.]",),
    MessageKind.PARTY_CHANGED: (r"^.{1,7} (?:received a|handed over the) POKéMON",),
    MessageKind.HATCHED: (r"^(?P<what>.+) came out of its EGG",),
    MessageKind.CURED_ALL: (r"^A bell chimed",),
    MessageKind.SENT_HOME: (r"Sent some to MOM",),
    MessageKind.GAVE_TO_HOLD: (r"(?:^Made .+|and made it) hold (?P<what>.+)\.",),
    MessageKind.TOOK_HELD: (
        r"^Took .+'s (?P<what>.+) and made it hold",
        r"^Took (?P<what>.+) from .+\.$",
        r"MAIL (?:detached|was sent)",
    ),
    MessageKind.LOST_HELD: (
        r"^(?P<who>.+) recovered (?:with|using a|PP using) (?P<what>.*BERRY.*)[.!]",
        r"^A (?P<what>.+) rid (?P<who>.+) of its confusion",
        r"^(?P<who>.+)'s (?P<what>BERSERK GENE) activated",
        r"^Enemy .+ stole (?P<what>.+) from its foe",
    ),
    MessageKind.LOST_PP: (r"^(?P<who>.+)'s (?P<what>.+) was reduced by",),
    MessageKind.KNOWS_MOVE: (r"^.{1,10} knows [A-Z]",),
    MessageKind.MOVED_IN_PC: (r"^(?:Stored|Got) .+!$",),
    MessageKind.HOLDS_MAIL: (r"^Remove MAIL",),
    MessageKind.SOLD: (r"^Got ¥(?P<what>\d+) for",),
    MessageKind.CHARGING: (
        r"^(?P<who>.+) (?:made a whirlwind|took in sunlight|lowered its head|is glowing|flew up high|dug a hole)!",
    ),
    MessageKind.OTHER_NAME: (r"(?:RIVAL'S|BOX) NAME",),
    MessageKind.OWN_SAVE: (r"already a save file",),
    MessageKind.TRADED: (r"^(?P<who>.{1,7}) traded (?P<what>.+) for",),
    MessageKind.HEALED: (r"are fully healed|were all healed|infected by tiny",),
    MessageKind.GIVE_UP_MOVE: (r"Stop learning",),
    MessageKind.WANTS_MOVE: (r"^(?P<who>.+) is trying to learn (?P<what>.+?)\.",),
    MessageKind.SAVED: (r"saved the game",),
    MessageKind.NO_ROOM: (r"(?:POCKET|PACK|MAILBOX) is full|carry any more|storage space full",),
}

ENGLISH = Language(
    code="en",
    name="English",
    species_name_bytes=10,
    more_menu_words=("CONTINUE", "NEW GAME", "OPTION", "MYSTERY GIFT", "SAVE", "EXIT"),
    word_break=r"(?<=[a-zé])- (?=[a-z])(?!(?:type|looking|colored|bearing|breathing|effective|level|rate)\b)",
    labels={"ITEM": ("PACK", "ITEM"), "MEDIUM": ("MID",)},
    battle_words=battle.WORDS,
    patterns=_PATTERNS | battle.PATTERNS | story.PATTERNS,
)
