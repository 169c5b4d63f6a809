"""Showing that an error rate stays within a limit on new data (Tong, Feng and Li, 2018).

The `risk` is the chance allowed for a promise that proves false. A `size` is a number of
independent cases or groups, and may be an effective, fractional one.
"""

from collections.abc import Sequence
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from detectrank.methods.inference.binomial import lower_tails
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.events import SampleWeights
from detectrank.model.totals import Total

_ROUNDING = 1e-12
_LARGEST_SAMPLE, _MOST_ERRORS = 1e15, 1e9  # beyond either, no sample is advised


def risk_of_each(confidence: float, tools: ArrayLike) -> Floats:
    """Return each tool's share of the risk, so that the promise holds whichever wins."""
    risk: Floats = np.divide(1 - confidence, tools)
    return risk


def allowed_rate(size: ArrayLike, limit: float, risk: ArrayLike) -> Floats:
    """Return the highest observed rate that shows the limit to hold; negative if none does.

    It does if its exact one-sided bound (Clopper and Pearson, 1934) meets the limit.
    """
    size, risk = np.broadcast_arrays(np.asarray(size, dtype=float), risk)
    if limit >= 1:
        return np.ones(size.shape)
    passing = np.full(size.shape, -1.0)
    for each in {*size[size > 0].tolist()} if limit > 0 else ():
        errors, chances = lower_tails(min(ceil(each * limit), ceil(each) - 1), each, limit)
        passing[size == each] = errors[0] - 1 + chances.searchsorted(risk[size == each], "right")
    # A confidence under one half must not admit what misses the limit on these very data.
    rate: Floats = np.minimum(passing / size, limit)
    return rate


def size_needed(rate: float, limit: float, risk: float) -> int | None:
    """Return the size at which this observed rate would show the limit to hold, if any does."""

    def is_enough(size: int) -> bool:
        errors, chances = lower_tails(min(ceil(rate * size), size - 1), size, limit)
        return bool(np.interp(rate * size, errors, chances) <= risk)

    if rate >= limit:
        return None
    short, enough = 0, 1
    while limit < 1 and not is_enough(enough):
        short, enough = enough, 2 * enough
        if enough > _LARGEST_SAMPLE or enough * rate > _MOST_ERRORS:
            return None
    while enough - short > 1:
        size = (short + enough) // 2
        short, enough = (short, size) if is_enough(size) else (size, enough)
    return enough


def shown_to_hold(rates: Floats, allowed: Floats, sequences: Sequence[Sequence[int]]) -> Bools:
    """Test each sequence of settings in its order, and stop at the first that fails."""
    passes = rates <= allowed + _ROUNDING * abs(allowed)
    shown = np.zeros(len(rates), dtype=bool)
    for sequence in map(list, sequences):
        shown[sequence] = np.logical_and.accumulate(passes[sequence])
    return shown


def nested_sequences(errors: Bools, weight_sum: Floats) -> list[list[int]]:
    """Return settings in sequences in which each one puts right some of the last one's errors.

    `errors` has a row for each kind of case and a column for each setting. They must be errors on
    the class that is not tested, so that the order owes nothing to the test's own luck.
    """
    wrong = weight_sum @ errors
    sequences: list[list[int]] = []
    for setting in (-wrong).argsort(kind="stable").tolist():
        for sequence in sequences:
            last = sequence[-1]
            if wrong[setting] < wrong[last] and (errors[:, setting] <= errors[:, last]).all():
                sequence.append(setting)
                break
        else:
            sequences.append([setting])
    return sequences


def numbered_sequences(names: Sequence[str], untested: Floats) -> list[list[int]]:
    """Return one sequence if the names are thresholds, and otherwise one for each setting.

    Names are taken for thresholds if they are numbers along which the `untested` error rate only
    falls or only rises.
    """
    alone = [[setting] for setting in range(len(names))]
    try:
        order = np.argsort([float(name) for name in names], kind="stable")
    except ValueError:
        return alone
    if untested[order[0]] < untested[order[-1]]:
        order = order[::-1]
    falls = np.diff(untested[order])
    return [order.tolist()] if (falls <= 0).all() and falls.any() else alone


def group_sizes(attack: Bools, weights: SampleWeights | None, group: Ints) -> tuple[float, float]:
    """Return how many equally heavy groups the attacks amount to, and the benign cases."""
    weight_sum = 1.0 if weights is None else weights.weight_sum
    weight_sums = (np.bincount(group, member * weight_sum) for member in (attack, ~attack))
    attacks, benign = (Total(float(each.sum()), float(each @ each)).size for each in weight_sums)
    return attacks, benign
