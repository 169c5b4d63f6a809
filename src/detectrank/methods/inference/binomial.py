"""The binomial distribution's lower tail, which the exact bounds and McNemar's test rest on.

SciPy has it as the incomplete beta function, but takes a fifth of a small job's time to load.
"""

from math import ceil, lgamma, log, log1p, sqrt

import numpy as np

from detectrank.model.arrays import Floats

_SPREADS, _SPARE_TERMS = 10, 40  # so far below the largest term, the others add nothing


def lower_tails(most: int, size: float, rate: float) -> tuple[Floats, Floats]:
    """Return the counts up to `most`, and the chance of at most each. The unlikeliest are left out.

    The `size` may be fractional, and must be above `most`. The `rate` lies between 0 and 1.
    """
    reach = ceil(_SPREADS * sqrt(size * rate * (1 - rate))) + _SPARE_TERMS
    first = max(0, int(min(most, size * rate)) - reach)
    counts = np.arange(first, most + 1, dtype=float)
    ways = lgamma(size + 1) - lgamma(size - first + 1) - lgamma(first + 1)
    log_first = ways + first * log(rate) + (size - first) * log1p(-rate)
    steps = np.log((size - counts[:-1]) / counts[1:] * (rate / (1 - rate)))
    return counts, np.exp(log_first + np.append(0, steps.cumsum())).cumsum()
