"""Queries that reduce a score table's rows, in memory or in an engine.

`library` is that of the lazy frame `rows`: Polars or Narwhals, whose expressions are alike.
"""

from types import ModuleType
from typing import Any, NamedTuple

import polars as pl

SUMS = "weight_sum", "squared_weight_sum"


class NumberSummary(NamedTuple):
    bad: int  # how many cells are empty, NaN or infinite
    least: float
    greatest: float


def keys_of(rows: Any) -> list[str]:
    """Return the columns that tell rows apart, which are all but the weights."""
    return [name for name in rows.collect_schema() if name not in ("weight", *SUMS)]


def with_sums(rows: Any, library: ModuleType, as_counts: bool) -> Any:
    """Return `rows` with the two sums of `SampleWeights` in place of any weight."""
    if "weight" not in rows.collect_schema():
        return rows
    weight = library.col("weight")
    squared = weight if as_counts else weight * weight
    return rows.with_columns(weight_sum=weight, squared_weight_sum=squared).drop("weight")


def counting_query(rows: Any, library: ModuleType, as_counts: bool) -> Any:
    """Return the query that gives each distinct row once, with its two sums."""
    rows, col = with_sums(rows, library, as_counts), library.col
    kinds = rows.group_by(*keys_of(rows))
    if "weight_sum" in rows.collect_schema():
        return kinds.agg(col(*SUMS).sum())
    size = col("weight_sum").cast(library.Float64)
    return kinds.agg(weight_sum=library.len()).with_columns(**dict.fromkeys(SUMS, size))


def summary_query(rows: Any, library: ModuleType) -> Any:
    """Return the query for the bad, least and greatest values among the numbers of `rows`."""
    col = library.col
    numbers = [name for name, kind in rows.collect_schema().items() if kind == library.Float64]
    is_bad = {
        f"bad {name}": (~col(name).is_finite().fill_null(False)).cast(library.Int8)
        for name in numbers
    }
    figures = [
        col(*is_bad).sum(),
        *(col(name).min().alias(f"min {name}") for name in numbers),
        *(col(name).max().alias(f"max {name}") for name in numbers),
    ]
    return rows.with_columns(**is_bad).select(figures)


def summary_of_counts(counts: pl.DataFrame) -> pl.DataFrame | None:
    """Return the summary of unweighted rows from their counts, unless it must count bad cells."""
    found: pl.DataFrame = summary_query(counts.lazy().drop(SUMS), pl).collect()
    return None if any(each.bad for each in number_summaries(found).values()) else found


def number_summaries(found: pl.DataFrame) -> dict[str, NumberSummary]:
    """Return the summary of each column of numbers, from what `summary_query` found."""
    totals = found.select(
        pl.col("^bad .*$").sum(), pl.col("^min .*$").min(), pl.col("^max .*$").max()
    ).row(0, named=True)
    numbers = [name.removeprefix("bad ") for name in totals if name.startswith("bad ")]
    return {
        name: NumberSummary(totals[f"bad {name}"], totals[f"min {name}"], totals[f"max {name}"])
        for name in numbers
    }
