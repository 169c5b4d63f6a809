"""Incidents, and the quiet time around them cut into stretches."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from detectrank import limits
from detectrank.errors import InputError
from detectrank.methods.incidents.axis import Axis, spans, stream_names, stream_numbers, union
from detectrank.methods.incidents.stretches import QuietClock, Stretches
from detectrank.methods.periods import calendar
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.events import SampleWeights
from detectrank.model.signals import Incidents, TimedRows
from detectrank.model.times import DAY, MINUTE, SECOND

BLOCKS = 40  # of quiet time
_STEPS_IN_A_BREAK = 20


@dataclass(frozen=True, kw_only=True)
class Timing:
    """What the user said of time, in microseconds."""

    stretch: int | None = None
    merge: int = 5 * MINUTE
    period: tuple[int, int] | None = None


class PlacedRows(Struct, frozen=True):
    """Rows in the order of their places on the axis."""

    order: Ints
    places: Ints
    is_quiet: Bools


class _Quiet(NamedTuple):
    cuts: Ints
    lengths: Ints
    sizes: Ints
    some_lengths: Ints


class Cases(Struct, frozen=True, kw_only=True, dict=True):
    """The incidents in their own order, and then the stretches in the order of the axis.

    One case may stand for a run of stretches in which no tool has an alert or a score.
    """

    axis: Axis
    timing: Timing
    incidents: Incidents
    start: Ints  # of each incident, on the axis
    end: Ints
    cuts: Ints  # where each stretch starts
    lengths: Ints  # of the stretches, or of their whole runs
    sizes: Ints  # how many stretches each stands for
    some_lengths: Ints  # of single stretches
    watched: tuple[Ints, Ints]  # the ranges of time in which any stream was watched
    rows: dict[TimedRows, PlacedRows]

    @property
    def days(self) -> float:
        return float((self.watched[1] - self.watched[0]).sum() / DAY)

    @property
    def stretches(self) -> int:
        return int(self.sizes.sum())

    @cached_property
    def attack(self) -> Bools:
        return np.arange(len(self.start) + len(self.cuts)) < len(self.start)

    @cached_property
    def time(self) -> Ints:
        """When each case starts."""
        return np.append(self.incidents.start, self.axis.time_at(self.cuts))

    @cached_property
    def weight(self) -> Floats:
        """Each case's weight. It gives a stream the share of stretches that it has of incidents."""
        size, streams = len(self.axis.first), self.axis.stream_at(self.cuts)
        stretches = np.bincount(streams, self.sizes, size)
        incidents = np.bincount(self.axis.stream_at(self.start), minlength=size) * (stretches > 0)
        share = incidents / max(incidents.sum(), 1) * stretches[incidents > 0].sum()
        weights = np.where(incidents > 0, share / stretches.clip(1), 1).round(12)
        return np.append(np.ones(len(self.start)), weights[streams] * self.sizes)

    @cached_property
    def weights(self) -> SampleWeights:
        sizes = np.append(np.ones(len(self.start)), self.sizes)
        return SampleWeights(self.weight, (self.weight**2 / sizes).astype(float))

    @cached_property
    def episode(self) -> Ints:
        """A number for each incident. Those that touch share one, as one burst may catch both."""
        starts, _ = union(self.start, self.end + SECOND)
        return starts.searchsorted(self.start, "right") - 1

    @cached_property
    def block(self) -> Ints:
        """A number for each stretch, shared by neighbours that are resampled together."""
        return blocks_of(self.weight[~self.attack])

    @cached_property
    def group(self) -> Ints:
        return np.append(self.episode, self.episode.max() + 1 + self.block)


def blocks_of(weight: Floats) -> Ints:
    """Number runs of neighbouring stretches that weigh about the same."""
    shares = (weight.cumsum() - weight / 2) / weight.sum()
    block = (shares * BLOCKS).astype(np.int64).clip(max=BLOCKS - 1)
    numbers: Ints = (np.bincount(block) > 0).cumsum()[block] - 1
    return numbers


