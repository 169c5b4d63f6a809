"""Whether what a setting promised holds on later data."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from detectrank.methods.counting import count
from detectrank.methods.dataset import Dataset
from detectrank.methods.inference import bootstrap
from detectrank.methods.inference.bootstrap import ResamplingPlan
from detectrank.methods.inference.intervals import TAIL
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import Confusion
from detectrank.methods.periods import Periods, by_period, within
from detectrank.methods.tuning.choice import Candidate
from detectrank.methods.tuning.objectives import Objective
from detectrank.methods.tuning.points import CostModel
from detectrank.model.arrays import Floats
from detectrank.model.notes import Note
from detectrank.model.outcomes import ATTACK, BENIGN, OutcomeCounts
from detectrank.model.points import Setting
from detectrank.model.rules import RulesOff
from detectrank.model.times import iso_time
from detectrank.model.tuning import LaterCheck, Point, TunedTool, Tuning

_TO_CHOOSE_BY = 2 / 3  # of the attacks
_NEGLIGIBLE = 0.01  # as a share of the figure


def over_time(
    tuned: Sequence[TunedTool],
    tools: Sequence[Candidate],
    datasets: Sequence[Dataset],
    later: Sequence[Dataset],
    objective: Objective,
    plan: ResamplingPlan,
) -> list[TunedTool]:
    """Return the tools with their figures by period, and with what later data make of them."""
    first, second = (
        {tool.name: (dataset, at) for dataset in side for at, tool in enumerate(dataset.tools)}
        for side in (datasets, later)
    )
    found = []
    for result, tool in zip(tuned, tools, strict=True):
        changes: dict[str, object] = {}
        priced = objective.priced(tool.price)
        if tool.best is not None and tool.cheaper_without is None and tool.evidence.is_counted:
            setting, (dataset, place) = tool.settings[tool.best], first[result.name]
            if periods := not tool.by_rules and dataset.periods and dataset.periods():
                options = MetricOptions(base_rate=objective.base_rate)
                changes["periods"] = by_period(periods, place, setting, options)
                if held := _on_later_periods(tool, place, periods, priced, plan):
                    changes |= {"held_out_later": held, "held_out": held.later}
            if (other := second.get(result.name)) and _has_setting(*other, setting):
                changes["check"] = _on_other_data(setting, (dataset, place), other, priced, plan)
        found.append(structs.replace(result, **changes))
    return found


def unchecked(result: Tuning, later: Sequence[Dataset]) -> Iterator[Note]:
    tools = [t.name for t in result.tools if t.best and not t.check]
    if later and tools:
        yield Note("not-checked-later", {"tools": tools})


def _has_setting(dataset: Dataset, place: int, setting: Setting) -> bool:
    tool = dataset.tools[place]
    if not tool.is_counted or isinstance(setting, str) != isinstance(tool.reported, str):
        return False
    if isinstance(setting, RulesOff):
        return tool.rule_hits() is not None
    return not isinstance(setting, str) or setting in tool.operating_points()[0]


def _on_later_periods(
    tool: Candidate, place: int, periods: Periods, objective: Objective, plan: ResamplingPlan
) -> LaterCheck | None:
    """Choose a setting on the earlier periods, and try it on the rest. Both need both classes."""
    outcomes, size = periods.outcomes(place, tool.settings), len(periods.start)
    assert outcomes.subset is not None
    attacks, benign = (
        np.bincount(outcomes.subset, outcomes.weight_sum * (outcomes.kind == kind), size)
        for kind in (ATTACK, BENIGN)
    )
    splits = [
        at
        for at in range(1, size)
        if all(each[:at].any() and each[at:].any() for each in (attacks, benign))
    ]
    if not splits:
        return None
    split = min(splits, key=lambda at: abs(attacks[:at].sum() / attacks.sum() - _TO_CHOOSE_BY))
    earlier, later = within(outcomes, 0, split), within(outcomes, split, size)
    before = after = None
    if periods.days is not None:
        before, after = float(periods.days[:split].sum()), float(periods.days[split:].sum())
    chosen = int(replace(tool.objective, days=before).merit(count(earlier)).argmax())
    check = _checked(
        tool.settings[chosen],
        (earlier.only([chosen]), before),
        (later.only([chosen]), after),
        objective,
        plan,
    )
    return structs.replace(check, since=iso_time(periods.start[split]))


def _on_other_data(
    setting: Setting,
    first: tuple[Dataset, int],
    second: tuple[Dataset, int],
    objective: Objective,
    plan: ResamplingPlan,
) -> LaterCheck:
    """Try a setting that was chosen on one dataset's tool on another's."""
    sides = (
        (data.outcomes_at([(at, setting)]), data.timeline.days if data.timeline else None)
        for data, at in (first, second)
    )
    check = _checked(setting, next(sides), next(sides), objective, plan)
    incidents = second[0].tools[second[1]].incidents_at(setting)
    return structs.replace(check, later=structs.replace(check.later, incidents=incidents))


def _checked(
    setting: Setting,
    earlier: tuple[OutcomeCounts, float | None],
    later: tuple[OutcomeCounts, float | None],
    objective: Objective,
    plan: ResamplingPlan,
) -> LaterCheck:
    """Return the check of a setting from its outcomes and their days, earlier and later."""
    (before, drawn_before), (after, drawn_after) = (
        _point(setting, *side, objective, plan.branch(at))
        for at, side in enumerate((earlier, later))
    )
    old, new = _higher_is_better(drawn_before, earlier[1]), _higher_is_better(drawn_after, later[1])
    worse = [
        name
        for name in old
        if (new[name] < old[name] - _NEGLIGIBLE * abs(old[name])).mean() > 1 - TAIL
    ]
    met = None
    if objective.has_target:
        objective = replace(objective, days=later[1])
        met = bool(objective.is_within(count(later[0]))[0])
        # What the target limits may grow, so long as it stays within it.
        limited = {"min-recall": "tpr", "max-fpr": "fpr"}.get(
            objective.name, "false_alarms_per_day"
        )
        is_past = not met and objective.is_within(drawn_after).mean() < TAIL
        worse = [name for name in worse if name != limited] + ([limited] if is_past else [])
    return LaterCheck(
        outcome="broke" if worse else "unsure" if met is False else "held",
        target_met=met,
        worse=worse,
        earlier=before,
        later=after,
    )


def _point(
    setting: Setting,
    outcomes: OutcomeCounts,
    days: float | None,
    objective: Objective,
    plan: ResamplingPlan,
) -> tuple[Point, Confusion]:
    # Costs in all are not those of another span of time.
    costs = CostModel(objective.base_rate, None if days else objective.costs, None, days)
    (point,) = costs.points([setting], count(outcomes), is_counted=True)
    draws = bootstrap.resample(outcomes, plan)[0]
    has_intervals = bootstrap.has_enough_groups(outcomes)
    return costs.with_intervals(point, draws) if has_intervals else point, draws


def _higher_is_better(draws: Confusion, days: float | None) -> dict[str, Floats]:
    """Return what is caught and what that takes in false alarms, so that more is better."""
    if days:
        return {"tpr": draws.recall, "false_alarms_per_day": -draws.false_alarms / days}
    if np.isnan(draws.fpr).all():
        return {"tpr": draws.recall, "precision": draws.precision}
    return {"tpr": draws.recall, "fpr": -draws.fpr}
