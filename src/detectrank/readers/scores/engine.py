"""Counting rows inside the engine that holds them: Polars, DuckDB or Spark, through Narwhals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf, nextafter
from typing import Any

import narwhals as nw
import polars as pl

from detectrank import progress
from detectrank.model.events import Events
from detectrank.readers.scores.events import AttackLabels, to_events
from detectrank.readers.scores.ranges import by_range, fetch, find_ranges


def counted(rows: nw.LazyFrame[Any], keys: Sequence[str], as_counts: bool) -> pl.DataFrame:
    """Return the mass and the squares for each distinct value of the keys: the one reduction."""
    if "weight" in rows.collect_schema():
        weight_sum, squared_weight_sum = nw.col("weight").sum(), nw.col("square").sum()
        rows = rows.with_columns(square=nw.col("weight") * (1 if as_counts else nw.col("weight")))
        return fetch(
            rows.group_by(*keys).agg(weight_sum=weight_sum, squared_weight_sum=squared_weight_sum)
        )
    counts = fetch(rows.group_by(*keys).agg(weight_sum=nw.len()))
    return counts.cast({"weight_sum": pl.Float64}).with_columns(squared_weight_sum="weight_sum")


@dataclass(frozen=True, eq=False)
class EngineStream:
    """An `EventStream`: each answer is a query, and only counts come back."""

    rows: nw.LazyFrame[Any]
    meaning: AttackLabels
    detectors: dict[str, str]
    extremes: dict[str, tuple[float, float]]
    as_counts: bool

    def span(self, detector: str) -> Events:
        return self.snapped({detector: (0.0, 1.0)})

    def slices(self, detector: str, lowest_first: bool) -> Iterator[Events]:
        column = self.detectors[detector]
        ranges = find_ranges(self.rows, column, *self.extremes[column])
        kept = [name for name in ("label", "weight", column) if name in self.rows.collect_schema()]
        order = range(len(ranges))[:: 1 if lowest_first else -1]
        with by_range(self.rows.select(kept), column, ranges) as rows_in:
            for number in progress.track(order, f"Ranking {detector}"):
                rows = counted(rows_in(number), ["label", column], self.as_counts)
                yield to_events(rows, self.meaning, {detector: column})

    def snapped(self, thresholds: Mapping[str, Sequence[float]]) -> Events:
        columns = {name: self.detectors[name] for name in thresholds}
        edges = {columns[name]: sorted(set(values)) for name, values in thresholds.items()}
        sides = {
            column: nw.sum_horizontal(
                (nw.col(column) >= edge).cast(nw.Int32) + (nw.col(column) > edge).cast(nw.Int32)
                for edge in own
            )
            for column, own in edges.items()
        }
        context = [name for name in ("label", "category") if name in self.rows.collect_schema()]
        rows = counted(self.rows.with_columns(**sides), [*context, *sides], self.as_counts)
        scores = (
            _representatives(own).gather(rows[name]).alias(name) for name, own in edges.items()
        )
        return to_events(rows.with_columns(scores), self.meaning, columns)


def _representatives(edges: list[float]) -> pl.Series:
    """Return a score below the first edge, then one on and one just above each."""
    return pl.Series(
        [nextafter(edges[0], -inf), *(x for e in edges for x in (e, nextafter(e, inf)))]
    )
