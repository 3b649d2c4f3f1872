"""One call that fights wild Pokémon until a member has reached a level, or looks for a species and catches it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from autopilot.battle.autoplay import play_out
from autopilot.battle.catcher import Catcher, balls_allowed
from autopilot.battle.encounters import RODS, Habitat, way_of_looking, where_to_look
from autopilot.battle.new_moves import waiting_offer
from autopilot.battle.pilot import Pilot
from autopilot.battle.policy_file import spelling_of
from autopilot.battle.steps import COMMAND_SCREENS, await_decision
from autopilot.dialogue.confirmed_presses import likely_map
from autopilot.menus.party import reorder_party, slot_of
from autopilot.menus.refresh import refresh
from autopilot.navigation.control import regain_control
from autopilot.navigation.intents import map_by_name
from autopilot.result import Result, Stop
from autopilot.resuming import resuming_from
from autopilot.session import Session
from autopilot.world.view import standing
from gen1.battle.catching import BALLS, SAFARI_BALL, balls_in
from gen1.facts import GameFacts, GameMap
from hal.errors import BadInput
from hal.interface import FRAMES_PER_SECOND

ANY_BALL = "any"
MOST_ENCOUNTERS = 400  # the rarest Pokémon is one in 85, and is missed this often once in a hundred hunts
MAX_ESCAPES_IN_A_ROW = 12
# At speed 0 nobody waits for the game's time. A level takes up to a quarter of an hour of it.
LOCK_STEP_OUTING_FRAMES = round(2 * 60 * 60 * FRAMES_PER_SECOND)


@dataclass
class _Outing:
    named_map: GameMap | None
    habitat: Habitat | None = None
    stopped_on: int | None = None  # the map where the last call ended
    first_slot: int | None = None  # of the one in training, before it was given the lead
    battles: int = 0
    escapes: int = 0  # the latest battles in a row that training ran from
    catcher: Catcher | None = None


def train(
    session: Session, level: int, pokemon: str | None = None, where: str = "land", map_name: int | str | None = None
) -> Result:
    """The one in training leads meanwhile, and makes way for a stronger member where it would lose."""
    way = way_of_looking(session.facts, where)
    policy = session.watcher.adviser.policy.model_copy(update={"switch": "better"})
    with _outing(session, map_name, "train", level, pokemon, way) as outing:
        while True:
            if session.seen.scene == "battle" or waiting_offer(session):
                pilot = Pilot(session, policy, flee=False, may_stop=True, cautious=True)
                _require(play_out(session, pilot))
                outing.battles += 1
                outing.escapes = outing.escapes + 1 if pilot.has_tried_to_run else 0
            regain_control(session, "fight")
            if outing.first_slot is None:
                slot = _trainee(session, pokemon)
                if _level(session, slot) >= level:
                    return Result("no_effect", f"It is at level {_level(session, slot)} already.", cause="not_needed")
                _habitat(session, outing, way)
                _swap_with_lead(session, slot)
                outing.first_slot = slot
            if _level(session, 0) >= level:
                _swap_with_lead(session, outing.first_slot)
                return Result(details={"battles": outing.battles})
            if outing.escapes >= MAX_ESCAPES_IN_A_ROW:
                _swap_with_lead(session, outing.first_slot)
                reason = f"Nobody in the party could beat any of the last {outing.escapes} Pokémon. Train elsewhere."
                return Result("blocked", reason, {"battles": outing.battles}, cause="outmatched")
            _habitat(session, outing, way).find_battle()


def hunt(
    session: Session,
    species: Sequence[str],
    where: str = "land",
    ball: str | None = None,
    map_name: int | str | None = None,
) -> Result:
    """Runs from all others. With no `ball` it stops at the battle's menu."""
    facts, way = session.facts, way_of_looking(session.facts, where)
    wanted = frozenset(_dex_number(facts, name) for name in species)
    ball_key = ball and _ball_key(facts, ball)
    with _outing(session, map_name, "hunt", wanted, way, ball_key) as outing:
        if session.seen.screen in COMMAND_SCREENS and not _is_wanted(session, wanted):
            outing.catcher = None  # the agent has ended that battle, and this is another
        while outing.battles < MOST_ENCOUNTERS:
            if session.seen.scene != "battle" and not outing.catcher:
                regain_control(session, "run")
                habitat = _habitat(session, outing, way, wanted)
                if ball_key:
                    _require_balls(session, ball_key, habitat)
                habitat.find_battle()
            if not outing.catcher and _is_wanted(session, wanted):
                if not ball_key:
                    return Result(details={"battles": outing.battles + 1})
                outing.catcher = Catcher(session, None if ball_key == ANY_BALL else ball_key)
            policy = session.watcher.adviser.policy
            _require(play_out(session, outing.catcher or Pilot(session, policy, flee=True, may_stop=True)))
            outing.battles += 1
            if outing.catcher and outing.catcher.has_caught:
                regain_control(session, "run")
                return Result(details={"battles": outing.battles, "caught": outing.catcher.quarry})
            outing.catcher = None
    return Result("no_effect", f"It was not among {MOST_ENCOUNTERS} wild Pokémon. Try elsewhere.", cause="not_here")


