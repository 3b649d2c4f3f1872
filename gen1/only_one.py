"""Lists what the game gives only once: fixed encounters, items that no shop sells, gift Pokémon and either-or prizes.

The lists come from the scripts, marts, prize counters and wild tables of pret/pokered and pret/pokeyellow.
"""

from pokemon.battle.field import FixedEncounter
from pokemon.facts import Square

FIXED_ENCOUNTERS: tuple[FixedEncounter, ...] = (
    FixedEncounter(143, 30, ("ROUTE_12", "ROUTE_16"), survives_blackout=False),  # Snorlax
    FixedEncounter(144, 50, ("SEAFOAM_ISLANDS_B4F",)),  # Articuno
    FixedEncounter(145, 50, ("POWER_PLANT",)),  # Zapdos
    FixedEncounter(146, 50, ("VICTORY_ROAD_2F",)),  # Moltres
    FixedEncounter(150, 70, ("CERULEAN_CAVE_B1F",)),  # Mewtwo
    # These pass for item balls. No Voltorb or Electrode that is met at random has their levels.
    FixedEncounter(100, 40, ("POWER_PLANT",)),
    FixedEncounter(101, 43, ("POWER_PLANT",)),
)

# By English name. TMs are below, and the game itself refuses to sell or toss a key item.
FINITE_ITEMS = frozenset({
    "MASTER BALL", "MOON STONE", "RARE CANDY", "PP UP", "NUGGET", "MAX REVIVE", "ETHER", "MAX ETHER", "ELIXER",
    "MAX ELIXER",
})  # fmt: skip
# Celadon's store and prize counter have these. There is one copy of each of the others.
TMS_ON_SALE = frozenset(f"TM{number:02}" for number in (1, 2, 5, 7, 9, 15, 17, 23, 32, 33, 37, 50))

POKEDEX_SIZE = 151
# Evolutionary families, by Pokédex number, that some release gives only as a gift, a trade or a fixed encounter
GIFT_FAMILIES: tuple[tuple[int, ...], ...] = (
    (1, 2, 3), (4, 5, 6), (7, 8, 9), (25, 26), (83,), (106,), (107,), (108,), (122,), (124,), (131,),
    (133, 134, 135, 136), (138, 139), (140, 141), (142,), (143,), (144,), (145,), (146,), (150,), (151,),
)  # fmt: skip

# By map: to take one of these is to give up the others. Yellow's lab has only the middle ball, which the rival takes.
EXCLUSIVE_CHOICES: dict[str, dict[Square, str]] = {
    "OAKS_LAB": {(6, 3): "Charmander", (7, 3): "Squirtle", (8, 3): "Bulbasaur"},
    "MT_MOON_B2F": {(12, 6): "Dome Fossil", (13, 6): "Helix Fossil"},
    "FIGHTING_DOJO": {(4, 1): "Hitmonlee", (5, 1): "Hitmonchan"},
}
