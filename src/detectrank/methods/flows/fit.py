"""Whether a log and the flows are of the same traffic on the same clock."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from detectrank.methods.flows.matching import SameTuples, names_a_flow, period
from detectrank.model import flows as fates
from detectrank.model.arrays import Ints
from detectrank.model.flows import FlowMatches
from detectrank.model.notes import EMPTY_FILE, Problem
from detectrank.model.times import MINUTE, SECOND

_FEW = 0.1  # of the alerts in the flows' period, that meet a flow
_MOST = 0.9
_FEWEST_ALERTS = 5  # under this, that none meets a flow may be chance
_ZONE_STEP = 15 * MINUTE  # every zone's offset is a multiple of it
_SAMPLED_ALERTS, _FLOWS_EACH, _SHIFTS_TRIED = 300, 200, 4


def problems_of(same: SameTuples, matches: FlowMatches) -> Iterator[Problem]:
    """Yield what is wrong if few alerts meet a flow, with the shift in time that would fit."""
    alerts, fate = same.alerts, matches.fate
    if not len(alerts):
        code = EMPTY_FILE if same.alerts.from_empty_file else "no-alerts"
        yield Problem(code, file=same.alerts.origin)
        return
    met = int((fate <= fates.ON_UNLABELLED).sum())
    in_period = int((fate != fates.OUTSIDE_PERIOD).sum())
    values = {"alerts": len(alerts), "met": met}
    shift, then = _best_shift(same, fate)
    if then > 2 * met and (then >= _FEWEST_ALERTS or 2 * then > len(alerts)):
        values |= {"seconds": shift // SECOND, "then": then}
        yield Problem("alerts-shifted", values, blocking=True, file=alerts.origin)
    elif met < _MOST * max(in_period, 1):
        blocking = met < _FEW * max(in_period, 1) and len(alerts) >= _FEWEST_ALERTS
        code, told = _cause(same, fate, in_period)
        yield Problem(code, values | told, blocking=blocking, file=alerts.origin)


def _cause(same: SameTuples, fate: Ints, in_period: int) -> tuple[str, dict[str, int]]:
    alerts = same.alerts
    if not in_period and names_a_flow(alerts.five_tuples).any():
        times = (*alerts.time[[0, -1]].tolist(), *period(same.flows))
        return "alerts-of-other-days", dict(
            zip(("first", "last", "start", "end"), times, strict=True)
        )
    causes = {
        "alerts-without-five-tuples": fates.NO_FIVE_TUPLE,
        "alerts-at-other-times": fates.OTHER_TIME,
        "alerts-of-other-flows": fates.NO_FLOW,
    }
    return max(causes, key=lambda code: int((fate == causes[code]).sum())), {}


def _best_shift(same: SameTuples, fate: Ints) -> tuple[int, int]:
    """Return what to add to the alerts' times so that most meet a flow, and how many then do."""
    astray = ((fate > fates.ON_UNLABELLED) & same.is_known).nonzero()[0]
    if len(astray) <= (fate <= fates.ON_UNLABELLED).sum():
        return 0, 0  # no shift could double the alerts that meet a flow
    sample = astray[:: -(-len(astray) // _SAMPLED_ALERTS)]
    first, after = (
        same.pair_tuple.searchsorted(same.five_tuple[sample], s) for s in ("left", "right")
    )
    pairs = [np.arange(a, b, -(-(b - a) // _FLOWS_EACH)) for a, b in zip(first, after, strict=True)]
    sizes = np.array(list(map(len, pairs)))
    flow, time = same.flow[np.concatenate(pairs)], same.alerts.time[sample].repeat(sizes)
    gaps = pl.DataFrame(
        {
            "start": same.flows.start[flow] - time,
            "end": same.flows.end[flow] - time,
            "weight": (1 / sizes).repeat(sizes),  # a five-tuple that is used once tells most
        }
    )
    tried = []
    for step in (_ZONE_STEP, SECOND):  # a wrong zone, or else a clock that is off
        votes = gaps.unpivot(index="weight").select(
            "weight", shift=(pl.col("value") / step).round().cast(pl.Int64) * step
        )
        ranked = votes.group_by("shift").agg(pl.col("weight").sum().round(6))
        for shift in ranked.sort("weight", "shift", descending=True)["shift"][:_SHIFTS_TRIED]:
            tried.append((shift, int((same.covering(*same.ranges(shift)) > 0).sum())))
    most = max(then for _, then in tried)
    return next(each for each in tried if each[1] >= _MOST * most)
