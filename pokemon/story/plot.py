"""Indexes a game's story events and hard battles by the sprites, doors and squares that they concern."""

from functools import lru_cache

from pokemon.facts import GameFacts, Swap
from pokemon.observation import Place
from pokemon.story.records import Showdown, Site, StoryEvent
from pokemon.story.rules import story_tables


class Plot:
    """One game's events and hard battles, looked up by key and by place. The practice cartridge has none."""

    def __init__(self, facts: GameFacts) -> None:
        self._facts = facts
        self.events = {each.key: each for each in story_tables(facts).events}
        self.earlier: dict[str, frozenset[str]] = {}  # all that must come before each event
        self.removed_by: dict[Place, StoryEvent] = {}
        self.brought_by: dict[Place, StoryEvent] = {}
        self.barred_by: dict[Place, StoryEvent] = {}
        self._doors: dict[tuple[int, int, int], StoryEvent] = {}  # by map and block
        self._ranks: dict[str, int] = {}
        self._flagged: dict[int | None, list[Place]] = {}
        for game_map in facts.maps.values():
            for sprite in (each for each in game_map.objects if each.flag is not None):
                self._flagged.setdefault(sprite.flag, []).append(Place(game_map.id, sprite.x, sprite.y))
        for rank, event in enumerate(self.events.values()):
            self._ranks.update(dict.fromkeys((event.key, event.key.upper(), event.badge or "", *event.items), rank))
            self.earlier[event.key] = frozenset(event.after).union(*(self.earlier[key] for key in event.after))
            self.removed_by.update(dict.fromkeys(self._sprites(event.leaves, *event.removes), event))
            self.brought_by.update(dict.fromkeys(self._sprites(event.comes, *event.brings), event))
            self.barred_by.update(dict.fromkeys(self.squares(*event.bars), event))
            self._doors.update(dict.fromkeys(self.squares(event.door), event))
        self.showdown_by_word: dict[Place, Showdown] = {}
        self.showdowns_by_step: dict[Place, list[Showdown]] = {}
        self.showdown_by_entry: dict[int, Showdown] = {}
        for each in (each for each in story_tables(facts).showdowns if each.map in facts.map_named):
            map_id = facts.map_named[each.map].id
            if each.person:
                self.showdown_by_word[Place(map_id, *each.person)] = each
            if each.on_entry:
                self.showdown_by_entry[map_id] = each
            for square in each.triggers:
                self.showdowns_by_step.setdefault(Place(map_id, *square), []).append(each)

    def squares(self, *sites: Site | None) -> list[Place]:
        return [Place(self._facts.map_named[site.map].id, x, y) for site in sites if site for x, y in site.squares]

    def _sprites(self, *sites: Site | None) -> list[Place]:
        """Return these places, and those of all the sprites that share an event flag with the first sprite on each."""
        places = self.squares(*sites)
        for spot in tuple(places):
            flags = (each.flag for each in self._facts.maps[spot.map_id].objects if (each.x, each.y) == spot.square)
            places += self._flagged.get(next(flags, None), ())
        return places

    def rank_of(self, *wanted: str | None) -> int:
        """Return the index, in story order, of the latest of these events, items, badges or field moves."""
        return max((self._ranks.get(name, 0) for name in wanted if name), default=0)

    def opener(self, map_id: int, door: Swap) -> StoryEvent | None:
        """Return the event that opens this door, if any."""
        return self._doors.get((map_id, door.block_x, door.block_y))


@lru_cache(maxsize=4)
def plot(facts: GameFacts) -> Plot:
    return Plot(facts)
