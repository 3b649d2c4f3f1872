"""The story from New Bark Town to the fourth badge. The squares are from the map scripts of pret's disassemblies."""

from collections.abc import Iterator

from gen2.story import farfetchd
from gen2.story.chapter import Chapter
from pokemon.facts import GameFacts
from pokemon.story.records import Showdown, StoryEvent, at, badge, find

_LAB, _FOREST, _WELL, _FLOWER_SHOP = "ELMS_LAB", "ILEX_FOREST", "SLOWPOKE_WELL_B1F", "GOLDENROD_FLOWER_SHOP"
_FARFETCHD = "Farfetch'd"
_RIVAL = "the rival (unless he has been beaten here)"
_GYMS = (
    ("Falkner", "VIOLET_GYM", (5, 1), "zephyr_badge"),
    ("Bugsy", "AZALEA_GYM", (5, 7), "hive_badge"),
    ("Whitney", "GOLDENROD_GYM", (8, 3), "whitney"),
    ("Morty", "ECRUTEAK_GYM", (5, 1), "fog_badge"),
)


def _events(is_crystal: bool) -> Iterator[StoryEvent]:
    """Yield the events in an order in which they can be played."""
    yield StoryEvent(
        "met_elm", "Elm has been met", "Go to ELMS_LAB, and hear Elm out.", (_LAB,), heard="Pick one",
        bars=(at("NEW_BARK_TOWN", (1, 8), (1, 9)),),
    )  # fmt: skip
    yield StoryEvent(
        "starter", 'a Pokémon is taken from the table (talk_to who="starter")', "Take a starter in ELMS_LAB.", (_LAB,),
        ("met_elm",), heard="received [A-Z]+!", beyond=("ROUTE_29",),
        bars=(at(_LAB, (4, 6), (5, 6)),), bars_only_after=True,
    )  # fmt: skip
    yield StoryEvent(
        "pokedex", "Oak has given the POKéDEX", "Go to MR_POKEMONS_HOUSE, for an egg and the POKéDEX.",
        ("MR_POKEMONS_HOUSE",), ("starter",), items=("MYSTERY EGG",),
        removes=(at("MR_POKEMONS_HOUSE", (6, 5)), at("NEW_BARK_TOWN", (3, 2))),
    )  # fmt: skip
    yield StoryEvent(
        "mystery_egg", "Elm has been given the MYSTERY EGG", "Take the MYSTERY EGG to Elm in ELMS_LAB.", (_LAB,),
        ("pokedex",), heard="handed the MYSTERY EGG", beyond=("ROUTE_31", "VIOLET_CITY"),
        leaves=at("ROUTE_30", (5, 26)), removes=(at(_LAB, (5, 3)),),
    )  # fmt: skip
    yield find("flash", "HM05", "Beat the elder in SPROUT_TOWER_3F for HM05, which teaches Flash.", "SPROUT_TOWER_3F",
               "mystery_egg", role="side")  # fmt: skip
    yield badge("ZEPHYR", "Falkner", "VIOLET_GYM", "mystery_egg")
    yield StoryEvent(
        "togepi_egg", "the egg has been taken from Elm's aide",
        "Take the egg from Elm's aide in VIOLET_POKECENTER_1F, with room in the party.", ("VIOLET_POKECENTER_1F",),
        ("zephyr_badge",), heard="received EGG", beyond=("ROUTE_32_POKECENTER_1F", "UNION_CAVE_1F", "AZALEA_TOWN"),
        removes=(at("VIOLET_POKECENTER_1F", (4, 3)),), bars=(at("ROUTE_32", (18, 8)),),
    )  # fmt: skip
    yield StoryEvent(
        "kurt", "Kurt has gone to the well", "Talk to Kurt in KURTS_HOUSE.", ("KURTS_HOUSE",), ("togepi_egg",),
        heard="Hang on, SLOWPOKE", beyond=(_WELL,), leaves=at("AZALEA_TOWN", (31, 9)),
    )  # fmt: skip
    yield StoryEvent(
        "slowpoke_well", "Team Rocket has been driven out of the well", f"Beat the Rocket at 5,2 in {_WELL}.", (_WELL,),
        ("kurt",), heard="Way to go", beyond=("AZALEA_GYM",), leaves=at("AZALEA_TOWN", (10, 16)),
        removes=(at(_WELL, (16, 14)), at(_WELL, (7, 4))), brings=(at("AZALEA_TOWN", (8, 17)), at(_FOREST, (7, 28))),
    )  # fmt: skip
    yield badge("HIVE", "Bugsy", "AZALEA_GYM", "slowpoke_well")
    yield StoryEvent(
        "farfetchd", "Farfetch'd has been herded back", f'Herd Farfetch\'d in {_FOREST} (talk_to who="{_FARFETCHD}").',
        (_FOREST,), ("slowpoke_well",), comes=at(_FOREST, (5, 28)),
    )  # fmt: skip
    yield find("cut", "HM01", f"The charcoal maker in {_FOREST} gives HM01, which teaches Cut.", _FOREST, "farfetchd",
               beyond=("ROUTE_34", "GOLDENROD_CITY"),
               removes=(at(_FOREST, (5, 28)), at(_FOREST, (7, 28))))  # fmt: skip
    yield find("bicycle", "BICYCLE", "The clerk in GOLDENROD_BIKE_SHOP lends the BICYCLE.", "GOLDENROD_BIKE_SHOP",
               "cut", "hive_badge", role="side")  # fmt: skip
    yield StoryEvent(
        "whitney", "Whitney is beaten", "Beat Whitney in GOLDENROD_GYM.", ("GOLDENROD_GYM",), ("cut", "hive_badge"),
        heard="You're mean|You meanie|made WHITNEY cry",
    )  # fmt: skip
    yield StoryEvent(
        "plain_badge", "Whitney has given her badge",
        "Whitney cries once she is beaten: walk away as far as 8,5 in GOLDENROD_GYM, and talk to her again.",
        ("GOLDENROD_GYM",), ("whitney",), badge="PLAIN",
    )  # fmt: skip
    floria = ", once Floria has been spoken to by the odd tree on ROUTE_36 and again in the shop" if is_crystal else ""
    yield find("squirtbottle", "SQUIRTBOTTLE", f"The florist in {_FLOWER_SHOP} gives the SQUIRTBOTTLE{floria}.",
               _FLOWER_SHOP, "plain_badge")  # fmt: skip
    yield StoryEvent(
        "sudowoodo", "it is watered", "Talk to the odd tree on ROUTE_36, with the SQUIRTBOTTLE in the bag.",
        ("ROUTE_36",), ("squirtbottle",), heard="weird tree attacked", beyond=("ROUTE_37", "ECRUTEAK_CITY"),
        removes=(at("ROUTE_36", (35, 9)),), obstacle="an odd tree", presumed_pending=True,
        advice="which is a Pokémon that talk_to wakes if the SQUIRTBOTTLE is in the bag",
    )  # fmt: skip
    yield find("surf", "HM03", "Beat the five Kimono Girls in DANCE_THEATER, and the gentleman there gives HM03, "
               "which teaches Surf.", "DANCE_THEATER", "sudowoodo")  # fmt: skip
    if is_crystal:
        yield StoryEvent(
            "burned_tower", "the rival is beaten", "Beat the rival in BURNED_TOWER_1F.", ("BURNED_TOWER_1F",),
            ("sudowoodo",), beyond=("BURNED_TOWER_B1F",), removes=(at("BURNED_TOWER_1F", (8, 9)),),
            door=at("BURNED_TOWER_1F", (5, 4)),
        )  # fmt: skip
        yield StoryEvent(
            "beasts", "the three Pokémon under the Burned Tower have been woken",
            "Walk up to the three Pokémon, at 10,6 in BURNED_TOWER_B1F.", ("BURNED_TOWER_B1F",), ("burned_tower",),
            comes=at("BURNED_TOWER_B1F", (10, 12)), removes=(at("ECRUTEAK_GYM", (4, 14)),),
            bars=(at("ECRUTEAK_CITY", (6, 27)),), door=at("BURNED_TOWER_B1F", (3, 7)),
        )  # fmt: skip
        yield StoryEvent(
            "eusine", "he has been spoken to", "Talk to Eusine in BURNED_TOWER_B1F.", ("BURNED_TOWER_B1F",),
            ("beasts",), leaves=at("BURNED_TOWER_B1F", (10, 12)),
            door=at("BURNED_TOWER_1F", (3, 7)), role="side",
        )  # fmt: skip
    yield badge("FOG", "Morty", "ECRUTEAK_GYM", "beasts" if is_crystal else "sudowoodo")


