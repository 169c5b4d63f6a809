"""What the tools of one dataset achieve together, each as reported."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from detectrank.methods.comparison.resampled import ResampledDataset
from detectrank.methods.counting import count
from detectrank.methods.ensembles import (
    Ensemble,
    count_ensembles,
    fold_ensembles,
    most_tools,
    overlap,
    quorums,
)
from detectrank.methods.inference.bootstrap import Branch, has_enough_cases
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import Confusion
from detectrank.methods.plain_values import counts_of, metrics_of
from detectrank.methods.ranking import ScenarioScorer
from detectrank.model.evaluation import Combination, Overlap


def overlap_of(resampled: ResampledDataset, options: MetricOptions) -> Overlap:
    outcomes, everyone = resampled.outcomes, tuple(range(len(resampled.tools)))
    both, alone, missed = overlap(outcomes)
    ensembles = [Ensemble(everyone, needed) for needed in quorums(outcomes, len(everyone))]
    counts = count_ensembles(outcomes, ensembles)
    votes = [
        _combination(resampled, ensemble, counts[at], options)
        for at, ensemble in enumerate(ensembles)
    ]
    return Overlap(votes[0].tools, both.tolist(), alone.tolist(), missed, votes)


def best_ensembles(
    resampled: ResampledDataset,
    scorers: Sequence[ScenarioScorer],
    to_beat: Sequence[Confusion],
    options: MetricOptions,
) -> list[list[Combination]]:
    """Return each scenario's best pair and triple, with a cross-fitted score.

    Its gain is over the best of the scenario's counts `to_beat`, which are not cross-fitted: a
    pair must not seem better than one of its members only because that member had a choice.
    """
    best: list[list[Combination]] = [[] for _ in scorers]
    if not has_enough_cases(resampled.outcomes) or any(scorer.extra for scorer in scorers):
        return best
    scorers = [scorer.on_fixed_scale for scorer in scorers]
    tools = _shortlist(resampled, scorers)
    for size in range(2, min(len(tools), 3) + 1):
        ensembles, folds = fold_ensembles(
            resampled.outcomes, tools, size, resampled.plan.branch(Branch.ENSEMBLES)
        )
        for own, scorer, alone in zip(best, scorers, to_beat, strict=True):
            choice = folds.choose(scorer.merit)
            score, bar = float(scorer.scores(choice.unseen[None])[0]), scorer.scores(alone).max()
            ensemble = _combination(resampled, ensembles[choice.column], choice.seen, options)
            own.append(replace(ensemble, score=score, gain=float(score / bar - 1) if bar else 0.0))
    return best


def _shortlist(resampled: ResampledDataset, scorers: Sequence[ScenarioScorer]) -> list[int]:
    """Return all the tools or, of very many, those that do best in some scenario."""
    counts = count(resampled.outcomes)
    places = np.min(
        [(-scorer.merit(counts)).argsort(kind="stable").argsort() for scorer in scorers], 0
    )
    return sorted(places.argsort(kind="stable")[: most_tools(resampled.outcomes)].tolist())


def _combination(
    resampled: ResampledDataset,
    ensemble: Ensemble,
    counts: Confusion,
    options: MetricOptions,
) -> Combination:
    names = [resampled.tools[member].name for member in ensemble.members]
    metrics = metrics_of(counts, options)
    return Combination(names, ensemble.needed, counts_of(counts), metrics)
