"""All streams end to end on one axis, so that one sorted array serves them all."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from detectrank.errors import InputError
from detectrank.model.arrays import Ints
from detectrank.model.events import Coded
from detectrank.model.times import DAY

_BETWEEN_STREAMS = 2 * DAY  # more than any alarm is merged over
_LONGEST = 2**62


class Axis(Struct, frozen=True):
    """A place is a time plus its stream's shift. An axis without names has one stream."""

    names: list[str]
    first: Ints  # each stream's first time
    last: Ints
    shift: Ints

    @classmethod
    def of(cls, names: Sequence[str], first: Ints, last: Ints) -> "Axis":
        widths = last - first + _BETWEEN_STREAMS
        if widths.sum(dtype=float) > _LONGEST:
            raise InputError("the streams span too much time", "Check the years of the times")
        return cls(list(names), first, last, widths.cumsum() - widths - first)

    @classmethod
    def of_rows(cls, streams: Ints, time: Ints) -> "Axis":
        """Return an axis that keeps the rows' streams apart, by their numbers and not by name."""
        first, last = spans(streams, time, streams.max() + 1)
        return cls.of([], *(np.where(first <= last, edge, 0) for edge in (first, last)))

    def streams(self, stream: Coded | None, size: int) -> Ints:
        """Return the number that this axis has for each row's stream."""
        return stream_numbers(self.names, stream, size)

    def places(self, time: Ints, stream: Coded | None) -> Ints:
        places: Ints = time + self.shift[self.streams(stream, len(time))]
        return places

    def stream_at(self, places: Ints) -> Ints:
        return (self.first + self.shift).searchsorted(places, "right") - 1

    def time_at(self, places: Ints) -> Ints:
        time: Ints = places - self.shift[self.stream_at(places)]
        return time


def stream_numbers(names: Sequence[str], stream: Coded | None, size: int) -> Ints:
    """Return each row's place among `names`, whatever the letter case; -1 if it is not there."""
    if stream is None or not names:
        return np.zeros(size, np.int64)
    numbers = {name.casefold(): number for number, name in enumerate(names)}
    found: Ints = np.array([numbers.get(name.casefold(), -1) for name in stream.names])
    return found[stream.codes]


def stream_names(columns: Sequence[Coded]) -> list[str]:
    """Return the names that are in use, sorted, each in one spelling."""
    used = (each.names[at] for each in columns for at in np.bincount(each.codes).nonzero()[0])
    return sorted({name.casefold(): name for name in sorted(used)}.values())


def spans(streams: Ints, time: Ints, size: int) -> tuple[Ints, Ints]:
    """Return each stream's first and last time. One with no time has its first after its last."""
    first, last = np.full(size, _LONGEST), np.full(size, -_LONGEST)
    np.minimum.at(first, streams, time)
    np.maximum.at(last, streams, time)
    return first, last


def union(start: Ints, stop: Ints) -> tuple[Ints, Ints]:
    """Return half-open ranges in order, with those that touch or overlap made one."""
    order = start.argsort()
    start, reach = start[order], np.maximum.accumulate(stop[order])
    opens = np.append(True, start[1:] > reach[:-1])
    return start[opens], reach[np.append(opens[1:], True)]
