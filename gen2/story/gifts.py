"""The items and Pokémon that people give, trade and offer as prizes.

The facts are from the scripts and tables of pret/pokegold and pret/pokecrystal. Gifts that depend on a telephone call
are left out.
"""

from pokemon.facts import GameFacts, Square
from pokemon.story.records import Gift

_BEATEN = "once beaten"
_STORE = "GOLDENROD_DEPT_STORE_5F"
_GOLDENROD_PRIZES, _CELADON_PRIZES = ("GOLDENROD_GAME_CORNER", (18, 2)), ("CELADON_GAME_CORNER_PRIZE_ROOM", (4, 1))


def _prizes(counter: tuple[str, Square], *species: str) -> tuple[Gift, ...]:
    return tuple(Gift(what, *counter, "for coins", "prize") for what in species)


_IN_EVERY_RELEASE = (
    *(Gift(what, "ELMS_LAB", (x, 3), "as the first Pokémon")
      for x, what in enumerate(("CYNDAQUIL", "TOTODILE", "CHIKORITA"), 6)),
    Gift("TOGEPI", "VIOLET_POKECENTER_1F", (4, 3), "as an egg, once Falkner is beaten"),
    Gift("SPEAROW", "ROUTE_35_GOLDENROD_GATE", (0, 4), "with mail to deliver"),
    Gift("EEVEE", "BILLS_FAMILYS_HOUSE", (2, 3), "once Bill has been met in ECRUTEAK_POKECENTER_1F"),
    Gift("SHUCKLE", "MANIAS_HOUSE", (2, 4), "to look after"),
    Gift("HM01", "ILEX_FOREST", (5, 28), "once Farfetch'd is back"),
    Gift("HM02", "CIANWOOD_CITY", (10, 46), "once Chuck is beaten"),
    Gift("HM03", "DANCE_THEATER", (7, 10), "once the five Kimono Girls are beaten"),
    Gift("HM04", "OLIVINE_CAFE", (4, 3)),
    Gift("HM05", "SPROUT_TOWER_3F", (10, 2), _BEATEN),
    Gift("BICYCLE", "GOLDENROD_BIKE_SHOP", (7, 2)),
    Gift("SQUIRTBOTTLE", "GOLDENROD_FLOWER_SHOP", (2, 4), "once Whitney is beaten"),
    Gift("ITEMFINDER", "ECRUTEAK_ITEMFINDER_HOUSE", (2, 3)),
    Gift("OLD ROD", "ROUTE_32_POKECENTER_1F", (1, 4)),
    Gift("GOOD ROD", "OLIVINE_GOOD_ROD_HOUSE", (2, 3)),
    Gift("SUPER ROD", "ROUTE_12_SUPER_ROD_HOUSE", (5, 3)),
    Gift("SECRETPOTION", "CIANWOOD_PHARMACY", (2, 3), "once Jasmine has asked for it"),
    Gift("EXP.SHARE", "MR_POKEMONS_HOUSE", (3, 5), "for the RED SCALE"),
    Gift("MYSTIC WATER", "CHERRYGROVE_CITY", (7, 12)),
    Gift("MIRACLE SEED", "ROUTE_32", (19, 8), "once the egg has been taken"),
    Gift("CHARCOAL", "CHARCOAL_KILN", (5, 3), "once HM01 has been got"),
    Gift("QUICK CLAW", "NATIONAL_PARK", (27, 40)),
    Gift("KING'S ROCK", "SLOWPOKE_WELL_B2F", (5, 4)),
    Gift("BLACKGLASSES", "DARK_CAVE_BLACKTHORN_ENTRANCE", (7, 3)),
    Gift("CLEANSE TAG", "ROUTE_5_CLEANSE_TAG_HOUSE", (2, 5)),
    Gift("UP-GRADE", "SILPH_CO_1F", (13, 1)),
    Gift("PINK BOW", "ROUTE_29", (29, 12), "on a Tuesday, once Falkner is beaten"),
    Gift("BLACKBELT", "LAKE_OF_RAGE", (4, 4), "on a Wednesday"),
    Gift("HARD STONE", "ROUTE_36", (46, 6), "on a Thursday"),
    Gift("POISON BARB", "ROUTE_32", (12, 67), "on a Friday"),
    Gift("SPELL TAG", "BLACKTHORN_CITY", (22, 20), "on a Saturday"),
    Gift("MAGNET", "ROUTE_37", (16, 8), "on a Sunday"),
    Gift("TM31", "VIOLET_GYM", (5, 1), _BEATEN),
    Gift("TM49", "AZALEA_GYM", (5, 7), _BEATEN),
    Gift("TM45", "GOLDENROD_GYM", (8, 3), _BEATEN),
    Gift("TM30", "ECRUTEAK_GYM", (5, 1), _BEATEN),
    Gift("TM01", "CIANWOOD_GYM", (4, 1), _BEATEN),
    Gift("TM23", "OLIVINE_GYM", (5, 3), _BEATEN),
    Gift("TM16", "MAHOGANY_GYM", (5, 3), _BEATEN),
    Gift("TM24", "BLACKTHORN_GYM_1F", (5, 3), "once her test in the Dragon's Den is passed"),
    Gift("TM19", "CELADON_GYM", (5, 3), _BEATEN),
    Gift("TM06", "FUCHSIA_GYM", (1, 10), _BEATEN),
    Gift("TM02", "ILEX_FOREST", (15, 14)),
    Gift("TM03", "CELADON_MANSION_ROOF_HOUSE", (3, 2), "at night"),
    Gift("TM05", "ROUTE_32", (15, 13)),
    Gift("TM07", "POWER_PLANT", (14, 10), "for the MACHINE PART"),
    Gift("TM08", "ROUTE_36", (44, 9), "once the odd tree has gone"),
    Gift("TM10", "LAKE_OF_RAGE_HIDDEN_POWER_HOUSE", (2, 3)),
    Gift("TM11", "RADIO_TOWER_3F", (11, 3), "once Team Rocket has left"),
    Gift("TM12", "ROUTE_34_ILEX_FOREST_GATE", (9, 3)),
    Gift("TM21", _STORE, (7, 5), "on a Sunday, if the first Pokémon is unhappy"),
    Gift("TM27", _STORE, (7, 5), "on a Sunday, if the first Pokémon is happy"),
    Gift("TM29", "MR_PSYCHICS_HOUSE", (5, 3)),
    Gift("TM36", "ROUTE_43_GATE", (0, 4), "once Team Rocket has left"),
    Gift("TM37", "ROUTE_27_SANDSTORM_HOUSE", (2, 4), "if the first Pokémon is happy"),
    Gift("TM42", "VIRIDIAN_CITY", (6, 23)),
    Gift("TM47", "ROUTE_28_STEEL_WING_HOUSE", (2, 3)),
    Gift("TM50", "ROUTE_31", (17, 7), "for the SPEAROW's mail"),
    Gift.trade("ONIX", "BELLSPROUT", "VIOLET_KYLES_HOUSE", (6, 5)),
    Gift.trade("VOLTORB", "KRABBY", "OLIVINE_TIMS_HOUSE", (2, 3)),
    Gift.trade("AERODACTYL", "CHANSEY", "ROUTE_14", (7, 5)),
    *_prizes(_GOLDENROD_PRIZES, "ABRA"),
    *_prizes(_CELADON_PRIZES, "PORYGON"),
)  # fmt: skip
_GOLD_AND_SILVER = (
    Gift("TYROGUE", "MOUNT_MORTAR_B1F", (13, 4), _BEATEN),
    Gift("SHARP BEAK", "ROUTE_40", (10, 6), "on a Monday"),
    Gift.trade("MACHOP", "DROWZEE", _STORE, (6, 3)),
    Gift.trade("RHYDON", "female DRAGONAIR", "BLACKTHORN_EMYS_HOUSE", (2, 3)),
    Gift.trade("RAPIDASH", "GLOOM", "PEWTER_POKECENTER_1F", (7, 2)),
    *_prizes(_GOLDENROD_PRIZES, "DRATINI"),
    *_prizes(_CELADON_PRIZES, "MR.MIME", "EEVEE"),
)
_SILVER_WING = Gift("SILVER WING", "PEWTER_CITY", (29, 17))
_BY_RELEASE = {
    "gold": (*_GOLD_AND_SILVER, _SILVER_WING, *_prizes(_GOLDENROD_PRIZES, "EKANS")),
    "silver": (*_GOLD_AND_SILVER, _SILVER_WING._replace(what="RAINBOW WING"), *_prizes(_GOLDENROD_PRIZES, "SANDSHREW")),
    "crystal": (
        _SILVER_WING,
        Gift("TYROGUE", "MOUNT_MORTAR_B1F", (16, 4), _BEATEN),
        Gift("DRATINI", "DRAGON_SHRINE", (5, 1), "on a second visit"),
        Gift("SHARP BEAK", "ROUTE_40", (8, 10), "on a Monday"),
        Gift.trade("MACHOP", "ABRA", _STORE, (6, 3)),
        Gift.trade("DODRIO", "female DRAGONAIR", "BLACKTHORN_EMYS_HOUSE", (2, 3)),
        Gift.trade("XATU", "HAUNTER", "PEWTER_POKECENTER_1F", (7, 2)),
        Gift.trade("MAGNETON", "DUGTRIO", "POWER_PLANT", (5, 5)),
        *_prizes(_GOLDENROD_PRIZES, "CUBONE", "WOBBUFFET"),
        *_prizes(_CELADON_PRIZES, "PIKACHU", "LARVITAR"),
    ),
}


def gifts(facts: GameFacts) -> tuple[Gift, ...]:
    """Return this release's gifts, trades and prizes."""
    return _IN_EVERY_RELEASE + _BY_RELEASE[facts.game]
