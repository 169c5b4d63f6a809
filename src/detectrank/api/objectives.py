"""The objective that `tune` is given, and the refusal of one that the inputs cannot serve."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

import numpy as np

from detectrank.api import checks
from detectrank.errors import InputError, quoted
from detectrank.methods.dataset import ToolOutcomes
from detectrank.methods.metrics import Confusion
from detectrank.methods.tuning.choice import Candidate
from detectrank.methods.tuning.objectives import BUDGET, Objective

_MOST_EVENTS = 1e18
_MOST_ALARMS_A_DAY = 1e6


def objective_of(
    costs: tuple[float | None, float | None, float | None],
    base_rate: float | None,
    max_fpr: float | None,
    min_recall: float | None,
    maximize: str | None,
    budget: float | None,
) -> Objective:
    checks.check_base_rate(base_rate)
    for option, rate in (("--max-fpr", max_fpr), ("--min-recall", min_recall)):
        checks.check_number(option, rate, 0, 1)
    checks.check_number("--max-false-alarms-per-day", budget, 0, _MOST_ALARMS_A_DAY)
    miss_cost, false_alarm_cost, alarm_cost = costs
    has_costs = any(each is not None for each in costs)
    if has_costs + sum(each is not None for each in (max_fpr, min_recall, maximize, budget)) != 1:
        remedy = (
            "Give --miss-cost and --false-alarm-cost with --base-rate, or --max-fpr, "
            "or --min-recall, or --max-false-alarms-per-day, or --maximize"
        )
        raise InputError("tune needs exactly one objective", remedy)
    if budget is not None:
        return Objective(BUDGET, base_rate, float(budget))
    if max_fpr is not None:
        return Objective("max-fpr", base_rate, float(max_fpr))
    if min_recall is not None:
        return Objective("min-recall", base_rate, float(min_recall))
    if maximize is not None:
        return Objective(maximize, base_rate)
    return Objective(
        "cost", base_rate, costs=checks.costs_of(miss_cost, false_alarm_cost, base_rate, alarm_cost)
    )


def check_confidence(confidence: float) -> None:
    checks.check_number("--confidence", confidence)
    if not 0 <= confidence < 1:
        remedy = "Give a fraction below 1, such as 0.95, or 0 to take the data at face value"
        raise InputError(f"--confidence is {confidence}", remedy)


def events_of(events: float | None, base_rate: float | None) -> float | None:
    if events is None:
        return None
    checks.check_number("--events", events, 1, _MOST_EVENTS)
    if base_rate is None:
        raise InputError("--events needs --base-rate", checks.GIVE_BASE_RATE)
    return float(events)


def as_it_applies(
    objective: Objective, tools: Sequence[ToolOutcomes], events: float | None, is_one_scan: bool
) -> Objective:
    """Return the objective for these tools, and refuse one that they cannot be tuned for."""
    counts = [tool.operating_points()[1] for tool in tools]
    every = Confusion.joined(counts)
    if np.isnan(every.tn).all():
        objective = _as_counted(objective, every, events)
    elif objective.costs and objective.base_rate is None and not (objective.days or is_one_scan):
        cause = "costs need --base-rate, since a benchmark's share of attacks is not yours"
        raise InputError(cause, f"{checks.GIVE_BASE_RATE}, such as 0.001")
    for tool, own in zip(tools, counts, strict=True):
        _check_tunable(tool, own, objective)
    return objective


def check_rules(tools: Sequence[Candidate], objective: Objective) -> None:
    if not any(tool.by_rules for tool in tools):
        cause = "--rules needs scanner reports or alert logs that name their rules"
        raise InputError(cause, "Leave it out")
    if objective.days and objective.name in ("max-fpr", "cid", "informedness"):
        cause = "against incidents, rules are not chosen by a false-positive rate"
        raise InputError(cause, "Use costs, --max-false-alarms-per-day or --min-recall")


def _as_counted(objective: Objective, counts: Confusion, events: float | None) -> Objective:
    """Return the objective without a base rate, which takes true negatives to apply."""
    if events is not None:
        cause = "--events needs true negatives, and these inputs have none that mean anything"
        raise InputError(cause, "Leave it out: the counts are taken as they are")
    attacks = counts.tp + counts.fn  # estimates and means of runs add up only to within rounding
    if objective.costs and not np.allclose(attacks, attacks[0], rtol=1e-12):
        cause = "these counts have no tn and differ in tp + fn, so their costs cannot be compared"
        raise InputError(cause, "Count every tool on the same cases, or add tn")
    return replace(
        objective,
        base_rate=None,
        costs=objective.costs and replace(objective.costs, base_rate=None),
    )


def _check_tunable(evidence: ToolOutcomes, counts: Confusion, objective: Objective) -> None:
    name, file = quoted(evidence.name), evidence.origin
    if np.isnan(counts.fp + counts.recall).any():
        cause = f"{name} has no recall or no false-positive rate to tune"
        raise InputError(cause, "Give vulnerable and safe cases (tp, fn, fp and tn)", file=file)
    needs_fpr = (
        objective.name not in ("cost", "min-recall", "f1") or objective.base_rate is not None
    )
    if needs_fpr and np.isnan(counts.fpr).any():
        cause = f"{name} has no false-positive rate, as it has no true negatives that mean anything"
        remedy = "Tune for costs, --min-recall or --maximize f1, on inputs that need no base rate"
        raise InputError(cause, remedy, file=file)
    if not evidence.is_counted and objective.name in ("cid", "f1") and objective.base_rate is None:
        cause = f"from rates alone, {objective.name} needs --base-rate"
        raise InputError(cause, checks.GIVE_BASE_RATE, file=file)


def unmet(tools: list[Candidate], objective: Objective) -> InputError:
    counts = Confusion.joined([tool.counts for tool in tools])
    if objective.name == "min-recall":
        option, remedy = "--min-recall", f"The highest recall of any is {counts.recall.max():.6g}"
    else:
        least = objective.error_rate(counts)[counts.tp > 0].min(initial=inf) * objective.unit
        option = "--max-false-alarms-per-day" if objective.name == BUDGET else "--max-fpr"
        remedy = f"The lowest rate that catches anything is {least:.6g}"
        remedy = remedy if least < inf else "None of them catches anything"
    files = ", ".join(dict.fromkeys(tool.evidence.origin for tool in tools))
    return InputError(f"no setting meets {option} {objective.target:g}", remedy, file=files)
