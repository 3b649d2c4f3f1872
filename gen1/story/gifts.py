"""The items and Pokémon that people give, trade and offer as prizes, by their English names.

The facts are from the scripts and tables of pret/pokered and pret/pokeyellow, and of the Japanese disassembly.
"""

from gen1.story.cast import GYMS
from pokemon.facts import GameFacts
from pokemon.story.records import Gift


def _prizes(*counters: dict[str, int]) -> tuple[Gift, ...]:
    """List the Game Corner's prizes, from the prices at its two counters for Pokémon."""
    machines = {"TM23": 3300, "TM15": 5500, "TM50": 7700}
    return tuple(
        Gift(what, "GAME_CORNER_PRIZE_ROOM", (x, 2), f"for {coins} coins", "prize")
        for x, prices in zip((2, 4, 6), (*counters, machines), strict=True)
        for what, coins in prices.items()
    )


_BEATEN = "once beaten"
_ONE_OF_TWO = "if the other is not taken, once the Karate Master is beaten"

_IN_EVERY_RELEASE = (
    Gift("TOWN MAP", "BLUES_HOUSE", (2, 3), "once you have the POKéDEX"),
    Gift("S.S.TICKET", "BILLS_HOUSE", (4, 4), "once he has been helped"),
    Gift("BIKE VOUCHER", "POKEMON_FAN_CLUB", (3, 1)),
    Gift("BICYCLE", "BIKE_SHOP", (6, 2), "for a BIKE VOUCHER"),
    Gift("POKé FLUTE", "MR_FUJIS_HOUSE", (3, 1), "once he has been rescued"),
    Gift("ITEMFINDER", "ROUTE_11_GATE_2F", (2, 6), "for 30 species owned"),
    Gift("EXP.ALL", "ROUTE_15_GATE_2F", (4, 2), "for 50 species owned"),
    Gift("OLD ROD", "VERMILION_OLD_ROD_HOUSE", (2, 4)),
    Gift("GOOD ROD", "FUCHSIA_GOOD_ROD_HOUSE", (5, 3)),
    Gift("SUPER ROD", "ROUTE_12_SUPER_ROD_HOUSE", (2, 4)),
    Gift("COIN CASE", "CELADON_DINER", (0, 1)),
    Gift("OLD AMBER", "MUSEUM_1F", (15, 2), "to one who comes by the door behind the tree"),
    Gift("MASTER BALL", "SILPH_CO_11F", (7, 5), "once Giovanni is beaten"),
    Gift("HM01", "SS_ANNE_CAPTAINS_ROOM", (4, 2)),
    Gift("HM02", "ROUTE_16_FLY_HOUSE", (2, 3)),
    Gift("HM03", "SAFARI_ZONE_SECRET_HOUSE", (3, 3)),
    Gift("HM04", "WARDENS_HOUSE", (2, 3), "for his GOLD TEETH"),
    Gift("HM05", "ROUTE_2_GATE", (1, 4), "for 10 species owned"),
    *(Gift(prize, gym, square, _BEATEN) for _, gym, square, _, prize in GYMS),
    Gift("TM28", "CERULEAN_CITY", (30, 8), _BEATEN),
    Gift("TM13", "CELADON_MART_ROOF", (5, 5), "for a FRESH WATER"),
    Gift("TM48", "CELADON_MART_ROOF", (5, 5), "for a SODA POP"),
    Gift("TM49", "CELADON_MART_ROOF", (5, 5), "for a LEMONADE"),
    Gift("TM18", "CELADON_MART_3F", (16, 5)),
    Gift("TM29", "MR_PSYCHICS_HOUSE", (5, 3)),
    Gift("TM31", "COPYCATS_HOUSE_2F", (4, 3), "for a POKé DOLL"),
    Gift("TM35", "CINNABAR_LAB_METRONOME_ROOM", (7, 2)),
    Gift("TM36", "SILPH_CO_2F", (10, 1)),
    Gift("TM39", "ROUTE_12_GATE_2F", (3, 4)),
    Gift("TM41", "CELADON_CITY", (22, 16)),
    Gift("TM42", "VIRIDIAN_CITY", (6, 23)),
    Gift("MAGIKARP", "MT_MOON_POKECENTER", (10, 6), "for ¥500"),
    Gift("EEVEE", "CELADON_MANSION_ROOF_HOUSE", (4, 3)),
    Gift("HITMONLEE", "FIGHTING_DOJO", (4, 1), _ONE_OF_TWO),
    Gift("HITMONCHAN", "FIGHTING_DOJO", (5, 1), _ONE_OF_TWO),
    Gift("LAPRAS", "SILPH_CO_7F", (1, 5)),
    Gift("OMANYTE", "CINNABAR_LAB_FOSSIL_ROOM", (5, 2), "for a HELIX FOSSIL"),
    Gift("KABUTO", "CINNABAR_LAB_FOSSIL_ROOM", (5, 2), "for a DOME FOSSIL"),
    Gift("AERODACTYL", "CINNABAR_LAB_FOSSIL_ROOM", (5, 2), "for an OLD AMBER"),
)
_BEFORE_YELLOW = (
    Gift.trade("NIDORINA", "NIDORINO", "ROUTE_11_GATE_2F", (4, 2)),
    Gift.trade("MR.MIME", "ABRA", "ROUTE_2_TRADE_HOUSE", (4, 1)),
    Gift.trade("SEEL", "PONYTA", "CINNABAR_LAB_FOSSIL_ROOM", (7, 6)),
    Gift.trade("FARFETCH'D", "SPEAROW", "VERMILION_TRADE_HOUSE", (3, 5)),
    Gift.trade("LICKITUNG", "SLOWBRO", "ROUTE_18_GATE_2F", (4, 2)),
    Gift.trade("JYNX", "POLIWHIRL", "CERULEAN_TRADE_HOUSE", (1, 2)),
    Gift.trade("ELECTRODE", "RAICHU", "CINNABAR_LAB_TRADE_ROOM", (1, 4)),
    Gift.trade("TANGELA", "VENONAT", "CINNABAR_LAB_TRADE_ROOM", (5, 5)),
)
_WESTERN = (*_BEFORE_YELLOW, Gift.trade("NIDORAN♀", "NIDORAN♂", "UNDERGROUND_PATH_ROUTE_5", (2, 3)))
_JAPANESE = (*_BEFORE_YELLOW, Gift.trade("NIDORAN♂", "NIDORAN♀", "UNDERGROUND_PATH_ROUTE_5", (2, 3)))
_RED_PRIZES = _prizes(
    {"ABRA": 180, "CLEFAIRY": 500, "NIDORINA": 1200}, {"DRATINI": 2800, "SCYTHER": 5500, "PORYGON": 9999}
)
_BLUE_PRIZES = _prizes(
    {"ABRA": 120, "CLEFAIRY": 750, "NIDORINO": 1200}, {"PINSIR": 2500, "DRATINI": 4600, "PORYGON": 6500}
)
_YELLOW = (
    Gift("BULBASAUR", "CERULEAN_MELANIES_HOUSE", (3, 1), "if Pikachu is happy"),
    Gift("CHARMANDER", "ROUTE_24", (6, 5)),
    Gift("SQUIRTLE", "VERMILION_CITY", (19, 15), "once Lt. Surge is beaten"),
    Gift.trade("DUGTRIO", "LICKITUNG", "ROUTE_11_GATE_2F", (4, 2)),
    Gift.trade("MR.MIME", "CLEFAIRY", "ROUTE_2_TRADE_HOUSE", (4, 1)),
    Gift.trade("MUK", "KANGASKHAN", "CINNABAR_LAB_FOSSIL_ROOM", (7, 6)),
    Gift.trade("PARASECT", "TANGELA", "ROUTE_18_GATE_2F", (4, 2)),
    Gift.trade("RHYDON", "GOLDUCK", "CINNABAR_LAB_TRADE_ROOM", (1, 4)),
    Gift.trade("DEWGONG", "GROWLITHE", "CINNABAR_LAB_TRADE_ROOM", (5, 5)),
    Gift.trade("MACHOKE", "CUBONE", "UNDERGROUND_PATH_ROUTE_5", (2, 3)),
    *_prizes({"ABRA": 230, "VULPIX": 1000, "WIGGLYTUFF": 2680}, {"SCYTHER": 6500, "PINSIR": 6500, "PORYGON": 9999}),
)
_BY_RELEASE = {
    **dict.fromkeys(("red", "red-de", "red-fr", "red-es"), (*_WESTERN, *_RED_PRIZES)),
    **dict.fromkeys(("blue", "blue-de", "blue-fr", "blue-es"), (*_WESTERN, *_BLUE_PRIZES)),
    "red-jp": (*_JAPANESE, *_RED_PRIZES),
    "green-jp": (*_JAPANESE, *_BLUE_PRIZES),
    "yellow": _YELLOW,
}


def gifts(facts: GameFacts) -> tuple[Gift, ...]:
    """Return this release's gifts, trades and prizes. A game that is not listed here has none."""
    return (*_IN_EVERY_RELEASE, *_BY_RELEASE[facts.game]) if facts.game in _BY_RELEASE else ()