def cases_of(incidents: Incidents, tables: Sequence[TimedRows], timing: Timing) -> Cases:
    """Return the cases that these logs and score tables are judged on."""
    axis = _axis(incidents, tables, timing)
    start, end = (axis.places(each, incidents.stream) for each in (incidents.start, incidents.end))
    windows = union(start, end + 1)
    rows = {table: _placed(table, axis, windows) for table in tables}
    fullest = max(tables, key=lambda table: len(table.time))
    clock = QuietClock(*windows)
    if not all(table.is_scored for table in tables):
        quiet = _by_time(axis, start, end, clock, timing.stretch, rows.values())
        watched = axis.first[:1], axis.last[:1] + 1
    else:
        watched = _watched(axis, rows[fullest].places)
        if timing.stretch is None:
            quiet = _by_rows(axis, start, end, rows[fullest])
        else:
            quiet = _by_time(axis, start, end, clock, timing.stretch, [rows[fullest]])
            quiet = _with_rows(quiet, rows[fullest])
    if not len(cuts := quiet.cuts):
        cause = "the incidents leave no quiet time, so no false alarm can show"
        raise InputError(cause, "Add data from outside the incidents, or score a longer period")
    # Another table's rows may come before a stream's first cut.
    streams, firsts = np.unique(axis.stream_at(cuts), return_index=True)
    cuts[firsts] = (axis.first + axis.shift)[streams]
    return Cases(
        axis=axis,
        timing=timing,
        incidents=incidents,
        start=start,
        end=end,
        cuts=cuts,
        lengths=quiet.lengths,
        sizes=quiet.sizes,
        some_lengths=quiet.some_lengths,
        watched=watched,
        rows=rows,
    )


def are_watched(incidents: Incidents, tables: Sequence[TimedRows]) -> Bools:
    """Tell which incidents have a scored row, or lie between two with no break."""
    axis = _axis(incidents, tables, Timing())
    start, end = (axis.places(each, incidents.stream) for each in (incidents.start, incidents.end))
    is_seen = np.zeros(len(incidents), dtype=bool)
    for table in tables:
        places = np.sort(axis.places(table.time, table.stream))
        first = places.searchsorted(start)
        is_seen |= places.searchsorted(end, "right") > first
        if not is_seen.all():
            is_seen |= _is_step(axis, places)[first - 1]
    return is_seen


def _axis(incidents: Incidents, tables: Sequence[TimedRows], timing: Timing) -> Axis:
    """Return an axis with streams if every input has them. A log covers all of them throughout."""
    columns = [incidents.stream, *(table.stream for table in tables)]
    names = stream_names([each for each in columns if each]) if all(columns) else []
    limits.STREAMS.check(len(names))
    timed = [(incidents.start, incidents.stream), (incidents.end, incidents.stream)]
    timed += [(table.time, table.stream) for table in tables]
    found = [
        spans(stream_numbers(names, stream, len(time)), time, len(names) or 1)
        for time, stream in timed
    ]
    first, last = np.min([f for f, _ in found], 0), np.max([last for _, last in found], 0)
    if not all(table.is_scored for table in tables):
        low, high = timing.period or (first.min(), last.max())
        first[:], last[:] = min(low, first.min()), max(high, last.max())
    return Axis.of(names, first, last)


def _placed(table: TimedRows, axis: Axis, windows: tuple[Ints, Ints]) -> PlacedRows:
    places = axis.places(table.time, table.stream)
    order = places.argsort(kind="stable")
    places = places[order]
    if table.attack is not None:
        return PlacedRows(order, places, ~table.attack[order])
    edges = np.column_stack(windows).ravel()
    return PlacedRows(order, places, edges.searchsorted(places, "right") % 2 == 0)


