"""Incidents, and the quiet time around them cut into stretches.

The stretches take the lengths of their stream's incidents in turn. Alarms at random then flag a
stretch as often as an incident, however much the incidents differ in length.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from detectrank import limits
from detectrank.errors import InputError
from detectrank.methods.incidents.axis import Axis, spans, stream_names, stream_numbers, union
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.signals import DAY, MINUTE, SECOND, Incidents, TimedRows

BLOCKS = 40  # of quiet time
_GOLDEN = (5**0.5 - 1) / 2
_STEPS_IN_A_BREAK = 20


@dataclass(frozen=True, kw_only=True)
class Timing:
    """What the user said of time, in microseconds."""

    stretch: int | None = None
    merge: int = 5 * MINUTE
    period: tuple[int, int] | None = None


@dataclass(frozen=True)
class PlacedRows:
    """Rows in the order of their places on the axis."""

    order: Ints
    places: Ints
    is_quiet: Bools


@dataclass(frozen=True, kw_only=True)
class Cases:
    """The incidents in their own order, and then the stretches in the order of the axis."""

    axis: Axis
    timing: Timing
    incidents: Incidents
    start: Ints  # of each incident, on the axis
    end: Ints
    cuts: Ints  # where each stretch starts
    lengths: Ints  # of the stretches
    watched: tuple[Ints, Ints]  # the ranges of time in which any stream was watched
    rows: dict[TimedRows, PlacedRows]

    @property
    def days(self) -> float:
        return float((self.watched[1] - self.watched[0]).sum() / DAY)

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
        stretches = np.bincount(streams, minlength=size)
        incidents = np.bincount(self.axis.stream_at(self.start), minlength=size) * (stretches > 0)
        share = incidents / max(incidents.sum(), 1) * stretches[incidents > 0].sum()
        weights = np.where(incidents > 0, share / stretches.clip(1), 1).round(12)
        return np.append(np.ones(len(self.start)), weights[streams])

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
    if not all(table.is_scored for table in tables):
        cuts, lengths = _by_time(axis, start, end, windows, timing.stretch)
        watched = axis.first[:1], axis.last[:1] + 1
    else:
        watched = _watched(axis, rows[fullest].places)
        if timing.stretch is None:
            cuts, lengths = _by_rows(axis, start, end, rows[fullest])
        else:
            cuts, lengths = _by_time(axis, start, end, windows, timing.stretch)
            cuts, lengths = _with_rows(cuts, lengths, rows[fullest])
    if not len(cuts):
        cause = "the incidents leave no quiet time, so no false alarm can show"
        raise InputError(cause, "Add data from outside the incidents, or widen --period")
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
        lengths=lengths,
        watched=watched,
        rows=rows,
    )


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
    axis: Axis, start: Ints, end: Ints, windows: tuple[Ints, Ints], stretch: int | None
) -> tuple[Ints, Ints]:
    """Cut on a clock that stands still during incidents, so that no stretch is cut short."""
    opens, closes = windows
    skipped = np.append(0, (closes - opens).cumsum())
    low, high = (
        edge - skipped[closes.searchsorted(edge, "right")]
        for edge in (axis.first + axis.shift, axis.last + axis.shift + 1)
    )
    # Logs often have whole seconds, and an incident includes the second in which it ends.
    is_coarse = not ((end - start) % SECOND).any()
    lengths = (end - start + SECOND * is_coarse).clip(SECOND)
    if stretch is not None:
        lengths = np.full(len(start), stretch)
    cuts, ends = _cut(low, high, lengths, axis.stream_at(start))
    return cuts + skipped[(opens - skipped[:-1]).searchsorted(cuts, "right")], ends - cuts


def _by_rows(axis: Axis, start: Ints, end: Ints, rows: PlacedRows) -> tuple[Ints, Ints]:
    """Cut by the number of rows: each is a chance to alarm, and time without rows gives none."""
    quiet, inside = rows.places[rows.is_quiet], rows.places[~rows.is_quiet]
    lengths = (inside.searchsorted(end, "right") - inside.searchsorted(start)).clip(1)
    low = quiet.searchsorted(axis.first + axis.shift)
    cuts, ends = _cut(low, np.append(low[1:], len(quiet)), lengths, axis.stream_at(start))
    _, distinct = np.unique(quiet[cuts], return_index=True)
    # The time that each row stands for leaves out incidents and the gaps between streams.
    steps = np.diff(rows.places, append=rows.places[-1]) * _is_step(axis, rows.places)
    elapsed = np.append(0, steps[rows.is_quiet].cumsum())
    return quiet[cuts[distinct]], (elapsed[ends] - elapsed[cuts])[distinct]


def _with_rows(cuts: Ints, lengths: Ints, rows: PlacedRows) -> tuple[Ints, Ints]:
    has_rows = np.diff(rows.places[rows.is_quiet].searchsorted(cuts), append=rows.is_quiet.sum())
    return cuts[has_rows > 0], lengths[has_rows > 0]


def _cut(low: Ints, high: Ints, lengths: Ints, streams: Ints) -> tuple[Ints, Ints]:
    """Return where stretches start and end in each stream. The last takes what is left over."""
    order = np.lexsort((lengths, streams))
    own = np.split(lengths[order], streams[order].searchsorted(np.arange(1, len(low))))
    of_all = _in_turn(np.sort(lengths))
    turns = [_in_turn(each) if len(each) else of_all for each in own]
    rounds = (high - low) // [turn.sum() for turn in turns] + 1
    limits.STRETCHES.check(((high - low) / [turn.mean() for turn in turns]).sum())
    cuts, ends = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for stream in np.flatnonzero(high > low):
        edges = low[stream] + np.tile(turns[stream], rounds[stream]).cumsum()
        edges = edges[edges <= high[stream]][:-1]
        cuts.append(np.append(low[stream], edges))
        ends.append(np.append(edges, high[stream]))
    return np.concatenate(cuts), np.concatenate(ends)


def _in_turn(ascending: Ints) -> Ints:
    """Return lengths in an order of which every run is a fair sample of them all."""
    return ascending[((0.5 + np.arange(len(ascending)) * _GOLDEN) % 1).argsort().argsort()]


def _is_step(axis: Axis, places: Ints) -> Bools:
    """Tell for each row whether the next follows on, with no change of stream and no break."""
    steps = np.diff(places)
    same = np.diff(axis.stream_at(places)) == 0
    usual = np.median(moved) if len(moved := steps[same & (steps > 0)]) else 0
    return np.append(same & (steps <= max(DAY, _STEPS_IN_A_BREAK * usual)), False)


def _watched(axis: Axis, places: Ints) -> tuple[Ints, Ints]:
    last = np.flatnonzero(~_is_step(axis, places))
    return union(axis.time_at(places[np.append(0, last[:-1] + 1)]), axis.time_at(places[last]) + 1)
