"""The battle stats that are followed from the screen, against those that the game holds."""

import random
from dataclasses import replace

import pytest

from gen1.battle.stats import STATS
from pokemon.observation import Stats

OUR_MOVES = ["SWORDS DANCE", "AGILITY", "GROWL", "THUNDER WAVE", "HAZE", "REST", "SCREECH", "STRING SHOT", "EMBER"]
ENEMY_MOVES = ["GLARE", "GLARE", "EMBER", "EMBER", "GROWL", "AGILITY", "STRING SHOT", "HARDEN", "HAZE", "SAND-ATTACK"]
ITEMS = ["FULL HEAL", "FULL RESTORE", "X SPEED", "X ATTACK"]
BATTLES, TURNS = 5, 14


def held_by_the_game(arena, side):
    return [arena.read(side, 2, 2 * place) for place in range(len(STATS))]


@pytest.mark.parametrize("rig", [{}, {"perception": "vision"}, {"game": "red-jp", "perception": "vision"}], ids=str)
def test_every_stat_is_exact_through_stages_statuses_cures_and_haze(open_arena, rig):
    arena, luck, checked = open_arena(**rig), random.Random(2), 0
    arena.write("badges", [0xFF])
    for _ in range(BATTLES):
        moves = luck.sample(OUR_MOVES, 4)
        arena.party((143, 40, moves))
        arena.bag(FULL_HEAL=20, FULL_RESTORE=20, X_SPEED=20, X_ATTACK=20)
        arena.wild(113, 60)
        story = arena.turn("look")["heard"]
        plain = Stats(*held_by_the_game(arena, "enemy_stats"))
        for _ in range(TURNS):
            arena.enemy_knows(luck.choice(ENEMY_MOVES))
            action = ("item", luck.choice(ITEMS)) if luck.random() < 0.35 else ("move", luck.choice(moves))
            reply = arena.turn(*action)
            story += [action, *reply.get("heard", ())]
            if reply.get("screen") != "battle_menu":
                break
            ours = replace(arena.field.player(arena.session.seen), badges=arena.facts.badges)
            enemy = arena.field.enemy(arena.session.seen)
            enemy = replace(enemy, seen=replace(enemy.seen, stats=plain))
            for side, fighter in (("own_stats", ours), ("enemy_stats", enemy)):
                assert [fighter.current(stat).low for stat in STATS] == held_by_the_game(arena, side), f"{side} {story}"
            checked += 1
        arena.fight(flee=True)
    assert checked > BATTLES * TURNS // 2
