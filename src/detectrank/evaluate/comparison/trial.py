"""A sample's tools put to the test: their settings chosen, their cases counted and resampled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from detectrank.evaluate.samples.sample import Entrant, Sample
from detectrank.methods import bootstrap, crossfit
from detectrank.methods.bootstrap import Plan
from detectrank.methods.certainty import cross_fitted
from detectrank.methods.crossfit import Choice
from detectrank.methods.metrics import Confusion
from detectrank.methods.parallel import each
from detectrank.methods.patterns import count, totals
from detectrank.methods.ranking import Judge
from detectrank.methods.roc.outline import resample_curve
from detectrank.model.arrays import Floats
from detectrank.model.patterns import Patterns
from detectrank.model.points import Setting
from detectrank.model.verdict import FEWEST_CASES, FEWEST_GROUPS

_LUCK, _CURVES = 100, 101  # branches of a plan


@dataclass(frozen=True)
class Stand:
    """A tool at one setting. Without intervals there are no draws."""

    setting: Setting
    counts: Confusion
    draws: Confusion | None
    cross_fitted: bool = False


@dataclass(frozen=True)
class Contender:
    entrant: Entrant
    patterns: Patterns  # its sample's cases, with this tool as reported in the only column
    reported: Stand
    stands: list[Stand]  # one for each scenario
    curve_draws: dict[str, Floats]

    @property
    def name(self) -> str:
        return self.entrant.name


@dataclass(frozen=True)
class Trial:
    sample: Sample
    plan: Plan
    patterns: Patterns  # a column for each contender, as reported
    contenders: list[Contender]  # by name


def run_trial(
    sample: Sample, judges: Sequence[Judge], plan: Plan, folding: Plan | None, resampled: bool
) -> Trial:
    """Return the trial of a sample. Without a `folding` plan, every tool stays as reported.

    Every tool is folded by the same plan and on its own, so no tool's score depends on the others.
    """
    tools = sorted(range(len(sample.entrants)), key=lambda tool: sample.entrants[tool].name)
    entrants = [sample.entrants[tool] for tool in tools]
    choices = [_choices(entrant, judges, folding) for entrant in entrants]
    wanted = [(tool, entrant.reported) for tool, entrant in zip(tools, entrants, strict=True)]
    for tool, entrant, own in zip(tools, entrants, choices, strict=True):
        wanted += [(tool, entrant.settings[choice.column]) for choice in own if choice]
    columns = {column: place for place, column in enumerate(dict.fromkeys(wanted))}
    joint = sample.outcomes(list(columns))
    counts = count(joint)
    draws = bootstrap.resample(joint, plan) if resampled else None
    luck = plan.branch(_LUCK)

    def stand(place: int, choice: Choice | None) -> Stand:
        entrant = entrants[place]
        setting = entrant.settings[choice.column] if choice else entrant.reported
        column = columns[tools[place], setting]
        own = None if draws is None else draws[column]
        if choice is None:
            return Stand(setting, counts[column], own)
        own = None if own is None else cross_fitted(own, choice, luck.generator())
        return Stand(setting, choice.unseen, own, cross_fitted=True)

    def contender(place: int) -> Contender:
        entrant, curve_draws = entrants[place], {}
        if resampled and (detector := entrant.detector) and has_enough_cases(joint):
            # Groups get the same weights for every detector, which pairs their curves.
            curve_draws = resample_curve(detector.outline, detector.sketch, plan.branch(_CURVES))
        patterns = replace(joint, flags=joint.flags[:, [place]])
        stands = [stand(place, choice) for choice in choices[place]]
        return Contender(entrant, patterns, stand(place, None), stands, curve_draws)

    work = plan.replicates * sum(len(e.detector.outline.mass) for e in entrants if e.detector)
    reported = replace(joint, flags=joint.flags[:, : len(tools)])
    return Trial(sample, plan, reported, each(contender, range(len(tools)), work))


def has_enough_cases(patterns: Patterns) -> bool:
    """Tell whether resampling these cases means anything."""
    if patterns.groups is not None and bootstrap.group_count(patterns) < FEWEST_GROUPS - 1e-9:
        return False
    return all(total.size >= FEWEST_CASES - 1e-9 for total in totals(patterns) if total.mass)


def _choices(
    entrant: Entrant, judges: Sequence[Judge], folding: Plan | None
) -> list[Choice | None]:
    if folding is None or entrant.own is None or not crossfit.can_fold(entrant.own):
        return [None] * len(judges)
    if entrant.scan and not has_enough_cases(entrant.own):
        return [None] * len(judges)
    folds = crossfit.fold(entrant.own, folding)
    # The weighted sum chooses, as other methods' scores depend on the rivals. Price and the like
    # are the same at every setting.
    alone = (replace(j, method="wsm", extra=dict.fromkeys(j.extra, np.zeros(1))) for j in judges)
    return [folds.choose(judge.merit) for judge in alone]
