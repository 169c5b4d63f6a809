"""How one tool responded to each incident and each quiet stretch, at any level."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import Struct

from detectrank.methods.incidents.alarms import QuietRows, opens_alarm
from detectrank.methods.incidents.cases import Cases
from detectrank.model.arrays import Floats, Ints
from detectrank.model.signals import Signal


class Records(Struct, frozen=True):
    """The rows that outdo all before them in their incident: the only ones that can be first."""

    incident: Ints
    row: Ints  # among the rows inside incidents
    level: Floats


@dataclass(frozen=True, eq=False)
class Response:
    signal: Signal
    cases: Cases
    quiet: QuietRows

    @cached_property
    def inside(self) -> Ints:
        """The table's rows that lie in incidents, in the order of the axis."""
        placed = self.cases.rows[self.signal.rows]
        return placed.order[~placed.is_quiet]

    @cached_property
    def ranges(self) -> tuple[Ints, Ints]:
        """Where each incident's rows start and stop among those inside."""
        placed = self.cases.rows[self.signal.rows]
        places = placed.places[~placed.is_quiet]
        return places.searchsorted(self.cases.start), places.searchsorted(self.cases.end, "right")

    @cached_property
    def records(self) -> Records:
        levels, found = self.signal.level[self.inside], []
        for low, high in zip(*(edge.tolist() for edge in self.ranges), strict=True):
            best = np.maximum.accumulate(levels[low:high])
            found.append(low + np.flatnonzero(np.append(high > low, best[1:] > best[:-1])))
        rows = np.concatenate(found)
        return Records(np.repeat(np.arange(len(found)), list(map(len, found))), rows, levels[rows])

    @cached_property
    def quiet_level(self) -> Floats:
        return self.signal.level[self.quiet.rows]

    @cached_property
    def peak(self) -> Floats:
        """The highest level in each case; minus infinity where there is no row."""
        peak = np.full(len(self.cases.attack), -np.inf)
        np.maximum.at(peak, self.records.incident, self.records.level)
        np.maximum.at(peak[len(self.cases.start) :], self.quiet.stretch, self.quiet_level)
        return peak

    def first_rows(self, level: float) -> Ints:
        """Return the table's row of each incident's first alert, or -1."""
        flagged = self.records.level >= level
        caught, first = np.unique(self.records.incident[flagged], return_index=True)
        rows = np.full(len(self.cases.start), -1)
        rows[caught] = self.inside[self.records.row[flagged][first]]
        return rows

    def delays(self, level: float) -> Floats:
        """Return each incident's time to its first alert, in microseconds; NaN if it is missed."""
        caught = (rows := self.first_rows(level)) >= 0
        delays = np.full(len(rows), np.nan)
        delays[caught] = self.signal.rows.time[rows[caught]] - self.cases.incidents.start[caught]
        return delays

    def timeliness(self, level: float) -> Floats:
        """Return the share of each incident that is still to come at its first alert."""
        lengths = (self.cases.end - self.cases.start).clip(1)
        shares: Floats = np.nan_to_num(1 - self.delays(level) / lengths)
        return shares

    def alarms(self, levels: Sequence[float]) -> Iterator[tuple[int, Ints]]:
        """Yield the position of each level, with the stretch of each false alarm at it."""
        quiet = self.quiet
        kept, clock, reach, stretch = self.quiet_level, quiet.clock, quiet.reach, quiet.stretch
        for at in np.argsort(levels).tolist():  # loosest first, so that the rows dwindle
            if not (is_alert := kept >= levels[at]).all():
                kept, clock, reach, stretch = (
                    each.compress(is_alert) for each in (kept, clock, reach, stretch)
                )
            yield at, stretch.compress(opens_alarm(clock, reach))
