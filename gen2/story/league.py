"""The story from Ecruteak City to the Hall of Fame. The facts are from the map scripts of both disassemblies."""

from gen2.story.chapter import Chapter
from pokemon.facts import GameFacts, Square
from pokemon.story.records import Showdown, StoryEvent, at, badge, find

_LIGHTHOUSE, _LAKE = "OLIVINE_LIGHTHOUSE_6F", "LAKE_OF_RAGE"
_B2F, _B3F = "TEAM_ROCKET_BASE_B2F", "TEAM_ROCKET_BASE_B3F"
_SWITCH_ROOM, _WAREHOUSE = "GOLDENROD_UNDERGROUND_SWITCH_ROOM_ENTRANCES", "GOLDENROD_UNDERGROUND_WAREHOUSE"
_ELITE_FOUR = ("Will", "Koga", "Bruno", "Karen")
# Each gym's leader, map, square, and the event of beating them.
_GYMS = (
    ("Chuck", "CIANWOOD_GYM", (4, 1), "storm_badge"),
    ("Jasmine", "OLIVINE_GYM", (5, 3), "mineral_badge"),
    ("Pryce", "MAHOGANY_GYM", (5, 3), "glacier_badge"),
    ("Clair", "BLACKTHORN_GYM_1F", (5, 3), "clair"),
)


def second_grunt(facts: GameFacts) -> Square:
    """Return the square of the Rocket who knows the second password."""
    return 5, 14 if facts.game == "crystal" else 15


def _password(key: str, who: str, heard: str, *after: str) -> StoryEvent:
    how = f"Hear the password from {who} in {_B3F}."
    return StoryEvent(key, "its password is known", how, (_B3F,), after, heard=heard)


def _door(key: str, condition: str, how: str, scene: str, block: Square, *after: str) -> StoryEvent:
    return StoryEvent(key, condition, how, (scene,), after, door=at(scene, block))


