"""Looking after the party between battles, as the policy says."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from autopilot.result import Stop
from common.errors import BadInput
from pokemon.battle.medicine import Kit
from pokemon.battle.party import hp_share, is_able, is_strong, pp_share
from pokemon.battle.policy import BattlePolicy
from pokemon.memory.holdings import STEPS_PER_POISON_HP
from pokemon.menus.choosing import close_menus
from pokemon.menus.items import use_item
from pokemon.menus.refresh import refresh
from pokemon.observation import Pokemon, ScreenName
from pokemon.session import PokemonSession

MAX_TREATMENTS = 30
# Where a call that ran out of time may have left off
_OWN_LISTS = (ScreenName.START_MENU, ScreenName.PARTY, ScreenName.BAG, ScreenName.ITEM_ACTION, ScreenName.TRAINER_CARD)
_MENUS_ARE_SHUT = ("in_battle", "cut_scene", "question")


def look_after_party(session: PokemonSession) -> bool:
    """Once after each battle that the server fought. Says whether there was one."""
    adviser = session.adviser
    if not adviser.care_due or not (session.seen.scene == "overworld" or session.seen.screen in _OWN_LISTS):
        return False
    with _unless_menus_are_shut():
        if session.seen.scene != "overworld":
            close_menus(session)
        _fill_gaps(session)
        _treat(session, session.adviser.policy)
    adviser.care_due = False
    return True


def look_at_hp(session: PokemonSession) -> None:
    """Open the party list if an HP is not known, as after a catch, an evolution or poisoned steps."""
    party = session.seen.party
    if party is None or any(member.hp is None for member in party):
        with _unless_menus_are_shut():
            refresh(session, moves=False, bag=False, card=False)


@contextmanager
def _unless_menus_are_shut() -> Iterator[None]:
    """A trainer may have seen the player meanwhile."""
    try:
        yield
    except Stop as stop:
        if stop.result.cause not in _MENUS_ARE_SHUT:
            raise


def estimated_party(session: PokemonSession) -> tuple[Pokemon, ...]:
    """With the least HP that poison can have left, where the exact figure is not known."""
    recall = session.state.recall
    return tuple(
        replace(member, hp=recall.least_hp(slot)) if recall and member.hp is None else member
        for slot, member in enumerate(session.seen.party or ())
    )


def needs_rest(session: PokemonSession, below_percent: int) -> bool:
    """Whether the lead or the strongest member is low on HP, or on the PP of its attacks."""
    party = estimated_party(session)
    main = (party[0], max(party, key=lambda member: member.level or 0)) if party else ()
    return any(100 * min(hp_share(member), pp_share(session.facts, member)) < below_percent for member in main)


def mind_poison(session: PokemonSession, steps: int) -> None:
    """Raises Stop, once for each poisoning, if that many steps would fell the last member who is of use."""
    adviser, party = session.adviser, estimated_party(session)
    able = [member for member in party if is_able(member)]
    useful = [member for member in able if is_strong(member, party)] or able
    if not useful or any(member.status != "PSN" or member.hp is None for member in useful):
        adviser.warned_of_poison = False
        return
    last = max(useful, key=lambda member: member.hp or 0)
    lasts = STEPS_PER_POISON_HP * (last.hp or 0)
    if lasts <= steps and not adviser.warned_of_poison and session.adviser.policy.warn:
        adviser.warned_of_poison = True
        raise Stop(
            "interrupted",
            f"{last.name} is poisoned and will faint in about {lasts} steps, and the way is {steps}. "
            "Cure or heal it with use_item, or repeat the call to go on.",
            cause="low_hp",
        )


def _fill_gaps(session: PokemonSession) -> None:
    look_at_hp(session)
    recall = session.state.recall
    if recall and recall.has_unlisted_badge:
        refresh(session, party=False, moves=False, bag=False)


def _treat(session: PokemonSession, policy: BattlePolicy) -> None:
    if policy.items and session.seen.bag is None:
        refresh(session, party=False, moves=False, card=False)
    useless: set[str] = set()
    for _ in range(MAX_TREATMENTS if policy.items else 0):
        bag = [item for item in session.seen.bag or () if item.name not in useless]
        treatment = Kit(session.facts, bag, policy).after_battle(session.seen.party or ())
        if not treatment or treatment.slot is None:
            return
        try:
            was_used = use_item(session, treatment.item, str(treatment.slot + 1), treatment.move).done
        except BadInput:
            was_used = False
        if not was_used:
            useless.add(treatment.item)
