"""The walkthrough: what the story wants next, and where a thing lies. The setting `hints` allows it."""

from autopilot.navigation.abilities import Need
from autopilot.watcher import Watcher
from autopilot.world.sightings import home, is_there
from gen1.facts import GameFacts
from gen1.story.cast import Figure, called, figures
from gen1.story.plot import GIFTS, StoryEvent
from gen1.story.spelling import corrected, words_of
from hal.errors import BadInput

MOST_PLACES = 8


def story_so_far(watcher: Watcher) -> dict[str, list[str]]:
    """What is known to have happened and, with hints, what is known to be next. Badges are told apart."""
    story = watcher.surveyor.story
    events = [each for each in story.plot.events.values() if not each.badge]
    due = [each for each in events if all(story.happened(key) is not False for key in each.after)]
    lists = {
        "happened": [each.key for each in events if story.happened(each.key)],
        "not_yet": [each.key for each in due if watcher.hints and story.happened(each.key) is False],
    }
    return {name: keys for name, keys in lists.items() if keys}


def what_is_next(watcher: Watcher) -> str:
    story = watcher.surveyor.story
    if not story.plot.events:
        return "There is no walkthrough for this game."
    to_do = [each for each in story.plot.events.values() if each.role == "main" and not story.happened(each.key)]
    if not to_do:
        return "The League has been won. CERULEAN_CAVE_1F is open now."
    if watcher.seen.badges is None and story.happened(to_do[0].key) is None:
        return f"{_advice(watcher, to_do[0])} refresh_state reads the badges and the bag, which tell more."
    return _advice(watcher, to_do[0])


def where_is(watcher: Watcher, wanted: str) -> str:
    facts = watcher.facts
    everyone = [each for map_id in facts.maps for each in figures(facts, map_id)]
    for mistyped in (False, True):
        key = _item_key(facts, wanted, mistyped=mistyped)
        if key and (advice := _how_to_get(watcher, key)):
            return advice
        if found := called(key or wanted, everyone, by_contents=True, mistyped=mistyped and not key):
            return _places(watcher, found)
        if key:
            return f"No ball holds {key}, and the story does not give it. It may be sold, won or hidden."
    raise BadInput(f"The walkthrough knows no item, TM's move or person called {wanted!r}.")


def how_to_meet(watcher: Watcher, need: Need) -> str | None:
    """For a way that is closed."""
    story, facts = watcher.surveyor.story, watcher.facts
    if not watcher.hints:
        return None
    if need.event:
        event = story.plot.events[need.event]
        advice = _first_step(watcher, event)
        is_told_already = advice == event.how and not event.passes and facts.maps[need.map_id].name in event.scenes
        return None if is_told_already else advice
    machine = need.move and _item_key(facts, need.move, mistyped=False)
    badges = (facts.field_badges.get(need.move or ""), *need.badges)
    for event in story.plot.events.values():
        if (need.item or machine) in event.items and not story.happened(event.key):
            return _first_step(watcher, event)
    lacking = (each for each in story.plot.events.values() if each.badge and each.badge in badges)
    return next((_first_step(watcher, each) for each in lacking if story.happened(each.key) is False), None)


def _first_step(watcher: Watcher, event: StoryEvent) -> str:
    story = watcher.surveyor.story
    earlier = (each for each in story.plot.events.values() if each.key in story.plot.earlier[event.key])
    first = next((each for each in earlier if story.happened(each.key) is False), None)
    doubted = (story.plot.events[key] for key in event.after if story.happened(key) is None)
    if not first and not event.items and not event.badge:
        first = next((each for each in doubted if each.items), None)
    return f"{event.how} First: {_advice(watcher, first)}" if first else event.how


def _advice(watcher: Watcher, event: StoryEvent) -> str:
    if watcher.surveyor.story.happened(event.key) is False or event.badge:
        return event.how
    return f"{event.how.rstrip('.')}, unless that is done."


def _how_to_get(watcher: Watcher, key: str) -> str | None:
    events = watcher.surveyor.story.plot.events.values()
    event = next((each for each in events if key in each.items), None)
    gift = GIFTS.get(key) if events else None
    return gift or (_first_step(watcher, event) if event else None)


def _item_key(facts: GameFacts, wanted: str, *, mistyped: bool) -> str | None:
    """The English name of the item that is called so, or that teaches a move that is."""
    keys = {words_of(name): item.key for name, item in facts.item_named.items()}
    for item in facts.items.values():
        if move := facts.moves.get(item.teaches or 0):
            keys |= dict.fromkeys((words_of(move.name), words_of(move.key)), item.key)
    typed = words_of(wanted)
    return keys.get(corrected(typed, frozenset().union(*keys)) if mistyped else typed) if typed else None


def _places(watcher: Watcher, found: list[Figure]) -> str:
    left = dict.fromkeys(home(each) for each in found if is_there(watcher, each) is not False)
    if not left:
        return f"It was in {watcher.facts.maps[found[0].map_id].name}, and is not there now."
    places = [f"{watcher.facts.maps[spot.map_id].name} {spot.x},{spot.y}" for spot in left]
    more = f", and {len(places) - MOST_PLACES} more" if len(places) > MOST_PLACES else ""
    return f"At {'; '.join(places[:MOST_PLACES])}{more}."
