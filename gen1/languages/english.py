"""The English releases' font, screen layout, menu labels and message patterns."""

from gen1.languages.layout import WESTERN_BOXES, Layout
from gen1.languages.model import Gen1Language
from gen1.languages.sheets import make_sheets
from pokemon.language.messages import MessageKind
from pokemon.language.model import Words
from pokemon.screens.page import Span
from pokemon.symbols import BLANK, PICTURE

_FONT = (
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ():;[]abcdefghijklmnopqrstuvwxyzéḓḽṣṱṿ"
    + BLANK * 32
    + "'ꝐⱮ-ṛṃ?!.ァゥェ▷▶▼♂¥×./,♀0123456789"
)

LAYOUT = Layout(
    boxes=WESTERN_BOXES
    | {
        (0, 0, 15): "item_pc", (13, 10, 19): "item_action", (9, 10, 19): "box_action", (8, 12, 19): "battle_menu",
        (0, 0, 11): "blackboard",
    },
    cursor_columns={"battle_menu": (9, 15), "safari_menu": (1, 13), "blackboard": (1, 6)},
    start_menu_left=10,
    enemy_heading=(Span(0, 1, 11), Span(1, 4, 9)),
    player_heading=(Span(7, 10, 20), Span(8, 14, 19)),
    move_type=Span(10, 2, 10),
    move_pp=Span(11, 5, 10),
    move_disabled=Span(10, 1, 2),
    party_name=Span(0, 3, 13),
    party_level=Span(0, 13, 16),
    party_status=Span(0, 17, 20),
    party_bar=Span(1, 5, 12),
    party_hp=Span(1, 13, 20),
    party_able=Span(1, 12, 20),
    summary_name=Span(1, 9, 19),
    summary_level=Span(2, 14, 17),
    summary_types=Span(10, 11, 19),
    summary_move=Span(9, 2, 15),
    typed=Span(2, 10, 20),
    case_key=Span(15, 2, 19),
    place=Span(0, 1, 20),
    fly_label=(Span(0, 0, 2), "To"),
    fly_place=Span(0, 3, 18),
    dex_name_column=4,
    dex_action_column=15,
    text_speed_columns=(1, 7, 14),
    card_label="NAME/",
    statuses={"SLP": "SLP", "PSN": "PSN", "BRN": "BRN", "FRZ": "FRZ", "PAR": "PAR", "FNT": "FNT"},
    able={"ABLE": True, "NOT ABLE": False},
    yes="YES",
    pc="PC",
    floor=r"B?\d+F",
)  # fmt: skip


_MENU_WORDS = (
    "YES", "NO", "CANCEL", "CONTINUE", "NEW GAME", "NEW NAME", "OPTION", "POKéDEX", "POKéMON", "PKMN", "ITEM", "SAVE",
    "EXIT", "USE", "TOSS", "STATS", "SWITCH", "FIGHT", "RUN", "BUY", "SELL", "QUIT", "HEAL", "WITHDRAW ITEM",
    "DEPOSIT ITEM", "TOSS ITEM", "WITHDRAW PKMN", "DEPOSIT PKMN", "LOG OFF", "RELEASE PKMN", "CHANGE BOX", "SEE YA!",
    "WITHDRAW", "DEPOSIT", "FAST", "MEDIUM", "SLOW", "ON", "OFF", "SHIFT", "SET", "PALLET TOWN", "VIRIDIAN CITY",
    "PEWTER CITY", "CERULEAN CITY", "LAVENDER TOWN", "VERMILION CITY", "CELADON CITY", "FUCHSIA CITY",
    "CINNABAR ISLAND", "INDIGO PLATEAU", "SAFFRON CITY", "BILL's PC", "SOMEONE's PC", "PROF.OAK's PC", "BAIT",
    "THROW ROCK", "DATA", "CRY", "AREA", "CUT", "FLY", "SURF", "STRENGTH", "FLASH", "DIG", "TELEPORT", "SOFTBOILED",
)  # fmt: skip

_BATTLE_WORDS = Words(
    enemy="Enemy ",
    rose="rose!",
    fell="fell!",
    greatly=("greatly",),
    disabled=" was disabled",
    enabled="disabled no more",
    stats={
        "ATTACK": "attack",
        "DEFENSE": "defense",
        "SPEED": "speed",
        "SPECIAL": "special",
        "ACCURACY": None,
        "EVADE": None,
    },
)

