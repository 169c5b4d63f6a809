"""A curve's outline as patterns, so that curves are resampled and cross-fitted like all else.

The outline's K steps cut the scores into 2K + 1 ranges: ahead of each step, on it, and the rest.
There is a row for the attacks in each range, and then one for the benign events in each.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from detectrank.methods import bootstrap
from detectrank.methods.patterns import group_matrix
from detectrank.methods.roc import steps as sums
from detectrank.methods.roc.sketch import Sketch
from detectrank.methods.roc.steps import Steps
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.events import Scores, Weights
from detectrank.model.patterns import ATTACK, BENIGN, Patterns

_PRIOR_WEIGHTS = (0.6, 1.0)  # of an attack and of a benign event, set by simulating the coverage


def outline_patterns(sketch: Sketch) -> Patterns:
    """Return the outline's ranges, with a column for the threshold at each of its steps."""
    count = len(sketch.outline.keys)
    flags = np.arange(2 * count + 1)[:, None] <= 2 * np.arange(count) + 1
    attacks, benign = sketch.totals
    return Patterns(
        np.repeat([ATTACK, BENIGN], len(flags)),
        np.vstack([flags, flags]),
        _in_ranges(sketch.outline.mass, attacks.mass, benign.mass),
        _in_ranges(sketch.outline.squares, attacks.squares, benign.squares),
        place=np.tile(np.arange(len(flags)), 2),
    )


def with_groups(
    patterns: Patterns,
    sketch: Sketch,
    keys: Scores,
    attack: Bools,
    weights: Weights | None,
    group: Ints,
) -> Patterns:
    """Return the outline's patterns with each group's part in them."""
    edges = sketch.outline.keys
    rows = edges.searchsorted(keys) + edges.searchsorted(keys, "right")
    rows += ~attack * (2 * len(edges) + 1)
    return replace(patterns, groups=group_matrix(group, rows, weights, len(patterns.mass)))


def resample_curve(
    patterns: Patterns,
    sketch: Sketch,
    plan: bootstrap.Plan,
    only: str | None = None,
) -> dict[str, Floats]:
    """Return bootstrap draws of a curve's figures, or of `only` one.

    Events within a range are resampled as ties. That moves the figures a little but not their
    spread, so the draws are moved back by the difference between the outline and the exact curve.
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

    sizes = sketch.totals.attacks.mass, sketch.totals.benign.mass
    share = sketch.focus.base_rate or sizes[0] / sum(sizes)
    formulas: dict[str, Callable[[Steps], Floats]] = {
        "auc": lambda steps: sums.pairs_in_order(steps, 1),
        "average_precision": lambda steps: sums.average_precision(steps, 1, 1, share),
        "eer": lambda steps: sums.equal_error_rate(steps, 1, 1),
    }
    if rates := sketch.focus.fpr_range:
        formulas["partial_auc"] = lambda steps: sums.partial_area(steps, 1, 1, *rates)
    figures = [only] if only else list(formulas)
    prior = _prior(patterns, sketch, plan)
    batches = bootstrap.row_weights(patterns, plan)
    draws = np.hstack([measure(weights + prior(len(weights))) for weights in batches])
    draws = bootstrap.widened(draws.T, patterns, plan)
    draws += [getattr(sketch, name) for name in figures] - measure(patterns.mass)
    found = dict(zip(figures, draws.clip(0, 1).T, strict=True))
    if rates and "partial_auc" in found:
        found["partial_auc_mcclish"] = sums.mcclish(found["partial_auc"], *rates)
    return found


def _prior(patterns: Patterns, sketch: Sketch, plan: bootstrap.Plan) -> Callable[[int], Floats]:
    """Return a maker of half an event of each class, misranked, for each of so many replicates.

    A sample easily lacks the rare attack that looks benign, or the false alarm at the very top of
    an imprecise detector's list, and resampling alone would never show either.
    """
    generator = plan.branch(0).generator()
    attacks, benign = (half / half.sum() for half in np.split(patterns.mass, 2))
    high = attacks * sketch.average_precision
    high[0] += 1 - sketch.average_precision

    def draw(size: int) -> Floats:
        added = np.zeros((size, 2, len(high)))
        for side, (total, places) in enumerate(zip(sketch.totals, (benign, high), strict=True)):
            ranges = generator.choice(len(places), size, p=places)
            mass = generator.gamma(0.5, _PRIOR_WEIGHTS[side] * total.squares / total.mass, size)
            added[np.arange(size), side, ranges] = mass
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
