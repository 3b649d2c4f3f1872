"""Whether a party is fit for a hard battle, and its state in words."""

from collections.abc import Sequence

from gen1.battle.medicine import attacks, hp_share, pp_share
from gen1.battle.tactics import is_able
from pokemon.battle.policy import is_strong
from pokemon.facts import GameFacts
from pokemon.observation import Pokemon

# Judgements, not measurements: a leader has several Pokémon, each of which may take a third of a member's HP.
MIN_TEAM_HP_SHARE = 0.65
MIN_HP_SHARE = 0.5
MIN_PP_SHARE = 0.3
MIN_TRAVEL_HP_SHARE = 0.35  # about what one ordinary trainer takes


def is_worn(facts: GameFacts, party: Sequence[Pokemon]) -> bool:
    """Whether the strongest member is unfit, or half of the strong ones are, or together they lack much HP."""
    team = [member for member in party if is_strong(member, party)]
    if not team:
        return False
    unfit = [member for member in team if _is_unfit(facts, member)]
    strongest = max(team, key=lambda member: member.level or 0)
    team_hp_share = sum(map(hp_share, team)) / len(team)
    return strongest in unfit or 2 * len(unfit) >= len(team) or team_hp_share < MIN_TEAM_HP_SHARE


def is_low_on_hp(party: Sequence[Pokemon]) -> bool:
    """Whether the strong members together have too little HP for another trainer. The weak ones' HP wins nothing."""
    team = [member for member in party if is_strong(member, party)]
    return bool(team) and sum(map(hp_share, team)) / len(team) < MIN_TRAVEL_HP_SHARE


def describe_party(facts: GameFacts, party: Sequence[Pokemon]) -> str:
    """List each member's HP and status, and the PP of its attacks, as far as they are known."""
    return "; ".join(_describe(facts, member) for member in party)


def _is_unfit(facts: GameFacts, member: Pokemon) -> bool:
    return bool(member.status) or hp_share(member) < MIN_HP_SHARE or pp_share(facts, member) < MIN_PP_SHARE


def _describe(facts: GameFacts, member: Pokemon) -> str:
    name = member.name or member.species
    if not is_able(member):
        return f"{name} fainted"
    hp = f"{member.hp}/{member.max_hp} HP" if member.hp is not None and member.max_hp else "HP unknown"
    pp = ", ".join(f"{move.name} {move.pp}" for move in attacks(facts, member) if move.pp is not None)
    return " ".join(filter(None, (name, hp, member.status, pp and f"(PP: {pp})")))
