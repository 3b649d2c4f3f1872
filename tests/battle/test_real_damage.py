"""The ranges against what the game deals: every damaging move, under stages, screens, badges and burns."""

import random
from dataclasses import replace

from gen1.battle.damage import damage
from gen1.battle.effects import Effect

ENEMY_MOVES = ["SPLASH", "GROWL", "HARDEN", "REFLECT", "LIGHT SCREEN", "AMNESIA", "TAIL WHIP", "SAND-ATTACK"]
NOT_ONE_BLOW = (Effect.TRAP, Effect.RAGE, Effect.THRASH, Effect.EXPLODE)


def as_the_screen_shows(fighter):
    if fighter.owner == "player":
        return replace(fighter, seen=replace(fighter.seen, stats=None))
    return replace(fighter, seen=replace(fighter.seen, stats=None, hp=None, max_hp=None))


def blows(arena, moves, luck):
    """The move, what it dealt, whether that was a critical hit, and its range from RAM and from the screen."""
    arena.write("badges", [luck.randrange(256)])
    arena.party((luck.randint(1, 151), luck.randint(15, 50), [move.key for move in moves]))
    arena.wild(luck.randint(1, 151), luck.randint(70, 100))
    story = arena.turn("look")["heard"]
    for move in moves:
        arena.enemy_knows(luck.choice(ENEMY_MOVES))
        arena.write("enemy_speed", [0, 1])  # so that it moves after the blow
        full = arena.read("enemy_max_hp", 2)
        arena.write("enemy_hp", full.to_bytes(2))
        arena.write("enemy_status", [0])
        seen = arena.session.wait(2)
        sides = arena.field.player(seen), arena.field.enemy(seen)
        ranges = damage(arena.facts, move, *sides), damage(arena.facts, move, *map(as_the_screen_shows, sides))
        if move.effect in (Effect.CHARGE, Effect.FLY):
            arena.enemy_knows("SPLASH")
        heard = " ".join(arena.turn("move", move.key)["heard"])
        story.append(heard)
        dealt = full - arena.read("enemy_hp", 2)
        if dealt == full:
            return
        if dealt and "hurt" not in heard:
            yield f"{story} {[side.changes for side in sides]}", dealt, "Critical" in heard, ranges
    arena.fight(flee=True)


def test_every_blow_lies_in_its_range(open_arena):
    arena, luck = open_arena(), random.Random(1)
    moves = [move for move in arena.facts.moves.values() if move.power > 1 or move.effect == Effect.FIXED_DAMAGE]
    moves = [move for move in moves if move.effect not in NOT_ONE_BLOW]
    luck.shuffle(moves)
    count, strays = 0, []
    for first in range(0, len(moves), 4):
        for blow, dealt, critical, ranges in blows(arena, moves[first : first + 4], luck):
            count += 1
            for low, high in (found.critical if critical else found.usual for found in ranges):
                if not low <= dealt <= high:
                    strays.append(f"{dealt} is outside {low}-{high}: {blow}")
    print(f"{count} blows of {len(moves)} moves")  # docs/measurements.md quotes this
    assert not strays, "\n".join(strays)
    assert count > len(moves) // 2