@contextmanager
def _outing(session: Session, map_name: int | str | None, *errand: object) -> Iterator[_Outing]:
    """If the agent has gone elsewhere since it was interrupted, it means this map now."""
    named = None if map_name is None else map_by_name(session, map_name)
    errand = (*errand, named and named.id)
    if not session.real_time:
        session.allow(LOCK_STEP_OUTING_FRAMES)
    with resuming_from(session, errand, lambda: _Outing(named), outlasts_interruptions=True) as outing:
        if None not in (outing.stopped_on, session.seen.map_id) and outing.stopped_on != session.seen.map_id:
            outing.habitat = outing.first_slot = outing.catcher = None
        try:
            yield outing
        finally:
            outing.stopped_on = session.seen.map_id if standing(session.seen) else None


def _habitat(session: Session, outing: _Outing, way: str, wanted: Collection[int] = ()) -> Habitat:
    if outing.habitat:
        return outing.habitat
    game_map = outing.named_map or likely_map(session)
    if not game_map:
        raise Stop("interrupted", "The position cannot be told from this view. Walk on, and call again.", cause="lost")
    habitat = Habitat(session, game_map.id, way)
    residents = habitat.residents()
    if residents is not None and not (residents.intersection(wanted) if wanted else residents):
        who = "That species is not" if residents else "No wild Pokémon is"
        releases = session.watcher.possible_facts
        advice = where_to_look(releases, wanted) if wanted else "Give another map, or change where."
        raise Stop("blocked", f"{who} found on {game_map.name} ({way}). {advice}", "not_here")
    if way in RODS and not _holds(session, way):
        raise Stop("blocked", f"There is no {way} in the bag.", cause="item_unused")
    outing.habitat = habitat
    return habitat


def _require(result: Result) -> None:
    if not result.done:
        raise Stop.because_of(result)


def _trainee(session: Session, pokemon: str | None) -> int:
    if not session.seen.party or not all(member.moves for member in session.seen.party):
        refresh(session, bag=False, card=False)
    if not session.seen.party:
        raise BadInput("There is no Pokémon to train yet.")
    return slot_of(session, session.seen.party, pokemon) if pokemon else 0


def _level(session: Session, slot: int) -> int:
    if not session.seen.party or session.seen.party[slot].level is None:
        refresh(session, moves=False, bag=False, card=False)
    return (session.seen.party[slot].level or 0) if session.seen.party else 0


def _swap_with_lead(session: Session, slot: int) -> None:
    if slot:
        _require(reorder_party(session, str(slot + 1), 1))


def _is_wanted(session: Session, wanted: Collection[int]) -> bool:
    seen, field = await_decision(session), session.watcher.adviser.field
    species = field.their_panel and field.species_of(field.their_panel)
    is_wild = seen.scene == "battle" and not (seen.battle and seen.battle.kind == "trainer")
    return bool(is_wild and species and species.dex in wanted)


def _holds(session: Session, key: str) -> bool:
    if session.seen.bag is None:
        refresh(session, party=False, moves=False, card=False)
    return any(item.name == session.facts.item_named[key].name for item in session.seen.bag or ())


def _require_balls(session: Session, ball_key: str, habitat: Habitat) -> None:
    """The Safari Zone hands out its own, which are not in the bag."""
    if ball_key == SAFARI_BALL or (ball_key == ANY_BALL and "SAFARI" in habitat.map.name):
        return
    if session.seen.bag is None:
        refresh(session, party=False, moves=False, card=False)
    if not balls_allowed(session, None if ball_key == ANY_BALL else ball_key):
        others = ", ".join(balls_in(session.facts, session.seen.bag or ()))
        advice = f"Name one that it has ({others}), buy some," if others else "Buy some,"
        raise Stop("blocked", f"There is no such ball in the bag. {advice} or leave ball out.", cause="no_balls")


def _dex_number(facts: GameFacts, name: str) -> int:
    names = {label: one.dex for one in facts.species.values() for label in (one.name, one.key) if label}
    return names[spelling_of(name, names, "a species")]


def _ball_key(facts: GameFacts, ball: str) -> str:
    keys = {ANY_BALL: ANY_BALL} | {name: item.key for name, item in facts.item_named.items() if item.key in BALLS}
    return keys[spelling_of(ball, keys, "a ball")]
