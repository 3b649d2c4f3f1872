"""Times each feature through each way in, and prints Markdown tables of its cost over its floor.

    python -m benchmarks.interfaces --rom red.gb --save red.sav

Tools need a Pokémon ROM, and a save that stands on the map with a party. With neither, only the commands are timed.
"""

import tempfile
from collections import defaultdict
from pathlib import Path

import click

from benchmarks.interfaces import commands, tools

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.option("--rom", type=FILE)
@click.option("--save", type=FILE, help="It is copied, and never changed.")
@click.option("--way", "ways", type=click.Choice([*tools.WAYS, "commands"]), multiple=True, help="Time only these.")
def main(rom: Path | None, save: Path | None, ways: tuple[str, ...]) -> None:
    if rom and save and (tool_ways := [way for way in tools.WAYS if way in ways or not ways]):
        rows: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        for way in tool_ways:
            for perception in tools.EVERY_PERCEPTION:
                for case, ratio in tools.measure(rom.resolve(), save, way, perception):
                    rows[case.feature, case.size, perception].append(f"{ratio:.1f}")
        _print_table(["Feature", "Input", "Perception", *tool_ways], [[*key, *ratios] for key, ratios in rows.items()])
    if "commands" in ways or not ways:
        with tempfile.TemporaryDirectory() as scratch:
            timed = [[command, size, f"{ratio:.1f}"] for command, size, ratio in commands.measure(Path(scratch))]
        _print_table(["Command", "Input", "Over its floor"], timed)


def _print_table(heading: list[str], rows: list[list[str]]) -> None:
    for cells in (heading, ["---"] * len(heading), *sorted(rows, key=lambda row: row[0])):
        click.echo(f"| {' | '.join(cells)} |")
    click.echo()


if __name__ == "__main__":
    main()
