"""Lists what the game gives only once: fixed and roaming encounters, items that no shop sells, and gift Pokémon.

The lists come from the scripts, marts and prize counters of pret/pokegold and pret/pokecrystal.
"""

from functools import partial

from pokemon.battle.field import FixedEncounter
from pokemon.facts import Square

_gone_if_lost = partial(FixedEncounter, survives_blackout=False)
FIXED_ENCOUNTERS: tuple[FixedEncounter, ...] = (
    FixedEncounter(130, 30, ("LAKE_OF_RAGE",)),  # the red Gyarados
    FixedEncounter(101, 23, ("TEAM_ROCKET_BASE_B2F",)),  # Electrode
    _gone_if_lost(185, 20, ("ROUTE_36",)),  # Sudowoodo
    _gone_if_lost(131, 20, ("UNION_CAVE_B2F",)),  # Lapras, until the next Friday
    _gone_if_lost(143, 50, ("VERMILION_CITY",)),  # Snorlax
    _gone_if_lost(245, 40, ("TIN_TOWER_1F",)),  # Suicune in Crystal
    _gone_if_lost(251, 30, ("ILEX_FOREST",)),  # Celebi
    *(_gone_if_lost(249, level, ("WHIRL_ISLAND_LUGIA_CHAMBER",)) for level in (40, 60, 70)),  # Lugia
    *(_gone_if_lost(250, level, ("TIN_TOWER_ROOF",)) for level in (40, 60, 70)),  # Ho-Oh
    *(FixedEncounter(dex, 40, (), roams=True) for dex in (243, 244, 245)),  # Raikou, Entei and Suicune
)

# By English name. The game itself refuses to sell or toss a key item.
FINITE_ITEMS = frozenset({
    "MASTER BALL", "RARE CANDY", "PP UP", "NUGGET", "MAX REVIVE", "ETHER", "MAX ETHER", "ELIXER", "MAX ELIXER",
    "SACRED ASH", "FIRE STONE", "THUNDERSTONE", "WATER STONE", "LEAF STONE", "MOON STONE", "SUN STONE", "EXP.SHARE",
    "AMULET COIN", "LUCKY EGG", "LEFTOVERS", "KING'S ROCK", "METAL COAT", "DRAGON SCALE", "UP-GRADE", "QUICK CLAW",
    "FOCUS BAND", "SCOPE LENS", "BRIGHTPOWDER", "CLEANSE TAG", "SMOKE BALL", "PINK BOW", "BLACKBELT", "SHARP BEAK",
    "POISON BARB", "SOFT SAND", "HARD STONE", "SPELL TAG", "MYSTIC WATER", "MIRACLE SEED", "MAGNET", "NEVERMELTICE",
    "BLACKGLASSES", "DRAGON FANG",
})  # fmt: skip
# The two department stores and the prize counters have these.
TMS_ON_SALE = frozenset(
    f"TM{number:02}" for number in (2, 8, 10, 11, 14, 15, 17, 18, 21, 25, 27, 29, 32, 33, 37, 38, 41, 48)
)

POKEDEX_SIZE = 251
# Evolutionary families, by Pokédex number, that come only as a gift, a trade or a fixed encounter
GIFT_FAMILIES: tuple[tuple[int, ...], ...] = (
    (1, 2, 3), (4, 5, 6), (7, 8, 9), (152, 153, 154), (155, 156, 157), (158, 159, 160), (175, 176),
    (106, 107, 236, 237), (133, 134, 135, 136, 196, 197), (138, 139), (140, 141), (142,), (143,), (144,), (145,),
    (146,), (150,), (151,), (185,), (243,), (244,), (245,), (249,), (250,), (251,),
)  # fmt: skip

# By map: to take one of these is to give up the others.
EXCLUSIVE_CHOICES: dict[str, dict[Square, str]] = {
    "ELMS_LAB": {(6, 3): "Cyndaquil", (7, 3): "Totodile", (8, 3): "Chikorita"}
}
