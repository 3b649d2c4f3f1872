"""The hard battles of the story, and the word or step that starts each.

The squares are from the map scripts of pret/pokered and pret/pokeyellow, which agree on them.
"""

from functools import lru_cache
from typing import NamedTuple

from gen1.story.plot import MapSquare
from pokemon.facts import GameFacts, Square


class Showdown(NamedTuple):
    opponent: str
    map: str
    person: Square | None = None  # where the opponent stands, if a word starts it
    triggers: tuple[Square, ...] = ()  # the squares on which it starts by itself
    on_entry: bool = False  # there is no way back from entering the map
    after: str | None = None  # the event that has to come first
    until: str | None = None  # an event that proves it over. Without one it can be fought again, as the League can

    @property
    def key(self) -> str:
        """The name of the fact that it has been fought."""
        return f"fought {self.map} before {self.until}"


def _leader(name: str, gym: str, square: Square, badge: str) -> Showdown:
    return Showdown(name, gym, square, until=f"{badge}_badge")


_RIVAL = "the rival (unless he has been beaten here)"
_ROUTE_22 = ((29, 4), (29, 5))
_SHOWDOWNS = (
    _leader("Brock", "PEWTER_GYM", (4, 1), "boulder"),
    _leader("Misty", "CERULEAN_GYM", (4, 2), "cascade"),
    _leader("Lt. Surge", "VERMILION_GYM", (5, 1), "thunder"),
    _leader("Erika", "CELADON_GYM", (4, 3), "rainbow"),
    _leader("Koga", "FUCHSIA_GYM", (4, 10), "soul"),
    _leader("Sabrina", "SAFFRON_GYM", (9, 8), "marsh"),
    _leader("Blaine", "CINNABAR_GYM", (3, 3), "volcano"),
    _leader("Giovanni", "VIRIDIAN_GYM", (2, 1), "earth"),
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


class Showdowns:
    """One game's showdowns, by what starts them. The practice cartridge has none."""

    def __init__(self, facts: GameFacts) -> None:
        self.by_word: dict[MapSquare, Showdown] = {}
        self.by_step: dict[MapSquare, list[Showdown]] = {}
        self.by_entry: dict[int, Showdown] = {}
        for each in (each for each in _SHOWDOWNS if each.map in facts.map_named):
            map_id = facts.map_named[each.map].id
            if each.person:
                self.by_word[map_id, *each.person] = each
            if each.on_entry:
                self.by_entry[map_id] = each
            for square in each.triggers:
                self.by_step.setdefault((map_id, *square), []).append(each)


@lru_cache(maxsize=4)
def showdowns(facts: GameFacts) -> Showdowns:
    return Showdowns(facts)
