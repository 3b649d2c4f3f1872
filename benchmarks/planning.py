"""Measures the CPU time to plan a path, or to find that it is blocked, in colour decodes of a 1080p JPEG.

    python -m benchmarks.planning --rom red.gb [--seen-only] [--maps N] [--region johto] SAVE...

Each save gets a new process, so the first plan finds nothing cached. From where it stands, a route is asked for to
each of a seeded sample of maps, to a square in each, and to a nurse. The menus that a plan has to look at are not
counted. The exit status is 1 if one costs over 60.
"""

import multiprocessing
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import click
import numpy as np

from autopilot.pressing import press_each
from autopilot.result import Stop
from benchmarks.decode_unit import decode_seconds
from gbrig.assembly import open_host
from gbrig.games import pokemon_session
from gbrig.process import start_quickly
from gbrig.settings import Settings
from hal.buttons import Button
from pokemon.menus.refresh import refresh
from pokemon.navigation import navigator as navigating
from pokemon.navigation.goals import Goal, on_map, on_square
from pokemon.navigation.smart import nurse_spots
from pokemon.observation import Place
from pokemon.session import PokemonSession
from pokemon.world.chart import chart
from pokemon.world.view import possible_spots

MAX_DECODES = 60


class Plan(NamedTuple):
    decodes: float
    decode_ms: float
    save: str
    goal: str
    answer: str


def goals(session: PokemonSession, maps: int, region: str | None, luck: random.Random) -> Iterator[Goal]:
    every = [each for each in session.facts.maps.values() if region in (None, each.region)]
    for game_map in luck.sample(every, min(maps, len(every))):
        yield on_map(game_map.id, game_map.name)
        there = chart(session.facts, game_map.id)
        squares = [(x, y) for x in range(game_map.width) for y in range(game_map.height)]
        if ground := [square for square in squares if there.tile(*square) in there.ground]:
            yield on_square(Place(game_map.id, *luck.choice(ground)), game_map.name)
    counters = {nurse.toward("down", 2) for nurse in nurse_spots(session.facts, None)}
    yield Goal("a nurse", counters.__contains__)


def answer(session: PokemonSession, goal: Goal) -> tuple[float, str]:
    """Plan a path to the goal. Return the CPU seconds, without time in menus, and a summary of the plan or refusal."""
    in_menus = 0.0

    def timed_refresh(*arguments: Any, **keywords: Any) -> None:
        nonlocal in_menus
        opened = time.thread_time()
        refresh(*arguments, **keywords)
        in_menus += time.thread_time() - opened

    navigator = navigating.Navigator(session.state)
    navigator.set_out()
    with patch.object(navigating, "refresh", timed_refresh):
        began = time.thread_time()
        try:
            route = navigator.route(session, possible_spots(session.seen)[0], goal)
            said = f"{len(route)} moves, {sum(leg.move.frames for leg in route)} frames"
        except Stop as stop:
            said = f"{stop.result.outcome}: {stop}"
        return time.thread_time() - began - in_menus, said


def plans_from(rom: Path, save: Path, maps: int, region: str | None, seen_only: bool) -> list[Plan]:
    start_quickly()
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copyfile(save, Path(scratch) / "plan.sav"))
        settings = Settings(rom=rom, save=copy, perception="ram", speed=0, state_dir=Path(scratch), seen_only=seen_only)
        with open_host(settings) as host:
            session, plans = pokemon_session(host.game), list[Plan]()
            while not possible_spots(session.seen):
                press_each(session, [Button.A], None, None)
            session.step(picture=True)
            screen = session.state.screen()
            assert screen
            for goal in goals(session, maps, region, random.Random(save.stem)):
                seconds, said = answer(session, replace(goal, leave="free"))
                unit = decode_seconds(screen.picture) if not plans or seconds > 0.1 else plans[-1].decode_ms / 1000
                plans.append(Plan(seconds / unit, unit * 1000, save.stem, goal.name, said))
            return plans


@click.command()
@click.option("--rom", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--maps", default=20, show_default=True, help="How many to plan for from each save.")
@click.option("--region", type=click.Choice(["johto", "kanto"]), help="In Generation II, plan only for its maps.")
@click.option("--seen-only", is_flag=True)
@click.option("--each", is_flag=True, help="Print every answer.")
@click.argument("saves", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(rom: Path, maps: int, region: str | None, seen_only: bool, each: bool, saves: tuple[Path, ...]) -> None:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        plans = [plan for save in saves for plan in pool.apply(plans_from, (rom, save, maps, region, seen_only))]
    for plan in plans if each else sorted(plans, reverse=True)[:5]:
        print(f"{plan.decodes:6.1f} of {plan.decode_ms:.1f} ms | {plan.save} to {plan.goal}: {plan.answer}")
    costs, blocked = [plan.decodes for plan in plans], sum(plan.answer.startswith("blocked") for plan in plans)
    print(f"{len(plans)} answers, {blocked} of them blocked: median {np.median(costs):.1f}, most {max(costs):.1f}.")
    sys.exit(max(costs) > MAX_DECODES)


if __name__ == "__main__":
    main()
