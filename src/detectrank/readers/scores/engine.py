"""Counting rows inside the engine that holds them: Polars, DuckDB or Spark, through Narwhals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf, nextafter
from typing import Any

import narwhals as nw
import polars as pl

from detectrank import limits, progress
from detectrank.model.events import Events
from detectrank.readers.scores.events import AttackLabels, to_events
from detectrank.readers.scores.ranges import by_range, fetch, find_ranges

_NEARLY_ALL = 0.95  # of the rows tried are distinct, if ten times as many kinds are equally likely


def counted(
    rows: nw.LazyFrame[Any], keys: Sequence[str], as_counts: bool, most: int | None = None
) -> pl.DataFrame:
    """Return the mass and the squares for each distinct value of the keys: the one reduction."""

    def sums(**figures: nw.Expr) -> pl.DataFrame:
        query = rows.group_by(*keys).agg(**figures)
        return fetch(query if most is None else query.head(most))

    if "weight" in rows.collect_schema():
        weight_sum, squared_weight_sum = nw.col("weight").sum(), nw.col("square").sum()
        rows = rows.with_columns(square=nw.col("weight") * (1 if as_counts else nw.col("weight")))
        return sums(weight_sum=weight_sum, squared_weight_sum=squared_weight_sum)
    counts = sums(weight_sum=nw.len())
    return counts.cast({"weight_sum": pl.Float64}).with_columns(squared_weight_sum="weight_sum")


def counted_if_few(
    rows: nw.LazyFrame[Any], keys: Sequence[str], as_counts: bool
) -> pl.DataFrame | None:
    """Return what `counted` does, from one reading, unless that would be too much to hold.

    The first rows only spare a hopeless try: the figures are the same either way.
    """
    most = min(limits.SLICE_ROWS, limits.CELLS_IN_MEMORY // len(keys))
    tried = most // 10 + 1
    distinct = rows.head(tried).select(keys).unique().select(nw.len())
    if fetch(distinct).item() > _NEARLY_ALL * tried:
        return None
    if not rows.implementation.is_polars():
        counts = counted(rows, keys, as_counts, most + 1)
        return counts if counts.height <= most else None
    # Polars would hold every distinct row in memory before it could tell how many there are.
    parts: list[pl.DataFrame] = []
    for batch in rows.to_native().collect_batches(chunk_size=most):
        parts.append(counted(nw.from_native(batch.lazy()), keys, as_counts))
        if sum(map(len, parts)) > 2 * most:
            parts = [pl.concat(parts).group_by(keys).sum()]
            if parts[0].height > most:
                return None
    counts = pl.concat(parts).group_by(keys).sum()
    return counts if counts.height <= most else None


@dataclass(frozen=True, eq=False)
class EngineStream:
    """An `EventStream`: each answer is a query, and only counts come back."""

    rows: nw.LazyFrame[Any]
    meaning: AttackLabels
    detectors: dict[str, str]
    extremes: dict[str, tuple[float, float]]
    as_counts: bool

    def span(self, detector: str) -> Events:
        # A row without weight may hold the extreme score of a column that is otherwise 0 or 1.
        if "weight" in self.rows.collect_schema() or {*self.extremes[self.detectors[detector]]} <= {
            0,
            1,
        }:
            return self.snapped({detector: (0.0, 1.0)})
        rows = self._classes.with_columns(score=0.5)
        return to_events(rows, self.meaning, {detector: "score"})

    @cached_property
    def _context(self) -> list[str]:
        return [name for name in ("label", "category") if name in self.rows.collect_schema()]

    @cached_property
    def _classes(self) -> pl.DataFrame:
        return counted(self.rows, self._context, self.as_counts)

    def slices(self, detector: str, lowest_first: bool) -> Iterator[Events]:
        column = self.detectors[detector]
        ranges = find_ranges(self.rows, column, *self.extremes[column])
        kept = [name for name in ("label", "weight", column) if name in self.rows.collect_schema()]
        order = range(len(ranges))[:: 1 if lowest_first else -1]
        with by_range(self.rows.select(kept), column, ranges) as rows_in:
            for number in progress.track(order, f"Ranking {detector}"):
                yield to_events(
                    self._held(rows_in(number), column), self.meaning, {detector: column}
                )

    def _held(self, rows: nw.LazyFrame[Any], column: str) -> pl.DataFrame:
        """Return a range's rows, or their counts if they are weighted, many or not local."""
        if rows.implementation.is_polars() and "weight" not in rows.collect_schema():
            plain = fetch(rows.head(limits.SLICE_ROWS + 1))
            if plain.height <= limits.SLICE_ROWS:
                return plain
        return counted(rows, ["label", column], self.as_counts)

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
        rows = counted(self.rows.with_columns(**sides), [*self._context, *sides], self.as_counts)
        scores = (
            _representatives(own).gather(rows[name]).alias(name) for name, own in edges.items()
        )
        return to_events(rows.with_columns(scores), self.meaning, columns)


def _representatives(edges: list[float]) -> pl.Series:
    """Return a score below the first edge, then one on and one just above each."""
    return pl.Series(
        [nextafter(edges[0], -inf), *(x for e in edges for x in (e, nextafter(e, inf)))]
    )
