"""The places of Johto and Kanto: where Fly leads, and the maps' other names."""

# The towns that Fly reaches: where the player comes down, and an event that cannot happen without a visit.
_TOWNS = {
    "NEW_BARK_TOWN": ((13, 6), "starter"),
    "CHERRYGROVE_CITY": ((29, 4), "pokedex"),
    "VIOLET_CITY": ((31, 26), "zephyr_badge"),
    "AZALEA_TOWN": ((15, 10), "kurt"),
    "GOLDENROD_CITY": ((15, 28), "plain_badge"),
    "ECRUTEAK_CITY": ((23, 28), "fog_badge"),
    "OLIVINE_CITY": ((13, 22), "strength"),
    "CIANWOOD_CITY": ((23, 44), "secretpotion"),
    "MAHOGANY_TOWN": ((15, 14), "red_gyarados"),
    "LAKE_OF_RAGE": ((21, 29), "red_gyarados"),
    "BLACKTHORN_CITY": ((21, 30), "clair"),
    "SILVER_CAVE_OUTSIDE": ((23, 20), "red"),
    "ROUTE_23": ((9, 6), "champion"),  # Indigo Plateau
    "VERMILION_CITY": ((9, 6), "voyage"),
    "SAFFRON_CITY": ((9, 30), "marsh_badge"),
    "CELADON_CITY": ((29, 10), "rainbow_badge"),
    "FUCHSIA_CITY": ((19, 28), "soul_badge"),
    "CERULEAN_CITY": ((19, 22), "thief_seen"),
    "LAVENDER_TOWN": ((5, 6), "expn_card"),
    "PEWTER_CITY": ((13, 26), "boulder_badge"),
    "VIRIDIAN_CITY": ((23, 26), "earth_badge"),
    "PALLET_TOWN": ((5, 6), "mt_silver"),
    "CINNABAR_ISLAND": ((11, 12), "blue_found"),
}
TOWNS = {name: event for name, (_, event) in _TOWNS.items()}
LANDINGS = {name: square for name, (square, _) in _TOWNS.items()} | {"ROUTE_32": (11, 74), "ROUTE_10_NORTH": (11, 2)}
MAP_ALIASES = {
    "PLAYERS_HOUSE_1F": ("home", "my house", "player's house", "Mom's house"),
    "PLAYERS_HOUSE_2F": ("bedroom", "my room"),
    "ELMS_LAB": ("lab", "Prof. Elm's lab"),
    "EARLS_POKEMON_ACADEMY": ("school",),
    "DARK_CAVE_VIOLET_ENTRANCE": ("Dark Cave",),
    "RUINS_OF_ALPH_OUTSIDE": ("Ruins of Alph",),
    "GOLDENROD_DEPT_STORE_1F": ("Goldenrod department store", "Goldenrod mart"),
    "CELADON_DEPT_STORE_1F": ("Celadon department store", "Celadon mart"),
    "GOLDENROD_UNDERGROUND": ("Goldenrod tunnel",),
    "DANCE_THEATER": ("dance theatre", "Ecruteak dance hall"),
    "TIN_TOWER_1F": ("Bell Tower",),
    "ROUTE_39_FARMHOUSE": ("Moomoo Farm",),
    "CIANWOOD_PHARMACY": ("Cianwood mart",),
    "MOUNT_MORTAR_1F_OUTSIDE": ("Mt. Mortar",),
    "TEAM_ROCKET_BASE_B1F": ("Rocket hideout", "Team Rocket hideout", "Rocket HQ"),
    "INDIGO_PLATEAU_POKECENTER_1F": ("Indigo Plateau", "Pokémon League", "league", "Indigo Mart"),
    "WILLS_ROOM": ("Elite Four", "Elite 4"),
    "FAST_SHIP_1F": ("ship", "S.S. Aqua"),
    "SILVER_CAVE_OUTSIDE": ("Mt. Silver",),
}
