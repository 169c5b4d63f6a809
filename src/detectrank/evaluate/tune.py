"""`tune`: the best setting of each tool for one objective."""

from dataclasses import replace
from math import inf
from typing import Any, Literal, Unpack, get_args

import numpy as np
from msgspec import structs

from detectrank.errors import InputError, quoted
from detectrank.evaluate import checks
from detectrank.evaluate.argument_types import type_checked
from detectrank.evaluate.options import InputOptions, reading_of
from detectrank.evaluate.points import Yardstick, points_of, stretches
from detectrank.evaluate.samples.intake import Intake, take_in
from detectrank.evaluate.samples.sample import Entrant
from detectrank.evaluate.tuning.choice import Candidate, candidate, held_to_target
from detectrank.evaluate.tuning.resampling import Resampled, resample
from detectrank.evaluate.tuning.winner import standing
from detectrank.methods import crossfit, targets
from detectrank.methods.bootstrap import Plan
from detectrank.methods.cost import Costs, without_tool
from detectrank.methods.metrics import Confusion
from detectrank.methods.objectives import Aim
from detectrank.methods.roc.sketch import Focus
from detectrank.model.points import FLAG_EVERYTHING, FLAG_NOTHING
from detectrank.model.tuning import Objective, TunedTool, Tuning

Maximize = Literal["cid", "informedness", "f1"]

_WITHOUT_TOOL = FLAG_NOTHING, FLAG_EVERYTHING
_GIVE_BASE_RATE = "Give the share of your events that are attacks"


@type_checked
def tune(
    *inputs: Any,
    miss_cost: float | None = None,
    false_alarm_cost: float | None = None,
    base_rate: float | None = None,
    max_fpr: float | None = None,
    min_recall: float | None = None,
    confidence: float = 0.95,
    maximize: Maximize | None = None,
    events: float | None = None,
    seed: int = 0,
    **options: Unpack[InputOptions],
) -> Tuning:
    """Return each tool's best setting, which tool wins there, and how sure that is.

    The inputs are those of `compare`, or rates tables. Give one objective: both costs with a
    `base_rate`, `max_fpr`, `min_recall` or `maximize`. A target holds on new data with this
    `confidence`, and 0 takes the data at face value. `events` turns rates into a workload. Where
    true negatives mean nothing, the counts are costed as they are, with no base rate.
    """
    aim = _aim(miss_cost, false_alarm_cost, base_rate, max_fpr, min_recall, maximize)
    _check_confidence(confidence)
    confidence = float(confidence) if aim.has_target else 0.0
    checks.check_number("--events", events, 1, 1e18)
    events = None if events is None else float(events)
    if events is not None and base_rate is None:
        raise InputError("--events needs --base-rate", _GIVE_BASE_RATE)
    plan, reading = checks.plan_of(Plan.replicates, seed), reading_of(options)
    focus = Focus(
        base_rate=base_rate, max_fpr=max_fpr, min_recall=min_recall, confidence=confidence
    )
    intake = take_in(inputs, reading, focus, for_tuning=True)
    aim, tools = _candidates(intake, aim, confidence, events)
    resampled = _resampled(intake, tools, plan)
    key = intake.scans.key if intake.scans else None
    found = standing(tools, resampled, aim, is_drafted=bool(key and key.pooled))
    yardstick = Yardstick(aim.base_rate, aim.costs, events)
    tuned = [
        _tuned(tool, resampled.get(tool.entrant.name), found.p_best, yardstick) for tool in tools
    ]
    ends = without_tool(tools[0].counts[0])
    nothing, *everything = yardstick.points(_WITHOUT_TOOL[: len(ends.tp)], ends, False)
    return Tuning(
        objective=Objective(
            aim.name,
            target=aim.target if aim.has_target else None,
            miss_cost=aim.costs.miss if aim.costs else None,
            false_alarm_cost=aim.costs.false_alarm if aim.costs else None,
            confidence=confidence,
        ),
        slope=aim.costs.slope if aim.costs else None,
        base_rate=aim.base_rate,
        events=events,
        group=reading.layout.group,
        winners=found.winners,
        verdict=found.verdict,
        tools=tuned,
        flag_nothing=nothing,
        flag_everything=next(iter(everything), None),
        envelope=stretches([(each.entrant.name, each.settings, each.counts) for each in tools]),
        key=key,
        inputs=intake.inputs,
        notes=[*dict.fromkeys(intake.notes), *_notes(tools)],
    )


