"""The `train` and `hunt` tools: fight wild Pokémon to gain levels, or look for a species and catch it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from autopilot.result import Result, Stop
from autopilot.resuming import resuming_from
from common.errors import BadInput
from hal.interface import FRAMES_PER_SECOND
from pokemon.battle.autoplay import play_out
from pokemon.battle.catcher import Catcher, balls_allowed, balls_held
from pokemon.battle.encounters import RODS, TIMES, Habitat, encounter_method, where_to_look
from pokemon.battle.new_moves import waiting_offer
from pokemon.battle.party import lead_slot
from pokemon.battle.pilot import Pilot
from pokemon.battle.policy_file import resolve_name
from pokemon.battle.steps import COMMAND_SCREENS, await_decision
from pokemon.dialogue.confirmed_presses import likely_map
from pokemon.facts import GameFacts, GameMap
from pokemon.menus.party import reorder_party, slot_of
from pokemon.menus.refresh import refresh
from pokemon.navigation.control import regain_control
from pokemon.navigation.intents import map_by_name
from pokemon.session import PokemonSession
from pokemon.world.view import standing

ANY_BALL = "any"
LENT_BALLS = {"SAFARI": "SAFARI BALL", "BUG_CONTEST": "PARK BALL"}  # by a word of the map's name
MAX_ENCOUNTERS = 400  # the rarest Pokémon is one in 85, and is missed this often once in a hundred hunts
MAX_ESCAPES_IN_A_ROW = 12
# The budget at speed 0, in game time. One level takes up to a quarter of an hour of it.
LOCK_STEP_TRIP_FRAMES = round(2 * 60 * 60 * FRAMES_PER_SECOND)


@dataclass
class _Trip:
    """The progress of a `train` or `hunt` call, kept so that a repeated call can resume."""

    named_map: GameMap | None
    habitat: Habitat | None = None
    stopped_on: int | None = None  # the map where the last call ended
    first_slot: int | None = None  # of the one in training, before it was given the lead
    battles: int = 0
    escapes: int = 0  # the latest battles in a row that training ran from
    catcher: Catcher | None = None


def train(
    session: PokemonSession,
    level: int,
    pokemon: str | None = None,
    where: str = "land",
    map_name: int | str | None = None,
) -> Result:
    """Fight wild Pokémon until a member, by default the lead, reaches `level`.

    It leads the party meanwhile, and is switched out for a stronger member where it would lose.
    """
    way = encounter_method(session.facts, where)
    policy = session.adviser.policy.model_copy(update={"switch": "better"})
    with _trip(session, map_name, "train", level, pokemon, way) as trip:
        party = session.seen.party
        if pokemon and party and trip.first_slot is None and all(each.species or each.egg for each in party):
            slot_of(session, party, pokemon)  # a wrong name is refused before a battle under way is fought
        while True:
            if session.seen.scene == "battle" or waiting_offer(session):
                pilot = Pilot(session, flee=False, training=policy)
                play_out(session, pilot).or_stop()
                trip.battles += 1
                trip.escapes = trip.escapes + 1 if pilot.has_tried_to_run else 0
            regain_control(session, "fight")
            if trip.first_slot is None:
                slot = _trainee(session, pokemon)
                if _level(session, slot) >= level:
                    return Result("no_effect", f"It is at level {_level(session, slot)} already.", cause="not_needed")
                _habitat(session, trip, way)
                _swap_with_lead(session, slot)
                trip.first_slot = slot
            if _level(session, 0) >= level:
                _swap_with_lead(session, trip.first_slot)
                return Result(details={"battles": trip.battles})
            if trip.escapes >= MAX_ESCAPES_IN_A_ROW:
                _swap_with_lead(session, trip.first_slot)
                reason = f"Nobody in the party could beat any of the last {trip.escapes} Pokémon. Train elsewhere."
                return Result("blocked", reason, {"battles": trip.battles}, cause="outmatched")
            _habitat(session, trip, way).find_battle()


def hunt(
    session: PokemonSession,
    species: Sequence[str],
    where: str = "land",
    ball: str | None = None,
    map_name: int | str | None = None,
) -> Result:
    """Look for one of these species, running from all others, and catch it.

    With no `ball`, stop at the battle's menu.
    """
    facts, way = session.facts, encounter_method(session.facts, where)
    wanted = frozenset(_dex_number(facts, name) for name in species)
    ball_key = ball and _ball_key(facts, ball)
    with _trip(session, map_name, "hunt", wanted, way, ball_key) as trip:
        if session.seen.screen in COMMAND_SCREENS and not _is_wanted(session, wanted):
            trip.catcher = None  # the agent has ended that battle, and this is another
        while trip.battles < MAX_ENCOUNTERS:
            if session.seen.scene != "battle" and not trip.catcher:
                regain_control(session, "run")
                habitat = _habitat(session, trip, way, wanted)
                if ball_key:
                    _require_balls(session, ball_key, habitat)
                habitat.find_battle()
            if not trip.catcher and _is_wanted(session, wanted):
                if not ball_key:
                    return Result(details={"battles": trip.battles + 1})
                trip.catcher = Catcher(session, None if ball_key == ANY_BALL else ball_key)
            play_out(session, trip.catcher or Pilot(session, flee=True)).or_stop()
            trip.battles += 1
            if trip.catcher and trip.catcher.has_caught:
                regain_control(session, "run")
                return Result(details={"battles": trip.battles, "caught": trip.catcher.enemy_name})
            trip.catcher = None
    return Result("no_effect", f"It was not among {MAX_ENCOUNTERS} wild Pokémon. Try elsewhere.", cause="not_here")


@contextmanager
def _trip(session: PokemonSession, map_name: int | str | None, *errand: object) -> Iterator[_Trip]:
    """Yield the progress record of a `train` or `hunt` call, resuming an unfinished one or starting a new one.

    If the agent has changed map since the last call, the hunting ground is chosen afresh.
    """
    named = None if map_name is None else map_by_name(session, map_name)
    errand = (*errand, named and named.id)
    if not session.real_time:
        session.budget.allow(LOCK_STEP_TRIP_FRAMES)
    with resuming_from(session, errand, lambda: _Trip(named), outlasts_interruptions=True) as trip:
        if None not in (trip.stopped_on, session.seen.map_id) and trip.stopped_on != session.seen.map_id:
            trip.habitat = trip.first_slot = trip.catcher = None
        try:
            yield trip
        finally:
            trip.stopped_on = session.seen.map_id if standing(session.seen) else None


def _habitat(session: PokemonSession, trip: _Trip, way: str, wanted: Collection[int] = ()) -> Habitat:
    """Return the Habitat (map and method) in which a `train` or `hunt` call looks for wild Pokémon.

    Raise Stop if those wanted are not there, or the rod is missing.
    """
    if trip.habitat:
        return trip.habitat
    game_map = trip.named_map or likely_map(session)
    if not game_map:
        raise Stop("interrupted", "The position cannot be told from this view. Walk on, and call again.", cause="lost")
    habitat = Habitat(session, game_map.id, way)
    residents = habitat.residents()
    if residents is not None and not (residents.intersection(wanted) if wanted else residents):
        who = "That species is not" if residents else "No wild Pokémon is"
        releases = session.state.releases.possible_facts
        advice = where_to_look(releases, wanted) if wanted else "Give another map, or change where."
        raise Stop("blocked", f"{who} found on {game_map.name} ({way}). {advice}", "not_here")
    time = session.state.shown.time_of_day
    if residents and wanted and not (habitat.residents(time) or set()).intersection(wanted):
        when = " and ".join(each for each in TIMES if (habitat.residents(each) or set()).intersection(wanted))
        reason = f"It is {time} now, and that species is found on {game_map.name} ({way}) only by {when}."
        raise Stop("blocked", reason, "not_here")
    if way in RODS and not _holds(session, way):
        raise Stop("blocked", f"There is no {way} in the bag.", cause="item_unused")
    trip.habitat = habitat
    return habitat


def _trainee(session: PokemonSession, pokemon: str | None) -> int:
    """Return the slot of the member to train, reading the party first if needed."""
    if not session.seen.party or not all(member.moves or member.egg for member in session.seen.party):
        refresh(session, bag=False, card=False)
    if not session.seen.party:
        raise BadInput("There is no Pokémon to train yet.")
    slot = slot_of(session, session.seen.party, pokemon) if pokemon else lead_slot(session.seen.party)
    if session.seen.party[slot].egg:
        raise BadInput("An egg cannot be trained. It hatches as the player walks.")
    return slot


def _level(session: PokemonSession, slot: int) -> int:
    """Return a member's level, opening the party list if it is not known."""
    if not session.seen.party or session.seen.party[slot].level is None:
        refresh(session, moves=False, bag=False, card=False)
    return (session.seen.party[slot].level or 0) if session.seen.party else 0


