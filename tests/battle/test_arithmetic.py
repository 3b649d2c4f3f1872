"""Figures worked by hand from the game's formula, on the shipped facts."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gen1.battle.damage import damage
from gen1.battle.field import Gen1Field
from gen1.battle.stats import STATS, Changes, Fighter
from pokemon.battle.advice import advise
from pokemon.battle.damage import effectiveness
from pokemon.battle.tactics import best_move
from pokemon.observation import Battle, Move, Observation, Pokemon, Stats
from pokemon.packs import load_facts

RED = load_facts("red")


def fighter(name, level, owner="wild", changes=None, badges=(), **seen):
    return Fighter(
        Pokemon(name, level=level, **seen), RED.species_named[name], level, owner, changes or Changes(), badges
    )


def even(name, level=50, stat=100, **more):
    return fighter(name, level, stats=Stats(stat, stat, stat, stat), **{"hp": 200, "max_hp": 200, **more})


def dealt(move, attacker, defender):
    return damage(RED, RED.move_named[move], attacker, defender)


def at_the_menu(ours, theirs, facts=RED, **more):
    seen = Observation("battle", "battle_menu", battle=Battle(theirs, ours, "trainer"), badges=(), **more)
    field = Gen1Field(facts)
    field.see(seen)
    return field, seen


def test_the_game_has_15_types_165_moves_and_151_species():
    types = {name for species in RED.species.values() for name in species.types}
    assert (len(types), len(RED.moves), len(RED.species)) == (15, 165, 151)


@pytest.mark.parametrize(
    ("move_type", "defender", "multiplier"),
    [
        ("GHOST", "ABRA", 0),
        ("BUG", "EKANS", 2),
        ("POISON", "CATERPIE", 2),
        ("ICE", "CHARMANDER", 1),
        ("WATER", "ONIX", 4),
        ("GRASS", "ZUBAT", 0.25),
        ("ELECTRIC", "ONIX", 0),
        ("FIGHTING", "PIDGEY", 1),
    ],
)
def test_the_type_chart_has_its_first_generation_quirks(move_type, defender, multiplier):
    assert effectiveness(RED, move_type, RED.species_named[defender].types) == multiplier


def test_damage_is_rounded_as_the_game_rounds_it():
    found = dealt("SURF", even("SQUIRTLE"), even("ONIX"))  # 22 * 95 // 50 + 2 = 43; 64 with the bonus; then x4
    assert (found.usual, found.critical, found.same_type) == ((217, 256), (411, 484), True)


def test_stats_over_a_byte_are_quartered_first():
    assert dealt("STRENGTH", even("MACHOP", stat=259), even("EKANS", stat=7)).usual.high == 999
    assert (
        dealt("STRENGTH", even("MACHOP", stat=259), even("EKANS", stat=103)).usual.high == 22 * 80 * 64 // 25 // 50 + 2
    )


@pytest.mark.parametrize(
    ("move", "defender", "span"),
    [
        ("SONICBOOM", "GASTLY", (20, 20)),
        ("DRAGON RAGE", "ONIX", (40, 40)),
        ("SEISMIC TOSS", "GASTLY", (50, 50)),
        ("NIGHT SHADE", "RATTATA", (50, 50)),
        ("SUPER FANG", "GASTLY", (100, 100)),
        ("PSYWAVE", "ABRA", (1, 74)),
        ("FISSURE", "PIDGEY", (0, 0)),
        ("FISSURE", "ONIX", (200, 200)),
        ("DREAM EATER", "ONIX", (0, 0)),
    ],
)
def test_some_moves_have_rules_of_their_own(move, defender, span):
    assert dealt(move, even("MEW", owner="player"), even(defender)).usual == span


def test_a_critical_hit_ignores_stages_and_screens():
    guarded = even("EKANS", changes=Changes(stages={"defense": 2}, shielded={"defense"}))
    plain, hindered = dealt("SLASH", even("PERSIAN"), even("EKANS")), dealt("SLASH", even("PERSIAN"), guarded)
    assert (hindered.usual.high, plain.usual.high) == (13, 48)
    assert (hindered.critical, hindered.critical_chance) == (plain.critical, 255 / 256)


def test_a_badge_boosts_again_whenever_another_stat_changes():
    changes = Changes()
    changes.shift("defense", -1)
    assert even("MEW", changes=changes, badges=("BOULDER",)).current("attack") == (126, 126)
    assert even("MEW", badges=None).current("attack") == (100, 112)


def test_a_trainers_pokemon_has_known_stats_and_a_wild_one_a_range():
    assert fighter("ONIX", 14, "trainer").max_hp == (36, 36)
    assert fighter("ONIX", 14).max_hp == (33, 38)


@given(st.sampled_from(list(RED.moves.values())), st.data())
def test_the_range_from_the_screen_holds_whatever_the_hidden_stats(move, data):
    def hidden_and_true(owner):
        name, level = data.draw(st.sampled_from(list(RED.species_named))), data.draw(st.integers(2, 60))
        hidden = fighter(name, level, owner, hp_fraction=1.0)
        stats = Stats(*(data.draw(st.integers(*hidden.plain(stat))) for stat in STATS))
        return hidden, replace(hidden, seen=replace(hidden.seen, stats=stats))

    (ours, true_ours), (theirs, true_theirs) = hidden_and_true("player"), hidden_and_true("wild")
    wide, exact = damage(RED, move, ours, theirs), damage(RED, move, true_ours, true_theirs)
    assert wide is exact is None or wide.usual.low <= exact.usual.low <= exact.usual.high <= wide.usual.high


def test_the_best_move_is_the_surest_that_finishes_and_never_one_that_cannot_be_used():
    moves = [Move("HYDRO PUMP", 5), Move("SURF", 0), Move("BUBBLE", 30), Move("EXPLOSION", 5), Move("GROWL", 40)]
    assert best_move(RED, moves, even("SQUIRTLE"), even("EKANS")).name == "HYDRO PUMP"
    assert best_move(RED, moves, even("SQUIRTLE"), even("EKANS", hp=3)).name == "BUBBLE"
    assert best_move(RED, [Move("SURF", 0), Move("BITE", 9, disabled=True)], None, None) is None


def test_advice_gives_shares_of_hp_and_the_matchups_of_the_bench():
    moves = (Move("TACKLE", 35), Move("TAIL WHIP", 30), Move("BUBBLE", 30), Move("BITE", 0))
    ours = Pokemon("SQUIRTLE", level=10, hp=20, max_hp=29, moves=moves, stats=Stats(16, 19, 15, 16))
    bench = Pokemon("PIDGEY", level=5, hp=9, max_hp=19), Pokemon("ODDISH", level=5, hp=0, max_hp=19)
    field, seen = at_the_menu(ours, Pokemon("ONIX", level=14, hp_fraction=1.0), party=(ours, *bench))
    assert advise(field, seen) == {
        "moves": {"TACKLE": "2-3% x0.5 35PP", "TAIL WHIP": "30PP", "BUBBLE": "55-67% x4 STAB 30PP", "BITE": "no PP"},
        "best": "BUBBLE",
        "switch": {"PIDGEY": "may deal x0.5 takes x2"},
    }


def test_behind_a_nickname_only_effectiveness_is_claimed():
    ours = Pokemon("SHELLY", level=10, hp=20, max_hp=29, moves=(Move("BUBBLE"),))
    assert advise(*at_the_menu(ours, Pokemon("ONIX", level=14, hp_fraction=1.0)))["moves"] == {"BUBBLE": "x4"}


@pytest.mark.parametrize(
    ("game", "message"),
    [("red", "Enemy ONIX has DEFENSE that greatly fell!"), ("red-jp", "てきの ぼうぎょりょく がくっと さがった")],
)
def test_stages_are_followed_until_the_next_pokemon_comes_out(game, message):
    facts = load_facts(game)
    onix = Pokemon(facts.species[RED.species_named["ONIX"].id].name, level=14, hp_fraction=1.0)
    field, seen = at_the_menu(None, onix, facts)
    field.hear(message)
    assert (field.theirs.stages, field.ours.stages) == ({"defense": -2}, {})
    for hp_fraction in (0.0, 1.0):
        field.see(replace(seen, battle=Battle(replace(onix, hp_fraction=hp_fraction))))
    assert field.theirs.stages == {}


def test_nothing_is_claimed_about_one_who_has_transformed():
    ours = Pokemon("SQUIRTLE", level=10, moves=(Move("BUBBLE"),))
    field, seen = at_the_menu(ours, Pokemon("DITTO", level=14, hp_fraction=1.0))
    assert advise(field, seen)
    field.hear("Enemy DITTO tries TRANSFORM!")
    assert not advise(field, seen)