def _events(facts: GameFacts) -> tuple[StoryEvent, ...]:
    x, y = second_grunt(facts)
    trial, place = (
        ("Surf through DRAGONS_DEN_B1F to DRAGON_SHRINE, and answer the elder's five questions.", "DRAGON_SHRINE")
        if facts.game == "crystal"
        else ("Surf through DRAGONS_DEN_B1F, and pick up the DRAGON FANG.", "DRAGONS_DEN_B1F")
    )
    return (
        find("strength", "HM04", "The sailor in OLIVINE_CAFE gives HM04, which teaches Strength.", "OLIVINE_CAFE",
             "sudowoodo"),
        StoryEvent(
            "amphy_sick", "Jasmine has asked for medicine", f"Talk to Jasmine in {_LIGHTHOUSE}.", (_LIGHTHOUSE,),
            ("sudowoodo",), heard="get some medicine",
        ),
        find("secretpotion", "SECRETPOTION", "The pharmacist in CIANWOOD_PHARMACY gives the SECRETPOTION.",
             "CIANWOOD_PHARMACY", "amphy_sick", "surf", "fog_badge"),
        badge("STORM", "Chuck", "CIANWOOD_GYM", "strength", "surf", "plain_badge", "fog_badge"),
        find("fly", "HM02", "Chuck's wife, outside his gym in CIANWOOD_CITY, gives HM02, which teaches Fly.",
             "CIANWOOD_CITY", "storm_badge"),
        StoryEvent(
            "amphy_cured", "Amphy is cured", f"Take the SECRETPOTION to Jasmine in {_LIGHTHOUSE}.", (_LIGHTHOUSE,),
            ("secretpotion",), leaves=at(_LIGHTHOUSE, (8, 8)), comes=at("OLIVINE_GYM", (5, 3)),
            heard="return to the GYM",
        ),
        badge("MINERAL", "Jasmine", "OLIVINE_GYM", "amphy_cured"),
        StoryEvent(
            "red_gyarados", "the red Gyarados has been met", f"Surf to the red Gyarados in {_LAKE}, and battle it.",
            (_LAKE,), ("surf", "fog_badge"), items=("RED SCALE",), removes=(at(_LAKE, (18, 22)),),
            comes=at(_LAKE, (21, 28)), heard="RED SCALE",
        ),
        StoryEvent(
            "lance", "Lance has been promised help", f"Agree to help Lance, on the shore in {_LAKE}.", (_LAKE,),
            ("red_gyarados",), removes=(at(_LAKE, (21, 28)),), heard="be waiting for you",
        ),
        StoryEvent(
            "hideout_found", "Lance has been met in this shop", "Go into MAHOGANY_MART_1F, and Lance finds the stairs.",
            ("MAHOGANY_MART_1F",), ("lance",), beyond=("TEAM_ROCKET_BASE_B1F", _B2F, _B3F),
            door=at("MAHOGANY_MART_1F", (3, 1)), heard="stairs are right here",
        ),
        _password("first_password", "the Rocket at 21,7, once she is beaten,", "room is SLOWPOKETAIL", "hideout_found"),
        _password("second_password", f"the Rocket at {x},{y}, once he is beaten,", "RATICATE TAIL", "hideout_found"),
        _door("office_door", "it is given both passwords", f"Press A at the door at 10,9 in {_B3F}.", _B3F, (5, 4),
              "first_password", "second_password"),
        _password("voice_password", "the Murkrow at 7,2", "HAIL GIOVANNI", "office_door"),
        _door("transmitter_door", "it is given the password", f"Press A at the door at 14,12 in {_B2F}.", _B2F, (7, 6),
              "voice_password"),
        StoryEvent(
            "hideout_executive", "their executive is beaten", f"Go through the door at 14,12 in {_B2F}, and win.",
            (_B2F,), ("transmitter_door",), removes=(at(_B2F, (25, 13)),), heard="hideout is done for",
        ),
        StoryEvent(
            "whirlpool", "Team Rocket's hideout has been shut down",
            f"Battle the three Electrode on the left in {_B2F}. Lance then gives HM06, which teaches Whirlpool.",
            (_B2F,), ("hideout_executive",), items=("HM06",), beyond=("MAHOGANY_GYM",),
            leaves=at("MAHOGANY_TOWN", (6, 14)), brings=(at(_LAKE, (30, 23)),),
            removes=(at("ROUTE_43_GATE", (2, 4)), at(_B2F, (7, 5), (7, 7), (7, 9))),
        ),
        badge("GLACIER", "Pryce", "MAHOGANY_GYM", "whirlpool"),
        StoryEvent(
            "tower_seized", "seven badges are won", "With the seventh badge won, step outside for Elm's call.",
            (*(gym for _, gym, *_ in _GYMS[:3]), "CIANWOOD_CITY", "OLIVINE_CITY", "MAHOGANY_TOWN"),
            ("storm_badge", "mineral_badge", "glacier_badge"), beyond=("RADIO_TOWER_3F", "ROUTE_44"),
            removes=(at("MAHOGANY_TOWN", (19, 8)), at("RADIO_TOWER_2F", (0, 1))),
            brings=(at("RADIO_TOWER_1F", (14, 1)),), bars=(at("MAHOGANY_TOWN", (19, 8), (19, 9)),),
            heard="radio broadcasts",
        ),
        find("basement_key", "BASEMENT KEY", "Beat the false director in RADIO_TOWER_5F for the BASEMENT KEY.",
             "RADIO_TOWER_5F", "tower_seized"),
        StoryEvent(
            "basement_door", "it is unlocked", "Unlock the door at 18,6 in GOLDENROD_UNDERGROUND.",
            ("GOLDENROD_UNDERGROUND",), ("basement_key",), door=at("GOLDENROD_UNDERGROUND", (9, 3)),
            heard="KEY opened the door|door is open",
        ),
        find("card_key", "CARD KEY", f"The director in {_WAREHOUSE} gives the CARD KEY. The shutters before it open "
             "to switches 3, 2 and 1, in that order.", _WAREHOUSE, "basement_door",
             door=at("GOLDENROD_DEPT_STORE_B1F", (8, 2))),
        _door("card_slot", "the CARD KEY is put in its slot", "Put the CARD KEY in the slot at 14,2 in RADIO_TOWER_3F.",
              "RADIO_TOWER_3F", (7, 2), "card_key"),
        StoryEvent(
            "tower_freed", "Team Rocket has been driven out of the Radio Tower",
            "Go up from the shutter in RADIO_TOWER_3F, and beat the executive at 13,5 in RADIO_TOWER_5F.",
            ("RADIO_TOWER_5F",), ("card_slot",), items=("CLEAR BELL", "RAINBOW WING", "SILVER WING"),
            beyond=("BLACKTHORN_GYM_1F",), leaves=at("BLACKTHORN_CITY", (18, 12)),
            comes=at("BLACKTHORN_CITY", (19, 12)), brings=(at("RADIO_TOWER_2F", (1, 1)), at("MAHOGANY_TOWN", (12, 8))),
            removes=(at("RADIO_TOWER_1F", (14, 1)), at("GOLDENROD_CITY", (4, 16), (28, 20))),
        ),
        find("waterfall", "HM07", "Pick up HM07, which teaches Waterfall, in ICE_PATH_1F.", "ICE_PATH_1F",
             "tower_seized"),
        StoryEvent(
            "clair", "Clair is beaten", "Beat Clair in BLACKTHORN_GYM_1F.", ("BLACKTHORN_GYM_1F",), ("tower_freed",),
            beyond=("DRAGONS_DEN_1F", "DRAGONS_DEN_B1F"), leaves=at("BLACKTHORN_CITY", (20, 2)),
            comes=at("BLACKTHORN_CITY", (21, 2)), heard="won't admit this",
        ),
        StoryEvent(
            "rising_badge", "eight badges are won", trial, (place,), ("clair",),
            badge="RISING", bars=(at("VICTORY_ROAD_GATE", (10, 11)),),
        ),
        find("master_ball", "MASTER BALL", "Elm gives a MASTER BALL in ELMS_LAB.", "ELMS_LAB", "rising_badge",
             role="side"),
        StoryEvent(
            "champion", "the League has been won",
            "Go east from NEW_BARK_TOWN to INDIGO_PLATEAU_POKECENTER_1F, then beat Will, Koga, Bruno, Karen and Lance "
            "in a row.", ("LANCES_ROOM",), ("rising_badge", "waterfall"), beyond=("HALL_OF_FAME",),
            leaves=at("OLIVINE_PORT", (7, 15)), comes=at("OLIVINE_PORT", (6, 15)),
        ),
    )  # fmt: skip


