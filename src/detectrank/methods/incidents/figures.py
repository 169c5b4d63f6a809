"""Incidents caught, time to detect and false alarms per day, with their intervals."""

from collections.abc import Sequence
from math import comb

import numpy as np

from detectrank.methods.incidents.cases import Cases
from detectrank.methods.incidents.response import Response
from detectrank.methods.inference.bootstrap import burst_allowance
from detectrank.methods.inference.intervals import TAIL, Z_CLEAR, Z, wilson
from detectrank.model.arrays import Floats, Ints
from detectrank.model.incidents import IncidentFigures
from detectrank.model.times import SECOND

_MOST_EXACT = 200


def figures_at(response: Response, level: float, was_chosen: bool = False) -> IncidentFigures:
    cases = response.cases
    delays = response.delays(level) / SECOND
    caught = np.sort(delays[~np.isnan(delays)])
    ((_, alarms),) = response.alarms([level])
    low, high = count_interval(len(alarms), *dispersion(cases, alarms))
    intervals = {
        "recall": recall_interval(
            len(caught), len(delays), independent_incidents(cases), was_chosen
        ),
        "false_alarms_per_day": (low / cases.days, high / cases.days),
    }
    if median := median_interval(caught):
        intervals["median_delay_seconds"] = median
    return IncidentFigures(
        total=len(delays),
        caught=len(caught),
        median_delay_seconds=float(np.median(caught)) if len(caught) else None,
        mean_delay_seconds=float(caught.mean()) if len(caught) else None,
        false_alarms=len(alarms),
        false_alarms_per_day=len(alarms) / cases.days,
        alerts_inside=int((response.signal.level[response.inside] >= level).sum()),
        alerts_outside=int((response.quiet_level >= level).sum()),
        intervals=intervals,
    )


def dispersion(cases: Cases, stretches: Ints) -> tuple[float, int]:
    """Return how many times as much as a Poisson count these alarms vary, and over what blocks."""
    time = np.bincount(cases.block, cases.lengths.clip(1))
    counts = np.bincount(cases.block[stretches], minlength=len(time))
    if len(time) < 2 or not len(stretches):
        return 1.0, len(time)
    residuals = counts - len(stretches) * time / time.sum()
    variance = (residuals**2).sum() * len(time) / (len(time) - 1)
    return max(float(variance) / len(stretches), 1.0), len(time)


def independent_days(response: Response, levels: Sequence[float]) -> Floats:
    """Return, for each level, the days of Poisson alarms that would tell as much as these."""
    days = np.zeros(len(levels))
    for at, stretches in response.alarms(levels):
        days[at] = response.cases.days / dispersion(response.cases, stretches)[0]
    return days


def count_interval(count: int, spread: float, blocks: int) -> tuple[float, float]:
    """Return Garwood's (1936) interval for a count that comes in clumps of `spread`."""
    from scipy.special import gammaincinv, stdtrit

    if spread > 1:  # it was estimated, from so many blocks
        spread *= (stdtrit(blocks - 1, 1 - TAIL) / Z * burst_allowance(1 / spread)) ** 2
    low = gammaincinv(count / spread, TAIL) if count else 0.0
    return float(low * spread), float(gammaincinv(count / spread + 1, 1 - TAIL) * spread)


def median_interval(ascending: Floats) -> tuple[float, float] | None:
    """Return the sign test's interval, which assumes no distribution. It takes six values."""
    size = len(ascending)
    if size > _MOST_EXACT:
        outside = int((size - Z * size**0.5) / 2)
    else:
        tails = np.cumsum([comb(size, below) / 2**size for below in range(size)])
        outside = int((tails <= TAIL).sum())
    return (float(ascending[outside - 1]), float(ascending[-outside])) if outside else None


def independent_incidents(cases: Cases) -> float:
    """Return how many equally large episodes the incidents amount to (Kish, 1965)."""
    sizes = np.bincount(cases.episode)
    return float(sizes.sum() ** 2 / (sizes**2).sum())


def recall_interval(
    caught: int, incidents: int, independent: float, was_chosen: bool
) -> tuple[float, float]:
    """Return Wilson's interval, with a lower start at a threshold that these incidents chose.

    Such a threshold is some incident's own score, and the luckiest of many. So that incident does
    not count as caught, and the lower end has 99% confidence in place of 97.5%.
    """
    low, high = wilson(caught / incidents * independent, independent)
    if was_chosen:
        fewer = independent * (Z / Z_CLEAR) ** 2
        low, _ = wilson(max(caught - 1, 0) / incidents * fewer, fewer)
    return low, high
