"""95% intervals."""

from math import sqrt
from statistics import NormalDist

import numpy as np

from detectrank.model.arrays import Floats
from detectrank.model.verdict import CLEAR_SHARE

Interval = tuple[float, float]

TAIL = 0.025
Z = NormalDist().inv_cdf(1 - TAIL)
Z_CLEAR = NormalDist().inv_cdf(CLEAR_SHARE)  # the standard errors that make a lead clear
Z_POWER = NormalDist().inv_cdf(0.8)  # and those beyond that, for it to show 4 times in 5


def wilson(hits: float, cases: float) -> Interval:
    """Return the score interval of a proportion (Wilson, 1927)."""
    centre = (hits + Z**2 / 2) / (cases + Z**2)
    margin = Z * sqrt(hits * (cases - hits) / cases + Z**2 / 4) / (cases + Z**2)
    return (centre - margin if hits else 0.0), (centre + margin if hits < cases else 1.0)


def percentile(draws: Floats, estimate: float) -> Interval | None:
    """Return the middle 95% of the draws, stretched to hold the estimate; None if all alike."""
    draws = np.sort(draws[~np.isnan(draws)])
    if not len(draws) or draws[-1] - draws[0] < 1e-12:
        return None
    places = np.array([TAIL, 1 - TAIL]) * (len(draws) + 1) - 1
    low, high = np.interp(places, np.arange(len(draws)), draws).tolist()
    return min(low, estimate), max(high, estimate)
