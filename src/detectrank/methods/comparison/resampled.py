"""A dataset's tools with their settings chosen, and their cases counted and resampled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from msgspec import Struct

from detectrank.methods import parallel
from detectrank.methods.counting import count, count_by
from detectrank.methods.dataset import Dataset, Subset, ToolOutcomes
from detectrank.methods.inference import bootstrap, crossfit
from detectrank.methods.inference.bootstrap import Branch, ResamplingPlan, has_enough_cases
from detectrank.methods.inference.certainty import cross_fitted
from detectrank.methods.inference.crossfit import Choice, Folds
from detectrank.methods.inference.estimated import OnceMarked
from detectrank.methods.metrics import Confusion
from detectrank.methods.ranking import ScenarioScorer
from detectrank.model.arrays import Floats
from detectrank.model.outcomes import OutcomeCounts
from detectrank.model.points import Setting


class SettingEstimate(Struct, frozen=True):
    """A tool at one setting. Without intervals there are no draws."""

    setting: Setting
    counts: Confusion
    draws: Confusion | None
    once_marked: OnceMarked
    held_out: Confusion | None = None  # where the setting was chosen on these cases
    held_out_draws: Confusion | None = None

    @property
    def scored(self) -> Confusion:
        """The counts that the tool is ranked on."""
        return self.held_out or self.counts

    @property
    def scored_draws(self) -> Confusion | None:
        return self.held_out_draws or self.draws


class ResampledTool(Struct, frozen=True, kw_only=True, dict=True):
    evidence: ToolOutcomes
    outcomes: OutcomeCounts  # its dataset's cases, with this tool as reported in the only column
    subsets: Sequence[Subset]
    reported: SettingEstimate
    estimates: list[SettingEstimate]  # one for each scenario
    own_draws: dict[str, Floats]
    optimism: Confusion | None  # of its reported counts, where these cases chose the setting
    p_guessing: float

    @property
    def name(self) -> str:
        return self.evidence.name

    @cached_property
    def by_category(self) -> tuple[list[str], Confusion]:
        return self._counted_by([subset.category for subset in self.subsets])

    @cached_property
    def by_project(self) -> tuple[list[str], Confusion]:
        names, counts = self._counted_by([subset.project for subset in self.subsets])
        outside = [self.evidence.outside_false_alarms(name) for name in names]
        return names, replace(counts, fp=counts.fp + outside)

    def _counted_by(self, of_subsets: Sequence[str | None]) -> tuple[list[str], Confusion]:
        names = sorted({name for name in of_subsets if name})
        numbers = {name: number for number, name in enumerate(names)}
        merged = np.array([numbers.get(name or "", -1) for name in of_subsets], dtype=np.int64)
        return names, count_by(self.outcomes, merged, len(names))


@dataclass(frozen=True)
class ResampledDataset:
    dataset: Dataset
    plan: ResamplingPlan
    outcomes: OutcomeCounts  # a column for each tool, as reported
    tools: list[ResampledTool]  # by name


def resample_dataset(
    dataset: Dataset,
    scorers: Sequence[ScenarioScorer],
    plan: ResamplingPlan,
    folding: ResamplingPlan | None,
    with_draws: bool,
) -> ResampledDataset:
    """Return each tool at its best setting for each scorer; with no `folding` plan, as reported.

    Every tool is cross-validated by the same plan and on its own, so no tool's score depends on
    the others.
    """
    with_draws = with_draws and dataset.is_counted
    by_name = sorted(range(len(dataset.tools)), key=lambda at: dataset.tools[at].name)
    chosen, optimism = {}, {}
    for at in by_name:
        tool = dataset.tools[at]
        needs_own = with_draws and tool.reported_was_chosen
        folds = _folds(tool, folding or (plan if needs_own else None))
        chosen[at] = _choices(tool, scorers, folds if folding else None)
        if folds and needs_own:
            optimism[at] = folds.optimism(lambda counts: counts.informedness)
    wanted = [(at, dataset.tools[at].reported) for at in by_name]
    wanted += [(at, setting) for at in by_name for setting, _ in chosen[at]]
    columns = {column: place for place, column in enumerate(dict.fromkeys(wanted))}
    joint = dataset.outcomes_at(list(columns))
    counts = count(joint)
    draws = bootstrap.resample(joint, plan) if with_draws else None
    all_marked = bootstrap.as_if_all_marked(counts, joint, plan) if with_draws else counts
    of_choice = plan.branch(Branch.CHOICE_OF_SETTING)

    def estimate(at: int, setting: Setting, choice: Choice | None = None) -> SettingEstimate:
        column = columns[at, setting]
        own = None if draws is None else draws[column]
        marked = OnceMarked(all_marked[column], joint.estimated)
        if choice is None:
            return SettingEstimate(setting, counts[column], own, marked)
        moved = None if own is None else cross_fitted(own, choice, of_choice.generator())
        return SettingEstimate(setting, counts[column], own, marked, choice.unseen, moved)

    def resampled(at: int) -> ResampledTool:
        tool = dataset.tools[at]
        outcomes = joint.only([columns[at, tool.reported]])
        was_chosen = tool.reported_was_chosen or any(choice for _, choice in chosen[at])
        has_draws = with_draws and has_enough_cases(joint)
        return ResampledTool(
            evidence=tool,
            outcomes=outcomes,
            subsets=dataset.subsets,
            reported=estimate(at, tool.reported),
            estimates=[estimate(at, *each) for each in chosen[at]],
            own_draws=tool.own_draws(plan.branch(Branch.OWN_METRICS)) if has_draws else {},
            optimism=optimism.get(at),
            p_guessing=tool.p_guessing(
                tool.choices.outcomes if was_chosen and tool.choices else outcomes
            )
            if tool.is_counted
            else np.nan,
        )

    work = plan.replicates * sum(tool.own_draw_size for tool in dataset.tools)
    reported = joint.only(slice(len(by_name)))
    return ResampledDataset(dataset, plan, reported, parallel.each(resampled, by_name, work))


def _folds(tool: ToolOutcomes, plan: ResamplingPlan | None) -> Folds | None:
    """Return the cross-validation of a tool's settings, if it has a choice and the cases for it."""
    choices = tool.choices
    if plan and choices and tool.may_choose and crossfit.can_fold(choices.outcomes):
        return crossfit.cross_validate(choices.outcomes, plan)
    return None


def _choices(
    tool: ToolOutcomes, scorers: Sequence[ScenarioScorer], folds: Folds | None
) -> list[tuple[Setting, Choice | None]]:
    """Return the tool's setting for each scorer, and how it was chosen if it was."""
    choices = tool.choices
    if not (folds and choices):
        return [(tool.reported, None)] * len(scorers)
    # Price and the like are the same at every setting.
    alone = (replace(s.on_fixed_scale, extra=dict.fromkeys(s.extra, np.ones(1))) for s in scorers)
    made = (folds.choose(scorer.merit) for scorer in alone)
    return [(choices.settings[choice.column], choice) for choice in made]
