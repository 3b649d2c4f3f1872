"""The French releases' screen layout, menu labels and message patterns."""

from dataclasses import replace

from gen1.languages import english, german
from gen1.languages.layout import WESTERN_BOXES
from pokemon.language.messages import MessageKind
from pokemon.language.model import Words
from pokemon.observation import ScreenName

LAYOUT = replace(
    german.LAYOUT,
    boxes=WESTERN_BOXES
    | {
        (0, 0, 16): ScreenName.PC,
        (0, 0, 15): ScreenName.ITEM_PC,  # and the Pokémon PC, which has one more entry
        (9, 0, 19): ScreenName.CHANGE_BOX,
        (12, 10, 19): ScreenName.ITEM_ACTION,
        (9, 10, 19): ScreenName.BOX_ACTION,
        (6, 12, 19): ScreenName.BATTLE_MENU,
        (0, 0, 11): ScreenName.BLACKBOARD,
    },
    cursor_columns={**german.LAYOUT.cursor_columns, ScreenName.BATTLE_MENU: (7, 13)},
    card_label="NOM/",
    statuses={"SOM": "SLP", "PSN": "PSN", "BRU": "BRN", "GEL": "FRZ", "PAR": "PAR", "KO": "FNT"},
    able={"APTE": True, "PAS APTE": False},
    yes="OUI",
    floor=r"RDC|\d+E(R|ME) (SS|ETAGE)",
)

_LABELS = {
    "YES": ("OUI",),
    "NO": ("NON",),
    "CANCEL": ("RETOUR",),
    "CONTINUE": ("CONTINUER",),
    "NEW GAME": ("NOUVEAU JEU",),
    "NEW NAME": ("NOM:",),
    "OPTION": ("OPTION", "OPTIONS"),
    "ITEM": ("OBJET",),
    "SAVE": ("SAUVER",),
    "EXIT": ("RETOUR",),
    "USE": ("UTIL.",),
    "TOSS": ("JETER",),
    "SWITCH": ("ORDRE",),
    "FIGHT": ("ATTAQ",),
    "RUN": ("FUITE",),
    "BAIT": ("APPAT",),
    "THROW ROCK": ("CAILLOU",),
    "BUY": ("ACHETER",),
    "SELL": ("VENDRE",),
    "QUIT": ("SALUT!", "RET"),
    "HEAL": ("SOIN",),
    "WITHDRAW ITEM": ("RETIRER OBJET",),
    "DEPOSIT ITEM": ("STOCKER OBJET",),
    "TOSS ITEM": ("JETER OBJET",),
    "WITHDRAW PKMN": ("RETIRER PKMN",),
    "DEPOSIT PKMN": ("STOCKER PKMN",),
    "RELEASE PKMN": ("RELACHER PKMN",),
    "CHANGE BOX": ("CHANGER BOITE",),
    "LOG OFF": ("DECONNEXION",),
    "SEE YA!": ("SALUT!",),
    "WITHDRAW": ("RETIRER",),
    "DEPOSIT": ("STOCKER",),
    "FAST": ("3",),
    "MEDIUM": ("2",),
    "SLOW": ("1",),
    "ON": ("OUI",),
    "OFF": ("NON",),
    "SHIFT": ("CHOIX",),
    "SET": ("DEFINI",),
    "PALLET TOWN": ("BOURG PALETTE",),
    "VIRIDIAN CITY": ("JADIELLE",),
    "PEWTER CITY": ("ARGENTA",),
    "CERULEAN CITY": ("AZURIA",),
    "LAVENDER TOWN": ("LAVANVILLE",),
    "VERMILION CITY": ("CARMIN SUR MER",),
    "CELADON CITY": ("CELADOPOLE",),
    "FUCHSIA CITY": ("PARMANIE",),
    "CINNABAR ISLAND": ("CRAMOIS'ILE",),
    "INDIGO PLATEAU": ("PLATEAU INDIGO",),
    "SAFFRON CITY": ("SAFRANIA",),
}

