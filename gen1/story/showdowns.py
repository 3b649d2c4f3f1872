"""The hard battles of the story, and the word or step that starts each.

The squares are from the map scripts of pret/pokered and pret/pokeyellow, which agree on them.
"""

from gen1.story.cast import GYMS
from pokemon.story.records import Showdown

_RIVAL = "the rival (unless he has been beaten here)"
_ROUTE_22 = ((29, 4), (29, 5))
SHOWDOWNS = (
    *(Showdown(leader, gym, square, until=f"{badge}_badge") for leader, gym, square, badge, _ in GYMS),
    Showdown(_RIVAL, "ROUTE_22", triggers=_ROUTE_22, after="pokedex", until="boulder_badge"),
    Showdown(_RIVAL, "CERULEAN_CITY", triggers=((20, 6), (21, 6)), until="ss_ticket"),
    Showdown(_RIVAL, "SS_ANNE_2F", triggers=((36, 8), (37, 8)), until="cut"),
    Showdown(_RIVAL, "POKEMON_TOWER_2F", (14, 5), ((15, 5), (14, 6)), until="marowak"),
    Showdown(_RIVAL, "SILPH_CO_7F", (3, 7), ((3, 2), (3, 3)), until="silph_freed"),
    Showdown(_RIVAL, "ROUTE_22", triggers=_ROUTE_22, after="earth_badge", until="champion"),
    Showdown("Giovanni", "ROCKET_HIDEOUT_B4F", (25, 3), until="silph_scope"),
    Showdown("Giovanni", "SILPH_CO_11F", (6, 9), ((6, 13), (7, 12)), until="silph_freed"),
    Showdown("Lorelei", "LORELEIS_ROOM", (5, 2), on_entry=True),
    Showdown("Bruno", "BRUNOS_ROOM", (5, 2)),
    Showdown("Agatha", "AGATHAS_ROOM", (5, 2)),
    Showdown("Lance", "LANCES_ROOM", (6, 1), ((5, 1), (6, 2))),
    Showdown("the Champion", "CHAMPIONS_ROOM", on_entry=True),
)
