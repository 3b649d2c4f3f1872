"""The story after the Hall of Fame: the ship, Kanto's eight badges, and Red.

The facts are from the map scripts of both disassemblies.
"""

from gen2.story.chapter import Chapter
from pokemon.facts import GameFacts
from pokemon.story.records import Showdown, StoryEvent, at, badge, find

CABINS, CAPTAINS_CABIN = "FAST_SHIP_CABINS_NNW_NNE_NE", "FAST_SHIP_CABINS_SE_SSE_CAPTAINS_CABIN"
# Each gym's badge, leader, map and square, and the event that must come first.
_GYMS = {
    "THUNDER": ("Lt. Surge", "VERMILION_GYM", (5, 2), "voyage"),
    "MARSH": ("Sabrina", "SAFFRON_GYM", (9, 8), "voyage"),
    "RAINBOW": ("Erika", "CELADON_GYM", (5, 3), "voyage"),
    "SOUL": ("Janine", "FUCHSIA_GYM", (1, 10), "voyage"),
    "CASCADE": ("Misty", "CERULEAN_GYM", (5, 3), "misty_found"),
    "BOULDER": ("Brock", "PEWTER_GYM", (5, 1), "snorlax"),
    "VOLCANO": ("Blaine", "SEAFOAM_GYM", (5, 2), "snorlax"),
    "EARTH": ("Blue", "VIRIDIAN_GYM", (5, 3), "blue_found"),
}
_BADGES = {name: badge(name, leader, gym, after) for name, (leader, gym, _, after) in _GYMS.items()}

