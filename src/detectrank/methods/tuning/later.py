"""Whether what a setting promised holds on later data."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from detectrank.methods.counting import count
from detectrank.methods.dataset import Dataset
from detectrank.methods.inference import bootstrap
from detectrank.methods.inference.bootstrap import ResamplingPlan
from detectrank.methods.inference.intervals import TAIL
from detectrank.methods.metrics import Confusion
from detectrank.methods.periods import Periods, within
from detectrank.methods.tuning.choice import Candidate
from detectrank.methods.tuning.objectives import Objective
from detectrank.methods.tuning.points import CostModel
from detectrank.model.arrays import Floats
from detectrank.model.incidents import iso_time
from detectrank.model.outcomes import ATTACK, BENIGN, OutcomeCounts
from detectrank.model.points import Setting
from detectrank.model.tuning import LaterCheck, Point

_TO_CHOOSE_BY = 2 / 3  # of the attacks
_NEGLIGIBLE = 0.01  # as a share of the figure


def on_later_periods(
    tool: Candidate, place: int, periods: Periods, costs: CostModel, plan: ResamplingPlan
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
        (earlier.only([chosen]), replace(costs, days=before)),
        (later.only([chosen]), replace(costs, days=after)),
        costs.objective,
        plan,
    )
    return structs.replace(check, since=iso_time(periods.start[split]))


def on_other_data(
    setting: Setting,
    first: tuple[Dataset, int],
    second: tuple[Dataset, int],
    costs: CostModel,
    plan: ResamplingPlan,
) -> LaterCheck:
    """Try a setting that was chosen on one dataset's tool on another's."""
    sides = (
        (data.outcomes_at([(at, setting)]), replace(costs, days=data.timeline and data.timeline.days))
        for data, at in (first, second)
    )
    check = _checked(setting, next(sides), next(sides), costs.objective, plan)
    incidents = second[0].tools[second[1]].incidents_at(setting)
    return structs.replace(check, later=structs.replace(check.later, incidents=incidents))


def _checked(
    setting: Setting,
    earlier: tuple[OutcomeCounts, CostModel],
    later: tuple[OutcomeCounts, CostModel],
    objective: Objective,
    plan: ResamplingPlan,
) -> LaterCheck:
    (before, drawn_before), (after, drawn_after) = (
        _point(setting, *side, plan.branch(at)) for at, side in enumerate((earlier, later))
    )
    old, new = _goods(drawn_before, earlier[1]), _goods(drawn_after, later[1])
    worse = [
        name
        for name in old
        if (new[name] < old[name] - _NEGLIGIBLE * abs(old[name])).mean() > 1 - TAIL
    ]
    met = None
    if objective.has_target:
        objective = replace(objective, days=later[1].days)
        met = bool(objective.is_within(count(later[0]))[0])
        # What the target limits may grow, so long as it stays within it.
        limited = "tpr" if objective.limits_misses else list(old)[1]
        is_past = not met and objective.is_within(drawn_after).mean() < TAIL
        worse = [name for name in old if (is_past if name == limited else name in worse)]
    return LaterCheck(
        outcome="broke" if worse else "unsure" if met is False else "held",
        target_met=met,
        worse=worse,
        earlier=before,
        later=after,
    )


def _point(
    setting: Setting, outcomes: OutcomeCounts, costs: CostModel, plan: ResamplingPlan
) -> tuple[Point, Confusion]:
    costs = replace(costs, events=None)
    (point,) = costs.points([setting], count(outcomes), is_counted=True)
    draws = bootstrap.resample(outcomes, plan)[0]
    has_intervals = bootstrap.has_enough_groups(outcomes)
    return costs.with_intervals(point, draws) if has_intervals else point, draws


def _goods(draws: Confusion, costs: CostModel) -> dict[str, Floats]:
    """Return what is caught and what that takes in false alarms, so that more is better."""
    if costs.days:
        return {"tpr": draws.recall, "false_alarms_per_day": -draws.false_alarms / costs.days}
    if np.isnan(draws.fpr).all():
        return {"tpr": draws.recall, "precision": draws.precision}
    return {"tpr": draws.recall, "fpr": -draws.fpr}
