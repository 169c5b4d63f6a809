"""A score table's cells as text and as numbers, in the engine that holds them."""

from functools import partial
from types import ModuleType
from typing import Any, Protocol

import numpy as np
import polars as pl
from msgspec import Struct

from detectrank.readers.tables.cells import named_column, nameless, to_numbers
from detectrank.readers.tables.table import InputTable

_MARK = r"[.,\uff0e\uff0c]"  # also in full width, as are the signs below
_LIKE_A_NUMBER = (
    rf"(?i)^\s*[-+\u2212\uff0d]?(\d{{1,3}}(({_MARK}|['\u2019\s])\d{{3}})+|\d*)({_MARK}\d*)?"
    r"(e[-+]?\d+)?\s*[%\uff05]?\s*$"
)


class Cells(Protocol):
    """Expressions are those of `library`: Polars or Narwhals, whose expressions are alike."""

    @property
    def table(self) -> InputTable: ...

    @property
    def library(self) -> ModuleType: ...

    @property
    def rows(self) -> Any: ...

    def text(self, column: str) -> Any: ...

    def cell(self, column: str) -> Any: ...

    def is_empty(self, column: str) -> Any: ...

    def number(self, column: str) -> Any:
        """Return a column as floats, with null for a cell that is not a number."""

    def fetch(self, query: Any) -> pl.DataFrame: ...

    def where(self, column: str, texts: list[str]) -> InputTable:
        """Return the rows that have one of these texts in a column."""


class LocalCells(Struct, frozen=True):
    table: InputTable
    library = pl

    @property
    def rows(self) -> pl.LazyFrame:
        return self.table.rows

    def cell(self, column: str) -> pl.Expr:
        return named_column(column)

    def text(self, column: str) -> pl.Expr:
        return named_column(column).cast(pl.String)

    def is_empty(self, column: str) -> pl.Expr:
        if self.table.schema[column] != pl.String:
            return named_column(column).is_null()
        return named_column(column).fill_null("") == ""

    def number(self, column: str) -> pl.Expr:
        kind = self.table.schema[column]
        if kind.is_numeric() or kind == pl.Boolean:
            return named_column(column).cast(pl.Float64)
        convert = partial(_numbers_among_text, mark=self.table.decimal_mark(column))
        return self.text(column).map_batches(convert, pl.Float64, is_elementwise=True)

    def fetch(self, query: pl.LazyFrame) -> pl.DataFrame:
        return self.table.collect(query)

    def where(self, column: str, texts: list[str]) -> InputTable:
        return self.table.where(self.text(column).is_in(texts))


def cells_of(table: InputTable) -> Cells:
    if table.engine_frame is None:
        return LocalCells(table)
    from detectrank.readers.scores.engine_cells import EngineCells

    return EngineCells(table)


def as_label(cells: Cells, column: str) -> Any:
    """Return a column as text, unless it has a type that is counted faster."""
    kind = cells.table.schema[column]
    is_coded = kind == pl.Categorical and cells.library is pl
    is_quick = is_coded or kind.is_integer() or kind == pl.Boolean
    return cells.cell(column) if is_quick else cells.text(column)


def refuse_bad_cell(
    table: InputTable, column: str, is_bad: pl.Expr, cause: str, remedy: str
) -> None:
    """Name the first bad cell of a column, where rows have numbers."""
    if rows := _first(table, is_bad):
        rows.refuse(np.array([True]), column, cause, remedy)


def refuse_bad_number(table: InputTable, column: str) -> None:
    """Name the first cell of a column that is not a finite number, where rows have numbers."""
    if rows := _first(table, ~LocalCells(table).number(column).is_finite().fill_null(False)):
        raise rows.not_a_number(0, column, table.decimal_mark(column))


def refuse_merged_integers(table: InputTable, column: str) -> None:
    """Refuse whole numbers so large that different ones become the same float."""
    if table.schema[column].is_float():
        return
    cells = named_column(column).cast(pl.Int128, strict=False)
    counts = table.rows.select(whole=cells.n_unique(), floats=cells.cast(pl.Float64).n_unique())
    if len(set(table.collect(counts).row(0))) > 1:
        cause = "some scores differ only beyond 15 digits, which a threshold could not show"
        raise table.error(cause, "Subtract the least score from them all", column=column)


def check_filled(table: InputTable, column: str, distinct: list[str | None]) -> None:
    if any(not (name or "").strip() for name in distinct):
        remedy = "Fill it in or remove the row"
        blank = LocalCells(table).text(column).str.strip_chars().fill_null("") == ""
        refuse_bad_cell(table, column, blank, "is empty", remedy)
        raise table.error("a cell is empty", remedy, column=column)


def _first(table: InputTable, keep: pl.Expr) -> InputTable | None:
    return table.where(keep, most=1) if table.engine_frame is None else None


def _numbers_among_text(cells: pl.Series, mark: str | None) -> pl.Series:
    """Spare `to_numbers` the cells that are plainly text, on which it is slow."""
    cells = nameless(cells)
    plain = cells.cast(pl.Float64, strict=False)
    if mark == "." and plain.null_count() == cells.null_count():
        return plain
    numeric = cells.str.contains(_LIKE_A_NUMBER).fill_null(False)
    if not numeric.any():
        return plain
    return plain.scatter(numeric.arg_true(), to_numbers(cells.filter(numeric), mark))
