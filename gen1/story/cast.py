"""The people and things on each map, by what they are. Their names are English in every release."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from gen1.only_one import FIXED_ENCOUNTERS
from gen1.story.gifts import gifts
from gen1.story.spelling import Words, corrected, words_of
from pokemon.facts import GameFacts, GameMap, ItemFacts, MapObject, Square
from vision.observation import Direction

ITEM_BALL, SIGN, BINS, QUIZ, PC = "item ball", "sign", "bins", "quiz machine", "PC"
# Both are in the game's own order.
BIN_SQUARES = tuple((x, y) for x in range(1, 10, 2) for y in (7, 9, 11))
QUIZ_SQUARES = ((15, 7), (10, 1), (9, 7), (9, 13), (1, 13), (1, 7))

# A name is what is told, and then after each slash another that is understood.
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
_LEADER = "/gym leader"
_AIDE = "Oak's aide"
_GURU = "fishing guru"
# Sprites and signs that are more than they look, by map and square.
_NAMED: _Names = {
    "OAKS_LAB": {(6, 3): "Charmander/starter", (7, 3): "Squirtle/starter", (8, 3): "Bulbasaur/starter"},
    "BLUES_HOUSE": {(3, 3): "Town Map"},
    "PEWTER_GYM": {(4, 1): "Brock" + _LEADER},
    "CERULEAN_GYM": {(4, 2): "Misty" + _LEADER},
    "VERMILION_GYM": {(5, 1): "Lt. Surge" + _LEADER},
    "CELADON_GYM": {(4, 3): "Erika" + _LEADER},
    "FUCHSIA_GYM": {(4, 10): "Koga" + _LEADER},
    "SAFFRON_GYM": {(9, 8): "Sabrina" + _LEADER},
    "CINNABAR_GYM": {(3, 3): "Blaine" + _LEADER},
    "VIRIDIAN_GYM": {(2, 1): "Giovanni" + _LEADER},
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
_FURNITURE: _Names = {
    "BILLS_HOUSE": {(1, 4): "Bill's PC/computer/cell separator"},
    "VERMILION_GYM": dict.fromkeys(BIN_SQUARES, f"{BINS}/trash cans/garbage cans/trash bins"),
    "CINNABAR_GYM": dict.fromkeys(QUIZ_SQUARES, QUIZ),
}
_CENTER_PC = (13, 3)


@dataclass(frozen=True)
class Figure:
    """Somebody or something that can be talked to."""

    name: str
    map_id: int
    square: Square  # where it starts
    other_names: tuple[str, ...] = ()
    sprite: MapObject | None = None
    facing: Direction | None = None  # if it answers from one side only
    holds: tuple[str, ...] = ()  # names for what a ball holds or a person gives, which only a walkthrough knows
    is_decoy: bool = False  # it looks like an item ball and is a Pokémon, which attacks once and is then gone

    @property
    def is_item_ball(self) -> bool:
        return self.name == ITEM_BALL


@lru_cache(maxsize=1024)
def figures(facts: GameFacts, map_id: int) -> tuple[Figure, ...]:
    game_map = facts.maps[map_id]
    named = _NAMED.get(game_map.name, {}) | (_NAMED_IN_YELLOW.get(game_map.name, {}) if _is_yellow(facts) else {})
    found = [_sprite(facts, game_map, each, named.get((each.x, each.y))) for each in game_map.objects]
    for square in game_map.signs:
        name, *others = named.get(square, "lift panel" if game_map.floors else SIGN).split("/")
        found.append(Figure(name, map_id, square, tuple(others)))
    return (
        *(replace(each, holds=each.holds + _gift_names(facts, each)) for each in found),
        *_furniture(facts, game_map),
    )


def proper_names(facts: GameFacts, map_id: int) -> list[str]:
    """Those who are known by name there."""
    people = (each for each in figures(facts, map_id) if each.sprite and each.sprite.kind in ("person", "trainer"))
    return [each.name for each in people if each.name[0].isupper() and each.name not in ("Pokémon", "Rocket")]


def called(wanted: str, among: Sequence[Figure], *, by_contents: bool, mistyped: bool = False) -> list[Figure]:
    """Those that bear this very name or, failing that, one that has all its words."""

    def names(figure: Figure) -> list[Words]:
        return [words_of(name) for name in (figure.name, *figure.other_names, *(figure.holds if by_contents else ()))]

    typed = words_of(wanted)
    if mistyped:
        typed = corrected(typed, {word for figure in among for name in names(figure) for word in name})
    if not typed:
        return []
    exact = [figure for figure in among if typed in names(figure)]
    return exact or [figure for figure in among if any(typed < name for name in names(figure))]


def _is_yellow(facts: GameFacts) -> bool:
    return facts.game == "yellow"


def _sprite(facts: GameFacts, game_map: GameMap, sprite: MapObject, given: str | None) -> Figure:
    own = _YELLOW_LOOKS if _is_yellow(facts) else ()
    looks = _PRACTICE_LOOKS if facts.game == "practice" else dict(enumerate((*_RED_LOOKS, *own, *_THING_LOOKS), 1))
    look = looks.get(sprite.sprite, "person").split("/")
    if look[0] == "ball":
        # The Power Plant's Voltorb pass for item balls, and are not given away.
        look = ["ball"] if given else [ITEM_BALL, "item", *look]
    elif sprite.kind == "trainer" and not given:
        look = ["trainer", *look] if look[0].islower() and look[0] != "rival" else [*look, "trainer"]
    name, *others = [*given.split("/"), *look[: sprite.kind == "ball"]] if given else look
    holds = _contents(facts, sprite)
    is_decoy = name == ITEM_BALL and not holds and any(game_map.name in each.maps for each in FIXED_ENCOUNTERS)
    return Figure(name, game_map.id, (sprite.x, sprite.y), tuple(others), sprite, holds=holds, is_decoy=is_decoy)


def _contents(facts: GameFacts, ball: MapObject) -> tuple[str, ...]:
    return item_names(facts, item) if (item := facts.items.get(ball.item or 0)) else ()


def item_names(facts: GameFacts, item: ItemFacts) -> tuple[str, ...]:
    """Return what an item may be called, in the game's language and in English. A TM or HM also goes by its move."""
    move = facts.moves.get(item.teaches or 0)
    by_move = (move.name, move.key, f"{item.name} {move.name}", f"{item.key} {move.key}") if move else ()
    return tuple(dict.fromkeys((item.name, item.key, *by_move)))


def _gift_names(facts: GameFacts, giver: Figure) -> tuple[str, ...]:
    names: list[str] = []
    for gift in gifts(facts):
        if gift.square == giver.square and gift.map == facts.maps[giver.map_id].name:
            item = facts.item_named.get(gift.what)
            species = (each.name for each in facts.species.values() if each.key == gift.what)
            names += item_names(facts, item) if item else (gift.what, *species)
    return tuple(names)


def _furniture(facts: GameFacts, game_map: GameMap) -> Iterator[Figure]:
    center_pc = _CENTER_PC if game_map.name.endswith("POKECENTER") else None
    if pc := facts.release.story.other_pcs.get(game_map.name, center_pc):
        yield Figure(PC, game_map.id, pc, ("computer",), facing="up")
    statues = dict.fromkeys(game_map.statues, "statue/switch")
    for square, names in (_FURNITURE.get(game_map.name, {}) | statues).items():
        name, *others = names.split("/")
        yield Figure(name, game_map.id, square, tuple(others), facing=None if name == BINS else "up")
