"""Works out the most that a study's language models can cost, and the account that holds them to it."""

import math
from dataclasses import dataclass
from pathlib import Path

from common.errors import BadInput
from study.ab.ledger import LEDGER_FILE, Ledger
from study.ab.study import Study, Trial
from study.llm.settings import require_extra
from study.llm.spending import DEFAULT_TOKENS, DEFAULT_USD, Limits


@dataclass(frozen=True)
class SpendingBound:
    """The most that a study's remaining runs can cost, in words, and the account that they share, if any."""

    words: str
    ledger: Ledger | None = None


def bound_spending(study: Study, trials: list[Trial], out: Path, total: Limits, *, local: bool) -> SpendingBound:
    """Return the bound on what these trials can cost. Raise BadInput if a limit could not be kept.

    `total` is the owner's limit for the whole study. It has a default only if the plan has no budget for a run. The
    bound holds because each request's highest possible cost is set aside from every limit before it is sent.
    """
    arms, budget = [arm for arm in study.plan.all_arms if arm.llm], study.plan.budget.limits
    unseen = any(trial.arm.command for trial in trials) * "gbrig cannot see or limit what an agent's command spends."
    if not arms:
        if total.caps_spending:
            raise BadInput("A limit on tokens or dollars needs agent.llm: gbrig cannot see what a command spends.")
        return SpendingBound(unseen)
    if not local and (total.caps_spending or not budget.caps_spending):
        raise BadInput(
            "A cluster's workers share no account, so only each run can be limited. "
            "Set usd or tokens under [budget], and leave out --max-usd and --max-tokens."
        )
    require_extra()
    from study.llm.prices import Tariff

    tariffs = {arm.name: Tariff.of(arm) for arm in arms}
    limits = {name: tariff.limits(budget) for name, tariff in tariffs.items()}
    if total.caps_spending:
        for tariff in tariffs.values():
            tariff.limits(total)
    elif not budget.caps_spending:
        known = {tariff.is_known for tariff in tariffs.values()}
        total = Limits(tokens=DEFAULT_TOKENS if False in known else None, usd=DEFAULT_USD if True in known else None)
    ledger = Ledger(file=out / LEDGER_FILE, limits=total) if local else None
    left = ledger.left if ledger else Limits()

    runs = [trial.arm.name for trial in trials if trial.arm.llm]
    priced = [name for name in runs if tariffs[name].is_known]
    bounds = []
    if priced or not runs:
        each = {name: tariffs[name].max_usd(limits[name]) or 0 for name in {*priced}}
        usd = sum(each[name] for name in priced)
        if left.caps_spending:
            usd = min(usd, max((tariffs[name].max_usd(left) or 0 for name in each), default=0))
        bounds.append(f"${_rounded_up(usd):,.2f}")
    if unpriced := [name for name in runs if not tariffs[name].is_known]:
        tokens = sum(limits[name].tokens or 0 for name in unpriced)
        models = " and ".join(sorted({tariffs[name].name for name in unpriced}))
        tokens = tokens if left.tokens is None else min(tokens, left.tokens)
        bounds.append(f"{tokens:,} tokens of {models}, for which no price is known")
    each_run = " or ".join(dict.fromkeys(map(str, limits.values())))
    sentences = [
        f"The {len(runs):,} runs of a model that remain may cost at most {', and '.join(bounds)}.",
        f"Each may spend {each_run}, which [budget] in the plan changes.",
        f"The whole study stops at {total}, which --max-usd or --max-tokens raises." * total.caps_spending,
        unseen,
    ]
    return SpendingBound(" ".join(filter(None, sentences)), ledger)


def _rounded_up(usd: float) -> float:
    return math.ceil(round(usd * 100, 6)) / 100
