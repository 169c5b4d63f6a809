"""Quiet time cut into stretches, which take the lengths of their stream's incidents in turn.

Alarms at random then flag a stretch as often as an incident, however much the incidents differ in
length. A stretch's place is computed from its number, so that those with no alert cost nothing.
"""

from functools import cached_property

import numpy as np
from msgspec import Struct

from detectrank.model.arrays import Floats, Ints

_GOLDEN = (5**0.5 - 1) / 2
_MANY = 20_000  # stretches, up to which each is listed by itself


class QuietClock(Struct, frozen=True, dict=True):
    """A clock that stands still during incidents, so that they cut no stretch short."""

    opens: Ints  # of the incidents on the axis, with those that overlap made one
    closes: Ints

    @cached_property
    def _skipped(self) -> Ints:
        return np.append(0, (self.closes - self.opens).cumsum())

    def reading(self, places: Ints) -> Ints:
        passed = self.closes.searchsorted(places, "right")
        stopped = np.minimum(places, np.append(self.opens, places.max(initial=0))[passed])
        readings: Ints = stopped - self._skipped[passed]
        return readings

    def places(self, readings: Ints) -> Ints:
        passed = (self.opens - self._skipped[:-1]).searchsorted(readings, "right")
        places: Ints = readings + self._skipped[passed]
        return places


class Stretches:
    """Each stream's time from `low` until `high`, in stretches that are numbered throughout.

    A stream with no incident borrows the lengths of all. Its last stretch takes what is left over.
    """

    def __init__(self, low: Ints, high: Ints, lengths: Ints, streams: Ints) -> None:
        self._low, self._high = low, high
        self._incidents = np.bincount(streams, minlength=len(low))
        stops = self._incidents.cumsum()
        own = np.split(lengths[np.lexsort((lengths, streams))], np.unique(stops))
        turns = [_in_turn(each) for each in (*own, np.sort(lengths))]
        self._sums = np.append(0, np.concatenate(turns).cumsum())
        self._first_turn = np.where(self._incidents, stops - self._incidents, len(lengths))
        self._turns = np.where(self._incidents, self._incidents, len(lengths))
        self._cycle = self._sums[self._first_turn + self._turns] - self._sums[self._first_turn]
        self._counts = self._within(np.arange(len(low)), high).clip(1) * (high > low)
        self._firsts = self._counts.cumsum() - self._counts
        self.total = int(self._counts.sum())

    def holding(self, readings: Ints) -> Ints:
        """Return the number of the stretch in which each reading of the quiet clock lies."""
        stream = self._low.searchsorted(readings, "right") - 1
        own = np.minimum(self._within(stream, readings), self._counts[stream] - 1)
        numbers: Ints = self._firsts[stream] + own
        return numbers.clip(0)

    def spans(self, first: Ints, last: Ints) -> tuple[Ints, Ints]:
        """Return where some runs of stretches start and end. Each lies within one stream."""
        stream = self._firsts.searchsorted(first, "right") - 1
        first, after = first - self._firsts[stream], last + 1 - self._firsts[stream]
        is_last = after == self._counts[stream]
        ends = np.where(is_last, self._high[stream], self._start(stream, after))
        return self._start(stream, first), ends

    def landmarks(self) -> Ints:
        """Return each stream's first, and enough others to part it into blocks of even weight."""
        if self.total <= _MANY:
            return np.arange(self.total)
        shares = np.maximum(self._counts / self.total, self._incidents / self._incidents.sum())
        sizes = np.minimum(np.ceil(_MANY * shares).astype(np.int64), self._counts)
        stream = np.arange(len(sizes)).repeat(sizes)
        parts = (np.arange(len(stream)) - (sizes.cumsum() - sizes)[stream]) / sizes[stream]
        numbers: Ints = self._firsts[stream] + (parts * self._counts[stream]).astype(np.int64)
        return numbers

    def some_lengths(self) -> Ints:
        """Return the length of each or, of very many, of a fair sample."""
        numbers = np.arange(min(self.total, _MANY))
        if self.total > _MANY:
            numbers = (_scattered(_MANY) * self.total).astype(np.int64)
        starts, ends = self.spans(numbers, numbers)
        return ends - starts

    def _start(self, stream: Ints, own: Ints) -> Ints:
        cycles, turn = np.divmod(own, self._turns[stream])
        first = self._first_turn[stream]
        passed = cycles * self._cycle[stream] + self._sums[first + turn] - self._sums[first]
        starts: Ints = self._low[stream] + passed
        return starts

    def _within(self, stream: Ints, readings: Ints) -> Ints:
        cycles, rest = np.divmod(readings - self._low[stream], self._cycle[stream])
        first = self._first_turn[stream]
        turn = self._sums.searchsorted(self._sums[first] + rest, "right") - 1 - first
        numbers: Ints = cycles * self._turns[stream] + turn
        return numbers


def _in_turn(ascending: Ints) -> Ints:
    """Return lengths in an order of which every run is a fair sample of them all."""
    return ascending[_scattered(len(ascending)).argsort().argsort()]


def _scattered(size: int) -> Floats:
    return (0.5 + np.arange(size) * _GOLDEN) % 1
