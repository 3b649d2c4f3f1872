"""Writes the short advice that a reply gives for the player's next decision in a battle."""

from math import ceil

from pokemon.battle.damage import Damage, effectiveness
from pokemon.battle.duel import Duel
from pokemon.battle.field import Field
from pokemon.battle.medicine import at_hand, in_bag
from pokemon.battle.party import is_able
from pokemon.battle.stats import Combatant
from pokemon.battle.tactics import best_move, can_hurt, follows_type_chart, matchup
from pokemon.facts import GameFacts, Species
from pokemon.observation import Move, Observation, Pokemon

MOVE_SCREENS = ("battle_menu", "moves")
SWITCH_SCREENS = ("battle_menu", "party", "party_action", "switch_offer", "use_next")
MAX_SWITCHES_SHOWN = 2  # at the battle's main menu
LIKELY_CRITICAL = 0.5  # above this chance, the range of a critical hit is the one shown
MIN_SHOWN_RISK = 0.05
RELIABLE_HIT_CHANCE = 229 / 256  # the game's 90%


def advise(field: Field, seen: Observation) -> dict[str, object]:
    """Return advice on moves, catching and switching. It is empty unless the battle is waiting for a decision."""
    if not seen.battle or seen.battle.kind == "safari":
        return {}
    advice: dict[str, object] = {}
    if seen.screen in MOVE_SCREENS:
        advice |= _about_moves(field, seen)
        advice["catch"] = _about_catching(field, seen)
        if encounter := field.fixed_encounter(seen):
            advice["only_one"] = "it is gone for good if it faints" + ("" if encounter.roams else " or you run")
    if seen.screen in SWITCH_SCREENS:
        advice["switch"] = _about_switches(field, seen)
    return {key: value for key, value in advice.items() if value}


def _about_moves(field: Field, seen: Observation) -> dict[str, object]:
    """Return a remark on each of our moves, the best one, and the risk of fainting in this turn."""
    moves = field.our_moves
    attacker, defender = field.player(seen), field.enemy(seen)
    if not defender:
        return {}
    if field.ours.is_unknown or field.theirs.is_unknown:
        attacker = None  # no range would be sure
    if not moves:
        return {"moves": "not seen yet: battle(look) reads them"}
    remarks = {move.name: _with_pp(_about_move(field.facts, move, attacker, defender), move) for move in moves}
    best = best_move(field.facts, moves, attacker, defender) if can_hurt(field.facts, moves, defender) else None
    risk = Duel(field.facts, moves, attacker, defender).faint_chance if attacker else 0
    return {"moves": remarks, "best": best and best.name, "faint_risk": risk >= MIN_SHOWN_RISK and f"{risk:.0%}"}


def _about_catching(field: Field, seen: Observation) -> dict[str, str]:
    """Return the chance of a catch with each ball in the bag, if the enemy can be caught."""
    enemy = field.enemy(seen)
    is_wild = seen.battle and seen.battle.kind == "wild"
    if not enemy or not is_wild or (field.map, enemy.species.dex) == field.facts.release.story.guardian:
        return {}
    rules, ours = field.facts.generation.battle, field.player(seen)
    balls = in_bag(field.facts, at_hand(seen) or (), rules.BALLS)
    return {name: f"{rules.catch_chance(ball, enemy, ours):.0%}" for name, ball in balls.items()}


def _with_pp(remark: str, move: Move) -> str:
    return f"{remark} {move.pp}PP".lstrip() if move.pp and not move.disabled else remark


def _about_move(facts: GameFacts, move: Move, attacker: Combatant | None, defender: Combatant) -> str:
    """Describe a move's damage, type multiplier, accuracy and drawback in a few words."""
    rules, known = facts.generation.battle, facts.move_named.get(move.name)
    if move.disabled or move.pp == 0:
        return "disabled" if move.disabled else "no PP"
    if not known:
        return ""
    if not attacker:
        by_type = effectiveness(facts, known.type, defender.species.types)
        return f"x{by_type:g}" if follows_type_chart(facts, known) else ""
    dealt = rules.damage(facts, known, attacker, defender)
    if not dealt:
        return ""
    if dealt.effectiveness == 0:
        return "x0"
    lands = rules.hit_chance(facts, known, attacker, defender)
    words = [
        _share(dealt, defender),
        f"x{dealt.effectiveness:g}" if dealt.effectiveness != 1 else "",
        "STAB" if dealt.same_type else "",
        f"hits {ceil(100 * lands)}%" if lands < RELIABLE_HIT_CHANCE else "",
        rules.traits_of(known).note,
    ]
    return " ".join(filter(None, words))


def _share(dealt: Damage, defender: Combatant) -> str:
    """Give a move's damage as a percentage range of the enemy's full HP, rounded outwards."""
    critical = dealt.critical_chance > LIKELY_CRITICAL
    low, high = dealt.critical if critical else dealt.usual
    least, most = min(100, 100 * low // defender.max_hp.high), min(100, ceil(100 * high / defender.max_hp.low))
    share = f"{least}%" if least == most else f"{least}-{most}%"
    return share + (" crit" if critical else "") + (" KO" if low >= defender.hp.high else "")


def _about_switches(field: Field, seen: Observation) -> dict[str, str]:
    """Return the type multipliers that each member who could come in deals and takes, best first."""
    enemy = _opponent(field, seen)
    party = seen.party or ()
    rated = [
        (slot, *matchup(field.facts, member, species, enemy))
        for slot, member in enumerate(party)
        if enemy and is_able(member) and (species := field.species_of(member))
        if slot != field.out_slot(party)
    ]
    rated.sort(key=lambda row: (-row[1], row[2]))
    shown = rated[:MAX_SWITCHES_SHOWN] if seen.screen == "battle_menu" else rated
    return {
        _how_to_name(party, slot): f"{'deals' if party[slot].moves else 'may deal'} x{deals:g} takes x{takes:g}"
        for slot, deals, takes in shown
    }


def _how_to_name(party: tuple[Pokemon, ...], slot: int) -> str:
    """Return a member's name, or its number in the party if the name is unknown or shared."""
    names = [member.name for member in party]
    name = names[slot]
    return name if name and names.count(name) == 1 else str(slot + 1)


def _opponent(field: Field, seen: Observation) -> Species | None:
    """Return the species that a member sent out now would face, if that is known."""
    if seen.screen == "switch_offer":
        return field.announced()
    enemy = field.enemy(seen)
    return enemy.species if enemy and enemy.seen.hp_fraction != 0 else None
