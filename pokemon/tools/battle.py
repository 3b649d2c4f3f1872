"""The tools for battles: single turns, the policy, new moves, training and hunting."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from autopilot.result import Result
from autopilot.tools import AnyCase, assist, tagged
from pokemon.battle import training, turn
from pokemon.battle.autoplay import finish_battle
from pokemon.battle.policy import Learning, Percent, Switching
from pokemon.battle.turn import take_turn
from pokemon.progress.trainer_id import identifying_first
from pokemon.session import PokemonSession
from pokemon.tools.declaring import game_tool
from pokemon.tools.moving import MapName
from pokemon.tools.tags import Purpose

Name = Annotated[str, Field(max_length=40, coerce_numbers_to_str=True)]


def _as_list(value: object) -> object:
    """Split a string of names at its commas, for agents that send one in place of a list."""
    return [name for name in value.split(",") if name.strip()] if isinstance(value, str) else value


Names = Annotated[list[Name], Field(max_length=30), BeforeValidator(_as_list)]


@assist("basic")
@game_tool
def _battle_turn(
    session: PokemonSession,
    action: Annotated[turn.Action, AnyCase],
    name: Name | None = None,
    target: Name | None = None,
) -> Result:
    """One turn: the named move, switch, item (a ball; on `target`; Safari BALL, BAIT, ROCK) or run. Stops at the next
    decision. look reads on and lists your moves."""
    return take_turn(session, action, name, target)


@assist("full", below=_battle_turn)
@tagged(Purpose.USES_MENUS_BY_THE_WAY)
@game_tool
def battle(
    session: PokemonSession,
    action: Annotated[Literal["move", "switch", "item", "run", "look", "auto", "flee"], AnyCase],
    name: Name | None = None,
    target: Name | None = None,
) -> Result:
    """One turn: the named move, switch, item (a ball; on `target`; Safari BALL, BAIT, ROCK) or run. Stops at the next
    decision, with advice: damage as % of the enemy's full HP. look reads on and lists your moves. auto fights the
    battle out, by set_battle_policy; flee runs if it can. Both stop for a Pokémon that comes only once, unless name is
    its name: it is then lost."""
    if action != "auto" and action != "flee":
        return take_turn(session, action, name, target)
    return finish_battle(session, flee=action == "flee", given_up=name)


@game_tool
@identifying_first
def set_battle_policy(
    session: PokemonSession,
    items: Names | None = None,
    heal_below: Percent | None = None,
    cure: bool | None = None,
    revive: bool | None = None,
    learn: Annotated[Learning, AnyCase] | None = None,
    keep_moves: Names | None = None,
    switch: Annotated[Switching, AnyCase] | None = None,
    center_below: Percent | None = None,
    warn: bool | None = None,
) -> Result:
    """Standing orders for auto and on_battle. items: those it may spend, or ["medicine"] for all that shops sell.
    heal_below: % HP to top up at after a battle. keep_moves: always learnt, never forgotten. center_below: % HP or PP
    at which a journey detours to heal. warn: stop once before a likely loss."""
    policy = session.adviser.policy_file.change(
        items,
        keep_moves,
        heal_below=heal_below,
        cure=cure,
        revive=revive,
        learn=learn,
        switch=switch,
        center_below=center_below,
        warn=warn,
    )
    return Result(details={"policy": policy.model_dump(mode="json", exclude={"version"})})


@game_tool
def learn_move(session: PokemonSession, forget: Name) -> Result:
    """Answer new_move: the old move to forget, or "none" to go without the new one."""
    return turn.learn_move(session, forget)


@tagged(Purpose.TRAVELS, Purpose.USES_MENUS_BY_THE_WAY, Purpose.SEEKS_BATTLES)
@game_tool
@identifying_first
def train(
    session: PokemonSession,
    level: Annotated[int, Field(ge=2, le=100)],
    pokemon: Name | None = None,
    where: Name = "land",
    map: MapName | None = None,
) -> Result:
    """Fight wild Pokémon here, or on map, until pokemon (the lead) has that level, healing as needed.
    where: land, water or a rod's name."""
    return training.train(session, level, pokemon, where, map)


@tagged(Purpose.TRAVELS, Purpose.USES_MENUS_BY_THE_WAY, Purpose.SEEKS_BATTLES)
@game_tool
@identifying_first
def hunt(
    session: PokemonSession,
    species: Annotated[Names, Field(min_length=1)],
    where: Name = "land",
    ball: Name | None = None,
    map: MapName | None = None,
) -> Result:
    """Look here, or on map, for one of these species, running from others. where: as for train. With a ball, or
    "any", it also catches it."""
    return training.hunt(session, species, where, ball, map)