def chapter(facts: GameFacts) -> Chapter:
    """Return this part of a release's story."""
    rival, executive = "the rival (unless he has been beaten here)", "a Rocket executive"
    rooms = {name: f"{name.upper()}S_ROOM" for name in _ELITE_FOUR}
    crystal = facts.game == "crystal"
    return Chapter(
        events=_events(facts),
        showdowns=(
            *(Showdown(leader, gym, square, until=event) for leader, gym, square, event in _GYMS),
            Showdown(executive, _B3F, triggers=((10, 8), (11, 8)), until="voice_password"),
            Showdown(executive, _B2F, triggers=((14, 11), (15, 11)), until="hideout_executive"),
            Showdown(executive, "RADIO_TOWER_5F", triggers=((0, 3),), until="basement_key"),
            Showdown(rival, _SWITCH_ROOM, triggers=((19, 4), (19, 5)), until="card_key"),
            Showdown(executive, "RADIO_TOWER_5F", triggers=((16, 5),), until="tower_freed"),
            Showdown(rival, "VICTORY_ROAD", triggers=((12, 8), (13, 8)), until="champion"),
            *(Showdown(name, room, (5, 7), on_entry=name == "Will") for name, room in rooms.items()),
            Showdown("Lance", "LANCES_ROOM", (5, 3 if crystal else 2), ((4, 5), (5, 5))),
        ),
        named={
            _LIGHTHOUSE: {(9, 8): "Amphy/Ampharos"},
            "OLIVINE_CAFE": {(4, 3): "Strength sailor"},
            "CIANWOOD_CITY": {(10, 46): "Chuck's wife"},
            "CIANWOOD_PHARMACY": {(2, 3): "pharmacist/clerk"},
            _LAKE: {(18, 22): "red Gyarados"},
            _B2F: {**dict.fromkeys(((7, 5), (7, 7), (7, 9)), "Electrode"), (14, 12): "door"},
            _B3F: {(7, 2): "Murkrow", (10, 9): "door"},
            "TEAM_ROCKET_BASE_B1F": {(19, 11): "secret switch"},
            "RADIO_TOWER_3F": {(14, 2): "card slot"},
            "RADIO_TOWER_4F": {(14, 6): "Mary"},
            "RADIO_TOWER_5F": {(3, 6): "director"},
            "GOLDENROD_UNDERGROUND": {(18, 6): "basement door"},
            _SWITCH_ROOM: {(16, 1): "switch 1", (10, 1): "switch 2", (2, 1): "switch 3", (20, 11): "emergency switch"},
            _WAREHOUSE: {(12, 8): "director"},
            "DRAGONS_DEN_B1F": {(35, 16): "Dragon Fang"},
        },
        scene_maps=(
            "ROUTE_43_GATE",
            "MAHOGANY_MART_1F",
            _B3F,
            "DRAGON_SHRINE",
            *rooms.values(),
            "LANCES_ROOM",
            "HALL_OF_FAME",
        ),
        league_doors={
            **{room: f"{name} is beaten" for name, room in rooms.items()},
            "LANCES_ROOM": "the League has been won or lost",
        },
    )
