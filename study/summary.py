"""Summarises a batch of runs as a table."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from rich.table import Table


def spread_table(title: str, figures: Mapping[str, Sequence[float]]) -> Table:
    """Return a table with the minimum, mean and maximum of each named series."""
    table = Table(title=title)
    table.add_column("")
    for heading in ("min", "mean", "max"):
        table.add_column(heading, justify="right")
    for name, values in figures.items():
        table.add_row(name, *(f"{figure:,.0f}" for figure in (min(values), fmean(values), max(values))))
    return table
