"""Kanto's places: where Fly and Dig lead and work, the maps' other names, and where cut scenes start."""

from pokemon.facts import GameFacts

# The towns that Fly reaches: where the player comes down, and an event that cannot happen without a visit.
_TOWNS = {
    "PALLET_TOWN": ((5, 6), "starter"),
    "VIRIDIAN_CITY": ((23, 26), "parcel"),
    "PEWTER_CITY": ((13, 26), "boulder_badge"),
    "CERULEAN_CITY": ((19, 18), "cascade_badge"),
    "LAVENDER_TOWN": ((3, 6), "marowak"),
    "VERMILION_CITY": ((11, 4), "cut"),
    "CELADON_CITY": ((41, 10), "rainbow_badge"),
    "FUCHSIA_CITY": ((19, 28), "soul_badge"),
    "CINNABAR_ISLAND": ((11, 12), "secret_key"),
    "INDIGO_PLATEAU": ((9, 6), "champion"),
    "SAFFRON_CITY": ((9, 30), "card_key"),
}
TOWNS = {name: event for name, (_, event) in _TOWNS.items()}
# Dig, the Escape Rope and a blackout lead to the landing by the nurse who last healed.
LANDINGS = {name: square for name, (square, _) in _TOWNS.items()} | {"ROUTE_4": (11, 6), "ROUTE_10": (11, 20)}
MAP_ALIASES = {
    "REDS_HOUSE_1F": ("home", "my house", "player's house", "Mom's house"),
    "REDS_HOUSE_2F": ("bedroom", "my room"),
    "BLUES_HOUSE": ("rival's house",),
    "BILLS_HOUSE": ("sea cottage",),
    "ROUTE_24": ("Nugget Bridge",),
    "ROUTE_17": ("Cycling Road",),
    "ROUTE_4": ("outside Mt. Moon",),
    "VERMILION_DOCK": ("Vermilion harbor", "Vermilion port", "harbor", "port"),
    "SS_ANNE_1F": ("ship",),
    "SS_ANNE_CAPTAINS_ROOM": ("captain's cabin", "S.S. Anne captain's cabin"),
    "GAME_CORNER": ("casino", "Rocket Game Corner"),
    "ROCKET_HIDEOUT_B1F": ("Team Rocket hideout",),
    "SAFARI_ZONE_CENTER": ("Safari Zone", "safari"),
    "POKEMON_MANSION_1F": ("burnt mansion",),
    "INDIGO_PLATEAU_LOBBY": ("Pokémon League", "league", "Indigo Plateau Center", "Indigo Center", "Indigo Mart"),
    "LORELEIS_ROOM": ("Elite Four", "Elite 4"),
    "CERULEAN_CAVE_1F": ("unknown dungeon",),
}
# Scenes that no trainer or checkpoint gives away.
SCENE_MAPS = (
    "OAKS_LAB", "VIRIDIAN_MART", "MUSEUM_1F", "SAFARI_ZONE_GATE", "POKEMON_TOWER_5F", "POKEMON_TOWER_6F",
    "VERMILION_DOCK", "LANCES_ROOM", "CHAMPIONS_ROOM", "HALL_OF_FAME", "MR_FUJIS_HOUSE",
)  # fmt: skip

_ESCAPE_TILESETS = ("FOREST", "CEMETERY", "CAVERN", "FACILITY", "INTERIOR")
_NO_ESCAPE = ("AGATHAS_ROOM", "BILLS_HOUSE", "POKEMON_FAN_CLUB")  # Red lets one dig out of the last two, and Yellow not


def escape_maps(facts: GameFacts) -> set[int]:
    """Return the maps on which Dig and the Escape Rope work."""
    dungeons = (each for each in facts.maps.values() if facts.tilesets[each.tileset].name in _ESCAPE_TILESETS)
    return {each.id for each in dungeons if each.name not in _NO_ESCAPE}