def _aim(
    miss_cost: float | None,
    false_alarm_cost: float | None,
    base_rate: float | None,
    max_fpr: float | None,
    min_recall: float | None,
    maximize: str | None,
) -> Aim:
    checks.check_base_rate(base_rate)
    checks.check_choice("--maximize", maximize, get_args(Maximize))
    for option, cost in (("--miss-cost", miss_cost), ("--false-alarm-cost", false_alarm_cost)):
        checks.check_number(option, cost, 0, 1e18)
    for option, rate in (("--max-fpr", max_fpr), ("--min-recall", min_recall)):
        checks.check_number(option, rate, 0, 1)
    has_costs = miss_cost is not None or false_alarm_cost is not None
    if has_costs + sum(each is not None for each in (max_fpr, min_recall, maximize)) != 1:
        remedy = (
            "Give --miss-cost and --false-alarm-cost with --base-rate, or --max-fpr, "
            "or --min-recall, or --maximize"
        )
        raise InputError("tune needs exactly one objective", remedy)
    if max_fpr is not None:
        return Aim("max-fpr", base_rate, float(max_fpr))
    if min_recall is not None:
        return Aim("min-recall", base_rate, float(min_recall))
    if maximize is not None:
        return Aim(maximize, base_rate)
    if miss_cost is None or false_alarm_cost is None or not miss_cost + false_alarm_cost:
        raise InputError(
            "a cost is missing, or both are 0", "Give --miss-cost and --false-alarm-cost"
        )
    return Aim("cost", base_rate, costs=Costs(float(miss_cost), float(false_alarm_cost), base_rate))


def _check_confidence(confidence: float) -> None:
    checks.check_number("--confidence", confidence)
    if confidence is None or not 0 <= confidence < 1:
        remedy = "Give a fraction below 1, such as 0.95, or 0 to take the data at face value"
        raise InputError(f"--confidence is {confidence}", remedy)


def _candidates(
    intake: Intake, aim: Aim, confidence: float, events: float | None
) -> tuple[Aim, list[Candidate]]:
    """Return the aim as it applies to these inputs, and each tool with its best setting."""
    listed = [
        (entrant, *points_of(sample, at))
        for sample in intake.samples
        for at, entrant in enumerate(sample.entrants)
    ]
    every = Confusion.joined([counts for _, _, counts in listed])
    if np.isnan(every.tn).all():
        aim = _as_counted(aim, every, events)
    elif aim.costs and aim.base_rate is None:
        cause = "costs need --base-rate, since a benchmark's share of attacks is not yours"
        raise InputError(cause, f"{_GIVE_BASE_RATE}, such as 0.001")
    for entrant, _, counts in listed:
        _check_tunable(entrant, counts, aim)
    tools = at_face_value = [candidate(*each, aim) for each in listed]
    if confidence:
        risk = float(targets.risk_of_each(confidence, len(tools)))
        tools = [
            held_to_target(t, risk, intake.scans) if t.entrant.is_counted else t for t in tools
        ]
    if all(t.best is None for t in at_face_value) and all(t.can_show_target for t in tools):
        raise _unmet(tools, aim)
    return aim, tools


def _as_counted(aim: Aim, counts: Confusion, events: float | None) -> Aim:
    """Return the aim without a base rate, which says nothing where true negatives are unknown."""
    if events is not None:
        cause = "--events needs true negatives, and these inputs have none that mean anything"
        raise InputError(cause, "Leave it out: the counts are taken as they are")
    if aim.costs and np.ptp(counts.tp + counts.fn):
        cause = "these counts have no tn and differ in tp + fn, so their costs cannot be compared"
        raise InputError(cause, "Count every tool on the same cases, or add tn")
    return replace(aim, base_rate=None, costs=aim.costs and replace(aim.costs, base_rate=None))


