"""The Spanish releases' font, screen layout, menu labels and message patterns."""

from dataclasses import replace

from gen1.languages import english
from gen1.languages.layout import WESTERN_BOXES
from gen1.languages.sheets import make_sheets
from pokemon.language.messages import MessageKind
from pokemon.language.model import Words
from pokemon.observation import ScreenName
from pokemon.screens.page import Span

_FONT = (
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ():;[]abcdefghijklmnopqrstuvwxyzàèéùÀÁÄÖÜäöüÈÉÌÍÑÒÓÙÚáìíñòóúº&"
    "ḓḽṃṛṣṱṿ 'ꝐⱮ-¿¡?!.ァゥェ▷▶▼♂¥×./,♀0123456789"
)

LAYOUT = replace(
    english.LAYOUT,
    boxes=WESTERN_BOXES
    | {
        (0, 0, 15): ScreenName.ITEM_PC,
        (12, 10, 19): ScreenName.ITEM_ACTION,
        (9, 10, 19): ScreenName.BOX_ACTION,
        (8, 12, 19): ScreenName.BATTLE_MENU,
        (0, 0, 12): ScreenName.BLACKBOARD,
    },
    fly_label=(Span(0, 0, 2), "A"),
    card_label="NOM./",
    statuses={"DOR": "SLP", "ENV": "PSN", "QUE": "BRN", "CON": "FRZ", "PAR": "PAR", "DEB": "FNT"},
    able={"PUEDE": True, "NO PUEDE": False},
    yes="SÍ",
    floor=r"PB|[PS]\d+",
)

_LABELS = {
    "YES": ("SÍ",),
    "CANCEL": ("SALIR",),
    "CONTINUE": ("CONTINUAR",),
    "NEW GAME": ("JUEGO NUEVO",),
    "NEW NAME": ("NUEVO N.",),
    "OPTION": ("OPCIÓN", "OPCIONES"),
    "ITEM": ("OBJETOS", "OBJ."),
    "SAVE": ("GUARDAR",),
    "EXIT": ("SALIR",),
    "USE": ("USAR",),
    "TOSS": ("TIRAR",),
    "STATS": ("ESTAD.",),
    "SWITCH": ("CAMBIO",),
    "FIGHT": ("LUCHA",),
    "RUN": ("ESC", "CORRE"),
    "BAIT": ("CEBO",),
    "THROW ROCK": ("LANZA ROCA",),
    "BUY": ("COMPRAR",),
    "SELL": ("VENDER",),
    "QUIT": ("¡ADIÓS!", "SALE"),
    "HEAL": ("CURAR",),
    "WITHDRAW ITEM": ("SACAR OBJETO",),
    "DEPOSIT ITEM": ("DEJAR OBJETO",),
    "TOSS ITEM": ("TIRAR OBJETO",),
    "WITHDRAW PKMN": ("SACAR PKMN",),
    "DEPOSIT PKMN": ("DEJAR PKMN",),
    "RELEASE PKMN": ("SOLTAR PKMN",),
    "CHANGE BOX": ("CAMBIA CAJA",),
    "LOG OFF": ("DESCONEXIÓN",),
    "SEE YA!": ("¡NOS VEMOS!",),
    "WITHDRAW": ("SACAR",),
    "DEPOSIT": ("DEJAR",),
    "FAST": ("RÁP.",),
    "MEDIUM": ("MED.",),
    "SLOW": ("LEN.",),
    "ON": ("SÍ",),
    "OFF": ("NO",),
    "SHIFT": ("CAMBIAR",),
    "SET": ("MANTENER",),
    "PALLET TOWN": ("PUEBLO PALETA",),
    "VIRIDIAN CITY": ("CIUDAD VERDE",),
    "PEWTER CITY": ("CIUDAD PLATEADA",),
    "CERULEAN CITY": ("CIUDAD CELESTE",),
    "LAVENDER TOWN": ("PUEBLO LAVANDA",),
    "VERMILION CITY": ("CIUDAD CARMÍN",),
    "CELADON CITY": ("CIUDAD AZULONA",),
    "FUCHSIA CITY": ("CIUDAD FUCSIA",),
    "CINNABAR ISLAND": ("ISLA CANELA",),
    "INDIGO PLATEAU": ("MESETA AñIL",),
    "SAFFRON CITY": ("CIUDAD AZAFRÁN",),
    # The leaders spell these out, and the table of items does not.
    "BOULDERBADGE": ("MEDALLA-ROCA",),
    "CASCADEBADGE": ("MEDALLA CASCADA",),
    "THUNDERBADGE": ("MEDALLA-TRUENO",),
    "RAINBOWBADGE": ("MEDALLA ARCOIRIS",),
    "SOULBADGE": ("MEDALLA-ALMA",),
    "MARSHBADGE": ("MEDALLA del PANTANO",),
    "VOLCANOBADGE": ("MEDALLA-VOLCÁN",),
    "EARTHBADGE": ("MEDALLA-TIERRA",),
}

