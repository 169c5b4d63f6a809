"""Expected cost, and the slopes at which each operating point costs least."""

from dataclasses import dataclass, replace
from math import inf

import numpy as np

from detectrank.methods.metrics import Confusion
from detectrank.methods.roc.hull import upper_hull
from detectrank.model.arrays import Floats


@dataclass(frozen=True)
class Costs:
    miss: float
    false_alarm: float
    base_rate: float | None  # without one, the counts are costed as they are
    alarm: float = 0.0  # of looking at each, true or false
    price: float | Floats = 0.0  # the tool's or each column's: per event, if there is a base rate

    def of(self, counts: Confusion) -> Floats:
        """Return the cost per event at the base rate or, without one, of all these counts."""
        shares = counts.at(self.base_rate)
        errors = shares.fn * self.miss + shares.false_alarms * self.false_alarm
        return errors + (shares.tp + shares.false_alarms) * self.alarm + self.price

    def as_many_attacks(self, part: Confusion, whole: Confusion) -> Confusion:
        """Return counts scaled to the period that a total is for: that with the whole's attacks."""
        if self.base_rate is not None:
            return part
        scale = (whole.tp + whole.fn) / (part.tp + part.fn).clip(1e-9)
        return part.map(lambda cells: cells * scale)

    @property
    def slope(self) -> float | None:
        """The slope of the lines of equal cost in ROC space (Provost and Fawcett, 2001)."""
        if self.base_rate is None or (misses := self.base_rate * (self.miss - self.alarm)) <= 0:
            return None
        slope = (1 - self.base_rate) * (self.false_alarm + self.alarm) / misses
        return slope if slope < inf else None


def without_tool(counts: Confusion) -> Confusion:
    """Return these cases' counts when nothing is flagged, and when everything is, on a last axis.

    Where true negatives are unknown, so is what "everything" would be, and it is left out. So it is
    against incidents, where it would be one alarm that never ends.
    """
    attacks, benign = counts.tp + counts.fn, counts.fp + counts.tn
    none = np.zeros(np.shape(attacks))
    nothing = Confusion.of(none, none, attacks, benign)
    if counts.alarms is not None:
        return Confusion.stack([replace(nothing, alarms=none, timely=none)])
    everything = [] if np.isnan(counts.tn).any() else [Confusion.of(attacks, benign, none, none)]
    return Confusion.stack([nothing, *everything])


def winning_slopes(fpr: Floats, tpr: Floats) -> dict[int, tuple[float, float]]:
    """Return the points that cost least at some slopes, strictest first, with those slopes.

    The points include (0, 0) and (1, 1). Of equal points, the first stands for all.
    """
    points, first = np.unique(np.column_stack([fpr, tpr]).round(15), axis=0, return_index=True)
    corners = upper_hull(*points.T)
    across, up = np.diff(points[corners], axis=0).T
    edges = [inf, *np.divide(up, across, out=np.full(len(up), inf), where=across > 0).tolist(), 0.0]
    spans = zip(first[corners].tolist(), edges[1:], edges, strict=False)
    return {point: (low, high) for point, low, high in spans if high > low * (1 + 1e-12)}
