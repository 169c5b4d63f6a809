"""Getting counts, or else rows, out of DuckDB or Spark."""

from collections.abc import Iterator
from typing import Any

import narwhals as nw
import polars as pl

from detectrank.readers.scores.summary import counting_query, keys_of

Rows = nw.LazyFrame[Any]

_NEARLY_ALL = 0.95  # of the rows tried are distinct, if ten times as many kinds are equally likely
_NUMBER = "row_number"


def fetch(query: Rows) -> pl.DataFrame:
    return query.collect().to_polars()


def counted_if_few(rows: Rows, as_counts: bool, most: int) -> pl.DataFrame | None:
    """Return the engine's count of each distinct row, unless there are more than `most` of them.

    The first rows only spare a hopeless try: the figures are the same either way.
    """
    tried = most // 10 + 1
    distinct = rows.head(tried).select(keys_of(rows)).unique().select(nw.len())
    if fetch(distinct).item() > _NEARLY_ALL * tried:
        return None
    counts = fetch(counting_query(rows, nw, as_counts).head(most + 1))
    return counts if counts.height <= most else None


def batches(rows: Rows, size: int) -> Iterator[pl.DataFrame]:
    """Yield all the rows from one reading, at most `size` at a time."""
    if rows.implementation.is_duckdb():
        yield from map(pl.DataFrame, rows.to_native().to_arrow_reader(size))
    elif rows.implementation.is_pyspark() or rows.implementation.is_pyspark_connect():
        yield from _spark_batches(rows.to_native(), size)
    else:
        yield from fetch(rows).iter_slices(size)


def _spark_batches(rows: Any, size: int) -> Iterator[pl.DataFrame]:
    """Fetch numbered rows from Spark's cache, which skips the blocks outside a range of numbers.

    Spark's own iterators give Python objects, or need Python on the executors.
    """
    from pyspark.sql.functions import col, count, min, monotonically_increasing_id

    number = col(_NUMBER)
    numbered = rows.withColumn(_NUMBER, monotonically_increasing_id()).persist()
    try:
        # The numbers rise by one within a partition, and leap between partitions.
        blocks = numbered.groupBy((number - number % size).alias("block"))
        starts, room = [], 0
        for _, first, length in sorted(blocks.agg(min(number), count(number)).collect()):
            if length > room:
                starts.append(first)
                room = size
            room -= length
        for start, stop in zip(starts, [*starts[1:], 2**63 - 1], strict=False):
            batch = numbered.filter((number >= start) & (number < stop)).drop(_NUMBER)
            yield fetch(nw.from_native(batch))
    finally:
        numbered.unpersist()
