"""The names of Kanto's people and things, which are English in every release."""

from pokemon.facts import GameFacts, Square
from pokemon.story.figures import BINS, QUIZ

# Both are in the game's own order.
BIN_SQUARES = tuple((x, y) for x in range(1, 10, 2) for y in (7, 9, 11))
QUIZ_SQUARES = ((15, 7), (10, 1), (9, 7), (9, 13), (1, 13), (1, 7))

# Each entry is the name that is shown, then an alias after each slash.
# What each sprite looks like, from number 1. Those that follow are things, or Yellow's own.
_LOOKS = """
boy, rival/Blue/Gary, Oak/Prof. Oak, youngster/boy, Pokémon, woman, man, little girl, Pokémon/bird, man, old man,
young man, girl, hiker/man, woman, gentleman/man, Daisy/rival's sister, biker, sailor, cook/chef, man, Mr. Fuji,
Giovanni, Rocket/Team Rocket grunt, channeler, waiter, woman, woman, girl, Lance, scientist, scientist, young man,
swimmer, attendant/worker, gym guide, old man, clerk/shopkeeper/cashier, man, old woman/granny, nurse/Nurse Joy,
receptionist, old man, worker/man, warden, captain, man, Koga, guard, guard, Mom/Mum/mother, man, little boy, boy, boy,
Pokémon, Agatha, Bruno, Lorelei, Pokémon
"""
_RED_LOOKS = tuple(look.strip() for look in _LOOKS.split(","))
_THING_LOOKS = ("ball", "fossil", "boulder", "letter", "book", "clipboard", "Snorlax", *["Old Amber"] * 2,
                *["old man"] * 3)  # fmt: skip
_YELLOW_LOOKS = ("Pikachu", "Officer Jenny/guard", *["Pokémon"] * 6, "Jessie/Rocket", "James/Rocket")
_PRACTICE_LOOKS = {2: "child", 3: "Gran/old woman/nurse", 4: "keeper", 0x3D: "ball/parcel"}

_Names = dict[str, dict[Square, str]]

# Each gym's leader, map, square, badge and prize.
GYMS = (
    ("Brock", "PEWTER_GYM", (4, 1), "boulder", "TM34"),
    ("Misty", "CERULEAN_GYM", (4, 2), "cascade", "TM11"),
    ("Lt. Surge", "VERMILION_GYM", (5, 1), "thunder", "TM24"),
    ("Erika", "CELADON_GYM", (4, 3), "rainbow", "TM21"),
    ("Koga", "FUCHSIA_GYM", (4, 10), "soul", "TM06"),
    ("Sabrina", "SAFFRON_GYM", (9, 8), "marsh", "TM46"),
    ("Blaine", "CINNABAR_GYM", (3, 3), "volcano", "TM38"),
    ("Giovanni", "VIRIDIAN_GYM", (2, 1), "earth", "TM27"),
)

