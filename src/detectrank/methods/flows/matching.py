"""An alert flags each flow with its five-tuple, either way round, whose span holds its time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from detectrank.model import flows as fates
from detectrank.model.alerts import NO_PORT, SECOND, Alerts, FiveTuples
from detectrank.model.arrays import Bools, Ints
from detectrank.model.flows import FlowMatches, Flows

TOLERANCE = SECOND
WITH_PORTS = ("tcp", "udp", "sctp")  # for the others, tools put types and codes in the ports
_PORT_BITS = 17
_ENDS = ("low", "high")


@dataclass(frozen=True)
class SameTuples:
    """The pairs of a flow and a series of alerts that have one five-tuple, whatever their times.

    A series is the alerts of one five-tuple, rule and grade. Searching each in order of time keeps
    the work from growing as alerts times flows, where a five-tuple is used again and again.
    """

    alerts: Alerts
    flows: Flows
    series: Ints  # of each alert
    flow: Ints  # of each pair
    pair_series: Ints

    @cached_property
    def order(self) -> Ints:
        """The alerts by series, and then by time."""
        return self.series.argsort(kind="stable")

    @cached_property
    def is_known(self) -> Bools:
        """Whether any flow has each alert's five-tuple."""
        return np.isin(self.series, self.pair_series)

    def ranges(self, shift: int = 0) -> tuple[Ints, Ints]:
        """Return where each pair's alerts within the flow's span start and stop in `order`."""
        time, size = self.alerts.time, len(self.alerts) + 1
        first = time.searchsorted(self.flows.start[self.flow] - TOLERANCE - shift)
        after = time.searchsorted(self.flows.end[self.flow] + TOLERANCE - shift, "right")
        places = self.series[self.order] * size + self.order
        start, stop = (places.searchsorted(self.pair_series * size + at) for at in (first, after))
        return start, stop

    def covered(self, start: Ints, stop: Ints) -> Bools:
        """Tell which alerts lie in any of some ranges."""
        size = len(self.alerts) + 1
        depth = (np.bincount(start, minlength=size) - np.bincount(stop, minlength=size)).cumsum()
        inside = np.zeros(size - 1, bool)
        inside[self.order] = depth[:-1] > 0
        return inside


def same_tuples(alerts: Alerts, flows: Flows) -> SameTuples:
    ours, theirs = alerts.five_tuples, flows.five_tuples
    addresses = _positions(ours.addresses, theirs.addresses)
    # A protocol that only the alerts name gets a number of its own.
    names = sorted({"", *ours.protocol.names, *theirs.protocol.names})
    own = _keys(ours, addresses, names).with_columns(rule=alerts.rule.codes, grade=alerts.grade)
    own = own.with_row_index("alert").with_columns(
        series=pl.col("alert").min().over(*_ENDS, "protocol", "rule", "grade").cast(pl.Int64)
    )
    is_first = pl.col("alert") == pl.col("series")
    series = own.filter(is_first & (pl.col("low") >= 0), names_a_flow(ours))
    pairs = (
        _keys(theirs, np.arange(len(theirs.addresses)), names)
        .lazy()
        .with_row_index("flow")
        .join(series.lazy(), on=_ENDS, suffix=" of alert")
        .filter(
            (pl.col("protocol") == pl.col("protocol of alert"))
            | (pl.min_horizontal("protocol", "protocol of alert") == 0)  # either does not tell
        )
        .select(pl.col("flow").cast(pl.Int64), "series")
        .sort("series", "flow")
        .collect(engine="streaming")
    )
    return SameTuples(alerts, flows, own["series"].to_numpy(), *(c.to_numpy() for c in pairs))


def match(same: SameTuples) -> FlowMatches:
    alerts, flows = same.alerts, same.flows
    start, stop = same.ranges()
    on_attack, on_benign, on_any = (
        same.covered(start[pairs], stop[pairs])
        for pairs in (flows.attack[same.flow], flows.benign[same.flow], slice(None))
    )
    first, last = period(flows)
    tests = {
        fates.ON_ATTACK: on_attack,
        fates.ON_BENIGN: on_benign,
        fates.ON_UNLABELLED: on_any,
        fates.OUTSIDE_PERIOD: (alerts.time < first - TOLERANCE) | (alerts.time > last + TOLERANCE),
        fates.OTHER_TIME: same.is_known,
        fates.NO_FLOW: names_a_flow(alerts.five_tuples),
    }
    hits = stop > start
    example = same.pair_series[hits]  # a series is numbered by its first alert
    return FlowMatches(
        flow=same.flow[hits],
        rule=alerts.rule.codes[example],
        grade=alerts.grade[example],
        size=(stop - start)[hits],
        alerts=alerts,
        fate=np.select(list(tests.values()), list(tests), fates.NO_FIVE_TUPLE),
    )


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
        addresses[address] << _PORT_BITS | port.clip(0) * has_ports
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
