"""`tune`: the best setting of each tool for one objective."""

from dataclasses import dataclass
from math import inf, isfinite
from typing import Any, Literal, Unpack, get_args

import numpy as np

from detectrank.errors import InputError, quoted
from detectrank.evaluate import checks
from detectrank.evaluate.argument_types import type_checked
from detectrank.evaluate.options import InputOptions, reading_of
from detectrank.evaluate.points import Yardstick, points_of, stretches
from detectrank.evaluate.samples.intake import take_in
from detectrank.evaluate.samples.sample import Entrant
from detectrank.methods import crossfit
from detectrank.methods.bootstrap import Plan
from detectrank.methods.cost import Costs
from detectrank.methods.metrics import Confusion
from detectrank.methods.objectives import Aim
from detectrank.methods.roc.sketch import Focus
from detectrank.model.points import FLAG_EVERYTHING, FLAG_NOTHING, Setting
from detectrank.model.tuning import Objective, Point, TunedTool, Tuning

Maximize = Literal["cid", "informedness", "f1"]

_TRIVIAL = FLAG_NOTHING, FLAG_EVERYTHING


@dataclass(frozen=True)
class _Options:
    """The settings that a tool may be given, with their counts."""

    entrant: Entrant
    settings: list[Setting]
    counts: Confusion