_AIDE = "Oak's aide"
_GURU = "fishing guru"
# Sprites and signs that are more than they look, by map and square.
_NAMED: _Names = {
    "OAKS_LAB": {(6, 3): "Charmander/starter", (7, 3): "Squirtle/starter", (8, 3): "Bulbasaur/starter"},
    "BLUES_HOUSE": {(3, 3): "Town Map"},
    **{gym: {square: f"{leader}/gym leader"} for leader, gym, square, _, _ in GYMS},
    "CHAMPIONS_ROOM": {(4, 2): "Champion/rival"},
    "MUSEUM_1F": {(15, 2): "amber scientist"},
    "MT_MOON_POKECENTER": {(10, 6): "Magikarp salesman"},
    "MT_MOON_B2F": {(12, 6): "Dome Fossil", (13, 6): "Helix Fossil", (12, 8): "Super Nerd/trainer"},
    "BILLS_HOUSE": {(6, 5): "Bill", (4, 4): "Bill"},
    "BIKE_SHOP": {(6, 2): "clerk/shopkeeper"},
    "DAYCARE": {(2, 3): "daycare man"},
    "POKEMON_FAN_CLUB": {(3, 1): "chairman/fan club chairman"},
    "VERMILION_OLD_ROD_HOUSE": {(2, 4): _GURU},
    "FUCHSIA_GOOD_ROD_HOUSE": {(5, 3): _GURU},
    "ROUTE_12_SUPER_ROD_HOUSE": {(2, 4): _GURU},
    "ROUTE_2_GATE": {(1, 4): _AIDE},
    "ROUTE_11_GATE_2F": {(2, 6): _AIDE},
    "ROUTE_15_GATE_2F": {(4, 2): _AIDE},
    "NAME_RATERS_HOUSE": {(5, 3): "Name Rater"},
    "CELADON_MART_ROOF": dict.fromkeys(((10, 1), (11, 1), (12, 2)), "vending machine"),
    "CELADON_MANSION_ROOF_HOUSE": {(4, 3): "Eevee"},
    "FUCHSIA_CITY": {(25, 6): "Pokémon"},  # a Voltorb, drawn as a ball
    "CELADON_DINER": {(0, 1): "gambler/man"},
    "GAME_CORNER": {(9, 4): "poster"},
    "GAME_CORNER_PRIZE_ROOM": dict.fromkeys(((2, 2), (4, 2), (6, 2)), "prize counter"),
    "COPYCATS_HOUSE_2F": {(4, 3): "Copycat"},
    "MR_PSYCHICS_HOUSE": {(5, 3): "Mr. Psychic"},
    "FIGHTING_DOJO": {(5, 3): "Karate Master", (4, 1): "Hitmonlee", (5, 1): "Hitmonchan"},
    "SILPH_CO_7F": {(1, 5): "Lapras man/worker"},
    "SILPH_CO_11F": {(7, 5): "president/Silph president"},
    "SAFARI_ZONE_SECRET_HOUSE": {(3, 3): "attendant/man"},
    "CINNABAR_LAB_FOSSIL_ROOM": {(5, 2): "fossil scientist"},
    "SEAFOAM_ISLANDS_B4F": {(6, 1): "Articuno"},
    "POWER_PLANT": {(4, 9): "Zapdos"},
    "VICTORY_ROAD_2F": {(11, 5): "Moltres"},
    "CERULEAN_CAVE_B1F": {(27, 13): "Mewtwo"},
}
_NAMED_IN_YELLOW: _Names = {
    "OAKS_LAB": {(7, 3): "Eevee/starter"},
    "CERULEAN_CITY": {(28, 26): "Pokémon"},  # an Electrode, drawn as a ball
    "CERULEAN_MELANIES_HOUSE": {(3, 1): "Melanie"},
    "ROUTE_24": {(6, 5): "Damian"},
}
# What answers A and is neither sprite nor sign. The release's record has the PCs.
FURNITURE: _Names = {
    "BILLS_HOUSE": {(1, 4): "Bill's PC/computer/cell separator"},
    "VERMILION_GYM": dict.fromkeys(BIN_SQUARES, f"{BINS}/trash cans/garbage cans/trash bins"),
    "CINNABAR_GYM": dict.fromkeys(QUIZ_SQUARES, QUIZ),
}


def looks(facts: GameFacts) -> dict[int, str]:
    """Return what each sprite of this release looks like, by its number."""
    own = _YELLOW_LOOKS if facts.game == "yellow" else ()
    return _PRACTICE_LOOKS if facts.game == "practice" else dict(enumerate((*_RED_LOOKS, *own, *_THING_LOOKS), 1))


def named(facts: GameFacts) -> _Names:
    """Return this release's named sprites and signs, by map and square."""
    changes = _NAMED_IN_YELLOW if facts.game == "yellow" else {}
    return _NAMED | {name: _NAMED.get(name, {}) | squares for name, squares in changes.items()}
