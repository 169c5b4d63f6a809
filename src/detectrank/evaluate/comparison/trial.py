"""A sample's tools put to the test: their settings chosen, their cases counted and resampled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from detectrank.evaluate.samples.sample import Entrant, Sample
from detectrank.methods import bootstrap, crossfit
from detectrank.methods.bootstrap import Plan
from detectrank.methods.certainty import cross_fitted
from detectrank.methods.crossfit import Choice
from detectrank.methods.guessing import p_guessing
from detectrank.methods.metrics import Confusion
from detectrank.methods.parallel import each
from detectrank.methods.patterns import count, sampled_classes, totals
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
    held_out: Confusion | None = None  # where the setting was chosen on these cases
    held_out_draws: Confusion | None = None

    @property
    def scored(self) -> Confusion:
        """The counts that the tool is ranked on."""
        return self.held_out or self.counts

    @property
    def scored_draws(self) -> Confusion | None:
        return self.held_out_draws or self.draws


@dataclass(frozen=True)
class Contender:
    entrant: Entrant
    patterns: Patterns  # its sample's cases, with this tool as reported in the only column
    reported: Stand
    stands: list[Stand]  # one for each scenario
    curve_draws: dict[str, Floats]
    p_guessing: float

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
        moved = None if own is None else cross_fitted(own, choice, luck.generator())
        return Stand(setting, counts[column], own, choice.unseen, moved)

    def contender(place: int) -> Contender:
        entrant, curve_draws = entrants[place], {}
        if resampled and (detector := entrant.detector) and has_enough_cases(joint):
            # Groups get the same weights for every detector, which pairs their curves.
            curve_draws = resample_curve(detector.outline, detector.sketch, plan.branch(_CURVES))
        patterns = replace(joint, flags=joint.flags[:, [place]])
        stands = [stand(place, choice) for choice in choices[place]]
        was_chosen = any(choices[place]) or (entrant.detector and entrant.detector.threshold_chosen)
        p_value = p_guessing(entrant.own if was_chosen and entrant.own else patterns)
        return Contender(entrant, patterns, stand(place, None), stands, curve_draws, p_value)

    work = plan.replicates * sum(len(e.detector.outline.mass) for e in entrants if e.detector)
    reported = replace(joint, flags=joint.flags[:, : len(tools)])
    return Trial(sample, plan, reported, each(contender, range(len(tools)), work))


def has_enough_cases(patterns: Patterns) -> bool:
    """Tell whether resampling these cases means anything."""
    if patterns.groups is not None and bootstrap.group_count(patterns) < FEWEST_GROUPS - 1e-9:
        return False
    sizes = (totals(patterns)[kind].size for kind in sampled_classes(patterns))
    return all(size >= FEWEST_CASES - 1e-9 for size in sizes)


def _choices(
    entrant: Entrant, judges: Sequence[Judge], folding: Plan | None
) -> list[Choice | None]:
    if folding is None or entrant.own is None or not crossfit.can_fold(entrant.own):
        return [None] * len(judges)
    if entrant.scan and not has_enough_cases(entrant.own):
        return [None] * len(judges)
    folds = crossfit.fold(entrant.own, folding)
    # Price and the like are the same at every setting.
    alone = (replace(j.on_fixed_scale, extra=dict.fromkeys(j.extra, np.ones(1))) for j in judges)
    return [folds.choose(judge.merit) for judge in alone]