_EVENTS = (
    find("ss_ticket", "S.S.TICKET", "Elm gives the S.S.TICKET in ELMS_LAB.", "ELMS_LAB", "champion",
         beyond=("FAST_SHIP_1F",), bars=(at("OLIVINE_PORT", (7, 15)),)),
    StoryEvent(
        "sailor_missed", "he has asked after his mate",
        "Board the ship in OLIVINE_PORT, and talk to the sailor who bars the way in FAST_SHIP_B1F.", ("FAST_SHIP_B1F",),
        ("ss_ticket",), comes=at(CABINS, (4, 26)), heard="look for my buddy|CAPTAIN will be furious",
    ),
    StoryEvent(
        "sailor_found", "the idle sailor is beaten", f"Beat the sailor at 4,26 in {CABINS}.", (CABINS,),
        ("sailor_missed",), removes=(at(CABINS, (4, 26)),), bars=(at("FAST_SHIP_B1F", (31, 6)),),
        heard="Being a sailor",
    ),
    StoryEvent(
        "voyage", "the ship has reached Kanto", f"Talk to the girl at 2,25 in {CAPTAINS_CABIN}.", (CAPTAINS_CABIN,),
        ("sailor_found",), beyond=("VERMILION_PORT", "VERMILION_CITY", "SAFFRON_CITY"),
        removes=(at(CAPTAINS_CABIN, (2, 25)),), heard="arrived in VERMILION",
    ),
    *(_BADGES[name] for name in ("THUNDER", "MARSH", "RAINBOW", "SOUL")),
    StoryEvent(
        "manager", "the Power Plant's manager has been met", "Talk to the manager in POWER_PLANT.", ("POWER_PLANT",),
        ("voyage",), heard="ruin my generator|forgive him",
    ),
    StoryEvent(
        "thief_seen", "the thief has been seen", "Go into CERULEAN_GYM, and a Rocket runs out.", ("CERULEAN_GYM",),
        ("manager",), heard="Forget you see me",
    ),
    find("machine_part", "MACHINE PART", "Find the MACHINE PART in the water at 3,8 in CERULEAN_GYM.", "CERULEAN_GYM",
         "thief_seen"),
    StoryEvent(
        "misty_found", "Misty has been found", "Walk east along ROUTE_25 to 42,7, where Misty is.", ("ROUTE_25",),
        ("thief_seen",), comes=at("CERULEAN_GYM", (5, 3)), heard="Come to CERULEAN GYM",
    ),
    _BADGES["CASCADE"],
    StoryEvent(
        "power", "the Power Plant is running", "Take the MACHINE PART to the manager in POWER_PLANT.",
        ("POWER_PLANT",), ("machine_part",), leaves=at("ROUTE_5", (17, 16)),
        heard="the missing PART|pumping the electricity",
    ),
    StoryEvent(
        "copycat", "the Copycat has told of her doll", "Talk to the Copycat in COPYCATS_HOUSE_2F.",
        ("COPYCATS_HOUSE_2F",), ("power",), heard="lost your favorite", role="side",
    ),
    find("lost_item", "LOST ITEM", "The man at 2,3 in POKEMON_FAN_CLUB gives the LOST ITEM.", "POKEMON_FAN_CLUB",
         "copycat", role="side"),
    find("pass", "PASS", "The Copycat in COPYCATS_HOUSE_2F gives the PASS for the LOST ITEM.", "COPYCATS_HOUSE_2F",
         "lost_item", role="side"),
    StoryEvent(
        "expn_card", "the EXPN CARD has been got",
        "The director in LAV_RADIO_TOWER_1F gives the EXPN CARD. It needs the radio card from RADIO_TOWER_1F's quiz.",
        ("LAV_RADIO_TOWER_1F",), ("power",), heard="radio programs here in KANTO",
    ),
    StoryEvent(
        "snorlax", "Vermilion City's Snorlax is woken",
        "Beside the Snorlax in VERMILION_CITY, tune the radio to the Poké Flute, and talk to it.", ("VERMILION_CITY",),
        ("expn_card",), beyond=("DIGLETTS_CAVE", "PEWTER_CITY", "VIRIDIAN_CITY"),
        removes=(at("VERMILION_CITY", (34, 8)), at("VICTORY_ROAD_GATE", (12, 5))),
        bars=(at("VERMILION_CITY", (35, 8), (34, 9), (35, 9)),), obstacle="a sleeping SNORLAX",
        advice="which wakes if spoken to while the radio plays the Poké Flute", heard="SNORLAX woke up",
    ),
    _BADGES["BOULDER"],
    StoryEvent(
        "blue_found", "Blue has been found", "Talk to Blue on CINNABAR_ISLAND.", ("CINNABAR_ISLAND",), ("snorlax",),
        leaves=at("CINNABAR_ISLAND", (9, 6)), comes=at("VIRIDIAN_GYM", (5, 3)), heard="come to the VIRIDIAN GYM",
    ),
    StoryEvent(
        "route_19", "ROUTE_20 has been reached from CINNABAR_ISLAND", "Surf east from CINNABAR_ISLAND.", ("ROUTE_20",),
        ("snorlax",), beyond=("ROUTE_20",), role="side",
        door=at("ROUTE_19", (3, 3), (4, 3), (5, 3), (6, 4), (2, 4), (5, 5)),
    ),
    _BADGES["VOLCANO"],
    _BADGES["EARTH"],
    StoryEvent(
        "mt_silver", "Oak has seen all sixteen badges", "Show the sixteen badges to Oak in OAKS_LAB.", ("OAKS_LAB",),
        tuple(each.key for each in _BADGES.values()), beyond=("ROUTE_28", "SILVER_CAVE_OUTSIDE"),
        leaves=at("VICTORY_ROAD_GATE", (7, 5)), heard="reach MT.SILVER",
    ),
    StoryEvent(
        "red", "Red is beaten", "Go west from VICTORY_ROAD_GATE, and beat Red in SILVER_CAVE_ROOM_3.",
        ("SILVER_CAVE_ROOM_3",), ("mt_silver",), leaves=at("SILVER_CAVE_ROOM_3", (9, 10)),
    ),
)  # fmt: skip


def chapter(_: GameFacts) -> Chapter:
    """Return this part of the story, which is the same in every release."""
    return Chapter(
        events=_EVENTS,
        showdowns=(
            *(Showdown(who, gym, square, until=_BADGES[name].key) for name, (who, gym, square, _) in _GYMS.items()),
            Showdown("Red", "SILVER_CAVE_ROOM_3", (9, 10), until="red"),
        ),
        scene_maps=("FAST_SHIP_1F", "OLIVINE_PORT", "VERMILION_PORT", "CERULEAN_GYM", "MOUNT_MOON"),
        named={
            CAPTAINS_CABIN: {(2, 25): "granddaughter/little girl", (2, 17): "grandfather/gentleman"},
            "FAST_SHIP_CABINS_SW_SSW_NW": {(7, 1): "bed"},
            "FUCHSIA_GYM": dict.fromkeys(((5, 7), (5, 11), (9, 4), (4, 2)), "trainer"),  # disguised as Janine
            "POWER_PLANT": {(14, 10): "manager"},
            "POKEMON_FAN_CLUB": {(3, 1): "chairman"},
            "LAV_RADIO_TOWER_1F": {(9, 1): "director"},
        },
    )
