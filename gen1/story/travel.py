"""Where Fly, Dig and the Escape Rope work and lead, where the Safari Zone's rules hold, and which lifts are locked."""

from typing import NamedTuple

from pokemon.facts import GameFacts, Square

# Where the player comes down. Dig, the Escape Rope and a blackout lead to the one by the nurse who last healed.
LANDINGS: dict[str, Square] = {
    "PALLET_TOWN": (5, 6),
    "VIRIDIAN_CITY": (23, 26),
    "PEWTER_CITY": (13, 26),
    "CERULEAN_CITY": (19, 18),
    "LAVENDER_TOWN": (3, 6),
    "VERMILION_CITY": (11, 4),
    "CELADON_CITY": (41, 10),
    "FUCHSIA_CITY": (19, 28),
    "CINNABAR_ISLAND": (11, 12),
    "INDIGO_PLATEAU": (9, 6),
    "SAFFRON_CITY": (9, 30),
    "ROUTE_4": (11, 6),
    "ROUTE_10": (11, 20),
}
TOWNS = tuple(name for name in LANDINGS if not name.startswith("ROUTE"))  # Fly reaches those that have been visited
# An event that cannot have happened without a visit to the town.
SIGNS_OF_VISIT = {
    "PALLET_TOWN": "starter",
    "VIRIDIAN_CITY": "parcel",
    "PEWTER_CITY": "boulder_badge",
    "CERULEAN_CITY": "cascade_badge",
    "LAVENDER_TOWN": "marowak",
    "VERMILION_CITY": "cut",
    "CELADON_CITY": "rainbow_badge",
    "FUCHSIA_CITY": "soul_badge",
    "CINNABAR_ISLAND": "secret_key",
    "INDIGO_PLATEAU": "champion",
    "SAFFRON_CITY": "card_key",
}
HOME = "PALLET_TOWN"
HALL_OF_FAME = "HALL_OF_FAME"
SAFARI_GATE = "SAFARI_ZONE_GATE"
# What the story needs from the Safari Zone, by event: its name, and the map and square where it is had.
SAFARI_PRIZES = {
    "surf": ("HM03", "SAFARI_ZONE_SECRET_HOUSE", (3, 3)),
    "gold_teeth": ("GOLD TEETH", "SAFARI_ZONE_WEST", (19, 7)),
}
LULLABY_CENTER = "PEWTER_POKECENTER"  # its Jigglypuff sings Yellow's Pikachu to sleep
SHIP, DOCK, HARBOUR = "SS_ANNE_1F", "VERMILION_DOCK", "VERMILION_CITY"


class LockedLift(NamedTuple):
    key: str  # the item that its panel needs
    open_floor: str  # the floor from which it can be entered without


LOCKED_LIFTS = {"ROCKET_HIDEOUT_ELEVATOR": LockedLift("LIFT KEY", "ROCKET_HIDEOUT_B2F")}

_ESCAPE_TILESETS = ("FOREST", "CEMETERY", "CAVERN", "FACILITY", "INTERIOR")
_NO_ESCAPE = ("AGATHAS_ROOM", "BILLS_HOUSE", "POKEMON_FAN_CLUB")  # Red lets one dig out of the last two, and Yellow not


def can_escape_from(facts: GameFacts, map_id: int) -> bool:
    game_map = facts.maps[map_id]
    return facts.tilesets[game_map.tileset].name in _ESCAPE_TILESETS and game_map.name not in _NO_ESCAPE


def can_ride_in(facts: GameFacts, map_id: int) -> bool:
    tileset = facts.tilesets[facts.maps[map_id].tileset]
    return tileset.bicycle or tileset.outdoors


def in_safari_zone(facts: GameFacts, map_id: int) -> bool:
    name = facts.maps[map_id].name
    return name.startswith("SAFARI_ZONE") and name != SAFARI_GATE


def landing_by(facts: GameFacts, center: int) -> str | None:
    """The outdoor map that this nurse's room opens on."""
    outside = (facts.map_named[name] for name in LANDINGS if name in facts.map_named)
    return next((each.name for each in outside if any(warp.to_map == center for warp in each.warps)), None)
