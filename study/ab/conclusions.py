"""Writes the conclusions that a study's figures support, as sentences for its report."""

from collections.abc import Iterator

from study.ab.findings import Findings
from study.ab.plan import Arm, Plan
from study.ab.setup import fault_words, setup

# Wall time is left out: it depends on the machine's load, and on the comparison with RAM.
COSTS = {
    "game_s": ("{:,.1f} s {} game time", "less"),
    "calls": ("{:,.1f} {} tool calls", "fewer"),
    "observation_chars": ("{:,.0f} {} characters of replies", "fewer"),
    "tokens": ("{:,.0f} {} tokens", "fewer"),
    "usd": ("${:,.3f} {}", "less"),
}


def conclusions(plan: Plan, findings: Findings) -> list[str]:
    """Return the report's paragraphs: how many runs succeeded, each arm against the first, and vision's accuracy."""
    first, *others = plan.arms
    return [
        _success(plan, findings),
        *(" ".join(_comparison(findings, arm, first)) for arm in others),
        *(
            " ".join([_vision(findings, arm), *_misread_fields(findings, arm)])
            for arm in findings.arms
            if findings.agreement(arm)
        ),
    ]


def _success(plan: Plan, findings: Findings) -> str:
    """Return a sentence on how many runs of each arm reached the goal."""
    reached = {arm: findings.endings(arm)["goal"] for arm in findings.arms}
    seeds = len(plan.seeds)
    if set(reached.values()) == {seeds}:
        lowest = findings.success(findings.arms[0], findings.milestones[-1]).low
        return (
            f"Every run reached {plan.goal}. With {_counted(seeds, 'seed')}, "
            f"an arm's true rate of success could still be as low as {lowest:.0%}."
        )
    if set(reached.values()) == {0}:
        return f"No run reached {plan.goal}."
    counts = _listed([f"{count} of {seeds} in {arm}" for arm, count in reached.items()])
    return f"The runs that reached {plan.goal} were {counts}."


def _comparison(findings: Findings, arm: Arm, first: Arm) -> Iterator[str]:
    """Yield sentences on how an arm differs from the first in success and cost, and on what limits the comparison."""
    success, clear = findings.success_difference(arm.name, first.name), []
    if success.excludes_zero:
        clear.append(f"reached the goal {'more' if success.value > 0 else 'less'} often")
    for measure, (amount, less) in COSTS.items():
        if (cost := findings.cost_difference(arm.name, first.name, measure)) and cost.excludes_zero:
            clear.append("took " + amount.format(abs(cost.value), "more" if cost.value > 0 else less))
    pairs = findings.pairs(arm.name, first.name)
    if clear:
        yield f"Against {first.name}, {arm.name} {_listed(clear)}."
        if 1 < pairs < success.count:
            yield f"Costs are over the {pairs} seeds that brought both to the goal."
    else:
        compared = "success, game time, calls or the size of replies" if pairs > 1 else "success"
        yield f"No difference in {compared} is clear between {arm.name} and {first.name}."
        yield "That does not show that there is none."
    if pairs < 2:
        yield f"Costs cannot be compared: {'only one' if pairs else 'no'} seed brought both to the goal."
    changed = [name for name, words in setup(arm).items() if words != setup(first)[name]]
    if len(changed) > 1:
        yield f"The two differ in {_listed(changed)}, and this pair cannot tell which of those matters."
    for each in (arm, first):
        if "faults" in changed and (faults := fault_words(each.faults)):
            yield f"{each.name} ran with injected faults: {_listed(faults)}."


def _vision(findings: Findings, arm: str) -> str:
    """Return a sentence or two on how often vision was wrong, or left a value out, compared with RAM."""
    fields = findings.agreement(arm)
    wrong, values = sum(tally.disagreed for tally in fields.values()), sum(tally.looks for tally in fields.values())
    sentence = f"In {arm}, vision was wrong about {wrong:,} of the {values:,} values compared with RAM"
    if not (missing := sum(tally.missing for tally in fields.values())):
        return f"{sentence}, and left none out."
    field, worst = max(fields.items(), key=lambda item: item[1].missing / max(item[1].looks, 1))
    return (
        f"{sentence}, and left out all or part of {missing:,}. "
        f"The field left out most often was {field}, in {worst.missing:,} of {_counted(worst.looks, 'look')}."
    )


def _misread_fields(findings: Findings, arm: str) -> Iterator[str]:
    """Yield a sentence for each field that vision got wrong, since a total would hide errors in a rare field."""
    fields, runs = findings.agreement(arm), len(findings.runs(arm))
    misread = {field: findings.runs_misread(arm, field) for field, tally in fields.items() if tally.disagreed}
    for field in sorted(misread, key=lambda field: (-misread[field], -fields[field].disagreed / fields[field].looks)):
        where = "every run" if misread[field] == runs > 1 else f"{misread[field]} of {_counted(runs, 'run')}"
        looks = f"{fields[field].disagreed:,} of {_counted(fields[field].looks, 'look')}"
        yield f"It was wrong about {field} in {where} ({looks})."


def _counted(count: int, noun: str) -> str:
    """Return a count with its noun, such as "1 seed" or "3 seeds"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _listed(words: list[str]) -> str:
    """Join words as in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
