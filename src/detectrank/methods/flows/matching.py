"""An alert flags each flow with its five-tuple, either way round, whose span holds its time."""

from functools import cached_property
from itertools import groupby, islice
from operator import itemgetter

import numpy as np
import polars as pl
from msgspec import Struct

from detectrank.methods.flows.minutes import Candidate, flows_of
from detectrank.model import flows as fates
from detectrank.model.alerts import NO_PORT, Alerts, FiveTuples
from detectrank.model.arrays import Bools, Ints
from detectrank.model.flows import TOLERANCE, WITH_PORTS, FlowMatches, Flows
from detectrank.model.times import MINUTE

PORT_BITS = 17
_ENDS = ("low", "high")


class SameTuples(Struct, frozen=True, dict=True):
    """The pairs of a flow and a five-tuple of the alerts that fit, whatever their times.

    Searching a five-tuple's alerts in order of time keeps the work from growing as alerts times
    flows, where it is used again and again.
    """

    alerts: Alerts
    flows: Flows
    five_tuple: Ints  # of each alert: the position of the first alert that has it
    flow: Ints  # of each pair
    pair_tuple: Ints

    @cached_property
    def order(self) -> Ints:
        """The alerts by five-tuple, and then by time."""
        return self.five_tuple.argsort(kind="stable")

    @cached_property
    def is_known(self) -> Bools:
        """Whether any flow has each alert's five-tuple."""
        return np.isin(self.five_tuple, self.pair_tuple)

    def ranges(self, shift: int = 0) -> tuple[Ints, Ints]:
        """Return where each pair's alerts within the flow's span start and stop in `order`."""
        return self.within(self.flow, self.pair_tuple, self.five_tuple, self.order, shift)

    def within(
        self, flow: Ints, wanted: Ints, key: Ints, order: Ints, shift: int = 0
    ) -> tuple[Ints, Ints]:
        """Return where each flow's alerts with a wanted key start and stop in the keys' order."""
        time, size = self.alerts.time, len(self.alerts) + 1
        first = time.searchsorted(self.flows.start[flow] - _lead(self.alerts) - shift)
        after = time.searchsorted(self.flows.end[flow] + TOLERANCE - shift, "right")
        places = key[order] * size + order
        start, stop = (places.searchsorted(wanted * size + at) for at in (first, after))
        return start, stop

    def covering(self, start: Ints, stop: Ints) -> Ints:
        """Return in how many of some ranges each alert lies."""
        size = len(self.alerts) + 1
        depth = (np.bincount(start, minlength=size) - np.bincount(stop, minlength=size)).cumsum()
        counts = np.zeros(size - 1, np.int64)
        counts[self.order] = depth[:-1]
        return counts


def same_tuples(alerts: Alerts, flows: Flows) -> SameTuples:
    ours, theirs = alerts.five_tuples, flows.five_tuples
    addresses = _positions(ours.addresses, theirs.addresses)
    # A protocol that only the alerts name gets a number of its own.
    names = sorted({"", *ours.protocol.names, *theirs.protocol.names})
    own = _keys(ours, addresses, names).with_columns(is_whole=names_a_flow(ours))
    own = own.with_row_index("alert").with_columns(
        first=pl.col("alert").min().over(*_ENDS, "protocol", "is_whole").cast(pl.Int64)
    )
    distinct = own.filter(pl.col("alert") == pl.col("first"), pl.col("low") >= 0, "is_whole")
    pairs = (
        _keys(theirs, np.arange(len(theirs.addresses)), names)
        .lazy()
        .with_row_index("flow")
        .join(distinct.lazy(), on=_ENDS, suffix=" of alert")
        .filter(
            (pl.col("protocol") == pl.col("protocol of alert"))
            | (pl.min_horizontal("protocol", "protocol of alert") == 0)  # either does not tell
        )
        .select(pl.col("flow").cast(pl.Int64), "first")
        .sort("first", "flow")
        .collect(engine="streaming")
    )
    return SameTuples(alerts, flows, own["first"].to_numpy(), *(c.to_numpy() for c in pairs))


def match(same: SameTuples) -> FlowMatches:
    alerts, flows = same.alerts, same.flows
    start, stop = same.ranges()
    hits, fits = stop > start, same.covering(start, stop)
    is_blurred = hits & (flows.to_the_minute[same.flow] | alerts.to_the_minute)
    contested = same.five_tuple[
        (fits > 1) & (same.covering(start[is_blurred], stop[is_blurred]) > 0)
    ]
    is_contested = np.isin(same.pair_tuple, contested)
    plain = hits & ~is_contested
    on_attack, on_benign = (
        same.covering(start[pairs], stop[pairs]) > 0
        for pairs in (plain & flows.attack[same.flow], plain & flows.benign[same.flow])
    )
    flow, alert = _flagging(same, same.flow[plain], start[plain], stop[plain])
    is_unclear = np.zeros(len(alerts), bool)
    if len(contested):
        rows = same.order[((fits > 0) & np.isin(same.five_tuple, contested))[same.order]]
        chosen, is_unclear[rows] = _one_flow_each(same, hits & is_contested, rows)
        rows, chosen = rows[~is_unclear[rows]], chosen[~is_unclear[rows]]
        on_attack[rows], on_benign[rows] = flows.attack[chosen], flows.benign[chosen]
        flow, alert = np.append(flow, chosen), np.append(alert, rows)
    first, last = period(flows)
    is_outside = (alerts.time < first - _lead(alerts)) | (alerts.time > last + TOLERANCE)
    tests = {
        fates.ON_ATTACK: on_attack,
        fates.ON_BENIGN: on_benign,
        fates.ON_UNCLEAR: is_unclear,
        fates.ON_UNLABELLED: fits > 0,
        fates.OUTSIDE_PERIOD: is_outside,
        fates.OTHER_TIME: same.is_known,
        fates.NO_FLOW: names_a_flow(alerts.five_tuples),
    }
    return FlowMatches(
        flow=flow,
        rule=alerts.rule.codes[alert],
        grade=alerts.grade[alert],
        alerts=alerts,
        fate=np.select(list(tests.values()), list(tests), fates.NO_FIVE_TUPLE),
    )


