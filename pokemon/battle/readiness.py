"""Stops a call before it leads a worn party into a battle."""

from autopilot.result import Stop
from pokemon.battle.care import estimated_party, look_at_hp
from pokemon.battle.party import describe_party, is_low_on_hp, is_worn
from pokemon.session import PokemonSession


def stop_if_low_on_hp(session: PokemonSession) -> None:
    """Raise Stop with `low_hp` if the members who fight are low on HP, once until they have recovered."""
    adviser = session.adviser
    if not adviser.policy.warn:
        return
    was_warned, adviser.warned_of_wear = adviser.warned_of_wear, is_low_on_hp(estimated_party(session))
    if adviser.warned_of_wear and not was_warned:
        raise Stop(
            "interrupted",
            f"The party is low on HP: {describe_party(session.facts, session.seen.party or ())}. "
            "Heal, or repeat the call to go on.",
            cause="low_hp",
        )


def stop_if_worn(session: PokemonSession, opponent: str) -> None:
    """Raise Stop with `worn_party` if the party is worn, once for each opponent. Repeating the call goes on.

    Call it on the map, just before the step or word that starts the battle. It may open the party list.
    """
    adviser = session.adviser
    if not adviser.policy.warn:
        return
    look_at_hp(session)
    party = session.seen.party or ()
    if not is_worn(session.facts, party):
        adviser.warned_before = None
    elif adviser.warned_before != opponent:
        adviser.warned_before = opponent
        raise Stop(
            "interrupted",
            f"The battle with {opponent} is next, and the party is worn: {describe_party(session.facts, party)}. "
            "Heal with use_item or navigate_smart(heal), or repeat the call to fight as it is.",
            cause="worn_party",
        )