def _by_time(
    axis: Axis,
    start: Ints,
    end: Ints,
    clock: QuietClock,
    stretch: int | None,
    tables: Iterable[PlacedRows],
) -> _Quiet:
    """List each stretch that has a row, and the others in runs that keep to one calendar period."""
    # Logs often have whole seconds, and an incident includes the second in which it ends.
    is_coarse = not ((end - start) % SECOND).any()
    lengths = (end - start + SECOND * is_coarse).clip(SECOND)
    if stretch is not None:
        lengths = np.full(len(start), stretch)
    low, high = (clock.reading(edge + axis.shift) for edge in (axis.first, axis.last + 1))
    stretches = Stretches(low, high, lengths, axis.stream_at(start))
    firsts = stretches.landmarks()
    if len(firsts) < stretches.total:
        periods, _, _ = calendar(
            np.linspace(axis.first.min(), axis.last.max(), 999, dtype=np.int64)
        )
        edges = periods.clip(axis.first[:, None], axis.last[:, None]) + axis.shift[:, None]
        for places in (edges.ravel(), *(each.places[each.is_quiet] for each in tables)):
            apart = _distinct(stretches.holding(clock.reading(places)))
            firsts = np.concatenate([firsts, apart, apart + 1])
        firsts = _distinct(np.sort(firsts[firsts < stretches.total], kind="stable"))
    sizes = np.diff(firsts, append=stretches.total)
    cuts, ends = stretches.spans(firsts, firsts + sizes - 1)
    return _Quiet(clock.places(cuts), ends - cuts, sizes, stretches.some_lengths())


def _distinct(ascending: Ints) -> Ints:
    return ascending[np.diff(ascending, prepend=-1) > 0]


def _by_rows(axis: Axis, start: Ints, end: Ints, rows: PlacedRows) -> _Quiet:
    """Cut by the number of rows: each is a chance to alarm, and time without rows gives none."""
    quiet, inside = rows.places[rows.is_quiet], rows.places[~rows.is_quiet]
    lengths = (inside.searchsorted(end, "right") - inside.searchsorted(start)).clip(1)
    low = quiet.searchsorted(axis.first + axis.shift)
    stretches = Stretches(low, np.append(low[1:], len(quiet)), lengths, axis.stream_at(start))
    cuts, ends = stretches.spans(*[np.arange(stretches.total)] * 2)
    _, distinct = np.unique(quiet[cuts], return_index=True)
    # The time that each row stands for leaves out incidents and the gaps between streams.
    steps = np.diff(rows.places, append=rows.places[-1]) * _is_step(axis, rows.places)
    elapsed = np.append(0, steps[rows.is_quiet].cumsum())
    return _one_by_one(quiet[cuts[distinct]], (elapsed[ends] - elapsed[cuts])[distinct])


def _with_rows(quiet: _Quiet, rows: PlacedRows) -> _Quiet:
    before = rows.places[rows.is_quiet].searchsorted(quiet.cuts)
    has_rows = np.diff(before, append=rows.is_quiet.sum()) > 0
    return _one_by_one(quiet.cuts[has_rows], quiet.lengths[has_rows])


def _one_by_one(cuts: Ints, lengths: Ints) -> _Quiet:
    return _Quiet(cuts, lengths, np.ones(len(cuts), np.int64), lengths)


def _is_step(axis: Axis, places: Ints) -> Bools:
    """Tell for each row whether the next follows on, with no change of stream and no break."""
    steps = np.diff(places)
    same = np.diff(axis.stream_at(places)) == 0
    usual = np.median(moved) if len(moved := steps[same & (steps > 0)]) else 0
    return np.append(same & (steps <= max(DAY, _STEPS_IN_A_BREAK * usual)), False)


def _watched(axis: Axis, places: Ints) -> tuple[Ints, Ints]:
    last = np.flatnonzero(~_is_step(axis, places))
    return union(axis.time_at(places[np.append(0, last[:-1] + 1)]), axis.time_at(places[last]) + 1)
