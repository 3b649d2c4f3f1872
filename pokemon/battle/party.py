"""Whether a party is fit for a hard battle, and its state in words."""

from collections.abc import Sequence

from pokemon.facts import GameFacts, MoveFacts, Species
from pokemon.observation import MOVE_SLOTS, Move, Pokemon

FIGHTER_LEVEL_SHARE = 0.6
# Judgements, not measurements: a leader has several Pokémon, each of which may take a third of a member's HP.
MIN_TEAM_HP_SHARE = 0.65
MIN_HP_SHARE = 0.5
MIN_PP_SHARE = 0.3
MIN_TRAVEL_HP_SHARE = 0.35  # about what one ordinary trainer takes


def is_able(member: Pokemon) -> bool:
    return member.hp != 0 and member.status != "FNT"


def usable(move: Move) -> bool:
    return move.pp != 0 and not move.disabled


def is_strong(member: Pokemon, party: Sequence[Pokemon]) -> bool:
    """Near enough to the party's highest level to be of use in a fight."""
    return (member.level or 0) >= FIGHTER_LEVEL_SHARE * max(other.level or 0 for other in party)


def fighter_slots(party: Sequence[Pokemon]) -> list[int]:
    """The lead and the strong. The rest are only carried, and get no medicine."""
    return [slot for slot, member in enumerate(party) if slot == 0 or is_strong(member, party)]


def moves_at_level(facts: GameFacts, species: Species, level: int) -> tuple[MoveFacts, ...]:
    """What a wild Pokémon knows, and a trainer's but for a leader's one special move."""
    known = list(species.start_moves)
    for learnt_at, move in species.learnset:
        if learnt_at <= level and move not in known:
            known = [*known, move][-MOVE_SLOTS:]
    return tuple(facts.moves[move] for move in known if move in facts.moves)


def attacks(facts: GameFacts, member: Pokemon) -> list[Move]:
    known = ((move, facts.move_named.get(move.name)) for move in member.moves)
    return [move for move, one in known if one and facts.generation.battle.is_attack(one)]


def hp_share(member: Pokemon) -> float:
    """1 if it is not known."""
    return member.hp / member.max_hp if member.hp is not None and member.max_hp else 1


def pp_share(facts: GameFacts, member: Pokemon) -> float:
    """Of the damage that its attacks' PP are good for, with the strong ones counting most. 1 if it is not known."""
    left = full = 0
    for move in attacks(facts, member):
        known = facts.move_named[move.name]
        weight, most = max(known.power, 20) ** 2, move.max_pp or known.pp
        left += weight * (most if move.pp is None else move.pp)
        full += weight * most
    return left / full if full else 1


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
