"""`tune`: the best setting of each tool for one objective."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import Literal, Unpack

import numpy as np
from msgspec import structs

from detectrank.api import checks
from detectrank.api.argument_types import type_checked
from detectrank.api.inputs import in_words, loaded_inputs, sentences
from detectrank.api.over_time import later_inputs, over_days
from detectrank.api.prices import prices_of
from detectrank.errors import InputError, quoted
from detectrank.evidence.inputs import Request
from detectrank.evidence.options import InputOptions
from detectrank.methods.dataset import ToolOutcomes
from detectrank.methods.inference.bootstrap import ResamplingPlan
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import Confusion
from detectrank.methods.tuning.choice import Candidate, candidate
from detectrank.methods.tuning.later import unchecked
from detectrank.methods.tuning.objectives import BUDGET, Objective
from detectrank.methods.tuning.tune import notes, tuning_of, with_confidence
from detectrank.model.arguments import TableInput
from detectrank.model.tuning import Tuning

Maximize = Literal["cid", "informedness", "f1"]

_GIVE_BASE_RATE = "Give the share of your events that are attacks"


@type_checked
def tune(
    *inputs: TableInput,
    miss_cost: float | None = None,
    false_alarm_cost: float | None = None,
    alarm_cost: float | None = None,
    tool_costs: TableInput | None = None,
    base_rate: float | None = None,
    max_fpr: float | None = None,
    min_recall: float | None = None,
    max_false_alarms_per_day: float | None = None,
    check_on: TableInput | None = None,
    check_truth: TableInput | None = None,
    confidence: float = 0.95,
    maximize: Maximize | None = None,
    rules: bool = False,
    events: float | None = None,
    seed: int = 0,
    **options: Unpack[InputOptions],
) -> Tuning:
    """Return each tool's best setting, which tool wins there, and how sure that is.

    Give one objective: both costs, `max_fpr`, `min_recall`, `max_false_alarms_per_day` or
    `maximize`.

    Parameters
    ----------
    *inputs
        What `compare` takes, or tables of rates.
    miss_cost
        What one missed attack costs.
    false_alarm_cost
        What one false alarm costs.
    alarm_cost
        What it costs to look at one alarm, true or false.
    tool_costs
        Each tool's price for the period: a table of tool and cost, or a mapping. The period is
        one scan of a key's code, the time that incidents cover, or so many `events`.
    base_rate
        The share of your own events that are attacks. Costs need it, except where true negatives
        mean nothing: there the counts are costed as they are.
    max_fpr
        Catch the most with at most this false-positive rate.
    min_recall
        Raise the fewest false alarms with at least this recall.
    max_false_alarms_per_day
        Catch the most incidents with at most this many false alarms a day.
    check_on
        Later inputs from the same tools, on which the chosen settings are tried.
    check_truth
        The truth of those later inputs, where it is not that of the first.
    confidence
        How sure it must be that a target holds on new data. 0 takes the data at face value.
    maximize
        Make this metric as high as it can be.
    rules
        Choose the rules to switch off, in place of a least severity.
    events
        Also give alarms, misses and money per this many events.
    seed
        The seed for resampling.

    Examples
    --------
    >>> rates = [
    ...     {"tool": "ids", "setting": "A", "fpr": 0.10, "fnr": 0.30},
    ...     {"tool": "ids", "setting": "B", "fpr": 0.25, "fnr": 0.15},
    ... ]
    >>> result = detectrank.tune(rates, miss_cost=400, false_alarm_cost=200, base_rate=0.2)
    >>> result.tools[0].best.setting, round(result.tools[0].best.cost, 2)
    ('A', 40.0)
    """
    objective = _objective(
        (miss_cost, false_alarm_cost, alarm_cost),
        base_rate,
        max_fpr,
        min_recall,
        maximize,
        max_false_alarms_per_day,
    )
    _check_confidence(confidence)
    confidence = float(confidence) if objective.has_target else 0.0
    checks.check_number("--events", events, 1, 1e18)
    events = None if events is None else float(events)
    if events is not None and base_rate is None:
        raise InputError("--events needs --base-rate", _GIVE_BASE_RATE)
    plan = checks.plan_of(ResamplingPlan.replicates, seed)
    metrics = MetricOptions(
        base_rate=base_rate, max_fpr=max_fpr, min_recall=min_recall, confidence=confidence
    )
    request = Request(options=options, metrics=metrics, for_tuning=True)
    loaded = loaded_inputs(inputs, request)
    objective = over_days(objective, loaded, events)
    later = later_inputs(check_on, check_truth, loaded, request)
    in_money = alarm_cost is not None or tool_costs is not None
    objective = _as_it_applies(objective, loaded.tools, events, in_money and bool(loaded.key))
    prices = prices_of(tool_costs, loaded, objective, events, options.get("sheet"))
    at_face_value = [
        replace(candidate(tool, objective), price=prices.get(tool.name, 0.0))
        for tool in loaded.tools
    ]
    tools = with_confidence(at_face_value, confidence, plan, loaded.datasets if rules else ())
    if rules:
        _check_rules(tools, objective)
    none_meets = all(tool.best is None for tool in (*at_face_value, *tools))
    if none_meets and all(tool.can_show_target for tool in tools):
        raise _unmet(tools, objective)
    result = tuning_of(
        loaded.datasets,
        tools,
        objective,
        confidence=confidence,
        events=events,
        plan=plan,
        later=later,
        has_prices=tool_costs is not None,
    )
    return structs.replace(
        result,
        tools=[
            structs.replace(tuned, problems=sentences(tool.problems))
            for tuned, tool in zip(result.tools, loaded.tools, strict=True)
        ],
        group=loaded.group,
        key=loaded.key,
        inputs=loaded.provenance(),
        notes=in_words([*loaded.notes, *notes(tools), *unchecked(result, later)]),
    )


def _objective(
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
    checks.check_number("--max-false-alarms-per-day", budget, 0, 1e6)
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


def _check_confidence(confidence: float) -> None:
    checks.check_number("--confidence", confidence)
    if confidence is None or not 0 <= confidence < 1:
        remedy = "Give a fraction below 1, such as 0.95, or 0 to take the data at face value"
        raise InputError(f"--confidence is {confidence}", remedy)


def _as_it_applies(
    objective: Objective, tools: Sequence[ToolOutcomes], events: float | None, is_one_scan: bool
) -> Objective:
    """Return the objective for these tools, and refuse one that they cannot be tuned for."""
    counts = [tool.operating_points()[1] for tool in tools]
    every = Confusion.joined(counts)
    if np.isnan(every.tn).all():
        objective = _as_counted(objective, every, events)
    elif objective.costs and objective.base_rate is None and not (objective.days or is_one_scan):
        cause = "costs need --base-rate, since a benchmark's share of attacks is not yours"
        raise InputError(cause, f"{_GIVE_BASE_RATE}, such as 0.001")
    for tool, own in zip(tools, counts, strict=True):
        _check_tunable(tool, own, objective)
    return objective


def _check_rules(tools: Sequence[Candidate], objective: Objective) -> None:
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
        raise InputError(cause, _GIVE_BASE_RATE, file=file)


def _unmet(tools: list[Candidate], objective: Objective) -> InputError:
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
