"""Play at random from each battery save, with vision in the shadow of RAM, and report how far they agree.

    python benchmarks/shadow_run.py RED.gb SAVES/*.sav --out FOLDER

Every fourth save is played on a Game Boy Color. The exit status is 1 if a position was wrong, or if a field agreed
less than 99.9% of the time.
"""

import random
import shutil
import tempfile
import time
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Literal

import click

from calibration.live import LiveCalibration
from gen1.rom import identify
from hal.bench import BenchHal
from hal.bench.rigs import RIGS
from hal.buttons import Button
from hal.interface import Hal
from pokemon.facts import GameFacts, Square
from pokemon.observation import Observation
from pokemon.ram.live import LiveRamReader
from pokemon.terrain import MARGIN, terrain
from pokemon.vision.reader import ScreenReader
from pokemon.vision.shadow import POSITION, Shadow
from pokemon.vision.tracker import Tracker
from vision.observation import STEPS, Direction

MIN_AGREEMENT = 0.999
ARROWS = [Button(direction) for direction in STEPS]
Move = tuple[list[Button], int]  # what to hold, and for how many frames


class Wanderer:
    """A random player that walks to doors and other squares, talks, fights and opens menus. It steers by RAM."""

    def __init__(self, facts: GameFacts, luck: random.Random) -> None:
        self._facts, self._luck = facts, luck
        self.truth = Observation("title")

    def moves(self) -> Iterator[Move]:
        while self.truth.scene != "overworld":
            yield from self._tap(Button.A)
        while True:
            if self.truth.scene == "overworld":
                yield from self._outing()
            elif self.truth.scene == "transition":
                yield [], 8
            else:
                eager = self.truth.scene == "battle" and self.truth.screen in (None, "battle_menu", "moves", "party")
                yield from self._tap(
                    *self._luck.choices([Button.A, Button.B, *ARROWS], [14 if eager else 4, 4, 1, 2, 1, 1])
                )

    def _tap(self, button: Button) -> Iterator[Move]:
        yield [button], 6
        yield [], self._luck.choice([8, 24, 32])

    def _outing(self) -> Iterator[Move]:
        start, route = self.truth.map_id, self._route()
        for _ in range(self._luck.randrange(30, 200)):
            at = self.truth.player
            if self.truth.scene != "overworld" or self.truth.map_id != start or not at or at.x is None or at.y is None:
                return
            dx, dy = STEPS[at.stride.direction] if at.stride else (0, 0)
            if not (way := route.get((at.x + dx, at.y + dy))):
                break
            yield ([Button(way)], 2) if self._luck.random() > 0.02 else ([], 48)
        yield [self._luck.choice(ARROWS)], self._luck.randrange(4, 60)
        yield [], 40
        yield from self._tap(*self._luck.choices([Button.A, Button.START], [5, 1]))

    def _route(self) -> dict[Square, Direction]:
        """Pick a random goal that the player can walk to, and return the direction towards it from each square.

        People and ledges are ignored.
        """
        assert self.truth.map_id is not None and self.truth.player
        ground = terrain(self._facts, self.truth.map_id)
        rows, columns = ground.squares.shape
        for _ in range(20):
            anywhere = self._luck.randrange(columns) - MARGIN, self._luck.randrange(rows) - MARGIN
            goal = self._luck.choice([anywhere, anywhere, *((warp.x, warp.y) for warp in ground.map.warps)])
            route: dict[Square, Direction] = {}
            queue = deque([goal])
            while queue:
                x, y = queue.popleft()
                for way, (dx, dy) in STEPS.items():
                    before = x - dx, y - dy
                    if before in route or before == goal or not ground.contains(*before):
                        continue
                    if ground.tile(*before) in ground.tileset.walkable + ground.tileset.water:
                        route[before] = way
                        queue.append(before)
            if (self.truth.player.x, self.truth.player.y) in route:
                return route
        return {}


def play(hal: Hal, game: str, shadow: Shadow, frames: int, luck: random.Random) -> tuple[list[float], set[int | None]]:
    """Play at random for `frames` frames, and have `shadow` compare vision with RAM at each look.

    Return the tracker's CPU time for each look, and the maps visited.
    """
    tracker, calibration = Tracker(), LiveCalibration(judge=ScreenReader().judge)
    facts = Tracker(game).facts
    assert facts and hal.memory
    reader, wanderer = LiveRamReader(hal.memory, facts, privileged=False), Wanderer(facts, luck)
    costs, maps = [], set()
    for buttons, held_frames in wanderer.moves():
        hal.pad.hold(buttons)
        until = hal.clock.frame + held_frames
        while hal.clock.frame < until:
            hal.clock.wait_until(hal.clock.frame + luck.choice([2, 3, 4, 4]))
            wanderer.truth = reader.read()
            maps.add(wanderer.truth.map_id)
            if (frame := hal.capture.latest()) and (screen := calibration.recover(frame)):
                began = time.thread_time()
                seen = tracker.see(screen, frame.stamp)
                costs.append(time.thread_time() - began)
                shadow.compare(seen, wanderer.truth, screen, hal.clock.frame)
        if hal.clock.frame >= frames:
            break
    return costs, maps


@click.command(help=__doc__)
@click.argument("rom", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("saves", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="For the disagreements.")
@click.option("--frames", default=216_000, help="In all.")
@click.option("--seed", default=0)
@click.option("--rig", default="native", type=click.Choice(list(RIGS)))
def main(rom: Path, saves: tuple[Path, ...], out: Path, frames: int, seed: int, rig: str) -> None:
    totals: dict[str, Counter[str]] = {}
    costs: list[float] = []
    maps: set[int | None] = set()
    for number, save in enumerate(saves):
        model: Literal["dmg", "cgb"] = "cgb" if (number + seed) % 4 == 0 else "dmg"
        shadow, luck = Shadow(out / save.stem), random.Random(f"{seed} {save.stem}")
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(shutil.copyfile(save, Path(scratch, save.name)))
            with closing(BenchHal(rom, copy, model=model, speed=0, rig=rig, seed=seed)) as hal:
                more_costs, more_maps = play(hal, identify(rom.read_bytes()), shadow, frames // len(saves), luck)
        costs, maps = costs + more_costs, maps | more_maps
        for name, tally in shadow.summary().items():
            totals.setdefault(name, Counter()).update(asdict(tally))
    print(f"{len(costs)} looks on {len(maps - {None})} maps, {1e6 * sum(costs) / len(costs):.0f} µs of tracking each")
    print(f"{'field':10} {'agreed':>8} {'disagreed':>10} {'missing':>8} {'agreement':>10}")
    short = totals[POSITION]["disagreed"] > 0
    for name, counts in sorted(totals.items()):
        share = counts["agreed"] / max(counts["agreed"] + counts["disagreed"], 1)
        short |= share < MIN_AGREEMENT and counts["disagreed"] > 0
        print(f"{name:10} {counts['agreed']:8} {counts['disagreed']:10} {counts['missing']:8} {share:10.3%}")
    raise SystemExit(short)


if __name__ == "__main__":
    main()