@type_checked
def tune(
    *inputs: Any,
    miss_cost: float | None = None,
    false_alarm_cost: float | None = None,
    base_rate: float | None = None,
    max_fpr: float | None = None,
    min_recall: float | None = None,
    maximize: Maximize | None = None,
    events: float | None = None,
    seed: int = 0,
    **options: Unpack[InputOptions],
) -> Tuning:
    """Return each tool's best setting, and the slopes at which each tool and setting costs least.

    The inputs are those of `compare`, or rates tables. Give one objective: both costs with a
    `base_rate`, `max_fpr`, `min_recall` or `maximize`. `events` turns rates into a workload.
    """
    miss_cost, false_alarm_cost, max_fpr, min_recall, events = (
        None if number is None else float(number)
        for number in (miss_cost, false_alarm_cost, max_fpr, min_recall, events)
    )
    aim = _aim(miss_cost, false_alarm_cost, base_rate, max_fpr, min_recall, maximize)
    checks.check_number("--events", events, 1, 1e18)
    if events is not None and base_rate is None:
        raise InputError(
            "--events needs --base-rate", "Give the share of your events that are attacks"
        )
    plan = checks.plan_of(Plan.replicates, seed)
    focus = Focus(base_rate=base_rate, max_fpr=max_fpr, min_recall=min_recall)
    intake = take_in(inputs, reading_of(options), focus, for_tuning=True)
    tools = [
        _options(entrant, *points_of(sample, at), aim)
        for sample in intake.samples
        for at, entrant in enumerate(sample.entrants)
    ]
    yardstick = Yardstick(base_rate, aim.costs, events)
    tuned = [_tuned(tool, aim, yardstick, plan) for tool in tools]
    if not any(tool.best for tool in tuned):
        raise _unmet(tools, aim)
    nothing, everything = yardstick.points(_TRIVIAL, _trivial(1, 1), False)
    slope = aim.costs.slope if aim.costs else inf
    return Tuning(
        objective=Objective(
            aim.name, min_recall if max_fpr is None else max_fpr, miss_cost, false_alarm_cost
        ),
        slope=slope if isfinite(slope) else None,
        base_rate=base_rate,
        events=events,
        winners=_winners(tools, tuned, aim),
        tools=tuned,
        flag_nothing=nothing,
        flag_everything=everything,
        envelope=stretches([(each.entrant.name, each.settings, each.counts) for each in tools]),
        key=intake.scans.key if intake.scans else None,
        inputs=intake.inputs,
        notes=[*dict.fromkeys(intake.notes), *_notes(tools, tuned, base_rate)],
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
        return Aim("max-fpr", base_rate, max_fpr)
    if min_recall is not None:
        return Aim("min-recall", base_rate, min_recall)
    if maximize is not None:
        return Aim(maximize, base_rate)
    if miss_cost is None or false_alarm_cost is None or not miss_cost + false_alarm_cost:
        raise InputError(
            "a cost is missing, or both are 0", "Give --miss-cost and --false-alarm-cost"
        )
    if base_rate is None:
        cause = "costs need --base-rate, since a benchmark's share of attacks is not yours"
        raise InputError(cause, "Give the share of your events that are attacks, such as 0.001")
    return Aim("cost", base_rate, costs=Costs(miss_cost, false_alarm_cost, base_rate))


def _options(entrant: Entrant, settings: list[Setting], counts: Confusion, aim: Aim) -> _Options:
    """Return a tool's options. Where cost is the aim, using no tool is always among them."""
    needs_fpr = aim.name not in ("min-recall", "f1") or aim.base_rate is not None
    if (needs_fpr and np.isnan(counts.fpr).any()) or np.isnan(counts.fp + counts.recall).any():
        cause = f"{quoted(entrant.name)} has no recall or no false-positive rate to tune"
        raise InputError(
            cause, "Give vulnerable and safe cases (tp, fn, fp and tn)", file=entrant.origin
        )
    if not entrant.is_counted and aim.name in ("cid", "f1") and aim.base_rate is None:
        cause = f"from rates alone, {aim.name} needs --base-rate"
        raise InputError(
            cause, "Give the share of your events that are attacks", file=entrant.origin
        )
    if aim.costs:
        ends = _trivial(counts.tp[0] + counts.fn[0], counts.fp[0] + counts.tn[0])
        return _Options(entrant, [*settings, *_TRIVIAL], Confusion.joined([counts, ends]))
    return _Options(entrant, settings, counts)


def _trivial(attacks: float, benign: float) -> Confusion:
    """Return the counts of flagging nothing and of flagging everything."""
    return Confusion.of([0, attacks], [0, benign], [attacks, 0], [benign, 0])


def _tuned(tool: _Options, aim: Aim, yardstick: Yardstick, plan: Plan) -> TunedTool:
    entrant = tool.entrant
    points = yardstick.points(tool.settings, tool.counts, entrant.is_counted)
    best = points[aim.merit(tool.counts).argmax()] if aim.met(tool.counts).any() else None
    held_out = None
    if _chose_a_setting(best) and entrant.own and crossfit.can_fold(entrant.own):
        unseen = crossfit.fold(entrant.own, plan).choose(aim.merit).unseen
        held_out = yardstick.points([""], unseen[None], True)[0]
    savings = [None, None]
    if aim.costs and best:
        savings = (aim.costs.per_event(tool.counts[-2:]) - (best.cost or 0)).tolist()
    return TunedTool(
        name=entrant.name,
        best=best,
        held_out=held_out,
        saving_against_nothing=savings[0],
        saving_against_everything=savings[1],
        auc=entrant.detector.sketch.auc if entrant.detector else None,
        lower_is_suspicious=bool(entrant.detector and entrant.detector.lower_is_suspicious),
        problems=entrant.problems,
        incomplete=entrant.incomplete,
        hull=stretches([(entrant.name, tool.settings, tool.counts)]),
        points=points,
    )


def _chose_a_setting(best: Point | None) -> bool:
    return best is not None and best.setting not in _TRIVIAL


def _winners(tools: list[_Options], tuned: list[TunedTool], aim: Aim) -> list[str]:
    best = {
        each.name: tool.counts[aim.merit(tool.counts).argmax()]
        for tool, each in zip(tools, tuned, strict=True)
        if _chose_a_setting(each.best)
    }
    if not best:
        return []
    merit = aim.merit(Confusion.stack(best.values()))
    # Settings of equal cost are equally good, whatever else tells them apart.
    tops = np.isfinite(merit) if aim.costs else merit == merit.max()
    return [name for name, is_top in zip(best, tops, strict=True) if is_top]


def _unmet(tools: list[_Options], aim: Aim) -> InputError:
    counts = Confusion.joined([tool.counts for tool in tools])
    if aim.name == "min-recall":
        option, remedy = "--min-recall", f"The highest recall of any is {counts.recall.max():.6g}"
    else:
        least = counts.fpr[counts.tp > 0].min(initial=inf)
        option, remedy = "--max-fpr", f"The lowest rate that catches anything is {least:.6g}"
        remedy = remedy if least < inf else "None of them catches anything"
    files = ", ".join(dict.fromkeys(tool.entrant.origin for tool in tools))
    return InputError(f"no setting meets {option} {aim.target:g}", remedy, file=files)


def _notes(tools: list[_Options], tuned: list[TunedTool], base_rate: float | None) -> list[str]:
    notes = []
    if any(tool.held_out for tool in tuned):
        notes.append(
            "Each setting was chosen on these data, which flatters it. The held-out figures come "
            "from cross-validation: cases that did not choose the setting. A tool with one setting "
            "has none."
        )
    if any(tool.entrant.own and not crossfit.can_fold(tool.entrant.own) for tool in tools):
        notes.append(
            "Settings were chosen on these data, which flatters them. With all of a class in one "
            "group, none can be held out."
        )
    if base_rate is None and any(tool.best and tool.best.counts for tool in tuned):
        notes.append(
            "Precision, F1 and C_ID are at the data's share of attacks; --base-rate sets yours."
        )
    return notes
