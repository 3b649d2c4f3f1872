"""The ranges against what the game deals: every damaging move, under stages, screens, badges, items and weather."""

import random
from dataclasses import replace
from statistics import mode

import pytest

from gen2.battle.catching import BALLS, catch_chance
from gen2.battle.damage import damage
from gen2.battle.effects import Effect
from pokemon.battle.stats import Combatant
from pokemon.ram.records import decode_status
from tests.gen2.arena import FISH, HP, MAX_HP, STATS, STATUS, open_arena

ENEMY_MOVES = [
    "SPLASH", "GROWL", "HARDEN", "REFLECT", "LIGHT SCREEN", "AMNESIA", "CHARM", "RAIN DANCE", "SUNNY DAY", "CURSE",
    "HAZE", "PSYCH UP", "DEFENSE CURL",
]  # fmt: skip
ASLEEP, PARALYZED = 0x07, 0x40
NOT_ONE_BLOW = (Effect.TRAP_TARGET, Effect.RAMPAGE, Effect.ROLLOUT, Effect.SELFDESTRUCT, Effect.FUTURE_SIGHT)


def as_the_screen_shows(fighter: Combatant):
    if fighter.owner == "player":
        return replace(fighter, seen=replace(fighter.seen, stats=None))
    return replace(fighter, seen=replace(fighter.seen, hp=None, max_hp=None))


def any_species(arena, luck):
    stays = [
        one.name for one in arena.facts.species.values() if one.name.isalpha() and one.dex < 243 and one.name != "UNOWN"
    ]  # which hangs the game before its puzzles
    return luck.choice(stays)


def blows(arena, moves, luck):
    """The story so far, what a move dealt, whether that was a critical hit, and its range from RAM and the screen."""
    facts = arena.facts
    boosters = [item.name for item in facts.items.values() if item.held_effect and 50 <= item.held_effect[0] <= 66]
    extra = {"held": luck.choice(boosters), "friendship": luck.randrange(3, 253)}
    arena.write("badges", luck.randbytes(2))
    arena.party((any_species(arena, luck), luck.randint(15, 50), [move.key for move in moves], extra))
    arena.wild(any_species(arena, luck), luck.randint(70, 100))
    story = arena.turn("look")["heard"]
    for move in moves * 2:
        if arena.session.seen.screen != "battle_menu":
            return
        arena.enemy_knows(
            "SPLASH" if arena.facts.generation.battle.traits_of(move).charges else luck.choice(ENEMY_MOVES)
        )
        arena.write("enemy_battler", [0, 1], STATS + 4)  # its speed, so that it moves after the blow
        full = arena.read("enemy_battler", 2, MAX_HP)
        arena.write("enemy_battler", [0, 0, *full.to_bytes(2)], STATUS)
        seen = arena.session.wait(2)
        sides = arena.field.player(seen), arena.field.enemy(seen)
        ranges = damage(facts, move, *sides), damage(facts, move, *map(as_the_screen_shows, sides))
        heard = arena.turn("move", move.key)["heard"]
        story += heard
        dealt, told = full - arena.read("enemy_battler", 2, HP), " ".join(heard)
        if dealt == full:
            return
        if (
            dealt
            and ranges[0]
            and "hurt" not in told
            and "cut its own" not in told
            and not heard[0].startswith("Enemy")
        ):
            yield f"{move.key} in {story} {sides}", dealt, "critical" in told, ranges
    arena.fight("flee")


@pytest.mark.parametrize("game", ["crystal", "gold"])
def test_every_blow_lies_in_its_range(game, rom, tmp_path):
    luck, count, strays = random.Random(game), 0, []
    with open_arena(rom(game), tmp_path) as arena:
        moves = [move for move in arena.facts.moves.values() if move.power and move.effect not in NOT_ONE_BLOW]
        luck.shuffle(moves)
        for first in range(0, len(moves), 4):
            for blow, dealt, critical, ranges in blows(arena, moves[first : first + 4], luck):
                count += 1
                for low, high in (found.critical if critical else found.usual for found in ranges):
                    if not low <= dealt <= high:
                        strays.append(f"{dealt} is outside {low}-{high}: {blow}")
    print(f"{count} blows of {len(moves)} moves")  # docs/measurements.md quotes this
    assert not strays, "\n".join(strays)
    assert count > len(moves)


def test_the_odds_of_a_catch_are_the_games(rom, tmp_path):
    luck, rates = random.Random(1), []
    with open_arena(rom("crystal"), tmp_path) as arena:
        see = arena.field.see

        def note_rate(seen):  # the byte holds it only while the ball flies
            rates.extend([arena.read("catch_rate")] if "used the" in (seen.dialogue or "") else [])
            see(seen)

        arena.field.see = note_rate
        for name in [name for name in BALLS if name not in ("MASTER BALL", "PARK BALL")] * 2:
            arena.party(("GOLEM", 60, ["TACKLE"]))
            arena.pack({name: 1})
            species = luck.choice(["MAGNEMITE", "STEELIX", "LAPRAS", "RHYHORN", "DRATINI", "SKARMORY"])
            arena.wild(species, luck.randint(5, 45), luck.choice([0, FISH]))
            arena.turn("look")
            hp = luck.randint(1, arena.read("enemy_battler", 2, MAX_HP))
            arena.write("enemy_battler", [luck.choice([0, ASLEEP, PARALYZED]), 0, *hp.to_bytes(2)], STATUS)
            status = decode_status(arena.read("enemy_battler", 1, STATUS), hp)
            seen = arena.session.wait(2)
            enemy = arena.field.enemy(seen)
            odds = catch_chance(
                BALLS[name], replace(enemy, seen=replace(enemy.seen, status=status)), arena.field.player(seen)
            )
            rates.clear()
            arena.turn("item", name)
            assert 256 * odds == mode(rates) + 1, (name, enemy)
            arena.fight("flee")
