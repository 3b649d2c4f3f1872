"""The German releases' font, screen layout, menu labels and message patterns."""

from dataclasses import replace

from gen1.languages import english
from gen1.languages.layout import WESTERN_BOXES
from gen1.languages.sheets import make_sheets
from pokemon.language.messages import MessageKind
from pokemon.language.model import Words
from pokemon.observation import ScreenName
from pokemon.screens.page import Span
from pokemon.symbols import BLANK

_FONT = (
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ():;[]abcdefghijklmnopqrstuvwxyzàèéùßçÄÖÜäöüëïâôûêî"
    + BLANK * 7
    + "ċḋĵŀṁṅṗṡṣṫůẏ'ꝐⱮ-+ ?!.ァゥェ▷▶▼♂¥×./,♀0123456789"
)

LAYOUT = replace(
    english.LAYOUT,
    boxes=WESTERN_BOXES
    | {
        (0, 0, 16): ScreenName.ITEM_PC,
        (0, 0, 15): ScreenName.POKEMON_PC,
        (13, 10, 19): ScreenName.ITEM_ACTION,
        (8, 10, 19): ScreenName.BOX_ACTION,
        (6, 12, 19): ScreenName.BATTLE_MENU,
        (0, 0, 11): ScreenName.BLACKBOARD,
    },
    cursor_columns={
        **english.LAYOUT.cursor_columns,
        ScreenName.BATTLE_MENU: (7, 12),
        ScreenName.SAFARI_MENU: (1, 12),
    },
    fly_label=(Span(0, 0, 2), "→"),
    statuses={"SLF": "SLP", "GIF": "PSN", "BRT": "BRN", "GFR": "FRZ", "PAR": "PAR", "BSG": "FNT"},
    able={"OK": True, "NEIN": False},
    yes="JA",
    floor=r"UG\d|EG|S\d+",
)

_LABELS = {
    "YES": ("JA",),
    "NO": ("NEIN",),
    "CANCEL": ("ZURÜCK",),
    "CONTINUE": ("WEITER",),
    "NEW GAME": ("NEUES SPIEL",),
    "NEW NAME": ("NAME",),
    "OPTION": ("OPTION", "OPTIONEN"),
    "SAVE": ("SICHERN",),
    "EXIT": ("ZURÜCK",),
    "USE": ("OK",),
    "TOSS": ("MÜLL",),
    "STATS": ("STATUS",),
    "SWITCH": ("TAUSCH",),
    "FIGHT": ("KMPF",),
    "RUN": ("FLUCHT",),
    "BAIT": ("KÖDER",),
    "THROW ROCK": ("STEIN",),
    "BUY": ("KAUF",),
    "SELL": ("VERKAUF",),
    "QUIT": ("TSCHÜSS!", "ZUR."),
    "HEAL": ("HEILEN",),
    "WITHDRAW ITEM": ("ITEM AUFNEHMEN",),
    "DEPOSIT ITEM": ("ITEM ABLEGEN",),
    "TOSS ITEM": ("ITEM WEGWERFEN",),
    "WITHDRAW PKMN": ("PKMN MITNEHMEN",),
    "DEPOSIT PKMN": ("PKMN ABLEGEN",),
    "RELEASE PKMN": ("PKMN FREILASSEN",),
    "CHANGE BOX": ("BOX WECHSELN",),
    "LOG OFF": ("AUSLOGGEN",),
    "SEE YA!": ("TSCHÜSS!",),
    "WITHDRAW": ("MITNEHMEN",),
    "DEPOSIT": ("ABLEGEN",),
    "FAST": ("3",),
    "MEDIUM": ("2",),
    "SLOW": ("1",),
    "ON": ("AN",),
    "OFF": ("AUS",),
    "SHIFT": ("WECHSEL",),
    "SET": ("FOLGEND",),
    "PALLET TOWN": ("ALABASTIA",),
    "VIRIDIAN CITY": ("VERTANIA CITY",),
    "PEWTER CITY": ("MARMORIA CITY",),
    "CERULEAN CITY": ("AZURIA CITY",),
    "LAVENDER TOWN": ("LAVANDIA",),
    "VERMILION CITY": ("ORANIA CITY",),
    "CELADON CITY": ("PRISMANIA CITY",),
    "FUCHSIA CITY": ("FUCHSANIA CITY",),
    "CINNABAR ISLAND": ("ZINNOBERINSEL",),
    "SAFFRON CITY": ("SAFFRONIA CITY",),
}
_MENU_WORDS = ("POKéDEX", "POKéMON", "PKMN", "ITEM", "JEMANDES PC", "BILLS PC", "EICHS PC", "DATA", "RUF", "GEB.")

