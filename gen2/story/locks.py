"""Team Rocket's locked doors, and what opens each. The facts are from the map scripts of both disassemblies."""

from gen2.story.league import second_grunt
from pokemon.facts import GameFacts
from pokemon.story.locks import Lock, Press

_OFFICE, _TRANSMITTER = "TEAM_ROCKET_BASE_B3F", "TEAM_ROCKET_BASE_B2F"
_SWITCH_ROOM = "GOLDENROD_UNDERGROUND_SWITCH_ROOM_ENTRANCES"
_SWITCHES = ((16, 1), (10, 1), (2, 1))  # numbers 1 to 3
# The shutters that stand open after switches 3, 2 and 1 in that order, as they do after the emergency switch.
_SHUTTERS = ((1, 3), (5, 5), (8, 5), (3, 3), (3, 4), (6, 5), (6, 6), (9, 5), (9, 6))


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
    return (
        Lock(_OFFICE, ((5, 4),), ((*passwords, Press(_OFFICE, (10, 9), "up")),)),
        Lock(_TRANSMITTER, ((7, 6),), ((murkrow, Press(_TRANSMITTER, (14, 12), "up")),)),
        Lock("GOLDENROD_UNDERGROUND", ((9, 3),), ((Press("GOLDENROD_UNDERGROUND", (18, 6), "up"),),), "BASEMENT KEY"),
        Lock(_SWITCH_ROOM, _SHUTTERS, ((emergency,), (*all_off, *in_order))),
        Lock("RADIO_TOWER_3F", ((7, 1), (7, 2)), ((Press("RADIO_TOWER_3F", (14, 2), "up"),),), "CARD KEY"),
    )
