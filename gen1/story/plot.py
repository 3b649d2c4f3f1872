"""The events of Kanto's story: what shows that each has happened, what it opens, and how it is brought about.

An event happens once and stays so. Its signs are seen, not read, so they hold in every language.
"""

from dataclasses import replace

from gen1.story.cast import QUIZ_SQUARES
from pokemon.facts import GameFacts, Square
from pokemon.story.records import StoryEvent, at, badge, find


def _snorlax(route: int, square: Square) -> StoryEvent:
    name = f"ROUTE_{route}"
    how = f"Stand next to Snorlax on {name}, and use the POKé FLUTE."
    return StoryEvent(
        f"snorlax_{route}", "it is woken", how, (name,), ("poke_flute",), leaves=at(name, square), role="side",
        obstacle="a sleeping SNORLAX", advice="which the POKé FLUTE wakes from the next square", presumed_pending=True,
    )  # fmt: skip


def _quiz(number: int, block: Square) -> StoryEvent:
    x, y = QUIZ_SQUARES[number - 1]
    condition = f'the quiz at {x},{y} is answered (talk_to who="quiz") or the trainer beside it is beaten'
    how = "Answer the quiz machines in CINNABAR_GYM."
    door = at("CINNABAR_GYM", block)
    return StoryEvent(f"quiz_{number}", condition, how, ("CINNABAR_GYM",), ("secret_key",), door=door, role="side")


_SAFFRON_GATES = (
    at("ROUTE_5_GATE", (3, 3), (4, 3)),
    at("ROUTE_6_GATE", (3, 2), (4, 2)),
    at("ROUTE_7_GATE", (3, 3), (3, 4)),
    at("ROUTE_8_GATE", (2, 3), (2, 4)),
)
_DRINKS = ("FRESH WATER", "SODA POP", "LEMONADE")
_LAB = ("OAKS_LAB",)

