"""A curve's grid of thresholds as outcome counts, to be resampled and cross-fitted like all else.

The grid's K steps cut the scores into 2K + 1 ranges: ahead of each step, on it, and the rest.
There is a row for the attacks in each range, and then one for the benign events in each.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from detectrank.methods.counting import group_matrix
from detectrank.methods.inference import bootstrap
from detectrank.methods.roc import steps as sums
from detectrank.methods.roc.steps import Steps
from detectrank.methods.roc.summary import RocSummary
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.events import SampleWeights, Scores
from detectrank.model.outcomes import ATTACK, BENIGN, OutcomeCounts

_PRIOR_WEIGHTS = (0.6, 1.0)  # of an attack and of a benign event, set by simulating the coverage


def grid_outcomes(summary: RocSummary) -> OutcomeCounts:
    """Return the threshold grid's ranges, with a column for the threshold at each of its steps."""
    count = len(summary.grid.keys)
    flags = np.arange(2 * count + 1)[:, None] <= 2 * np.arange(count) + 1
    attacks, benign = summary.totals
    return OutcomeCounts(
        np.repeat([ATTACK, BENIGN], len(flags)),
        np.vstack([flags, flags]),
        _in_ranges(summary.grid.weight_sum, attacks.weight_sum, benign.weight_sum),
        _in_ranges(
            summary.grid.squared_weight_sum, attacks.squared_weight_sum, benign.squared_weight_sum
        ),
        place=np.tile(np.arange(len(flags)), 2),
    )


def with_groups(
    outcomes: OutcomeCounts,
    summary: RocSummary,
    keys: Scores,
    attack: Bools,
    weights: SampleWeights | None,
    group: Ints,
    group_total: int = 0,
) -> OutcomeCounts:
    """Return the threshold grid's outcome counts with each group's part in them."""
    edges = summary.grid.keys
    ahead = edges.searchsorted(keys)
    rows = 2 * ahead + (edges.take(ahead, mode="clip") == keys)
    rows += ~attack * (2 * len(edges) + 1)
    width = len(outcomes.weight_sum)
    return replace(outcomes, groups=group_matrix(group, rows, weights, width, group_total))


def resample_curve(
    outcomes: OutcomeCounts,
    summary: RocSummary,
    plan: bootstrap.ResamplingPlan,
    only: str | None = None,
) -> dict[str, Floats]:
    """Return bootstrap draws of a curve's figures, or of `only` one.

    Events within a range are resampled as ties. That moves the figures a little but not their
    spread, so the draws are moved back by the difference between the grid and the exact curve.
    """

    def measure(weights: Floats) -> Floats:
        attacks, benign = (
            np.cumulative_sum(half, axis=-1, include_initial=True)
            for half in np.split(weights, 2, axis=-1)
        )
        attacks /= attacks[..., -1:]
        benign /= benign[..., -1:]
        steps = Steps(attacks[..., :-1], attacks[..., 1:], benign[..., :-1], benign[..., 1:])
        return np.array([formulas[name](steps) for name in figures])

    sizes = summary.totals.attacks.weight_sum, summary.totals.benign.weight_sum
    share = summary.metric_options.base_rate or sizes[0] / sum(sizes)
    formulas: dict[str, Callable[[Steps], Floats]] = {
        "auc": lambda steps: sums.pairs_in_order(steps, 1),
        "average_precision": lambda steps: sums.average_precision(steps, 1, 1, share),
        "eer": lambda steps: sums.equal_error_rate(steps, 1, 1),
    }
    if rates := summary.metric_options.fpr_range:
        formulas["partial_auc"] = lambda steps: sums.partial_area(steps, 1, 1, *rates)
    figures = [only] if only else list(formulas)
    prior = _prior(outcomes, summary, plan)
    batches = bootstrap.row_weights(outcomes, plan)
    draws = np.hstack([measure(weights + prior(len(weights))) for weights in batches])
    draws = bootstrap.widened(draws.T, outcomes, plan)
    draws += [getattr(summary, name) for name in figures] - measure(outcomes.weight_sum)
    found = dict(zip(figures, draws.clip(0, 1).T, strict=True))
    if rates and "partial_auc" in found:
        found["partial_auc_mcclish"] = sums.mcclish(found["partial_auc"], *rates)
    return found


def _prior(
    outcomes: OutcomeCounts, summary: RocSummary, plan: bootstrap.ResamplingPlan
) -> Callable[[int], Floats]:
    """Return a maker of half an event of each class, misranked, for each of so many replicates.

    A sample easily lacks the rare attack that looks benign, or the false alarm at the very top of
    an imprecise detector's list, and resampling alone would never show either.
    """
    generator = plan.branch(0).generator()
    attacks, benign = (half / half.sum() for half in np.split(outcomes.weight_sum, 2))
    high = attacks * summary.average_precision
    high[0] += 1 - summary.average_precision

    def draw(size: int) -> Floats:
        added = np.zeros((size, 2, len(high)))
        for side, (total, places) in enumerate(zip(summary.totals, (benign, high), strict=True)):
            ranges = generator.choice(len(places), size, p=places)
            weight_sum = generator.gamma(
                0.5, _PRIOR_WEIGHTS[side] * total.squared_weight_sum / total.weight_sum, size
            )
            added[np.arange(size), side, ranges] = weight_sum
        return added.reshape(size, -1)

    return draw


def _in_ranges(steps: Steps, attacks: float, benign: float) -> Floats:
    halves = (steps.tp_ahead, steps.tp, attacks), (steps.fp_ahead, steps.fp, benign)
    return np.concatenate(
        [
            np.diff(np.column_stack([ahead, at]).ravel(), prepend=0, append=total)
            for ahead, at, total in halves
        ]
    ).clip(0)