def chapter(facts: GameFacts) -> Chapter:
    """Return this release's chapter."""
    is_crystal = facts.game == "crystal"
    named = {
        _LAB: {(6, 3): "Cyndaquil/starter", (7, 3): "Totodile/starter", (8, 3): "Chikorita/starter",
               (2, 9): "Elm's aide/scientist"},
        "CHERRYGROVE_CITY": {(32, 6): "guide/old man"},
        "MR_POKEMONS_HOUSE": {(3, 5): "Mr. Pokémon"},
        "SPROUT_TOWER_3F": {(10, 2): "elder/Li/sage"},
        "VIOLET_POKECENTER_1F": {(4, 3): "Elm's aide/scientist"},
        _WELL: {(5, 2): "Rocket/ringleader"},
        "AZALEA_TOWN": {(11, 10): "rival"},
        _FOREST: {(5, 28): "charcoal maker", (7, 28): "apprentice/boy", **dict.fromkeys(farfetchd.STOPS, _FARFETCHD)},
        _FLOWER_SHOP: {(2, 4): "florist/woman", (5, 6): "Floria/girl"},
        "ROUTE_35_GOLDENROD_GATE": {(0, 4): "Randy/guard/officer"},
        "ROUTE_36": {(35, 9): "odd tree/Sudowoodo", (33, 12): "Floria/girl"},
        "BURNED_TOWER_1F": {(12, 12): "Eusine"},
        "BURNED_TOWER_B1F": {(10, 12): "Eusine"},
        **{gym: {square: f"{leader}/gym leader"} for leader, gym, square, _ in _GYMS},
    }  # fmt: skip
    in_tower = Showdown(_RIVAL, "BURNED_TOWER_1F", triggers=((11, 9),), until="burned_tower")
    return Chapter(
        events=tuple(_events(is_crystal)),
        showdowns=(
            *(Showdown(leader, gym, square, until=event) for leader, gym, square, event in _GYMS),
            Showdown(_RIVAL, "AZALEA_TOWN", triggers=((5, 10), (5, 11)), after="slowpoke_well", until="farfetchd"),
            *([in_tower] if is_crystal else []),
        ),
        named=named,
        puzzles={_FARFETCHD: farfetchd.Herding},
        scene_maps=("PLAYERS_HOUSE_1F", _LAB, "MR_POKEMONS_HOUSE", "ECRUTEAK_POKECENTER_1F", "BURNED_TOWER_1F",
                    "ECRUTEAK_GYM"),
    )  # fmt: skip
