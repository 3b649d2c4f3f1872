import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Literal

import click

from gbrig.options import FILE, with_settings
from gbrig.settings import Settings

GAME_FLAGS = (
    "hal",
    "perception",
    "assist",
    "rom",
    "game",
    "save",
    "model",
    "rig",
    "lag_ms",
    "speed",
    "seed",
    "shadow",
    "ram_scope",
)
MAX_RUNS = 10_000


@click.command()
@click.option("--goal", required=True, help="Such as boulder-badge or hall-of-fame, or lamp-badge with no ROM.")
@click.option(
    "--player",
    type=click.Choice(["reference", "fan"]),
    default="reference",
    show_default=True,
    help="The fan has a random team, makes side trips and mistakes, and has each call checked against memory.",
)
@click.option("--route", "route_file", type=FILE, help="A route of your own, in TOML, that has the goal.")
@click.option("--runs", type=click.IntRange(1, MAX_RUNS), default=1, show_default=True, help="One a seed, from --seed.")
@click.option("--jobs", type=click.IntRange(1), help="How many run at once.  [default: one a core]")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON line for each run, and the summary on stderr.")
@with_settings(*GAME_FLAGS, "seen_only", "hints", "replies", "window", "record", "state_dir", speed=0, seed=0)
def command(
    settings: Settings,
    goal: str,
    player: Literal["reference", "fan"],
    route_file: Path | None,
    runs: int,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Have a scripted player play to a goal. Exits 0 only if every run reaches it."""
    from rich.console import Console

    from gbrig.backends import game_named
    from gbrig.runners.simulate import simulate
    from study.route import load_route
    from study.summary import spread_table

    first_seed, finished = settings.seed or 0, []
    seeds = range(first_seed, first_seed + runs)
    route = load_route(goal, route_file, game_named(settings))
    for run in simulate(settings, route, seeds, jobs or os.cpu_count() or 1, player):
        finished.append(run)
        ending = "reached" if run.reached else f"FAILED ({run.reason})"
        plain = f"seed {run.seed}: {ending}, {run.frames:,} frames, {run.tool_calls} tool calls"
        plain += "".join(f", {count} {name.replace('_', ' ')}" for name, count in (run.shadow or {}).items())
        if run.fan:
            plain += "\n  did: " + ", ".join(f"{name} {count}" for name, count in run.fan.deeds.items())
            plain += f"\n  team: {', '.join(run.fan.team)}\n  outings: {', '.join(run.fan.outings)}"
            plain += "".join(f"\n  {fault}" for fault in run.fan.faults)
        click.echo(json.dumps(asdict(run), ensure_ascii=False) if as_json else plain)
    reached = sum(run.reached for run in finished)
    figures = {name: [getattr(run, name) for run in finished] for name in ("frames", "tool_calls", "seconds")}
    Console(stderr=as_json, markup=False).print(spread_table(f"{goal}: {reached} of {runs} reached", figures))
    if reached < runs:
        raise SystemExit(1)
