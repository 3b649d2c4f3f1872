"""Writes the conclusions that a study's figures support, as sentences for its report."""

from collections.abc import Iterator

from study.ab.comparisons import Comparison, Comparisons, Contrast
from study.ab.findings import Findings
from study.ab.plan import LISTED
from study.ab.row import FLOOR_NAME
from study.ab.setup import differences, fault_words

# Wall time is not compared: it depends on the machine's load, and on the comparison with RAM.
MEASURE_WORDS = {
    "success": "success",
    "calls": "tool calls",
    "game_s": "game time",
    "observation_chars": "reply text",
    "tokens": "tokens",
    "usd": "dollars",
}
AMOUNTS = {
    "game_s": ("{:,.1f} s {} game time", "less"),
    "calls": ("{:,.1f} {} tool calls", "fewer"),
    "observation_chars": ("{:,.0f} {} characters of reply text", "fewer"),
    "tokens": ("{:,.0f} {} tokens", "fewer"),
    "usd": ("${:,.3f} {}", "less"),
}


def conclusions(findings: Findings, tests: Comparisons) -> list[str]:
    """Return the report's opening paragraphs: success, which differences hold, and what limits them."""
    paragraphs = [
        " ".join(_success(findings, tests.floor)),
        findings.study.too_small * bool(tests.primary),
        *_primary(findings, tests.primary),
        _secondary(tests.secondary),
        " ".join(_caveats(findings, tests)),
    ]
    return [paragraph for paragraph in paragraphs if paragraph]


def vision_summary(findings: Findings, arm: str) -> str:
    """Return a paragraph on how an arm's vision agreed with RAM."""
    return " ".join([_vision(findings, arm), *_misread_fields(findings, arm)])


def _success(findings: Findings, floor: list[Comparison]) -> Iterator[str]:
    """Yield sentences on how many runs succeeded, and on which arms beat the random player."""
    reached = {arm: findings.endings(arm)["goal"] for arm in findings.arms}
    runs, best, worst = len(findings.runs(findings.arms[0])), max(reached.values()), min(reached.values())
    if worst == runs:
        lowest = findings.success(findings.arms[0]).low
        yield f"Every arm succeeded in every run, though its true rate could be as low as {lowest:.0%}."
    elif best == 0:
        yield "No arm succeeded in any run."
    else:
        by_count = {count: [arm for arm in reached if reached[arm] == count] for count in sorted(reached.values())}
        counts = "; ".join(f"{count} in {_listed(arms)}" for count, arms in reversed(by_count.items()))
        yield f"Successes out of {_counted(runs, 'run')}: {counts}."
    if not findings.floor:
        yield "There is no random player to compare with, as the plan has no ROM to emulate."
        return
    yield f"A random player succeeded in {findings.endings(FLOOR_NAME)['goal']} of {runs}."
    unproven = [test.contrast.level for test in floor if not (test.holds and test.difference.value > 0)]
    if len(unproven) == len(floor):
        yield "No arm is shown to beat it."
    else:
        yield (
            f"Every arm but {_listed(unproven)} is shown to beat it." if unproven else "Every arm is shown to beat it."
        )


def _primary(findings: Findings, tests: list[Comparison]) -> Iterator[str]:
    """Yield a paragraph for each factor, on which of its differences in the primary measure hold."""
    measure = MEASURE_WORDS[findings.study.plan.primary]
    for factor in dict.fromkeys(test.contrast.factor for test in tests):
        own = [test for test in tests if test.contrast.factor == factor]
        held = [f"{_versus(test.contrast)} {_effect(test)} (p = {test.corrected_p:.2g})" for test in own if test.holds]
        open_pairs = [f"between {test.contrast.other} and {test.contrast.level}" for test in own if not test.holds]
        heading = f"{'The arms' if factor == LISTED else factor.capitalize()}, on the primary measure ({measure}):"
        if not held:
            yield f"{heading} no difference holds. That does not show that there is none."
        else:
            rest = f" No difference holds {', or '.join(open_pairs)}." if open_pairs else ""
            yield f"{heading} {'; '.join(held)}.{rest}"


def _secondary(tests: list[Comparison]) -> str:
    """Return a paragraph on the differences that hold in the other measures."""
    effects: dict[Contrast, list[str]] = {}
    for test in tests:
        if test.holds and not test.contrast.within:
            effects.setdefault(test.contrast, []).append(_effect(test))
    held = "; ".join(f"{_versus(contrast)} {_listed(words)}" for contrast, words in effects.items())
    count = f"Of {_counted(len(tests), 'other comparison')}, {sum(test.holds for test in tests) or 'none'} held"
    return f"{count}{f'. In other measures: {held}' if held else ''}." if tests else ""


def _caveats(findings: Findings, tests: Comparisons) -> Iterator[str]:
    """Yield a sentence for each thing that limits what the comparisons show."""
    study, arms = findings.study, {arm.name: arm for arm in findings.study.plan.all_arms}
    if all(arm.is_scripted for arm in arms.values()):
        yield "The agents are scripts, so this says nothing about any language model."
    if study.unit == "seed" and tests.primary:
        subject = "these tasks" if study.problems[1:] else study.problems[0].name
        yield f"Seeds are the observations, so a finding is about {subject} alone."
    if any(test.repeats for test in tests.primary):
        yield "Seeds on which the agents only repeated their calls and results were counted once."
    if (first := study.first_analysis) and first != (study.plan.primary, study.plan.unit):
        yield f"The analysis was changed after the study began: it was first {MEASURE_WORDS[first[0]]}, by {first[1]}."
    for contrast in (test.contrast for test in tests.primary):
        changed = dict.fromkeys(name for one, other in contrast.pairs for name in differences(arms[one], arms[other]))
        if len(changed) > 1:
            pair = f"{contrast.other} and {contrast.level}"
            yield f"The arms {pair} differ in {_listed([*changed])}, so the study cannot tell which of those matters."
    for arm in arms.values():
        if faults := fault_words(arm.faults):
            yield f"{arm.name} ran with injected faults: {_listed(faults)}."
    if broken := sum(findings.endings(arm)[ending] for arm in arms for ending in ("crashed", "hung")):
        yield f"{_counted(broken, 'run')} crashed or hung, which counts as failure."


def _versus(contrast: Contrast) -> str:
    return f"against {contrast.other}, {contrast.level}"


def _effect(test: Comparison) -> str:
    """Return what a difference amounts to, such as "took 3.0 fewer tool calls"."""
    gap = test.difference.value
    if test.measure == "success":
        return f"succeeded {abs(gap) * 100:.0f} percentage points {'more' if gap > 0 else 'less'} often"
    amount, less = AMOUNTS[test.measure]
    return "took " + amount.format(abs(gap), "more" if gap > 0 else less)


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
