"""Gets on the bicycle when a route is long enough to be worth it."""

from itertools import takewhile

from common.errors import BadInput
from pokemon.menus.items import use_item
from pokemon.menus.refresh import refresh
from pokemon.navigation.abilities import Abilities, Need
from pokemon.navigation.errands import ERRAND_BUDGET_FRAMES
from pokemon.navigation.legs import Leg, Route
from pokemon.navigation.walker import delay_frames
from pokemon.session import PokemonSession
from pokemon.world.chart import chart

BICYCLE = Need("", 0, item="BICYCLE")
MIN_STEPS = 75  # each saves half of its 17 frames, and the menus take up to 600
MIN_STEPS_TO_LOOK = 150  # for a bicycle that may not be there
MAX_DELAY_FRAMES = 16  # with a later picture, a corner is overshot more often than the speed makes up for


def should_ride(session: PokemonSession, route: Route) -> bool:
    """Return whether the route is worth the bicycle and the player has one. It may open the bag to check."""

    def is_ridden(leg: Leg) -> bool:
        on_land = leg.move.kind not in ("surf", "fly", "dig", "rope", "push")
        there = chart(session.facts, leg.move.start.map_id)
        is_allowed = there.outdoors or there.tileset.bicycle or there.map.environment in ("cave", "gate")
        return on_land and not leg.rough and is_allowed

    player, story = session.seen.player, session.story
    if not player or player.riding or not story.plot.events or delay_frames(session) > MAX_DELAY_FRAMES:
        return False
    steps = sum(1 for _ in takewhile(is_ridden, route))
    if session.seen.bag is None and steps >= MIN_STEPS_TO_LOOK and story.happened("bicycle") is not False:
        refresh(session, party=False, moves=False, card=False)
    return steps >= MIN_STEPS and Abilities(session.facts, session.seen).has(BICYCLE)


def mount(session: PokemonSession) -> bool:
    """Use the bicycle from the bag, and return whether that worked."""
    session.budget.allow(ERRAND_BUDGET_FRAMES)
    try:
        return use_item(session, "BICYCLE").done
    except BadInput:  # the bag was remembered wrongly
        return False
