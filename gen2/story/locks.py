"""Team Rocket's locked doors, the ship and the train. The facts are from the map scripts of both disassemblies."""

from itertools import permutations

from gen2.story.kanto import CABINS, CAPTAINS_CABIN
from gen2.story.league import second_grunt
from pokemon.facts import GameFacts
from pokemon.story.locks import Lock, Press
from pokemon.story.records import at

_OFFICE, _TRANSMITTER = "TEAM_ROCKET_BASE_B3F", "TEAM_ROCKET_BASE_B2F"
_SWITCH_ROOM = "GOLDENROD_UNDERGROUND_SWITCH_ROOM_ENTRANCES"
_SWITCHES = ((16, 1), (10, 1), (2, 1))  # numbers 1 to 3
# The shutters that stand open after switches 3, 2 and 1 in that order, as they do after the emergency switch.
_SHUTTERS = ((1, 3), (5, 5), (8, 5), (3, 3), (3, 4), (6, 5), (6, 6), (9, 5), (9, 6))

_STATIONS = ("GOLDENROD_MAGNET_TRAIN_STATION", "SAFFRON_MAGNET_TRAIN_STATION")
_ABOARD = (at("FAST_SHIP_1F", (25, 3)),)
# The first voyage ends when the girl is found, and any other after a sleep.
_VOYAGE = (
    Press("FAST_SHIP_B1F", (30, 6), "up", until="sailor_missed"),
    Press(CABINS, (4, 26), until="sailor_found"),
    Press(CAPTAINS_CABIN, (2, 25), until="voyage"),
    Press("FAST_SHIP_CABINS_SW_SSW_NW", (7, 2)),
    Press("FAST_SHIP_1F", (25, 2), "up"),
)
_RIDES = (
    *(Lock(start, ((Press(start, (9, 9), "up"),),), "PASS", ends=(at(end, (9, 10)),))
      for start, end in permutations(_STATIONS)),
    Lock("OLIVINE_PORT", ((Press("OLIVINE_PORT", (6, 15), "down"),),), "S.S.TICKET", ends=_ABOARD,
         gangway=(7, 23), days=("Monday", "Friday"), daily_until="voyage"),
    Lock("VERMILION_PORT", ((Press("VERMILION_PORT", (6, 11), "down"),),), "S.S.TICKET", ends=_ABOARD,
         gangway=(7, 17), days=("Wednesday", "Sunday")),
    Lock("FAST_SHIP_1F", (_VOYAGE,), ends=(at("OLIVINE_PORT", (7, 22)), at("VERMILION_PORT", (7, 16))),
         gangway=(25, 1)),
)  # fmt: skip


def locks(facts: GameFacts) -> tuple[Lock, ...]:
    """Return this release's locks."""
    passwords = (
        Press(_OFFICE, (21, 7), until="first_password"),
        Press(_OFFICE, second_grunt(facts), until="second_password"),
    )
    murkrow = Press(_OFFICE, (7, 2), until="voice_password")
    # What a switch does depends on the others, so all are first turned off.
    all_off = (Press(_SWITCH_ROOM, square, "up", yes_to="it OFF") for square in _SWITCHES)
    in_order = (Press(_SWITCH_ROOM, square, "up", yes_to="it ON") for square in reversed(_SWITCHES))
    emergency = Press(_SWITCH_ROOM, (20, 11), yes_to="it ON")
    basement, card_slot = Press("GOLDENROD_UNDERGROUND", (18, 6), "up"), Press("RADIO_TOWER_3F", (14, 2), "up")
    return (
        Lock(_OFFICE, ((*passwords, Press(_OFFICE, (10, 9), "up")),), blocks=((5, 4),)),
        Lock(_TRANSMITTER, ((murkrow, Press(_TRANSMITTER, (14, 12), "up")),), blocks=((7, 6),)),
        Lock(basement.map, ((basement,),), "BASEMENT KEY", ((9, 3),)),
        Lock(_SWITCH_ROOM, ((emergency,), (*all_off, *in_order)), blocks=_SHUTTERS),
        Lock(card_slot.map, ((card_slot,),), "CARD KEY", ((7, 1), (7, 2))),
        *_RIDES,
    )
