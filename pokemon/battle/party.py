"""Judges party members: who can fight, who is strong, and whether the party is fit for a hard battle."""

from collections.abc import Sequence

from pokemon.facts import GameFacts, MoveFacts, Species
from pokemon.observation import MOVE_SLOTS, Move, Pokemon

MIN_LEVEL_SHARE = 0.6  # of the highest level in the party, to count as strong
# Judgements, not measurements: a leader has several Pokémon, each of which may take a third of a member's HP.
MIN_TEAM_HP_SHARE = 0.65
MIN_HP_SHARE = 0.5
MIN_PP_SHARE = 0.3
MIN_TRAVEL_HP_SHARE = 0.35  # about what one ordinary trainer takes


def has_fainted(member: Pokemon) -> bool:
    return not member.egg and (member.hp == 0 or member.status == "FNT")


def is_able(member: Pokemon) -> bool:
    """Whether a member can fight: it has hatched, and has not fainted."""
    return not member.egg and not has_fainted(member)


def lead_slot(party: Sequence[Pokemon]) -> int:
    """Return the slot of the first member that is not an egg."""
    return next((slot for slot, member in enumerate(party) if not member.egg), 0)


def is_usable(move: Move) -> bool:
    """Whether a move can be chosen: it is not disabled or known to be out of PP."""
    return move.pp != 0 and not move.disabled


def usable_moves(facts: GameFacts, moves: Sequence[Move]) -> dict[Move, MoveFacts]:
    """Return those moves that can be chosen and that the facts know, each with its facts."""
    return {move: facts.move_named[move.name] for move in moves if is_usable(move) and move.name in facts.move_named}


def is_strong(member: Pokemon, party: Sequence[Pokemon]) -> bool:
    """Whether a member's level is near enough to the party's highest to be of use in a fight."""
    return not member.egg and (member.level or 0) >= MIN_LEVEL_SHARE * max(other.level or 0 for other in party)


def fighter_slots(party: Sequence[Pokemon]) -> list[int]:
    """Return the slots of the lead and of the strong members. Only these are given medicine."""
    return [slot for slot, member in enumerate(party) if slot == lead_slot(party) or is_strong(member, party)]


def moves_at_level(facts: GameFacts, species: Species, level: int) -> tuple[MoveFacts, ...]:
    """Return the moves that a wild Pokémon of this level knows. Most trainers' Pokémon know the same."""
    known = list(species.start_moves)
    for learnt_at, move in species.learnset:
        if learnt_at <= level and move not in known:
            known = [*known, move][-MOVE_SLOTS:]
    return tuple(facts.moves[move] for move in known if move in facts.moves)


def attacks(facts: GameFacts, member: Pokemon) -> list[Move]:
    """Return the member's moves that deal damage."""
    known = ((move, facts.move_named.get(move.name)) for move in member.moves)
    return [move for move, one in known if one and (one.power or facts.generation.battle.traits_of(one).is_fixed)]


def hp_share(member: Pokemon) -> float:
    """Return a member's HP as a share of its maximum, or 1 if it is not known."""
    return member.hp / member.max_hp if member.hp is not None and member.max_hp else 1


def pp_share(facts: GameFacts, member: Pokemon) -> float:
    """Return the share of its attacks' PP that a member has left, weighted by power. Unknown PP count as full."""
    left = full = 0
    for move in attacks(facts, member):
        known = facts.move_named[move.name]
        weight, max_pp = max(known.power, 20) ** 2, move.max_pp or known.pp
        left += weight * (max_pp if move.pp is None else move.pp)
        full += weight * max_pp
    return left / full if full else 1


def is_worn(facts: GameFacts, party: Sequence[Pokemon]) -> bool:
    """Whether the party should heal before a hard battle.

    It should if the strongest member is unfit, or half of the strong ones are, or together they lack much HP.
    """
    if not (team := [member for member in party if is_strong(member, party)]):
        return False
    unfit = [member for member in team if _is_unfit(facts, member)]
    strongest = max(team, key=lambda member: member.level or 0)
    team_hp_share = sum(map(hp_share, team)) / len(team)
    return strongest in unfit or 2 * len(unfit) >= len(team) or team_hp_share < MIN_TEAM_HP_SHARE


def is_low_on_hp(party: Sequence[Pokemon]) -> bool:
    """Whether the strong members together have too little HP to face another trainer."""
    team = [member for member in party if is_strong(member, party)]
    return bool(team) and sum(map(hp_share, team)) / len(team) < MIN_TRAVEL_HP_SHARE


def describe_party(facts: GameFacts, party: Sequence[Pokemon]) -> str:
    """List each member's HP and status, and the PP of its attacks, as far as they are known."""
    return "; ".join(_describe(facts, member) for member in party if not member.egg)


def _is_unfit(facts: GameFacts, member: Pokemon) -> bool:
    """Whether a member has a status, or is low on HP or PP."""
    return bool(member.status) or hp_share(member) < MIN_HP_SHARE or pp_share(facts, member) < MIN_PP_SHARE


def _describe(facts: GameFacts, member: Pokemon) -> str:
    name = member.name or member.species
    if not is_able(member):
        return f"{name} fainted"
    hp = f"{member.hp}/{member.max_hp} HP" if member.hp is not None and member.max_hp else "HP unknown"
    pp = ", ".join(f"{move.name} {move.pp}" for move in attacks(facts, member) if move.pp is not None)
    return " ".join(filter(None, (name, hp, member.status, pp and f"(PP: {pp})")))
