"""Ranking the scores of a streamed table: a merge sort through a temporary file.

Each class of each part is sorted into a run. A slice is what all the runs have in one range of
keys, and the ranges are such that a slice fits in memory.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import inf

import numpy as np
from msgspec import Struct

from detectrank import limits, progress
from detectrank.methods.parallel import each_in_turn, over_parts
from detectrank.methods.roc import delong
from detectrank.methods.roc.ranked import Ranked, rank, rank_rows
from detectrank.methods.roc.summary import totals_of
from detectrank.model.arrays import Floats, Ints
from detectrank.model.events import Events, EventStream, SampleWeights, Scores
from detectrank.model.totals import Total, Totals
from detectrank.spool import Spool, Stored

MARKS_IN_A_SLICE = 1024


class _Run(Struct, frozen=True):
    keys: Stored
    weights: list[Stored]  # the two sums, or nothing
    stride: int
    marks: Scores  # the key at each stride
    totals: tuple[float, float]
    places: Stored | None  # of each of the part's events of this class, among the keys

    def between(self, low: float, high: float) -> Ranked:
        """Return the keys from `low` until `high`."""
        first, last = self.marks.searchsorted([low, high]).tolist()
        start = max(first - 1, 0) * self.stride
        near = self.keys.read(slice(start, last * self.stride))
        begin, end = near.searchsorted([low, high]).tolist()
        sums = [each.read(slice(start + begin, start + end)) for each in self.weights]
        return Ranked(near[begin:end], SampleWeights(*sums) if sums else None)


class SortedRuns:
    """One detector's scores. Only `with_places` can they be traced back to their events."""

    def __init__(
        self, events: EventStream, name: str, lower: bool, with_places: bool = False
    ) -> None:
        def runs_of(part: Events) -> list[_Run]:
            scores, members = part.scores[name], (part.attack, ~part.attack)
            if with_places:
                return [self._run(*rank_rows(m, scores, part.weights, lower)) for m in members]
            return [self._run(None, own) for own in rank(part.attack, scores, part.weights, lower)]

        self._name, self._spool = name, Spool()
        self._stride = max(limits.SLICE_ROWS // MARKS_IN_A_SLICE, 1)
        self._classes = list(zip(*over_parts(runs_of, events, [name]), strict=True))
        sums = (np.sum([run.totals for run in runs], 0).tolist() for runs in self._classes)
        self.totals = Totals(*(Total(*each) for each in sums))

    def slices(self) -> Iterator[list[Ranked]]:
        """Yield both classes ranked, one range at a time, most suspicious first."""
        return (ranked for _, ranked in self._slices())

    def placements(self, spool: Spool) -> list[list[Stored]]:
        """Return what `delong.placements` would, for each part and class."""

        def place(task: tuple[list[list[Ranked]], list[Ranked], Floats]) -> list[list[Stored]]:
            pieces, ranked, ahead = task
            others = zip(pieces, ranked[::-1], ahead[::-1], self.totals[::-1], strict=True)
            return [
                [
                    self._spool.put(delong.shares_ahead(piece.keys, other, total.weight_sum, past))
                    for piece in own
                ]
                for own, other, past, total in others
            ]

        def tasks() -> Iterator[tuple[list[list[Ranked]], list[Ranked], Floats]]:
            ahead = np.zeros(2)
            for pieces, ranked in self._slices():
                yield pieces, ranked, ahead
                ahead = ahead + [total.weight_sum for total in totals_of(ranked)]

        def in_row_order(part: int) -> list[Stored]:
            found = []
            for side, runs in enumerate(self._classes):
                places = runs[part].places
                assert places is not None
                shares = np.concatenate([each[side][part].read() for each in by_slice])
                found.append(spool.put(shares.take(places.read())))
            return found

        by_slice = list(each_in_turn(place, tasks()))
        return list(each_in_turn(in_row_order, range(len(self._classes[0]))))

    def _run(self, order: Ints | None, ranked: Ranked) -> _Run:
        keys, weights, put = ranked.keys, ranked.weights, self._spool.put
        marks, opens = keys[:: self._stride], None
        if (marks[1:] == marks[:-1]).any():  # a long tie could overfill a slice
            opens = np.append(True, keys[1:] != keys[:-1])
            starts = opens.nonzero()[0]
            sums = (np.add.reduceat(each, starts) for each in _sums(ranked))
            keys, weights = keys.take(starts), SampleWeights(*sums)
        places = None
        if order is not None:
            places = np.empty(len(order), np.int32)
            places[order] = np.arange(len(order)) if opens is None else opens.cumsum() - 1
        return _Run(
            put(keys),
            [put(weights.weight_sum), put(weights.squared_weight_sum)] if weights else [],
            self._stride,
            keys[:: self._stride].copy(),
            (ranked.total, ranked.squared_total),
            None if places is None else put(places),
        )

    def _slices(self) -> Iterator[tuple[list[list[Ranked]], list[Ranked]]]:
        """Yield each class's pieces of a range, and then those pieces merged."""

        def read(ends: tuple[float, float]) -> tuple[list[list[Ranked]], list[Ranked]]:
            pieces = [[run.between(*ends) for run in runs] for runs in self._classes]
            return pieces, list(map(_merged, pieces))

        marks = np.sort(np.concatenate([run.marks for runs in self._classes for run in runs]))
        step = limits.SLICE_ROWS // self._stride
        ranges = list(pairwise([-inf, *np.unique(marks[step::step]).tolist(), inf]))
        return each_in_turn(read, progress.track(ranges, f"Ranking {self._name}"))


def placements(events: EventStream, lower: Mapping[str, bool]) -> Iterator[delong.Placed]:
    """Yield each part with the placements of the detectors that `lower` gives a direction."""
    spool = Spool()
    stored = [
        SortedRuns(events, name, is_lower, with_places=True).placements(spool)
        for name, is_lower in lower.items()
    ]
    for part, *detectors in zip(events.parts(()), *stored, strict=True):
        yield part, [[side.read() for side in own] for own in detectors]


def _merged(pieces: Sequence[Ranked]) -> Ranked:
    keys = np.concatenate([piece.keys for piece in pieces])
    if not any(piece.weights and len(piece.keys) for piece in pieces):
        keys.sort()
        return Ranked(keys)
    weights = SampleWeights(*map(np.concatenate, zip(*map(_sums, pieces), strict=True)))
    return rank_rows(np.ones(len(keys), bool), keys, weights, lower_is_suspicious=True)[1]


def _sums(ranked: Ranked) -> tuple[Floats, Floats]:
    if ranked.weights is None:
        ones = np.broadcast_to(1.0, len(ranked.keys))
        return ones, ones
    return ranked.weights.weight_sum, ranked.weights.squared_weight_sum