# In an order in which they can be played.
_RED = (
    StoryEvent(
        "met_oak", "Oak has been met", "Set out for ROUTE_1, and Oak will stop you.", ("PALLET_TOWN",),
        comes=at("OAKS_LAB", (5, 2)),
    ),
    StoryEvent(
        "starter", 'a Pokémon is taken from the table (talk_to who="starter")', "Take a starter in OAKS_LAB.", _LAB,
        ("met_oak",), beyond=("ROUTE_1",), leaves=at("OAKS_LAB", (6, 3), (7, 3), (8, 3)),
        bars=(at("OAKS_LAB", (4, 6), (5, 6)),), bars_only_after=True,
    ),
    StoryEvent(
        "parcel", "the parcel has been got", "Go into VIRIDIAN_MART, whose clerk has a parcel for Oak.",
        ("VIRIDIAN_MART",), ("starter",), items=("OAK's PARCEL",), beyond=("VIRIDIAN_MART",),
    ),
    StoryEvent(
        "pokedex", "Oak has given the POKéDEX", "Take the parcel to Oak in OAKS_LAB.", _LAB, ("parcel",),
        beyond=("ROUTE_2", "PEWTER_CITY"), leaves=at("OAKS_LAB", (2, 1), (3, 1)),
        removes=(at("VIRIDIAN_CITY", (18, 9)),), bars=(at("VIRIDIAN_CITY", (19, 9)),), obstacle="a sleeping man",
    ),
    badge("BOULDER", "Brock", "PEWTER_GYM", "pokedex"),
    StoryEvent(
        "fossil", "one of the two is taken", "Beat the Super Nerd in MT_MOON_B2F, and take a fossil.",
        ("MT_MOON_B2F",), ("boulder_badge",), items=("DOME FOSSIL", "HELIX FOSSIL"), beyond=("CERULEAN_CITY",),
        removes=(at("MT_MOON_B2F", (12, 6), (13, 6)),), obstacle="a fossil",
        advice='which talk_to with who="Dome Fossil" or "Helix Fossil" may clear',
    ),
    badge("CASCADE", "Misty", "CERULEAN_GYM", "fossil"),
    StoryEvent(
        "ss_ticket", "Bill has been helped",
        "In BILLS_HOUSE talk to Bill, then to Bill's PC, then to Bill again for the S.S.TICKET.", ("BILLS_HOUSE",),
        ("fossil",), items=("S.S.TICKET",), beyond=("VERMILION_CITY",), leaves=at("CERULEAN_CITY", (27, 12)),
    ),
    find("cut", "HM01", "The captain in SS_ANNE_CAPTAINS_ROOM gives HM01, which teaches Cut.",
         "SS_ANNE_CAPTAINS_ROOM", "ss_ticket"),
    StoryEvent(
        "bins", 'both switches in the bins are found (talk_to who="bins")', "Search the bins in VERMILION_GYM.",
        ("VERMILION_GYM",), ("cut",), door=at("VERMILION_GYM", (2, 2)),
    ),
    badge("THUNDER", "Lt. Surge", "VERMILION_GYM", "bins"),
    find("bike_voucher", "BIKE VOUCHER", "The chairman in POKEMON_FAN_CLUB gives a BIKE VOUCHER.",
         "POKEMON_FAN_CLUB", "ss_ticket", role="side"),
    find("bicycle", "BICYCLE", "The clerk in BIKE_SHOP gives the BICYCLE for a BIKE VOUCHER.", "BIKE_SHOP",
         "bike_voucher", role="side"),
    badge("RAINBOW", "Erika", "CELADON_GYM", "cut"),
    StoryEvent(
        "drink", "a guard is given a drink",
        "Buy a drink from a vending machine on CELADON_MART_ROOF, and carry it through a gate to SAFFRON_CITY.",
        tuple(site.map for site in _SAFFRON_GATES), ("ss_ticket",), beyond=("SAFFRON_CITY",), bars=_SAFFRON_GATES,
        passes=_DRINKS, how_with_pass="Carry the {item} through a gate to SAFFRON_CITY.",
    ),
    find("fly", "HM02", "The girl in ROUTE_16_FLY_HOUSE gives HM02, which teaches Fly.", "ROUTE_16_FLY_HOUSE", "cut",
         role="side"),
    StoryEvent(
        "poster_guard", "he is beaten", "Beat the Rocket who guards the poster in GAME_CORNER.", ("GAME_CORNER",),
        ("cut",), leaves=at("GAME_CORNER", (9, 5)),
    ),
    StoryEvent(
        "poster", 'the switch behind the poster is pressed (talk_to who="poster")',
        "Look at the poster in GAME_CORNER.", ("GAME_CORNER",), ("poster_guard",), beyond=("ROCKET_HIDEOUT_B1F",),
        door=at("GAME_CORNER", (8, 2)),
    ),
    StoryEvent(
        "lift_key", "the LIFT KEY has been got",
        "Beat the Rocket at 11,2 in ROCKET_HIDEOUT_B4F, talk to him again, and pick up the LIFT KEY.",
        ("ROCKET_HIDEOUT_B4F",), ("poster",), items=("LIFT KEY",),
    ),
    StoryEvent(
        "hideout_exit", "the Rocket at 28,18, on the lift's side of it, is beaten",
        "Take the lift to ROCKET_HIDEOUT_B1F, and beat the Rocket there.", ("ROCKET_HIDEOUT_B1F",), ("poster",),
        door=at("ROCKET_HIDEOUT_B1F", (12, 8)), role="side",
    ),
    StoryEvent(
        "hideout_guards", "the Rockets at 23,12 and 26,12 are beaten",
        "Take the lift to ROCKET_HIDEOUT_B4F, and beat the Rockets at 23,12 and 26,12.", ("ROCKET_HIDEOUT_B4F",),
        ("lift_key",), door=at("ROCKET_HIDEOUT_B4F", (12, 5)),
    ),
    StoryEvent(
        "silph_scope", "the SILPH SCOPE has been got",
        "Beat Giovanni in ROCKET_HIDEOUT_B4F, and pick up the SILPH SCOPE.", ("ROCKET_HIDEOUT_B4F",),
        ("hideout_guards",), items=("SILPH SCOPE",), removes=(at("ROCKET_HIDEOUT_B4F", (25, 3)),),
    ),
    StoryEvent(
        "marowak", "the ghost is beaten", "Carry the SILPH SCOPE up to POKEMON_TOWER_7F, past the ghost.",
        ("POKEMON_TOWER_6F",), ("silph_scope",), beyond=("POKEMON_TOWER_7F",),
        bars=(at("POKEMON_TOWER_6F", (10, 16)),), passes=("SILPH SCOPE",),
    ),
    StoryEvent(
        "mr_fuji", "Mr. Fuji has been rescued", "Talk to Mr. Fuji in POKEMON_TOWER_7F.", ("POKEMON_TOWER_7F",),
        ("marowak",), beyond=("SILPH_CO_1F",), leaves=at("SAFFRON_CITY", (18, 22)),
        comes=at("MR_FUJIS_HOUSE", (3, 1)), removes=(at("POKEMON_TOWER_7F", (10, 3)),),
    ),
    find("poke_flute", "POKé FLUTE", "Mr. Fuji gives the POKé FLUTE in MR_FUJIS_HOUSE.", "MR_FUJIS_HOUSE", "mr_fuji"),
    _snorlax(12, (10, 62)),
    _snorlax(16, (26, 10)),
    badge("SOUL", "Koga", "FUCHSIA_GYM", "poke_flute"),
    find("gold_teeth", "GOLD TEETH", "Pick up the GOLD TEETH in SAFARI_ZONE_WEST.", "SAFARI_ZONE_WEST", "poke_flute"),
    find("surf", "HM03", "The attendant in SAFARI_ZONE_SECRET_HOUSE gives HM03, which teaches Surf.",
         "SAFARI_ZONE_SECRET_HOUSE", "poke_flute"),
    find("strength", "HM04", "The warden in WARDENS_HOUSE gives HM04, which teaches Strength, for his GOLD TEETH.",
         "WARDENS_HOUSE", "gold_teeth"),
    find("card_key", "CARD KEY", "Pick up the CARD KEY in SILPH_CO_5F.", "SILPH_CO_5F", "drink", "mr_fuji"),
    StoryEvent(
        "silph_freed", "Giovanni has been driven out of Silph Co.", "Beat Giovanni in SILPH_CO_11F.",
        ("SILPH_CO_11F",), ("card_key",), items=("MASTER BALL",), beyond=("SAFFRON_GYM",),
        leaves=at("SAFFRON_CITY", (34, 4)),
        removes=(at("SAFFRON_CITY", (7, 6), (13, 12)), at("SILPH_CO_11F", (6, 9))),
    ),
    badge("MARSH", "Sabrina", "SAFFRON_GYM", "silph_freed"),
    find("secret_key", "SECRET KEY", "Pick up the SECRET KEY in POKEMON_MANSION_B1F.", "POKEMON_MANSION_B1F", "surf",
         "soul_badge"),
    *(_quiz(number, block) for number, block in enumerate(((9, 3), (6, 3), (6, 6), (3, 8), (2, 6), (2, 3)), 1)),
    badge("VOLCANO", "Blaine", "CINNABAR_GYM", "secret_key"),
    badge("EARTH", "Giovanni", "VIRIDIAN_GYM", "cascade_badge", "thunder_badge", "rainbow_badge", "marsh_badge",
          "volcano_badge"),
    StoryEvent(
        "champion", "the League has been won",
        "Go to INDIGO_PLATEAU_LOBBY, then beat Lorelei, Bruno, Agatha, Lance and the Champion in a row.",
        ("CHAMPIONS_ROOM",), ("earth_badge", "strength"), beyond=("HALL_OF_FAME", "CERULEAN_CAVE_1F"),
        leaves=at("CERULEAN_CITY", (4, 12)),
    ),
)  # fmt: skip

# The fields that differ in Yellow. Jessie and James stand in for the hideout's guards, and there is no door.
_YELLOW: dict[str, dict[str, object]] = {
    "starter": {"how": "Take the ball on the table in OAKS_LAB.", "leaves": at("OAKS_LAB", (7, 3))},
    "lift_key": {"how": "Beat the Rocket at 11,2 in ROCKET_HIDEOUT_B4F, and pick up the LIFT KEY."},
    "hideout_guards": {"door": None, "role": "side"},
}

# Doors that shut again after a defeat, and so are no events.
LEAGUE_DOORS = {
    "LORELEIS_ROOM": "Lorelei is beaten",
    "BRUNOS_ROOM": "Bruno is beaten",
    "AGATHAS_ROOM": "Agatha is beaten",
    "LANCES_ROOM": "the League has been won or lost",
}


def events(facts: GameFacts) -> tuple[StoryEvent, ...]:
    """Return this release's events. The practice cartridge has none."""
    changes = _YELLOW if facts.game == "yellow" else {}
    kanto = _RED if "PALLET_TOWN" in facts.map_named else ()
    return tuple(replace(each, **changes.get(each.key, {})) for each in kanto)  # type: ignore[arg-type]