_BATTLE_WORDS = Words(
    enemy="Enem.",
    rose="creció!",
    fell="bajó!",
    greatly=("mucho",),
    disabled="fue desactivado",
    enabled="restaurado!",
    stats={
        "ATAQUE": "attack",
        "DEFENSA": "defense",
        "VELOCID.": "speed",
        "ESPECIAL": "special",
        "PRECISIÓN": None,
        "EVADIR": None,
    },
)

_PATTERNS = {
    MessageKind.GREW: (r"^¡(?P<who>.+) subió al nivel (?P<what>\d+)!",),
    MessageKind.LEARNED: (r"^¡(?P<who>.+) aprendió (?P<what>.+)!",),
    MessageKind.FORGOT: (r"^¡(?P<who>.+) olvidó (?P<what>.+)!",),
    MessageKind.EVOLVED: (r"^¡(?P<who>.+) evol\. en (?P<what>.+)!",),
    MessageKind.WON_MONEY: (r"(?:ganó|recogió) (?P<what>\d+)¥",),
    MessageKind.PP_CHANGED: (r"^PP de (?P<what>.+) aumentados", r"^PP restaurados"),
    MessageKind.TOOK_VITAMIN: (r"^(?P<what>.+) de (?P<who>.+) creció\.",),
    MessageKind.FAINTED: (r"^¡(?P<who>.+) debilitado!", r"^¡(?P<who>.+ enemigo) se desmayó!"),
    MessageKind.DAY_CARE: (r"cuidaré de", r"^¡.{1,7} recuperó un (?P<what>.+)!"),
    MessageKind.OBTAINED: (
        r"^¡Salió (?P<what>.+)!",
        r"^(?P<who>.{1,7}) cambió .+ por una (?P<what>.+)\.$",
        r"^¡(?P<who>.{1,7}) (?:encontró|obtuvo|obtiene|recibió|recibe|recuperó|ganó|tiene(?= \d)):? "
        r"(?:el |la )?(?P<what>.+?)!$",
    ),
    MessageKind.CAUGHT: (r" fue atrapado!",),
    MessageKind.TRADED: (r"^¡(?P<who>.{1,7}) cambió (?P<what>.+) por",),
    MessageKind.HEALED: (r"est(?:án|áis) en plena forma|están curados!",),
    MessageKind.BLACKED_OUT: (r"¡(?!.* enemigo).{1,7} se desmayó|perdió el conocimiento",),
    MessageKind.USED_MOVE: (r"^¡(?P<who>.+) usó (?P<what>.+)!",),
    MessageKind.GIVE_UP_MOVE: (r"Anular aprender",),
    MessageKind.WANTS_MOVE: (r"^¡(?P<who>.+?) intenta aprender (?P<what>.+?)!",),
    MessageKind.OUT_OF_REACH: (r" (?:cavó un hoyo|voló muy alto)!",),
    MessageKind.WOKE_ALL: (r"dormidos se despertaron",),
    MessageKind.SAVED: (r"guardó el juego",),
    MessageKind.NO_ROOM: (
        r"(?:tienes?|queda) sitio|[Hh]a(?:z|zle|gas|cerle) sitio|(?:demasiadas|muchas) cosas",
        r"(?:mochila|inventario) está .*llen|piensas poner|No quieres esto",
    ),
    MessageKind.CHALLENGE: (r"^¡(?P<who>.+?) quiere luchar",),
    MessageKind.DEFEATED: (r"^¡.{1,7} venció a (?P<who>.+)!",),
    MessageKind.SPEAKER: (r"^(?P<who>[A-Z][A-ZÁÉÍÓÚÑé. ]{1,11}|[^:]{1,7}): (?P<what>.*)",),
}

LANGUAGE = replace(
    english.LANGUAGE,
    code="es",
    name="Spanish",
    sheets=make_sheets(_FONT, quotes="‘’“”", narrow="A", units="mkg"),
    string_codes={**english.LANGUAGE.string_codes, 0x5C: "MT", 0x5D: "ENTREN."},
    hm_prefix="MO",
    tm_prefix="MT",
    layout=LAYOUT,
    labels=_LABELS,
    more_menu_words=("POKéDEX", "POKéMON", "PKMN", "PC DE ALGUIEN", "PC DE BILL", "INFO", "GRIT", "ÁREA"),
    battle_words=_BATTLE_WORDS,
    patterns=_PATTERNS,
    respellings={"CORREO de OAK": "CORREO-OAK"},
)
