"""Cases that have times, counted by calendar period."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from msgspec import Struct

from detectrank.methods.counting import count, group_matrix
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.plain_values import counts_of, metrics_of
from detectrank.model.arrays import Floats, Ints
from detectrank.model.evaluation import Period
from detectrank.model.events import Events
from detectrank.model.outcomes import OutcomeCounts
from detectrank.model.points import Setting
from detectrank.model.times import iso_time

MOST_PERIODS = 12
_UNITS = ("s", "10s", "m", "10m", "h", "6h", "D", "W", "M", "3M", "Y", "10Y", "100Y")
_TO_MONDAY = np.timedelta64(3, "D")  # NumPy's weeks start on Thursdays


class Periods(Struct, frozen=True, kw_only=True):
    """The calendar periods that have cases, earliest first."""

    start: Ints
    end: Ints
    # For one of the dataset's tools at some settings: outcome counts whose subsets are the periods.
    outcomes: Callable[[int, Sequence[Setting]], OutcomeCounts]
    days: Floats | None = None  # of each that were watched, where false alarms are counted by day


def calendar(time: Ints) -> tuple[Ints, Ints, Ints]:
    """Return the start and end of the shortest periods that are few enough, and each time's."""
    ordered = np.sort(time)
    for unit in _UNITS:
        shift = _TO_MONDAY * (unit == "W")
        starts: list[int] = []
        ends, at = [], 0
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
    """Return a tool's figures in each period."""
    outcomes, found = periods.outcomes(tool, [setting]), []
    for at, (start, end) in enumerate(zip(periods.start, periods.end, strict=True)):
        counts = count(outcomes, outcomes.weight_sum * (outcomes.subset == at))[0]
        metrics = metrics_of(counts, options)
        if periods.days is not None and periods.days[at]:
            metrics["false_alarms_per_day"] = float(counts.false_alarms / periods.days[at])
        found.append(Period(iso_time(start), iso_time(end), counts_of(counts), metrics))
    return found


def within(outcomes: OutcomeCounts, first: int, stop: int) -> OutcomeCounts:
    """Return the cases of the periods from `first` until `stop`."""
    assert outcomes.subset is not None
    rows = np.flatnonzero((outcomes.subset >= first) & (outcomes.subset < stop))
    return replace(
        outcomes,
        kind=outcomes.kind[rows],
        flags=outcomes.flags[rows],
        weight_sum=outcomes.weight_sum[rows],
        squared_weight_sum=outcomes.squared_weight_sum[rows],
        subset=outcomes.subset[rows],
        groups=None if outcomes.groups is None else outcomes.groups[:, rows],
        amounts=None if outcomes.amounts is None else outcomes.amounts[rows],
    )


def scored_by_period(
    events: Events, levels: Floats, thresholds: Floats, period: Ints, periods: int
) -> OutcomeCounts:
    """Return the outcomes of rows with these levels, at any number of thresholds, by period."""
    ascending = np.sort(thresholds)
    shape = (periods, 2, len(thresholds) + 1)
    places = period, ~events.attack, ascending.searchsorted(levels, "right")
    rows, size, weights = np.ravel_multi_index(places, shape), int(np.prod(shape)), events.weights
    subset, kind, reached = np.unravel_index(np.arange(size), shape)
    groups = events.group.filled if events.group else 0
    return OutcomeCounts(
        kind,
        reached[:, None] > ascending.searchsorted(thresholds),
        np.bincount(rows, weights.weight_sum if weights else None, size).astype(float),
        np.bincount(rows, weights.squared_weight_sum if weights else None, size).astype(float),
        subset,
        events.group and group_matrix(events.group.codes, rows, weights, size, groups),
        groups,
    )