def _swap_with_lead(session: PokemonSession, slot: int) -> None:
    if slot:
        reorder_party(session, str(slot + 1), 1).or_stop()


def _is_wanted(session: PokemonSession, wanted: Collection[int]) -> bool:
    """Advance to the battle's menu, and return whether the enemy is wild and one of the wanted species."""
    seen, field = await_decision(session), session.adviser.field
    species = field.their_panel and field.species_of(field.their_panel)
    is_wild = seen.scene == "battle" and not (seen.battle and seen.battle.kind == "trainer")
    return bool(is_wild and species and species.dex in wanted)


def _holds(session: PokemonSession, key: str) -> bool:
    """Whether the bag has the item with this English name. It opens the bag if that is not known."""
    if session.seen.bag is None:
        refresh(session, party=False, moves=False, card=False)
    return any(item.name == session.facts.item_named[key].name for item in session.seen.bag or ())


def _require_balls(session: PokemonSession, ball_key: str, habitat: Habitat) -> None:
    """Raise Stop if the bag has no ball of the wanted kind. Those that a park lends are not in the bag."""
    if any(
        ball_key == lent or (ball_key == ANY_BALL and word in habitat.map.name) for word, lent in LENT_BALLS.items()
    ):
        return
    if session.seen.bag is None:
        refresh(session, party=False, moves=False, card=False)
    if not balls_allowed(session, None if ball_key == ANY_BALL else ball_key):
        others = ", ".join(balls_held(session))
        advice = f"Name one that it has ({others}), buy some," if others else "Buy some,"
        raise Stop("blocked", f"There is no such ball in the bag. {advice} or leave ball out.", cause="no_balls")


def _dex_number(facts: GameFacts, name: str) -> int:
    names = {label: one.dex for one in facts.species.values() for label in (one.name, one.key) if label}
    return names[resolve_name(name, names, "a species")]


def _ball_key(facts: GameFacts, ball: str) -> str:
    """Turn a loosely spelt ball into its English name, or "any"."""
    balls = facts.generation.battle.BALLS
    keys = {ANY_BALL: ANY_BALL} | {name: item.key for name, item in facts.item_named.items() if item.key in balls}
    return keys[resolve_name(ball, keys, "a ball")]
