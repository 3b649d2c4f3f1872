"""The report's plots, as SVG."""

import io

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from study.ab.findings import Findings, measures_of
from study.ab.statistics import Estimate


def success_plot(findings: Findings) -> bytes:
    """Draw each arm's rate of success with its confidence interval, as SVG."""
    figure = Figure(figsize=(9, 0.9 + 0.45 * len(findings.arms)), layout="constrained")
    axes = figure.subplots()
    for place, arm in enumerate(findings.arms):
        _interval(axes, findings.success(arm, findings.milestones[-1]), place)
    _label_arms(axes, findings.arms)
    axes.set(xlim=(-0.02, 1.02), xlabel="Share of runs that reached the goal")
    return _svg(figure)


def cost_plot(findings: Findings) -> bytes:
    """Draw a panel for each measure of cost, with each arm's runs and their mean, as SVG."""
    measures = measures_of(findings.rows)
    rows = (len(measures) + 1) // 2
    figure = Figure(figsize=(9, rows * (0.9 + 0.45 * len(findings.arms))), layout="constrained")
    panels = [*figure.subplots(rows, 2, sharey=True).flat]
    for spare in panels[len(measures) :]:
        spare.remove()
    for axes, (measure, label) in zip(panels, measures.items(), strict=False):
        for place, arm in enumerate(findings.arms):
            runs = [*findings.costs(arm, findings.milestones[-1], measure).values()]
            axes.plot(runs, [place + 0.25] * len(runs), "|", color=f"C{place}", alpha=0.7)
            if estimate := findings.cost(arm, findings.milestones[-1], measure):
                _interval(axes, estimate, place)
        _label_arms(axes, findings.arms)
        axes.set_xlabel(label)
        axes.locator_params(axis="x", nbins=5)
    return _svg(figure)


def progress_plot(findings: Findings) -> bytes:
    """Draw each arm's mean game time to each milestone, as SVG."""
    figure = Figure(figsize=(9, 1.2 + 0.4 * len(findings.milestones)), layout="constrained")
    axes = figure.subplots()
    for arm in findings.arms:
        means = {name: cost.value for name in findings.milestones if (cost := findings.cost(arm, name, "game_s"))}
        axes.plot([*means.values()], [findings.milestones.index(name) for name in means], "o-", label=arm)
    axes.set_yticks(range(len(findings.milestones)), findings.milestones)
    axes.set(xlabel="Mean game time (s)", xlim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return _svg(figure)


def _interval(axes: Axes, estimate: Estimate, place: int) -> None:
    """Draw an estimate as a dot on row `place`, with a line for its confidence interval."""
    if estimate.low is not None and estimate.high is not None:
        axes.plot([estimate.low, estimate.high], [place, place], color=f"C{place}", linewidth=2)
    axes.plot(estimate.value, place, "o", color=f"C{place}")


def _label_arms(axes: Axes, arms: list[str]) -> None:
    axes.set_yticks(range(len(arms)), arms)
    axes.set_ylim(len(arms) - 0.4, -0.6)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="x", alpha=0.25)


def _svg(figure: Figure) -> bytes:
    drawn = io.BytesIO()
    figure.savefig(drawn, format="svg", metadata={"Date": None})
    return drawn.getvalue()
