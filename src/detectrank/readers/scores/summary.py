"""The bad, least and greatest values of a score table's numbers, in memory or in an engine."""

from types import ModuleType
from typing import Any, NamedTuple

import polars as pl


class NumberSummary(NamedTuple):
    bad: int  # how many cells are empty, NaN or infinite
    least: float
    greatest: float


def summary_query(rows: Any, library: ModuleType, by: str | None = None) -> Any:
    """Return the query that counts and summarises `rows`, whole or for each value of a column.

    `library` is that of the lazy frame `rows`: Polars or Narwhals, whose expressions are alike.
    """
    col = library.col
    numbers = [name for name, kind in rows.collect_schema().items() if kind == library.Float64]
    is_bad = {
        f"bad {name}": (~col(name).is_finite().fill_null(False)).cast(library.Int8)
        for name in numbers
    }
    figures = [
        library.len().alias("rows"),
        col(*is_bad).sum(),
        *(col(name).min().alias(f"min {name}") for name in numbers),
        *(col(name).max().alias(f"max {name}") for name in numbers),
    ]
    marked = rows.with_columns(**is_bad)
    return marked.group_by(by).agg(figures) if by else marked.select(figures)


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
