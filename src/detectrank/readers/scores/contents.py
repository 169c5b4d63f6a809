"""What the columns of a score table hold, over all their rows. Only counts leave the engine."""

from collections.abc import Iterable, Sequence
from math import inf
from typing import Any, NamedTuple

import polars as pl
from msgspec import Struct

from detectrank.readers.scores.cells import Cells, as_label

MOST_TALLIES = 1_000  # pairs of a text and a label, beyond which a column is free text


class Span(NamedTuple):
    least: float
    greatest: float

    @classmethod
    def over(cls, spans: Iterable["Span"]) -> "Span":
        least, greatest = zip((inf, -inf), *spans, strict=True)
        return cls(min(least), max(greatest))

    def within(self, low: float, high: float) -> bool:
        return low <= self.least <= self.greatest <= high


class Contents(Struct, frozen=True, kw_only=True):
    rows: int
    filled: int
    numbers: int  # NaN is not among them
    are_whole: bool
    spans: dict[str | None, Span]  # of the numbers, for each text in the column that groups them

    @property
    def span(self) -> Span:
        return Span.over(self.spans.values())

    @property
    def is_yes_or_no(self) -> bool:
        return self.are_whole and self.span.within(0, 1)

    def span_among(self, groups: Iterable[str]) -> Span:
        return Span.over(self.spans[group] for group in groups if group in self.spans)


def contents_of(
    cells: Cells, columns: Sequence[str], by: str | None
) -> tuple[dict[str | None, int], dict[str, Contents]]:
    """Return how many rows have each text in the column `by`, and what each other column holds."""
    if by and not columns and (ones_and_zeros := _ones_and_zeros(cells, by)):
        return ones_and_zeros, {}
    library, col = cells.library, cells.library.col
    read = {"by": as_label(cells, by)} if by else {}
    cleaned, marks, figures = {}, {}, [library.len().alias("rows")]
    for at, column in enumerate(columns):
        number = col(f"x{at}")
        figures += [
            number.count().alias(f"numbers{at}"),
            number.min().cast(library.Float64).alias(f"min{at}"),
            number.max().cast(library.Float64).alias(f"max{at}"),
        ]
        if cells.table.schema[column].is_integer():  # each cell is a whole number or null
            read[f"x{at}"] = cells.cell(column)
            continue
        read |= {f"x{at}": cells.number(column), f"null{at}": cells.is_empty(column)}
        cleaned[f"x{at}"] = library.when(~number.is_nan()).then(number)
        small = number.clip(-(2.0**53), 2.0**53)  # Spark's floor gives a 64-bit integer
        marks[f"fraction{at}"] = (small != small.floor()).cast(library.Int64).fill_null(0)
        marks[f"null{at}"] = col(f"null{at}").cast(library.Int64)
        figures.append(col(f"null{at}", f"fraction{at}").sum())
    if not read:
        return {}, {}
    rows = cells.rows.select(**read)
    rows = rows.with_columns(**cleaned).with_columns(**marks) if marks else rows
    found = cells.fetch(rows.group_by("by").agg(figures) if by else rows.select(figures))
    groups = found["by"].cast(str).to_list() if by else [None]

    def contents(at: int) -> Contents:
        ends = zip(groups, found[f"min{at}"], found[f"max{at}"], strict=True)
        total, numbers = int(found["rows"].sum()), int(found[f"numbers{at}"].sum())
        is_integer = f"x{at}" not in cleaned
        return Contents(
            rows=total,
            filled=numbers if is_integer else total - int(found[f"null{at}"].sum()),
            numbers=numbers,
            are_whole=is_integer or not found[f"fraction{at}"].sum(),
            spans={group: Span(low, high) for group, low, high in ends if low is not None},
        )

    sizes = dict(zip(groups, found["rows"], strict=True))
    return sizes, {column: contents(at) for at, column in enumerate(columns)}


def _ones_and_zeros(cells: Cells, column: str) -> dict[str | None, int] | None:
    """Count a column of 0 and 1, or of booleans, by its sum: five times as fast as by grouping."""
    kind, library = cells.table.schema[column], cells.library
    is_whole = kind.is_integer() or kind == pl.Boolean
    if not is_whole or not {*cells.table.first_cells(column)} <= {0, 1}:
        return None
    x = cells.cell(column).cast(library.Int8) if kind == pl.Boolean else cells.cell(column)
    figures = cells.rows.select(a=x.min(), b=x.max(), c=x.null_count(), d=x.sum(), e=library.len())
    least, greatest, empty, ones, size = cells.fetch(figures).row(0)
    if (least, greatest, empty) != (0, 1, 0):
        return None
    no, yes = ("false", "true") if kind == pl.Boolean else ("0", "1")
    return {no: size - int(ones), yes: int(ones)}


class Tally(NamedTuple):
    """How many rows have one text in a column, and one label."""

    text: str | None
    label: str | None
    rows: int


def tallies_of(cells: Cells, column: str, label: str | None) -> list[Tally] | None:
    """Return a column's tallies, or None if it has too many texts to be answers or names."""
    most = MOST_TALLIES
    texts = cells.rows.select(text=cells.text(column), label=cells.text(label or column))
    counted = texts.group_by("text", "label").agg(rows=cells.library.len())
    found = cells.fetch(counted.head(most + 1))
    return None if found.height > most else [Tally(*row) for row in found.iter_rows()]


def distinct_numbers(cells: Cells, column: str) -> int:
    numbers: Any = cells.rows.select(x=cells.number(column))
    return int(cells.fetch(numbers.select(cells.library.col("x").n_unique())).item())