_BATTLE_WORDS = Words(
    enemy=" ennemi",
    rose=" gagne ",
    fell=" perd ",
    greatly=("à fond",),
    disabled=" a disparu",
    enabled="peut attaquer",
    stats={"FOR": "attack", "DEF": "defense", "VIT": "speed", "SPE": "special", "PRE": None, "ESQ": None},
)

_PATTERNS = {
    MessageKind.GREW: (r"^(?P<who>.+) monte au niveau (?P<what>\d+)!",),
    MessageKind.LEARNED: (r"^(?P<who>.+) apprend\.* (?P<what>.+)!",),
    MessageKind.FORGOT: (r"^(?P<who>.+) oublie (?P<what>.+)!",),
    MessageKind.EVOLVED: (r"^(?P<who>.+) évolue en (?P<what>.+)!",),
    MessageKind.WON_MONEY: (r"gagne (?P<what>\d+)¥", r"ramasse: ¥(?P<what>\d+)"),
    MessageKind.PP_CHANGED: (r"^PP de (?P<what>.+) augmentés", r"^PP restaurés"),
    MessageKind.TOOK_VITAMIN: (r"^(?P<what>.+) de (?P<who>.+) augmente\.",),
    MessageKind.FAINTED: (r"^(?P<who>.+) est K\.O\.!",),
    MessageKind.DAY_CARE: (r"vais m'occuper de", r"^.{1,7} récupère (?!CT\d)(?P<what>.+)!"),
    MessageKind.OBTAINED: (
        r"^Et hop! (?P<what>.+)!",
        r"^(?P<who>.{1,7}) échange .+ contre une (?P<what>.+)\.$",
        r"^(?P<who>.{1,7}) (?:trouve|obtient|reçoit|récupère)[.:]* (?:une? |l[ea] )?(?P<what>.+?)[!.]$",
    ),
    MessageKind.CAUGHT: (r" est capturé!",),
    MessageKind.TRADED: (r"^(?P<who>.{1,7}) échange (?P<what>.+) contre",),
    MessageKind.HEALED: (r"ont la super pêche|sont soignés!|êtes en pleine forme",),
    MessageKind.BLACKED_OUT: (r"est hors-jeu",),
    MessageKind.USED_MOVE: (r"^(?P<who>.+) lance (?P<what>.+?)!?$",),
    MessageKind.GIVE_UP_MOVE: (r"Ne pas apprendre",),
    MessageKind.WANTS_MOVE: (r"^(?P<who>.+) essaie d'apprendre (?P<what>.+?)!",),
    MessageKind.OUT_OF_REACH: (r" (?:creuse un trou|s'envole)!",),
    MessageKind.WOKE_ALL: (r"endormis se réveillent",),
    MessageKind.SAVED: (r"sauvegarde la partie",),
    MessageKind.NO_ROOM: (r"(?:inventaire|sac) est plein|(?:^Plus|as plus|assez|! Plus) d[e'] ?place|trop chargé",),
    MessageKind.CHALLENGE: (r"^(?P<who>.+?) veut se battre",),
    MessageKind.DEFEATED: (r"^.{1,7} a vaincu (?P<who>.+)!",),
    MessageKind.SPEAKER: english.LANGUAGE.patterns[MessageKind.SPEAKER],
}

LANGUAGE = replace(
    english.LANGUAGE,
    code="fr",
    name="French",
    sheets=german.LANGUAGE.sheets,
    string_codes={**english.LANGUAGE.string_codes, 0x5C: "CT", 0x5D: "DRES."},
    hm_prefix="CS",
    tm_prefix="CT",
    layout=LAYOUT,
    labels=_LABELS,
    more_menu_words=("POKéDEX", "POKéMON", "PKMN", "STATS", "PC DE LEO", "PC DE CHEN", "INFO", "CRI", "ZONE"),
    battle_words=_BATTLE_WORDS,
    patterns=_PATTERNS,
    respellings={"COLIS DE CHEN": "COLIS CHEN"},
)
