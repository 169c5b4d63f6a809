"""Each tool's recommended setting, cross-validated and resampled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from detectrank.evaluate.comparison.trial import has_enough_cases
from detectrank.evaluate.samples.from_counts import counts_samples
from detectrank.evaluate.samples.sample import Sample
from detectrank.evaluate.tuning.choice import Candidate
from detectrank.methods import bootstrap, crossfit, rechoosing
from detectrank.methods.bootstrap import Plan
from detectrank.methods.certainty import cross_fitted
from detectrank.methods.metrics import Confusion
from detectrank.methods.patterns import totals
from detectrank.model.patterns import Patterns
from detectrank.model.points import OperatingPoints
from detectrank.model.verdict import FEWEST_GROUPS

_LUCK = 0  # a branch of a plan


@dataclass(frozen=True, kw_only=True)
class Resampled:
    """Draws of a tool's counts. They are paired among tools that share their cases."""

    at_setting: Confusion  # these take the setting as given
    as_leader: Confusion  # these doubt that its setting is as good as it looks
    as_rival: Confusion  # and these give it the benefit of that doubt
    on_new_data: Confusion | None  # for intervals; None from too few groups
    held_out: Confusion | None
    has_enough_cases: bool
    cases: float
    groups: float | None


def resample(
    sample: Sample, tools: Sequence[Candidate], plan: Plan, folding: Plan
) -> dict[str, Resampled]:
    """Return the draws of those of a sample's tools that have a setting and a number of cases."""
    chosen = sorted(
        (tool.entrant.name, place, tool.best)
        for place, tool in enumerate(tools)
        if tool.best is not None and tool.entrant.is_counted
    )
    if not chosen:
        return {}
    columns = [(place, tools[place].settings[best]) for _, place, best in chosen]
    joint = _with_counts_at_best(sample, tools[0]).outcomes(columns)
    draws = bootstrap.resample(joint, plan)
    return {
        name: _resampled(tools[place], best, draws[column], joint, plan.branch(column), folding)
        for column, (name, place, best) in enumerate(chosen)
    }


def _with_counts_at_best(sample: Sample, tool: Candidate) -> Sample:
    """Return the sample, or one at the best setting: a table of counts gives only its first."""
    if not _has_only_counts(tool) or tool.best is None:
        return sample
    row = OperatingPoints([""], *tool.counts[[tool.best]].cells)
    return counts_samples({"": row}, None, "")[0]


def _has_only_counts(tool: Candidate) -> bool:
    return tool.entrant.listed is not None and tool.entrant.own is None


def _resampled(
    tool: Candidate, best: int, draws: Confusion, joint: Patterns, plan: Plan, folding: Plan
) -> Resampled:
    aim, own, seen = tool.aim, tool.entrant.own, tool.counts[best]
    attacks, benign = totals(joint)
    choice = (
        crossfit.fold(own, folding).choose(aim.merit) if own and crossfit.can_fold(own) else None
    )
    as_leader = as_rival = on_new_data = draws
    luck = plan.branch(_LUCK).generator()
    if aim.has_target:
        size = (attacks if aim.limits_misses else benign).size
        lenient = aim.with_limit(max(aim.limit, rechoosing.RIVALS_ERRORS / size))
        as_leader, as_rival = (
            rechoosing.at_target(draws, tool.counts, best, each, size) for each in (aim, lenient)
        )
    elif choice:
        as_leader = on_new_data = cross_fitted(draws, replace(choice, seen=seen), luck)
    if _has_only_counts(tool) and len(tool.settings) > 1:
        apart = rechoosing.fold_apart(tool.counts, folding).choose(aim.merit)
        as_leader = cross_fitted(as_leader, replace(apart, seen=seen), luck)
    groups = None if joint.groups is None else bootstrap.group_count(joint)
    return Resampled(
        at_setting=draws,
        as_leader=as_leader,
        as_rival=as_rival,
        on_new_data=on_new_data if groups is None or round(groups, 9) >= FEWEST_GROUPS else None,
        held_out=choice.unseen if choice else None,
        has_enough_cases=has_enough_cases(joint),
        cases=attacks.size + benign.size,
        groups=groups,
    )
