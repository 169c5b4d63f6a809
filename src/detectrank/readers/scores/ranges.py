"""Cutting scores into ranges whose distinct values fit in memory."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import narwhals as nw
import polars as pl

from detectrank import limits, progress
from detectrank.errors import InputError

Rows = nw.LazyFrame[Any]
Range = tuple[float, float]

_BUCKETS = 2**17  # into which one query cuts a range of scores


def fetch(query: Rows) -> pl.DataFrame:
    streaming: dict[str, Any] = {"engine": "streaming"} if query.implementation.is_polars() else {}
    return query.collect(**streaming).to_polars()


def find_ranges(rows: Rows, column: str, low: float, high: float) -> list[Range]:
    """Return ascending ranges that hold all the scores between the least and the greatest."""
    ranges: list[Range] = []
    room = 0
    for start, end, distinct in _buckets(rows, column, low, high):
        if distinct > room:
            ranges.append((start, end))
            room = limits.SLICE_ROWS
        ranges[-1] = ranges[-1][0], end
        room -= distinct
    return ranges


@contextmanager
def by_range(rows: Rows, column: str, ranges: list[Range]) -> Iterator[Callable[[int], Rows]]:
    """Yield a way to the rows in each range.

    Another engine filters its own data. Files would be read whole for every range, so their rows
    are first written to a temporary folder for each.
    """
    if len(ranges) == 1 or not rows.implementation.is_polars():
        yield lambda number: rows.filter(nw.col(column).is_between(*ranges[number]))
        return
    with TemporaryDirectory(prefix="detectrank-") as folder:
        progress.tell("Splitting scores into ranges")
        try:
            _partition(rows.to_native(), column, ranges, Path(folder))
        except OSError as error:
            remedy = "Free some space, or point TMPDIR at a larger disk"
            raise InputError(f"temporary files cannot be written ({error})", remedy) from error
        yield lambda number: nw.from_native(pl.scan_ipc(sorted(Path(folder).glob(f"{number}-*"))))


def _partition(rows: pl.LazyFrame, column: str, ranges: list[Range], folder: Path) -> None:
    """Write each batch's rows by range. Polars' partitioned sink would hold gigabytes back."""
    ends = pl.Series([end for _, end in ranges])
    for turn, batch in enumerate(rows.collect_batches(chunk_size=limits.SLICE_ROWS)):
        numbered = batch.with_columns(range=ends.search_sorted(batch[column], "left"))
        parts = numbered.partition_by("range", include_key=False, as_dict=True)
        for (number,), part in parts.items():
            part.write_ipc(folder / f"{number}-{turn}", compression="lz4")


def _buckets(
    rows: Rows, column: str, low: float, high: float
) -> Iterator[tuple[float, float, int]]:
    """Yield narrow ranges, each with the most distinct scores that it can hold."""
    score, width = nw.col(column), high / 2 - low / 2  # halves cannot overflow
    if not width:
        yield low, high, 1
        return
    bucket = ((score / 2 - low / 2) / width * _BUCKETS).cast(nw.Int64)
    within = rows.filter(score.is_between(low, high)).select(score, bucket=bucket)
    found = within.group_by("bucket").agg(low=score.min(), high=score.max(), size=nw.len())
    for start, end, size in fetch(found).sort("low").select("low", "high", "size").iter_rows():
        if start < end and size > limits.SLICE_ROWS:
            yield from _buckets(rows, column, start, end)
        else:
            yield start, end, size if start < end else 1
