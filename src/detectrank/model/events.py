"""Labelled events with the scores of one or more detectors."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from numpy.typing import NDArray

from detectrank.model.arrays import Bools, Floats, Ints

Scores = NDArray[Any]  # any real type: scores are ranked as they were given


@dataclass(frozen=True)
class SampleWeights:
    """What rows count for. A row may stand for several events, each with its own weight."""

    weight_sum: Floats  # the sum of the events' weights
    squared_weights: Floats | None = None  # None where each row is one event

    @cached_property
    def squared_weight_sum(self) -> Floats:
        """The sum of the events' squared weights, which sets how much the row's weight varies."""
        return self.weight_sum**2 if self.squared_weights is None else self.squared_weights

    def __getitem__(self, rows: Ints) -> "SampleWeights":
        squared_weight_sum = (
            None if self.squared_weights is None else self.squared_weights.take(rows)
        )
        return SampleWeights(self.weight_sum.take(rows), squared_weight_sum)


@dataclass(frozen=True)
class Coded:
    """A column of names, as positions in the sorted list of its distinct names."""

    names: list[str]
    codes: Ints


@dataclass(frozen=True)
class Events:
    """Rows in memory. Without `weights`, each is one event."""

    attack: Bools
    scores: dict[str, Scores]
    weights: SampleWeights | None = None
    category: Coded | None = None
    group: Coded | None = None
    time: Ints | None = None  # in microseconds since 1970
    stream: Coded | None = None


class EventStream(Protocol):
    """Rows that stay in their engine because they do not fit in memory."""

    def span(self, detector: str) -> Events:
        """Return one row for each class and each of: a score of 0, of 1, and any other (0.5)."""

    def slices(self, detector: str, lowest_first: bool) -> Iterator[Events]:
        """Yield the counts per distinct score, one range of scores at a time."""

    def snapped(self, thresholds: Mapping[str, Sequence[float]]) -> Events:
        """Return rows whose scores lie, like the real ones, below, on or above each threshold."""
