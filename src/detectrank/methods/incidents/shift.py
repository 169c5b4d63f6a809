"""Whether alerts and incidents keep the same time, and which shift would make them."""

from math import comb

import numpy as np
from msgspec import Struct

from detectrank.model.alerts import ZONES_APART
from detectrank.model.arrays import Floats, Ints
from detectrank.model.signals import Incidents
from detectrank.model.times import HOUR

_FEW = 0.1  # of the alerts, in the truth's period
_FEWEST_ALERTS = 5
_CHANCE = 1e-6  # of a shift fitting so well by luck
_MOST_INCIDENTS = 200


class Misfit(Struct, frozen=True):
    in_period: int  # how many of the times lie between the first incident and the last
    caught: int
    hours: float | None  # to add to the times
    caught_then: int

    @property
    def is_of_zones(self) -> bool:
        """Whether a wrong time zone could explain it."""
        return self.hours is not None and abs(self.hours) * HOUR <= ZONES_APART


def misfit(times: Ints, incidents: Incidents, *, are_alerts: bool) -> Misfit | None:
    """Return what is wrong, if the times miss the truth's period or fit it far better shifted."""
    if len(times) < _FEWEST_ALERTS:
        return None
    times, step = np.sort(times), -(-len(incidents) // _MOST_INCIDENTS)
    first, last = incidents.start.min(), incidents.end.max()
    in_period = int(times.searchsorted(last, "right") - times.searchsorted(first))
    covered = ((incidents.end >= times[0]) & (incidents.start <= times[-1])).mean()
    is_apart = in_period < _FEW * len(times) and covered < 0.5
    apart = round((np.median(incidents.start) - np.median(times)) / HOUR)
    near = np.arange(-ZONES_APART, ZONES_APART + 1, HOUR // 2) / HOUR
    hours = np.append(near, near + apart) if is_apart else near

    def inside(hours: Floats, step: int = 1) -> Ints:
        shifts = (hours * HOUR).astype(np.int64)[:, None]
        ends = times.searchsorted(incidents.end[::step] - shifts, "right")
        counts: Ints = ends - times.searchsorted(incidents.start[::step] - shifts)
        return counts

    alerts = inside(hours, step)
    caught, now = (alerts > 0).sum(1), int((inside(np.zeros(1), step) > 0).sum())
    best = np.lexsort((abs(hours), hours % 1, -alerts.sum(1), -caught))[0]
    if not is_apart:
        # Only shifts at which the log covers about as many incidents tell what luck would do.
        likely = max(np.quantile(caught, 0.75), now, 0.5) / alerts.shape[1]
        if not are_alerts or _tail(int(caught[best]), alerts.shape[1], likely) > _CHANCE:
            return None
        if caught[best] < 2 * now:
            return None
    before, after = (inside(np.array([0, hours[best]])) > 0).sum(1).tolist()
    return Misfit(in_period, before, float(hours[best]) if after > before else None, after)


def _tail(hits: int, size: int, rate: float) -> float:
    return sum(comb(size, k) * rate**k * (1 - rate) ** (size - k) for k in range(hits, size + 1))
