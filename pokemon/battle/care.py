"""Looks after the party between battles: gives medicine by the policy, and watches HP, PP and poison."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from autopilot.result import Stop
from common.errors import BadInput
from pokemon.battle.medicine import Kit
from pokemon.battle.party import hp_share, is_able, is_strong, lead_slot, pp_share
from pokemon.battle.policy import BattlePolicy
from pokemon.memory.holdings import STEPS_PER_POISON_HP
from pokemon.menus.choosing import close_menus
from pokemon.menus.items import use_item
from pokemon.menus.refresh import refresh
from pokemon.observation import Pokemon, ScreenName
from pokemon.session import PokemonSession

MAX_TREATMENTS = 30
# The screens on which a call that timed out may have left off
_OWN_LISTS = (ScreenName.START_MENU, ScreenName.PARTY, ScreenName.BAG, ScreenName.ITEM_ACTION, ScreenName.TRAINER_CARD)
_MENUS_UNAVAILABLE = ("in_battle", "cut_scene", "question")


def look_after_party(session: PokemonSession) -> bool:
    """Give medicine by the policy, once after each battle that the server fought. Return whether that was due."""
    adviser = session.adviser
    if not adviser.care_due or not (session.seen.scene == "overworld" or session.seen.screen in _OWN_LISTS):
        return False
    with _unless_menus_unavailable():
        if session.seen.scene != "overworld":
            close_menus(session)
        look_at_hp(session)
        if session.state.recall and session.state.recall.has_unlisted_badge:
            refresh(session, party=False, moves=False, bag=False)
        _treat(session, adviser.policy)
    adviser.care_due = False
    return True


def look_at_hp(session: PokemonSession) -> None:
    """Open the party list if an HP is not known, as after a catch, an evolution or poisoned steps."""
    party = session.seen.party
    if party is None or any(member.hp is None and not member.egg for member in party):
        with _unless_menus_unavailable():
            refresh(session, moves=False, bag=False, card=False)


@contextmanager
def _unless_menus_unavailable() -> Iterator[None]:
    """Abandon the block quietly if a battle, cut scene or question keeps the menus from opening."""
    try:
        yield
    except Stop as stop:
        if stop.result.cause not in _MENUS_UNAVAILABLE:
            raise


def estimated_party(session: PokemonSession) -> tuple[Pokemon, ...]:
    """Return the party. A poisoned member whose HP is not known is given the lowest that it can have."""
    recall = session.state.recall
    return tuple(
        replace(member, hp=recall.min_hp(slot)) if recall and member.hp is None else member
        for slot, member in enumerate(session.seen.party or ())
    )


def needs_rest(session: PokemonSession, below_percent: int) -> bool:
    """Whether the lead or the strongest member is low on HP, or on the PP of its attacks."""
    party = estimated_party(session)
    main = (party[lead_slot(party)], max(party, key=lambda member: member.level or 0)) if party else ()
    return any(100 * min(hp_share(member), pp_share(session.facts, member)) < below_percent for member in main)


def stop_if_poison_is_fatal(session: PokemonSession, steps: int) -> None:
    """Raise Stop if poison would make the last strong member faint within `steps`. It warns once per poisoning."""
    adviser, party = session.adviser, estimated_party(session)
    able = [member for member in party if is_able(member)]
    useful = [member for member in able if is_strong(member, party)] or able
    if not useful or any(member.status != "PSN" or member.hp is None for member in useful):
        adviser.warned_of_poison = False
        return
    last = max(useful, key=lambda member: member.hp or 0)
    lasts = STEPS_PER_POISON_HP * (last.hp or 0)
    if lasts <= steps and not adviser.warned_of_poison and adviser.policy.warn:
        adviser.warned_of_poison = True
        raise Stop(
            "interrupted",
            f"{last.name} is poisoned and will faint in about {lasts} steps, and the way is {steps}. "
            "Cure or heal it with use_item, or repeat the call to go on.",
            cause="low_hp",
        )


def _treat(session: PokemonSession, policy: BattlePolicy) -> None:
    """Give the party medicine until it needs no more that the policy allows."""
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
