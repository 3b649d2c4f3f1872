"""The pack's pockets, the field moves, and what the games' scripts give, take and heal without saying how much."""

from pokemon.menus.rules import Holding, MenuRules

TAKES_ITEMS = {
    "ELMS_LAB": ("MYSTERY EGG",),
    "MR_POKEMONS_HOUSE": ("RED SCALE",),
    "ROUTE_39_BARN": ("BERRY",),
    "OLIVINE_LIGHTHOUSE_6F": ("SECRETPOTION",),
    "POWER_PLANT": ("MACHINE PART",),
    "COPYCATS_HOUSE_2F": ("LOST ITEM",),
    "GOLDENROD_POKECENTER_1F": ("EON MAIL",),
    "ILEX_FOREST": ("GS BALL",),
}
_MAPS: dict[Holding, str] = {
    "bag": """
        KURTS_HOUSE MAHOGANY_TOWN GOLDENROD_GAME_CORNER CELADON_GAME_CORNER_PRIZE_ROOM RADIO_TOWER_2F BATTLE_TOWER_1F
        DAY_CARE ELMS_LAB""",
    "money": """
        MAHOGANY_TOWN GOLDENROD_GAME_CORNER CELADON_GAME_CORNER GOLDENROD_UNDERGROUND DAY_CARE
        ROUTE_39_FARMHOUSE ROUTE_43_GATE""",
    "party": """
        GOLDENROD_GAME_CORNER CELADON_GAME_CORNER_PRIZE_ROOM MANIAS_HOUSE MOVE_DELETERS_HOUSE DRAGON_SHRINE
        ROUTE_35_NATIONAL_PARK_GATE ROUTE_36_NATIONAL_PARK_GATE BATTLE_TOWER_1F""",
    "health": """
        CHERRYGROVE_CITY ELMS_LAB MR_POKEMONS_HOUSE SLOWPOKE_WELL_B1F TEAM_ROCKET_BASE_B2F ROUTE_26_HEAL_HOUSE
        FAST_SHIP_CABINS_NNW_NNE_NE FAST_SHIP_CABINS_SW_SSW_NW SILVER_CAVE_ROOM_3 HALL_OF_FAME""",
}

RULES = MenuRules(
    pockets={"items": 20, "balls": 12, "key_items": 25, "machines": 57},
    field_moves=(
        *MenuRules.field_moves, "WHIRLPOOL", "WATERFALL", "ROCK SMASH", "HEADBUTT", "SWEET SCENT", "MILK DRINK",
    ),
    gap_frames=60,
    summary_turns=2,
    named_boxes=True,
    catching_restores_pp=False,
    badges_on_card=8,
    repeating_moves=("THRASH", "PETAL DANCE", "OUTRAGE", "ROLLOUT", "BIDE"),
    untold={
        name: tuple(part for part, maps in _MAPS.items() if name in maps.split())
        for name in " ".join(_MAPS.values()).split()
    },
)  # fmt: skip
