"""The report's plots, as SVG."""

import io

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, PercentFormatter, StrMethodFormatter

from study.ab.findings import Findings

BUDGETS = ("calls", "game_s", "tokens", "usd")
FLOOR_COLOUR = "0.45"
DASHES = ("-", "--", "-.")  # so that curves which coincide, or are printed in grey, can be told apart
MIN_LOG_RANGE = 30  # the ratio of the largest budget to the smallest


def budget_plot(findings: Findings, levels: dict[str, list[str]]) -> bytes:
    """Draw success against each kind of budget, with a curve for the arms at each level and one for the floor."""
    measures = [measure for measure in BUDGETS if measure in findings.measures]
    rows = (len(measures) + 1) // 2
    figure = Figure(figsize=(9, 0.4 + 2.6 * rows), layout="constrained")
    styles = [(f"C{place}", DASHES[place % len(DASHES)]) for place in range(len(levels))] + [(FLOOR_COLOUR, ":")]
    groups = [*levels.items(), *((name, [name]) for name in findings.floor)]
    for place, measure in enumerate(measures):
        axes, spent = figure.add_subplot(rows, 2, place + 1), list[float]()
        edge = max(getattr(row.total, measure) or 0 for row in findings.rows)
        for (name, arms), (colour, dashes) in zip(groups, styles, strict=False):
            if known := [arm for arm in arms if findings.has(arm, measure)]:
                curve = findings.curve(known, measure)
                end = (
                    curve.budgets[-1] if curve.budgets[-1] in curve.ran_out else edge
                )  # past a censored run is unknown
                steps = np.append(curve.budgets, end), np.append(curve.shares, curve.shares[-1])
                axes.step(*steps, where="post", color=colour, linestyle=dashes, label=name)
                heights = curve.shares[np.searchsorted(curve.budgets, curve.ran_out)]
                axes.plot(curve.ran_out, heights, "|", color=colour, markersize=9)
                spent += [*curve.budgets[1:]]
        _label_budgets(axes, findings.measures[measure], spent)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), frameon=False, loc="outside upper center", ncols=4)
    return _svg(figure)


def progress_plot(findings: Findings, milestones: list[str]) -> bytes:
    """Draw each arm's mean game time to each milestone."""
    figure = Figure(figsize=(9, 1.2 + 0.4 * len(milestones)), layout="constrained")
    axes = figure.subplots()
    for arm in findings.arms:
        means = {name: cost.value for name in milestones if (cost := findings.milestone_cost(arm, name, "game_s"))}
        axes.plot([*means.values()], [milestones.index(name) for name in means], "o-", label=arm)
    axes.set_yticks(range(len(milestones)), milestones)
    axes.set(xlabel="Mean game time (s)", xlim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return _svg(figure)


def _label_budgets(axes: Axes, label: str, spent: list[float]) -> None:
    if spent and max(spent) >= MIN_LOG_RANGE * min(spent):
        axes.set(xscale="log", xlim=(min(spent) * 0.8, max(spent) * 1.2))
        axes.xaxis.set_minor_formatter(NullFormatter())
    else:
        axes.locator_params(axis="x", nbins=5)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel=label, ylabel="Runs that succeeded", ylim=(-0.04, 1.04))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)


def _svg(figure: Figure) -> bytes:
    drawn = io.BytesIO()
    figure.savefig(drawn, format="svg", metadata={"Date": None})
    return drawn.getvalue()
