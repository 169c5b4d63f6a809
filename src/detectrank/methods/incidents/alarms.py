"""Alerts merged into the alarms that an analyst would work through."""

import numpy as np
from msgspec import Struct

from detectrank.methods.incidents.axis import Axis
from detectrank.methods.incidents.cases import Cases
from detectrank.model.arrays import Bools, Ints
from detectrank.model.signals import TimedRows
from detectrank.model.times import HOUR

_NEXT_ROW = 1.5  # within so many usual steps, a scored row follows on from the last


class QuietRows(Struct, frozen=True):
    """The rows outside incidents, by their own stream and then by time."""

    rows: Ints  # their positions in the table
    clock: Ints  # their times, with streams far apart
    reach: Ints  # how soon after another alert each must come, to be the same alarm
    stretch: Ints


def quiet_rows(table: TimedRows, cases: Cases) -> QuietRows:
    placed = cases.rows[table]
    rows, places = placed.order[placed.is_quiet], placed.places[placed.is_quiet]
    stretch = (cases.cuts.searchsorted(places, "right") - 1).clip(0)
    clock, axis = places, cases.axis
    if table.stream and not axis.names and len(rows):  # the incidents concern all streams
        time, streams = table.time[rows], table.stream.codes[rows]
        axis = Axis.of_rows(streams, time)
        order = (clock := time + axis.shift[streams]).argsort(kind="stable")
        rows, clock, stretch = rows[order], clock[order], stretch[order]
    reach = np.full(len(rows), cases.timing.merge)
    if table.is_scored:
        edges = clock.searchsorted(axis.first + axis.shift)[1:]
        for own, times in zip(np.split(reach, edges), np.split(clock, edges), strict=True):
            steps = np.diff(times)
            if len(steps := steps[steps > 0]):
                np.maximum(own, min(int(_NEXT_ROW * np.median(steps)), HOUR), out=own)
    return QuietRows(rows, clock, reach, stretch)


def opens_alarm(clock: Ints, reach: Ints) -> Bools:
    """Tell which alerts are new alarms: the first of a burst, and the first of each hour in it."""
    opens = np.ones(len(clock), dtype=bool)
    np.greater(np.diff(clock), reach[1:], out=opens[1:])
    firsts = opens.nonzero()[0]
    hours = (clock - np.repeat(clock[firsts], np.diff(firsts, append=len(clock)))) // HOUR
    opens[1:] |= hours[1:] > hours[:-1]
    return opens