_PATTERNS = {
    MessageKind.GREW: (r"^(?P<who>.+) grew .*?(?P<what>\d+)!",),
    MessageKind.LEARNED: (r"^(?P<who>.+) learned (?P<what>.+)!",),
    MessageKind.FORGOT: (r"^(?P<who>.+) forgot (?P<what>.+)!",),
    MessageKind.EVOLVED: (r"^(?P<who>.+) evolved into (?P<what>.+)!",),
    MessageKind.WON_MONEY: (r"(?:got|picked up) ¥(?P<what>\d+)",),
    MessageKind.PP_CHANGED: (r"^(?P<what>.+)'s PP increased", r"^PP was restored"),
    MessageKind.TOOK_VITAMIN: (r"^(?P<who>.+)'s (?P<what>.+) rose\.",),
    MessageKind.FAINTED: (r"^(?P<who>.+) fainted!",),
    MessageKind.DAY_CARE: (r"I'll look after", r"^.{1,7} got (?P<what>.+) back!"),
    MessageKind.OBTAINED: (
        r"^(?P<what>.+) popped out!",
        r"^(?P<who>.{1,7}) exchanged .+ for a (?P<what>.+)\.$",
        r"^(?P<who>.{1,7}) (?:found|received|recovered|got) (?:an? |the )?(?P<what>.+?)[!.]$",
    ),
    MessageKind.CAUGHT: (r" was caught!", r"and comes along!"),
    MessageKind.TRADED: (r"^(?P<who>.{1,7}) traded (?P<what>.+) for",),
    MessageKind.HEALED: (r"fighting fit|fully healed!|are looking great!", r"good as new!|feels rested"),
    MessageKind.BLACKED_OUT: (r"blacked out", r"home to bed"),  # the second is the practice cartridge's
    MessageKind.USED_MOVE: (r"^(?P<who>.+) (?:used|tries) (?P<what>.+)!",),
    MessageKind.GIVE_UP_MOVE: (r"Abandon",),
    MessageKind.WANTS_MOVE: (r"^(?P<who>.+) is trying to learn (?P<what>.+?)!",),
    MessageKind.OUT_OF_REACH: (r" (?:dug a hole|flew up high)!",),
    MessageKind.WOKE_ALL: (r"^All sleeping",),
    MessageKind.UNTOLD_GIFT: (r"hops into your pocket|JAM JARS!|coins and the LAMP",),  # the practice cartridge's
    MessageKind.SAVED: (r"saved the game",),
    MessageKind.NO_ROOM: (
        r"(?<!move to make )(?<!there's )(?:room|space) for (?!(?:this )?POKé)",
        r"(?:any|no more|kid, make) room(?! for POKé)|pack is .*full|too much stuff",
        r"n't you want this|plan to put",
    ),
    MessageKind.CHALLENGE: (r"^(?P<who>.+?) wants to fight",),
    MessageKind.DEFEATED: (r"^.{1,7} defeated (?P<who>.+)!",),
    MessageKind.SPEAKER: (r"^(?P<who>[A-Z][A-Zé. ]{1,11}|[^:]{1,7}): (?P<what>.*)",),
}

LANGUAGE = Gen1Language(
    code="en",
    name="English",
    sheets=make_sheets(_FONT, quotes="‘’“”", narrow="ⓣ", units="′″g"),
    string_codes={0x4A: "PKMN", 0x54: "POKé", 0x56: "……", 0x5B: "PC", 0x5C: "TM", 0x5D: "TRAINER", 0x5E: "ROCKET"},
    card_tiles={0xD6: ":"} | dict.fromkeys(range(0xD7, 0xE0), PICTURE),
    species_name_bytes=10,
    hm_prefix="HM",
    tm_prefix="TM",
    layout=LAYOUT,
    labels={"MEDIUM": ("MEDIUM", "MID")},  # the second is Yellow's
    more_menu_words=_MENU_WORDS,
    battle_words=_BATTLE_WORDS,
    patterns=_PATTERNS,
)
