"""Tests of whether two tools differ on the same cases."""

from functools import cache
from math import erfc, sqrt

import numpy as np

from detectrank.methods.inference.binomial import lower_tails
from detectrank.model.arrays import Floats


def mcnemar(only_first: Floats, only_second: Floats) -> Floats:
    """Return McNemar's (1947) exact two-sided p-values, from the cases just one tool got right."""

    @cache
    def p_value(fewer: int, more: int) -> float:
        if fewer == more:
            return 1.0
        return min(1.0, 2 * float(lower_tails(fewer, fewer + more, 0.5)[1][-1]))

    counts = np.sort([only_first, only_second], axis=0).round().astype(int)
    p_values: Floats = np.vectorize(p_value, [float])(*counts)
    return p_values


def z_test(difference: float, variance: float) -> tuple[float | None, float]:
    """Return z and its two-sided p-value. A difference that cannot vary has no z: it is certain."""
    if not variance > 1e-24:
        return None, 1.0 if abs(difference) < 1e-9 else 0.0
    z = difference / sqrt(variance)
    return z, erfc(abs(z) / sqrt(2))


def draws_test(draws: Floats) -> float:
    """Return the two-sided p-value of a difference from its bootstrap draws."""
    rarer = min(np.count_nonzero(draws <= 0), np.count_nonzero(draws >= 0))
    return min(1.0, 2 * (int(rarer) + 1) / (len(draws) + 1))


def holm(p_values: Floats) -> Floats:
    """Return p-values adjusted for having been tested together (Holm, 1979)."""
    order = p_values.argsort(kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)
