"""Operating points as the values of a tuning result."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Any

import numpy as np
from msgspec.structs import replace

from detectrank.methods.cost import Costs, winning_slopes
from detectrank.methods.inference.intervals import percentile
from detectrank.methods.metrics import Confusion
from detectrank.methods.plain_values import counts_of, name_in, optional, threshold_in
from detectrank.model.arrays import Floats
from detectrank.model.evaluation import Intervals
from detectrank.model.points import FLAG_EVERYTHING, FLAG_NOTHING, Setting
from detectrank.model.tuning import Point, SlopeRange, Workload

_NEED_BASE_RATE = ("precision", "npv", "f1", "cid")


@dataclass(frozen=True)
class CostModel:
    """What turns counts into money and work."""

    base_rate: float | None
    costs: Costs | None
    events: float | None
    days: float | None = None  # that the counts cover, where they are of incidents

    @property
    def period(self) -> float | None:
        """What a cost is multiplied by to be that of the whole period, if that is known."""
        return 1 if self.base_rate is None else self.events

    def priced(self, price: float) -> "CostModel":
        costs = self.costs and dataclasses.replace(self.costs, price=price)
        return dataclasses.replace(self, costs=costs)

    def points(
        self, settings: Sequence[Setting], counts: Confusion, is_counted: bool
    ) -> list[Point]:
        measures = counts.measures(self.base_rate)
        shown = ["fpr", "informedness", *(_NEED_BASE_RATE if is_counted or self.base_rate else ())]
        columns: dict[str, Any] = {name: optional(measures[name]) for name in shown}
        columns |= {name: each.tolist() for name, each in self._per_day(counts).items()}
        costs = self.costs.of(counts).tolist() if self.costs else [None] * len(settings)
        work: dict[str, Any] = {n: optional(each) for n, each in self._work(counts).items()}
        return [
            Point(
                threshold=threshold_in(setting),
                setting=name_in(setting),
                tpr=float(counts.recall[at]),
                cost=costs[at],
                total_cost=(costs[at] or 0.0) * self.period if self.costs and self.period else None,
                counts=counts_of(counts[at]) if is_counted else None,
                workload=Workload(**{n: work[n][at] for n in work}) if work else None,
                **{name: column[at] for name, column in columns.items()},
            )
            for at, setting in enumerate(settings)
        ]

    def with_intervals(self, point: Point, draws: Confusion) -> Point:
        """Return a point with the intervals that these draws of its counts give."""
        measures = draws.measures(self.base_rate)
        figures = {name: measures[name] for name in ("fpr", "informedness", *_NEED_BASE_RATE)}
        figures |= {"tpr": draws.recall} | ({"cost": self.costs.of(draws)} if self.costs else {})
        figures |= self._per_day(draws)
        if self.costs and self.period:
            figures["total_cost"] = figures["cost"] * self.period
        if work := point.workload:
            work = replace(work, intervals=_intervals(work, self._work(draws)))
        return replace(point, workload=work, intervals=_intervals(point, figures))

    def _per_day(self, counts: Confusion) -> dict[str, Floats]:
        return {"false_alarms_per_day": counts.false_alarms / self.days} if self.days else {}

    def _work(self, counts: Confusion) -> dict[str, Floats]:
        """Return the figures of a workload, if one is wanted."""
        if not self.events:
            return {}
        shares = counts.at(self.base_rate)
        per_event = {
            "alarms": shares.tp + shares.fp,
            "caught": shares.tp,
            "false_alarms": shares.fp,
            "misses": shares.fn,
            "cost": self.costs.of(counts) if self.costs else np.full_like(shares.tp, np.nan),
        }
        return {name: share * self.events for name, share in per_event.items()}


def slope_ranges(tools: Sequence[tuple[str, Sequence[Setting], Confusion]]) -> list[SlopeRange]:
    """Return the slopes at which each of these tools' settings costs least, strictest first."""
    owners: list[tuple[str | None, Setting]] = [(None, FLAG_NOTHING), (None, FLAG_EVERYTHING)]
    owners += [(name, setting) for name, settings, _ in tools for setting in settings]
    counts = Confusion.joined([counts for _, _, counts in tools])
    fpr, tpr = np.append([0, 1], counts.fpr), np.append([0, 1], counts.recall)
    if np.isnan(fpr).any() or counts.alarms is not None:  # there, costs do not follow the FPR
        return []
    found = []
    for at, (low, high) in winning_slopes(fpr, tpr).items():
        tool, setting = owners[at]
        threshold, name = threshold_in(setting), name_in(setting)
        rates = float(fpr[at]), float(tpr[at])
        found.append(
            SlopeRange(tool, threshold, name, *rates, low, high if isfinite(high) else None)
        )
    return found


def _intervals(figures: Point | Workload, draws: dict[str, Floats]) -> Intervals:
    return {
        name: interval
        for name, drawn in draws.items()
        if (value := getattr(figures, name)) is not None and (interval := percentile(drawn, value))
    }
