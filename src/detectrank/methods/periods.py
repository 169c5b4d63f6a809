"""Cases that have times, counted by calendar period."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import Confusion
from detectrank.methods.plain_values import counts_of, metrics_of
from detectrank.model.arrays import Floats, Ints
from detectrank.model.evaluation import Period
from detectrank.model.incidents import iso_time
from detectrank.model.points import Setting

MOST_PERIODS = 12
_UNITS = ("s", "10s", "m", "10m", "h", "6h", "D", "W", "M", "3M", "Y", "10Y", "100Y")
_TO_MONDAY = np.timedelta64(3, "D")  # NumPy's weeks start on Thursdays


@dataclass(frozen=True, kw_only=True)
class Periods:
    """The calendar periods that have cases, earliest first."""

    start: Ints
    end: Ints
    # For one of the dataset's tools: its counts in each period, at each of some settings.
    counts: Callable[[int, Sequence[Setting]], Confusion]
    days: Floats | None = None  # of each that were watched, where false alarms are counted by day


def calendar(time: Ints) -> tuple[Ints, Ints, Ints]:
    """Return the start and end of the shortest periods that are few enough, and each time's."""
    ordered = np.sort(time)
    for unit in _UNITS:
        shift = _TO_MONDAY * (unit == "W")
        starts, ends, at = [], [], 0
        while at < len(ordered) and len(starts) <= MOST_PERIODS:
            period = (ordered[at].astype("M8[us]") + shift).astype(f"M8[{unit}]")
            start, end = ((period + np.arange(2)).astype("M8[us]") - shift).astype(np.int64)
            starts.append(start)
            ends.append(end)
            at = int(ordered.searchsorted(end))
        if len(starts) <= MOST_PERIODS:
            break
    return np.array(starts), np.array(ends), np.searchsorted(starts, time, "right") - 1


def by_period(
    periods: Periods, tool: int, setting: Setting, options: MetricOptions
) -> list[Period]:
    counts = periods.counts(tool, [setting])[0]
    return [
        period_of(periods, slice(at, at + 1), counts[at], options) for at in range(len(counts.tp))
    ]


def period_of(periods: Periods, span: slice, counts: Confusion, options: MetricOptions) -> Period:
    """Return the figures of a tool's counts in some periods that follow each other."""
    metrics = metrics_of(counts, options)
    if periods.days is not None and (days := periods.days[span].sum()):
        metrics["false_alarms_per_day"] = float(counts.false_alarms / days)
    start, end = periods.start[span][0], periods.end[span][-1]
    return Period(iso_time(start), iso_time(end), counts_of(counts), metrics)