_BATTLE_WORDS = Words(
    enemy="Gegn. ",
    rose="nimmt zu!",
    fell="sinkt!",
    greatly=(),  # a change of two stages reads as one does
    disabled=" wird blockiert",
    enabled="nicht mehr blockiert",
    stats={"ANGR": "attack", "VERT": "defense", "INIT": "speed", "SPEZ": "special", "GENA": None, "FLU": None},
)

_PATTERNS = {
    MessageKind.GREW: (r"^(?P<who>.+) erreicht Level (?P<what>\d+)!",),
    MessageKind.LEARNED: (r"^(?P<who>.+) lernt (?P<what>.+)!", r"^(?P<who>.+) hat (?P<what>.+) gelernt!"),
    MessageKind.FORGOT: (r"^(?P<who>.+) hat (?P<what>.+) vergessen!",),
    MessageKind.EVOLVED: (r"^(?P<who>.+) wurde zu (?P<what>.+)!",),
    MessageKind.WON_MONEY: (r"(?:gewinnt|sammelt) ¥(?P<what>\d+)",),
    MessageKind.PP_CHANGED: (r"^Die AP von (?P<what>.+) sind gestiegen", r"^Die AP wurden aufgefüllt"),
    MessageKind.TOOK_VITAMIN: (r"^(?P<who>.+)s (?P<what>.+) ist gestiegen\.",),
    MessageKind.FAINTED: (r"^(?P<who>.+) wurde besiegt!",),
    MessageKind.DAY_CARE: (r"kümmere mich eine Weile", r"^.{1,7} erhält (?P<what>.+) zurück!"),
    MessageKind.OBTAINED: (
        r"^Eine Flasche (?P<what>.+) liegt",
        r"^(?P<who>.{1,7}) tauscht .+ gegen das (?P<what>.+)\.$",
        r"^(?P<who>.{1,7}) (?:findet|erhält)\.* (?:eine?n? |den |die |das )?(?P<what>.+?)[!.]$",
    ),
    MessageKind.CAUGHT: (r" wurde gefangen!",),
    MessageKind.TRADED: (r"^(?P<who>.{1,7}) hat (?P<what>.+) gegen .* getauscht",),
    MessageKind.HEALED: (r"wieder topfit|POKéMON wurden geheilt!|sehen großartig aus",),
    MessageKind.BLACKED_OUT: (r"fällt in Ohnmacht",),
    MessageKind.USED_MOVE: (r"^(?P<who>.+) ben\. (?P<what>.+)!",),
    MessageKind.GIVE_UP_MOVE: (r"nicht erlernen\?",),
    MessageKind.WANTS_MOVE: (r"^(?P<who>.+) versucht, (?P<what>.+?) zu erlernen",),
    MessageKind.OUT_OF_REACH: (r" (?:gräbt sich ein|fliegt empor)!",),
    MessageKind.WOKE_ALL: (r"^Alle schlafenden",),
    MessageKind.SAVED: (r"Spiel gesichert",),
    MessageKind.NO_ROOM: (
        r"keinen Platz|etwas Platz|Platz für mein|Rucksack ist .*voll|trägst zu ?viel",
        r"(?:kein|nicht).* tragen|nicht mitnehmen|hier nicht haben",
    ),
    MessageKind.CHALLENGE: (r"^(?P<who>.+?) möchte kämpfen",),
    MessageKind.DEFEATED: (r"^.{1,7} besiegt (?P<who>.+)!",),
    MessageKind.SPEAKER: (r"^(?P<who>[A-Z][A-ZÄÖÜé. ]{1,11}|[^:]{1,7}): (?P<what>.*)",),
}

LANGUAGE = replace(
    english.LANGUAGE,
    code="de",
    name="German",
    sheets=make_sheets(_FONT, quotes="‘’“”", narrow="→", units="mkg"),
    hm_prefix="VM",
    layout=LAYOUT,
    labels=_LABELS,
    more_menu_words=_MENU_WORDS,
    battle_words=_BATTLE_WORDS,
    patterns=_PATTERNS,
    respellings={"fünf POKéBÄLLE": "5 POKéBALL"},
)
