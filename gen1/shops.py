"""What each shop counter and vending machine sells."""

from pokemon.facts import GameFacts, Square
from pokemon.story.records import Counter

_TILL = (0, 5)  # where a Poké Mart's clerk stands
_DRINKS = "FRESH WATER, SODA POP, LEMONADE"
_MACHINE_MAP = "CELADON_MART_ROOF"

_Stock = dict[tuple[str, Square], str]
# By map and square, in the order of the shop's own list. The tests compare these with each ROM.
_STOCK: _Stock = {
    ("VIRIDIAN_MART", _TILL): "POKé BALL, ANTIDOTE, PARLYZ HEAL, BURN HEAL",
    ("PEWTER_MART", _TILL): "POKé BALL, POTION, ESCAPE ROPE, ANTIDOTE, BURN HEAL, AWAKENING, PARLYZ HEAL",
    ("CERULEAN_MART", _TILL): "POKé BALL, POTION, REPEL, ANTIDOTE, BURN HEAL, AWAKENING, PARLYZ HEAL",
    ("VERMILION_MART", _TILL): "POKé BALL, SUPER POTION, ICE HEAL, AWAKENING, PARLYZ HEAL, REPEL",
    ("LAVENDER_MART", _TILL): (
        "GREAT BALL, SUPER POTION, REVIVE, ESCAPE ROPE, SUPER REPEL, ANTIDOTE, BURN HEAL, ICE HEAL, PARLYZ HEAL"
    ),
    ("CELADON_MART_2F", (5, 3)): (
        "GREAT BALL, SUPER POTION, REVIVE, SUPER REPEL, ANTIDOTE, BURN HEAL, ICE HEAL, AWAKENING, PARLYZ HEAL"
    ),
    ("CELADON_MART_2F", (6, 3)): "TM32, TM33, TM02, TM07, TM37, TM01, TM05, TM09, TM17",
    ("CELADON_MART_4F", (5, 7)): "POKé DOLL, FIRE STONE, THUNDERSTONE, WATER STONE, LEAF STONE",
    ("CELADON_MART_5F", (5, 3)): "X ACCURACY, GUARD SPEC., DIRE HIT, X ATTACK, X DEFEND, X SPEED, X SPECIAL",
    ("CELADON_MART_5F", (6, 3)): "HP UP, PROTEIN, IRON, CARBOS, CALCIUM",
    (_MACHINE_MAP, (10, 1)): _DRINKS,
    (_MACHINE_MAP, (11, 1)): _DRINKS,
    (_MACHINE_MAP, (12, 2)): _DRINKS,
    ("FUCHSIA_MART", _TILL): "ULTRA BALL, GREAT BALL, SUPER POTION, REVIVE, FULL HEAL, SUPER REPEL",
    ("CINNABAR_MART", _TILL): "ULTRA BALL, GREAT BALL, HYPER POTION, MAX REPEL, ESCAPE ROPE, FULL HEAL, REVIVE",
    ("SAFFRON_MART", _TILL): "GREAT BALL, HYPER POTION, MAX REPEL, ESCAPE ROPE, FULL HEAL, REVIVE",
    ("INDIGO_PLATEAU_LOBBY", _TILL): "ULTRA BALL, GREAT BALL, FULL RESTORE, MAX POTION, FULL HEAL, REVIVE, MAX REPEL",
}
_IN_JAPAN: _Stock = {("CELADON_MART_5F", (6, 3)): "PROTEIN, IRON, CARBOS, CALCIUM"}
_DIFFERENCES: dict[str, _Stock] = {
    "yellow": {
        ("VIRIDIAN_MART", _TILL): "POKé BALL, POTION, ANTIDOTE, PARLYZ HEAL, BURN HEAL",
        ("CERULEAN_MART", _TILL): "POKé BALL, POTION, ESCAPE ROPE, REPEL, ANTIDOTE, BURN HEAL, AWAKENING, PARLYZ HEAL",
        ("FUCHSIA_MART", _TILL): "ULTRA BALL, GREAT BALL, HYPER POTION, REVIVE, FULL HEAL, SUPER REPEL",
    },
    "red-jp": _IN_JAPAN,
    "green-jp": _IN_JAPAN,
}


def counters(facts: GameFacts) -> tuple[Counter, ...]:
    """Return every counter of the game. A game with other maps than Kanto's has none."""
    return tuple(
        Counter(facts.map_named[name].id, square, tuple(items.split(", ")), machine=name == _MACHINE_MAP)
        for (name, square), items in (_STOCK | _DIFFERENCES.get(facts.game, {})).items()
        if name in facts.map_named
    )