def _check_tunable(entrant: Entrant, counts: Confusion, aim: Aim) -> None:
    name, file = quoted(entrant.name), entrant.origin
    if np.isnan(counts.fp + counts.recall).any():
        cause = f"{name} has no recall or no false-positive rate to tune"
        raise InputError(cause, "Give vulnerable and safe cases (tp, fn, fp and tn)", file=file)
    needs_fpr = aim.name not in ("cost", "min-recall", "f1") or aim.base_rate is not None
    if needs_fpr and np.isnan(counts.fpr).any():
        cause = f"{name} has no false-positive rate, as it has no true negatives that mean anything"
        remedy = "Tune for costs, --min-recall or --maximize f1, on inputs that need no base rate"
        raise InputError(cause, remedy, file=file)
    if not entrant.is_counted and aim.name in ("cid", "f1") and aim.base_rate is None:
        cause = f"from rates alone, {aim.name} needs --base-rate"
        raise InputError(cause, _GIVE_BASE_RATE, file=file)


def _resampled(intake: Intake, tools: list[Candidate], plan: Plan) -> dict[str, Resampled]:
    by_name = {tool.entrant.name: tool for tool in tools}
    found: dict[str, Resampled] = {}
    in_order = sorted(intake.samples, key=lambda sample: min(e.name for e in sample.entrants))
    for number, sample in enumerate(in_order):
        own = [by_name[entrant.name] for entrant in sample.entrants]
        found |= resample(sample, own, plan.branch(number), plan)
    return found


def _tuned(
    tool: Candidate, draws: Resampled | None, p_best: dict[str, float], yardstick: Yardstick
) -> TunedTool:
    entrant, detector, costs = tool.entrant, tool.entrant.detector, yardstick.costs
    if tool.best is None:  # with no setting to recommend, no workload is promised
        yardstick = replace(yardstick, events=None)
    points = yardstick.points(tool.settings, tool.counts, entrant.is_counted)
    best, face_value = (None if at is None else points[at] for at in (tool.best, tool.face_value))
    held_out, savings = None, []
    if costs:  # using no tool is always an option
        ends = without_tool(tool.counts[0])
        points += yardstick.points(_WITHOUT_TOOL[: len(ends.tp)], ends, entrant.is_counted)
    if (end := tool.cheaper_without) is not None:
        best = points[len(tool.settings) + end]
    elif best and draws:
        if draws.on_new_data:
            best = yardstick.with_intervals(best, draws.on_new_data)
        if draws.held_out:
            (held_out,) = yardstick.points([""], draws.held_out[None], True)
    if costs and best:
        savings = (costs.of(ends) - (best.cost or 0)).tolist()
    against_nothing, against_everything, *_ = *savings, None, None
    return TunedTool(
        name=entrant.name,
        best=best,
        face_value=face_value and structs.replace(face_value, workload=None),
        sample_size=tool.sample_size,
        sample_needed=tool.sample_needed,
        held_out=held_out,
        p_best=p_best.get(entrant.name),
        saving_against_nothing=against_nothing,
        saving_against_everything=against_everything,
        auc=detector.sketch.auc if detector else None,
        lower_is_suspicious=bool(detector and detector.lower_is_suspicious),
        is_hard=bool(detector and detector.is_hard),
        unjudged=entrant.scan.unjudged if entrant.scan else 0,
        problems=entrant.problems,
        incomplete=entrant.incomplete,
        hull=stretches([(entrant.name, tool.settings, tool.counts)]),
        points=points,
    )


def _unmet(tools: list[Candidate], aim: Aim) -> InputError:
    counts = Confusion.joined([tool.counts for tool in tools])
    if aim.name == "min-recall":
        option, remedy = "--min-recall", f"The highest recall of any is {counts.recall.max():.6g}"
    else:
        least = counts.fpr[counts.tp > 0].min(initial=inf)
        option, remedy = "--max-fpr", f"The lowest rate that catches anything is {least:.6g}"
        remedy = remedy if least < inf else "None of them catches anything"
    files = ", ".join(dict.fromkeys(tool.entrant.origin for tool in tools))
    return InputError(f"no setting meets {option} {aim.target:g}", remedy, file=files)


def _notes(tools: list[Candidate]) -> list[str]:
    if all(crossfit.can_fold(tool.entrant.own) for tool in tools if tool.entrant.own):
        return []
    return [
        "Settings were chosen on these data, which flatters them. With all of a class in one "
        "group, none can be held out."
    ]
