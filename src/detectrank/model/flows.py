"""Labelled flows, and what became of a tool's alerts among them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import Struct

from detectrank.model.alerts import Alerts, FiveTuples
from detectrank.model.arrays import Bools, Ints
from detectrank.model.events import Coded
from detectrank.model.times import SECOND

WITH_PORTS = ("tcp", "udp", "sctp")  # for the others, tools put types and codes in the ports
TOLERANCE = SECOND  # by which an alert may lie outside its flow

# The fates of an alert. One that is on several flows has the first that applies.
FATES = (
    "attack-flow",
    "benign-flow",
    "unclear-flow",
    "unlabelled-flow",
    "outside-period",
    "other-time",
    "no-flow",
    "no-five-tuple",
)
ON_ATTACK, ON_BENIGN, ON_UNCLEAR, ON_UNLABELLED = range(4)
OUTSIDE_PERIOD, OTHER_TIME, NO_FLOW, NO_FIVE_TUPLE = range(4, 8)


class Flows(Struct, frozen=True, kw_only=True):
    """Each array has a place for each flow, in the order of the files."""

    name: str
    start: Ints  # instants
    end: Ints  # a minute later than written, where the times have no seconds
    to_the_minute: Bools
    five_tuples: FiveTuples
    attack: Bools
    benign: Bools  # a flow that is neither has no label, and counts for nothing
    category: Coded  # the kind of attack; "" where none is told
    ids: Callable[[], Any]  # reads a series of what each is called, which only `explain` needs
    group: Ints | None = None  # what the user wants resampled whole

    def __len__(self) -> int:
        return len(self.start)


class FlowMatches(Struct, frozen=True, kw_only=True):
    """One tool's alerts on the flows. The first three arrays list what flags each flow."""

    flow: Ints
    rule: Ints  # a position in the names of the alerts' rules
    grade: Ints
    alerts: Alerts
    fate: Ints  # for each alert, a position in `FATES`

    @property
    def fates(self) -> dict[str, int]:
        """How many alerts there are in all, and with each fate."""
        sizes = zip(FATES, np.bincount(self.fate).tolist(), strict=False)
        return {"total": len(self.fate)} | {fate: size for fate, size in sizes if size}