def _lead(alerts: Alerts) -> int:
    """Return how long before its flow an alert may seem to come."""
    return TOLERANCE + MINUTE * alerts.to_the_minute


def _flagging(same: SameTuples, flow: Ints, start: Ints, stop: Ints) -> tuple[Ints, Ints]:
    """Pair flows with their alerts, of which one may stand for all of its rule and grade.

    A series is the alerts of one five-tuple, rule and grade. A flow takes its alerts one by one, or
    else searches each series of its five-tuple, whichever is less work.
    """
    alerts = same.alerts
    keys = pl.DataFrame(
        {"tuple": same.five_tuple, "rule": alerts.rule.codes, "grade": alerts.grade}
    )
    series = keys.select(pl.int_range(pl.len()).alias("at"), *keys.columns)
    firsts = series.select(pl.col("at").min().over(keys.columns)).to_series().to_numpy()
    heads = same.order[firsts[same.order] == same.order]
    own = same.five_tuple[same.order[start]]
    low, high = (same.five_tuple[heads].searchsorted(own, side) for side in ("left", "right"))
    is_few = stop - start <= high - low
    few, places = _spread_out(flow[is_few], start[is_few], stop[is_few])
    many, at = _spread_out(flow[~is_few], low[~is_few], high[~is_few])
    first, after = same.within(many, heads[at], firsts, firsts.argsort(kind="stable"))
    found = after > first
    return np.append(few, many[found]), np.append(same.order[places], heads[at][found])


def _spread_out(values: Ints, start: Ints, stop: Ints) -> tuple[Ints, Ints]:
    """Return each value once for every number in its range, and those numbers."""
    sizes = stop - start
    return values.repeat(sizes), np.arange(sizes.sum()) + (stop - sizes.cumsum()).repeat(sizes)


def _one_flow_each(same: SameTuples, pairs: Bools, rows: Ints) -> tuple[Ints, Bools]:
    """Return the flow of each of some alerts, and whether it is only a guess."""
    flows, flow, five_tuple = same.flows, same.flow[pairs], same.pair_tuple[pairs]
    label = np.select([flows.attack[flow], flows.benign[flow]], [0, 1], 2)
    columns = (flows.start[flow], flows.end[flow], label, flows.to_the_minute[flow], flow)
    order = np.lexsort((flows.category.codes[flow], *columns[2::-1], five_tuple))
    # Between flows that are alike, a rank decides that the order of the rows does not change.
    ranked = (*(each[order].tolist() for each in columns[:-1]), range(len(flow)))
    candidates = zip(five_tuple[order].tolist(), map(Candidate, *ranked), strict=True)
    alerts = zip(
        same.alerts.time[rows].tolist(), same.alerts.rule.codes[rows].tolist(), strict=True
    )
    sizes = np.unique(same.five_tuple[rows], return_counts=True)[1].tolist()
    chosen: list[int] = []
    guessed: list[int] = []
    for size, (_, own) in zip(sizes, groupby(candidates, itemgetter(0)), strict=True):
        found, unclear = flows_of(
            islice(alerts, size), map(itemgetter(1), own), same.alerts.to_the_minute
        )
        chosen += found
        guessed += unclear
    return flow[order][chosen], np.isin(chosen, guessed)


def period(flows: Flows) -> tuple[int, int]:
    return int(flows.start.min()), int(flows.end.max())


def names_a_flow(tuples: FiveTuples) -> Bools:
    """Tell which have both addresses, and both ports unless their protocol has none."""
    is_address = np.array(list(map(bool, tuples.addresses)), bool)
    has_ports = (tuples.source_port != NO_PORT) & (tuples.destination_port != NO_PORT)
    has_addresses = is_address[tuples.source] & is_address[tuples.destination]
    is_whole: Bools = has_addresses & (has_ports | is_portless(tuples))
    return is_whole


def is_portless(tuples: FiveTuples) -> Bools:
    names = tuples.protocol.names
    return np.array([name not in ("", *WITH_PORTS) for name in names], bool)[tuples.protocol.codes]


def _keys(tuples: FiveTuples, addresses: Ints, protocols: list[str]) -> pl.DataFrame:
    """Return each one's protocol, and its two ends as numbers, the lower first.

    An address that the flows lack makes an end negative. Port 0 stands for none.
    """
    has_ports = ~is_portless(tuples)
    source, destination = (
        addresses[address] << PORT_BITS | port.clip(0) * has_ports
        for address, port in (
            (tuples.source, tuples.source_port),
            (tuples.destination, tuples.destination_port),
        )
    )
    protocol = _positions(tuples.protocol.names, protocols).astype(np.int32)
    return pl.DataFrame(
        {
            "low": np.minimum(source, destination),
            "high": np.maximum(source, destination),
            "protocol": protocol[tuples.protocol.codes],
        }
    )


def _positions(names: list[str], among: list[str]) -> Ints:
    """Return where each name is in a list, or -1."""
    known = pl.Series(among, dtype=pl.String)
    found = pl.Series(names, dtype=pl.String).replace_strict(
        known, pl.int_range(len(among), eager=True), default=-1, return_dtype=pl.Int64
    )
    return found.to_numpy()
