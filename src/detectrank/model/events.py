"""Labelled events with the scores of one or more detectors."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from msgspec import Struct
from numpy.typing import NDArray

from detectrank.model.arrays import Bools, Floats, Ints

Scores = NDArray[Any]  # any real type: scores are ranked as they were given


class SampleWeights(Struct, frozen=True, dict=True):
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


class Coded(Struct, frozen=True):
    """A column of names, as positions in the sorted list of its distinct names."""

    names: list[str]
    codes: Ints

    @property
    def filled(self) -> int:
        """How many names there are, besides a last one that stands for empty cells."""
        return len(self.names) - (self.names[-1] == "")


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

    def parts(self, detectors: Collection[str]) -> Iterator["Events"]:
        """Yield these rows as the only part of an `EventStream`."""
        yield self


class EventStream(Protocol):
    """Rows that may not fit in memory."""

    def parts(self, detectors: Collection[str]) -> Iterator[Events]:
        """Yield the rows with these detectors' scores, in the same parts and codes each time."""
