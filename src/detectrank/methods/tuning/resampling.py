"""Each tool's recommended setting, cross-validated and resampled."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import Struct

from detectrank.methods.counting import count, totals
from detectrank.methods.dataset import Dataset
from detectrank.methods.inference import bootstrap, crossfit, rechoosing
from detectrank.methods.inference.bootstrap import Branch, ResamplingPlan, has_enough_cases
from detectrank.methods.inference.certainty import cross_fitted
from detectrank.methods.inference.estimated import OnceMarked
from detectrank.methods.metrics import Confusion
from detectrank.methods.tuning.choice import Candidate
from detectrank.model.outcomes import OutcomeCounts


class TuningDraws(Struct, frozen=True, kw_only=True):
    """Draws of a tool's counts. They are paired among tools that share their cases."""

    at_setting: Confusion  # these take the setting as given
    as_leader: Confusion  # these doubt that its setting is as good as it looks
    as_rival: Confusion  # and these give it the benefit of that doubt
    on_new_data: Confusion | None  # for intervals; None from too few groups
    held_out: Confusion | None
    once_marked: OnceMarked
    has_enough_cases: bool
    cases: float
    groups: float | None


def resample(
    dataset: Dataset, tools: Sequence[Candidate], plan: ResamplingPlan, folding: ResamplingPlan
) -> dict[str, TuningDraws]:
    """Return the draws of those of a dataset's tools that have a setting and a number of cases."""
    chosen = sorted(
        (tool.evidence.name, place, tool.best)
        for place, tool in enumerate(tools)
        if tool.best is not None and tool.evidence.is_counted
    )
    if not chosen:
        return {}
    columns = [(place, tools[place].settings[best]) for _, place, best in chosen]
    joint = dataset.outcomes_at(columns)
    draws = bootstrap.resample(joint, plan)
    marked = bootstrap.as_if_all_marked(count(joint), joint, plan)
    return {
        name: _resampled(
            tools[place], best, draws[column], marked[column], joint, plan.branch(column), folding
        )
        for column, (name, place, best) in enumerate(chosen)
    }


def _resampled(
    tool: Candidate,
    best: int,
    draws: Confusion,
    once_marked: Confusion,
    joint: OutcomeCounts,
    plan: ResamplingPlan,
    folding: ResamplingPlan,
) -> TuningDraws:
    objective, choices, seen = tool.objective, tool.evidence.choices, tool.counts[best]
    attacks, benign = totals(joint)
    choice = tool.choice
    if choices and not tool.by_rules and crossfit.can_fold(choices.outcomes):
        choice = crossfit.cross_validate(choices.outcomes, folding).choose(objective.merit)
    as_leader = as_rival = on_new_data = draws
    generator = plan.branch(Branch.TUNED_SETTING).generator()
    if objective.has_target:
        size = objective.chances or (attacks if objective.limits_misses else benign).size
        lenient = objective.with_limit(max(objective.limit, rechoosing.RIVALS_ERRORS / size))
        as_leader, as_rival = (
            rechoosing.at_target(draws, tool.counts, best, each, size)
            for each in (objective, lenient)
        )
    elif choice:
        as_leader = on_new_data = cross_fitted(draws, replace(choice, seen=seen), generator)
    if not (choices or tool.by_rules) and tool.settings[1:]:  # only totals are known
        apart = rechoosing.fold_apart(tool.counts, folding).choose(objective.merit)
        as_leader = cross_fitted(as_leader, replace(apart, seen=seen), generator)
    if objective.costs:
        on_new_data = objective.costs.as_many_attacks(on_new_data, seen)
    groups = None if joint.groups is None else bootstrap.group_count(joint)
    return TuningDraws(
        at_setting=draws,
        as_leader=as_leader,
        as_rival=as_rival,
        on_new_data=on_new_data if bootstrap.has_enough_groups(joint) else None,
        held_out=choice.unseen if choice else None,
        once_marked=OnceMarked(once_marked, joint.estimated),
        has_enough_cases=has_enough_cases(joint),
        cases=attacks.size + benign.size,
        groups=groups,
    )
