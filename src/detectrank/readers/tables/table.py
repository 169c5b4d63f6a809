"""A table whose cells are converted by the role of their column, never by type inference."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from detectrank.errors import InputError, listed, quoted
from detectrank.model.arrays import Bools, Floats
from detectrank.model.names import normalise
from detectrank.readers.source import Source
from detectrank.readers.tables.cells import (
    EITHER_MARK,
    MAY_BE_NUMBER,
    MAY_PROVE,
    decimal_marks,
    named_column,
    reads_both_ways,
    tidy,
    to_numbers,
)

ROW = "\0row"  # the number of each row as the user sees it, in an editor or a spreadsheet
FILE = "\0file"  # in a glob, the file of each row
SAMPLE_ROWS = 2000
WIDEST_HELD = 250  # columns; Polars is slow to hold a wider table, so it is read by the column
_LONGEST_DETAIL = 100
_TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "wahr", "vrai", "verdadero"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso"), False),
}


@dataclass(frozen=True, eq=False)
class InputTable:
    """The rows under a header. Methods that take a row count from 0; messages use the file's."""

    source: Source
    columns: list[str]
    rows: pl.LazyFrame  # the columns, and ROW
    usual_mark: str | None = "."  # the decimal mark, unless the cells prove another
    unnamed: frozenset[str] = frozenset()  # columns with an empty heading, called "column N"
    repeated: frozenset[str] = frozenset()  # headings that occur again, as "heading (2)"
    top: pl.LazyFrame | None = None  # the first rows, where `rows` has no quick way to them
    may_have_commas: bool = True  # False where no cell can prove a decimal comma
    engine_frame: Any = None  # a DuckDB or Spark frame, which `rows` would fetch whole
    titles: list[list[str]] = field(default_factory=list)  # the rows above the header
    with_clutter: pl.LazyFrame | None = None  # `rows`, with any comments and totals

    @cached_property
    def frame(self) -> pl.DataFrame:
        """All rows, in memory."""
        return self.collect(self.rows)

    @cached_property
    def schema(self) -> pl.Schema:
        """The type of each column."""
        with parsing(self.source):
            return self.rows.collect_schema()

    @property
    def first_rows(self) -> pl.LazyFrame:
        """A short cut for what some rows can prove. What they lack, later ones may have."""
        return self.rows.head(SAMPLE_ROWS) if self.top is None else self.top

    def first_cells(self, column: str) -> pl.Series:
        """Return one column of `first_rows`."""
        self.hold_first_cells([column])
        return self._first_cells[column]

    def hold_first_cells(self, columns: Iterable[str]) -> None:
        """Fetch several columns' first cells in one query, since a wide table makes each slow."""
        if new := [column for column in columns if column not in self._first_cells]:
            wanted = (named_column(column).alias(str(at)) for at, column in enumerate(new))
            found = self.collect(self.first_rows.select(wanted))
            self._first_cells.update(zip(new, (cells.alias("") for cells in found), strict=True))

    @cached_property
    def _first_cells(self) -> dict[str, pl.Series]:
        return {}

    @property
    def is_empty(self) -> bool:
        return self.collect(self.first_rows.select(pl.first()).head(1)).is_empty()

    def __bool__(self) -> bool:
        return True  # or else `if table` would read every row, to count them

    def __len__(self) -> int:
        return self.frame.height

    def collect(self, query: pl.LazyFrame) -> pl.DataFrame:
        """Run a query on `rows`."""
        with parsing(self.source):
            return query.collect(engine="streaming")

    def where(self, keep: pl.Expr, most: int | None = None) -> "InputTable":
        """Return the rows that pass a filter, which keep their numbers."""
        kept = self.rows.filter(keep)
        return replace(self, rows=kept if most is None else kept.head(most), top=None)

    def batches(self, column: str, pattern: str = "") -> Iterator[pl.Series]:
        """Yield a column's cells as text, some at a time: all, or those that hold a pattern.

        Of a frame that stays in another engine, these are the first rows.
        """
        rows = self.rows if self.engine_frame is None else self.first_rows
        cells = rows.select(cell=named_column(column).cast(pl.String))
        with parsing(self.source):
            for batch in cells.filter(pl.first().str.contains(pattern)).collect_batches():
                yield batch.to_series()

    def find(self, *spellings: str) -> str | None:
        """Return the column with the first of these names, whatever its case and spacing."""
        for spelling in spellings:
            found = self._by_folded_name.get(normalise(spelling), [])
            if len(found) > 1 and spelling in found and spelling not in self.repeated:
                return spelling
            if len(found) > 1 or self.repeated.intersection(found):
                cause = f"more than one column is called {quoted(spelling)}"
                raise self.error(cause, "Rename or remove all but one")
            if found:
                return found[0]
        return None

    def column(self, *spellings: str) -> str:
        """Return what `find` does, for a column that must be there."""
        if (found := self.find(*spellings)) is None:
            remedy = f"The columns are {listed(self.columns, most=20)}"
            raise self.error(f"there is no column {quoted(spellings[0])}", remedy)
        return found

    def text(self, column: str) -> list[str]:
        """Return a column's trimmed text, with "" for an empty cell."""
        return self._tidy(column).fill_null("").to_list()

    def names(self, column: str, *, unique: bool = False) -> list[str]:
        """Return a column of names, none of them empty."""
        cells = self._tidy(column)
        self.refuse(cells.is_null().to_numpy(), column, "is empty", "Fill it in")
        if unique:
            again = ~cells.is_first_distinct().to_numpy()
            self.refuse(again, column, "is repeated", "Give each row its own name")
        return cells.to_list()

    def numbers(self, column: str, *, whole: bool = False, optional: bool = False) -> Floats:
        """Return a column of finite numbers; where they are `optional`, an empty cell is NaN."""
        mark = self.decimal_mark(column, whole)
        with parsing(self.source):
            values: Floats = to_numbers(self.frame[column], mark).to_numpy()
        if not (finite := np.isfinite(values)).all():
            empty = self._tidy(column).is_null().to_numpy()
            if (bad := ~finite & ~empty if optional else ~finite).any():
                raise self.not_a_number(int(bad.argmax()), column, mark)
        if whole:
            self.refuse(values % 1 > 0, column, "is not a whole number", "Correct it")
        return values

    def holds(self, column: str, pattern: str) -> bool:
        """Tell whether any of a column's cells holds a pattern."""
        return sum(map(len, self.batches(column, pattern))) > 0

    def holds_only(self, column: str, pattern: str) -> bool:
        """Tell whether a column has filled cells, and all of them hold a pattern."""
        each = {
            cells.str.contains(pattern).all() for cells in self.batches(column, ".") if len(cells)
        }
        return each == {True}

    def holds_numbers(self, column: str) -> bool:
        """Tell whether any of a column's cells is a number."""
        if (kind := self.schema[column]) != pl.String:
            return kind.is_numeric() or kind == pl.Boolean
        parts = chain([self.first_cells(column)], self.batches(column, MAY_BE_NUMBER))
        return any(to_numbers(cells, ".").is_not_null().any() for cells in parts)

    def truths(self, column: str, also: Mapping[str, bool] | None = None) -> list[bool | None]:
        """Return a column of true and false in any usual spelling, with None for an empty cell."""
        known = {**_TRUTHS, **(also or {})}
        words = [word.casefold().rstrip(".") for word in self.text(column)]
        unknown = np.array([word != "" and word not in known for word in words])
        self.refuse(unknown, column, "is neither true nor false", "Write true or false")
        return [known.get(word) for word in words]

    def decimal_mark(self, column: str, whole: bool = False) -> str | None:
        """Return the mark that this column's cells prove, or else the other columns' cells."""
        if self.schema[column] != pl.String or (self.usual_mark and not self.may_have_commas):
            return "."
        marks = self._marks(column)
        if not marks and self.holds(column, EITHER_MARK):
            marks = self._marks_in_table
            if not marks and self.holds(column, r"\d,\d"):
                return "." if whole else None
        elif len(marks) > 1:
            return None
        return next(iter(marks)) if len(marks) == 1 else self.usual_mark

    def refuse(self, bad: Bools, column: str, cause: str, remedy: str) -> None:
        """Raise for the first row that is `bad`. The cell's text is put before the `cause`."""
        if bad.any():
            row = int(bad.argmax())
            cell = tidy(self.frame[column].slice(row, 1))[0]
            subject = "the cell" if cell is None else quoted(cell)
            raise self.error(f"{subject} {cause}", remedy, row, column)

    def error(
        self, cause: str, remedy: str = "", row: int | None = None, column: str | None = None
    ) -> InputError:
        file, place = self.source.label, []
        if row is not None:
            file = self.frame[FILE][row] if FILE in self.frame.columns else file
            place.append(f"row {self.frame[ROW][row]}")
        if column is not None:
            place.append(f"column {quoted(column)}")
        return InputError(cause, remedy, file=file, place=", ".join(place))

    @cached_property
    def _by_folded_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for column in self.columns:
            found.setdefault(normalise(column), []).append(column)
        return found

    @cached_property
    def _marks_in_table(self) -> set[str]:
        texts = [name for name in self.columns if self.schema[name] == pl.String]
        return set().union(*map(self._marks, texts))

    def _marks(self, column: str) -> set[str]:
        marks = decimal_marks(self.first_cells(column))
        if wanted := [pattern for mark, pattern in MAY_PROVE.items() if mark not in marks]:
            marks.update(*map(decimal_marks, self.batches(column, "|".join(wanted))))
        return marks

    def _tidy(self, column: str) -> pl.Series:
        with parsing(self.source):
            return tidy(self.frame[column])

    def not_a_number(self, row: int, column: str, mark: str | None) -> InputError:
        """Return the error that says why a cell is not a finite number."""
        cell = self._tidy(column)[row]
        value = to_numbers(pl.Series([cell], dtype=pl.String), mark)[0]
        remedy = "Write a number there or remove the row"
        if cell is None:
            cause = "the cell is empty (or NaN)"
        elif value is not None:
            cause = f"{quoted(cell)} is {'NaN' if np.isnan(value) else 'infinite'}"
        elif reads_both_ways(cell):
            cause = f"{quoted(cell)} is ambiguous: its mark may be decimal or between thousands"
            remedy = "Save the table without thousands separators and with a decimal point"
        else:
            cause = f"{quoted(cell)} is not a number"
        return self.error(cause, remedy, row, column)


def first_line(error: BaseException) -> str:
    """Return as much of a library's error as suits a message."""
    return str(error).partition("\n")[0][:_LONGEST_DETAIL]


@contextmanager
def parsing(source: Source) -> Iterator[None]:
    """Turn a complaint from Polars about a file into the error that users see."""
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = f"the table is damaged or truncated ({first_line(error)})"
        raise source.error(cause, "Export it again, as UTF-8 if it is text") from error
