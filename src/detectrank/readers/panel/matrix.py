"""A pairwise matrix: each cell says how many times as much its row matters as its column."""

import re
import unicodedata
from collections.abc import Sequence
from functools import partial
from itertools import combinations, pairwise
from math import inf, nan

import numpy as np

from detectrank import limits
from detectrank.errors import InputError, listed, quoted
from detectrank.model.arrays import Floats
from detectrank.model.scenario import UNNAMED_SCENARIO
from detectrank.readers.panel.answers import Answers, Pair, Response, criterion_key, numbered
from detectrank.readers.panel.ratios import CellError, array_ratios, reciprocal
from detectrank.readers.source import Source
from detectrank.readers.tables.read import find_table
from detectrank.readers.tables.table import InputTable

_NUMBER = r"([+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]+)?)"
_RATIO = re.compile(rf"[=']?{_NUMBER}(?: ?[/\u2044] ?{_NUMBER})?")
_SPARE_ROWS = 10  # past this, a table is too long to be a matrix with a mistake in it
_EMPTY = {"", "-", "?", "na", "n/a", "nan"}


def read_matrix(source: Source, stem: str | None) -> Answers | None:
    """Return the matrix in a table, or None if it holds none."""
    table = _matrix_table(source)
    if table is None or len(table) > len(table.columns) + _SPARE_ROWS:
        return None
    limits.CRITERIA.check(min(len(table), len(table.columns) - 1), source.label)
    if grid := _bare_grid(table):
        return read_array(source, grid, None, stem)
    if (columns := _criteria(table)) is None:
        return None

    def error(_: int, row: int, column: int, cause: str, remedy: str) -> InputError:
        return table.error(cause, remedy, row, columns[column])

    cells = _numbers(_rows(table, columns), error)
    return _answers(source, reciprocal(cells, error), columns, stem, error)


def is_array(given: object) -> bool:
    """Tell numbers in an array or in nested lists from paths, frames and records."""
    nested = given
    while isinstance(nested, list | tuple) and nested:
        if isinstance(nested[0], list | tuple):
            return True
        nested = nested[0]
    return isinstance(nested, np.ndarray) and nested.dtype.names is None


def read_array(
    source: Source, given: object, criteria: Sequence[str] | None, stem: str | None
) -> Answers:
    """Return a matrix, or a stack with one for each expert. Criteria are C1, C2... unless named."""

    def error(matrix: int, row: int, column: int, cause: str, remedy: str) -> InputError:
        return source.error(cause, remedy, f"row {row + 1}, column {column + 1}")

    ratios = array_ratios(_with_fractions(given), source.label)
    limits.EXPERTS.check(len(ratios), source.label)
    size = ratios.shape[-1]
    limits.JUDGMENTS.check(len(ratios) * size * (size - 1) // 2, source.label)
    names = list(map(str, criteria or (f"C{number + 1}" for number in range(size))))
    if not len(names) == len(set(map(criterion_key, names))) == size:
        raise source.error(f"the criteria are {listed(names)}", f"Give {size} different names")
    return _answers(source, ratios, names, stem, error)


def _with_fractions(given: object) -> object:
    if isinstance(given, list | tuple):
        return list(map(_with_fractions, given))
    return ratio if isinstance(given, str) and (ratio := _ratio(given)) is not None else given


def _matrix_table(source: Source) -> InputTable | None:
    """Return the table under the first row that can start a matrix, which has no fixed names."""
    top: list[list[str]] = []

    def note(cells: list[str]) -> bool:
        top.append(cells)
        return False

    find_table(source, note)
    if len(top) > 1:  # a frame or a Parquet file shows its header alone
        top = [cells for cells, below in pairwise(filter(any, top)) if _starts(cells, below)]
    return find_table(source, top.__contains__)


def _starts(cells: list[str], below: list[str]) -> bool:
    """Tell a first row by the diagonal's 1, in it or under it, or by a name that recurs below."""
    names, under = list(filter(None, cells)), list(filter(None, below))
    words = {criterion_key(cell) for cell in under if _ratio(cell) is None}
    starts = [names[0], *under[: 2 if len(under) > 2 else 1]]
    return len(names) > 1 and (
        1 in map(_ratio, starts) or not words.isdisjoint(map(criterion_key, names))
    )


def _bare_grid(table: InputTable) -> list[list[str]] | None:
    """Return the rows of a matrix with no names at all, whose first row was taken for a header."""
    first = ["" if name in table.unnamed else name.partition(" (")[0] for name in table.columns]
    if _ratio(first[0]) != 1 or len(table) + 1 != len(first):
        return None
    return [first, *_rows(table, table.columns)]


def _criteria(table: InputTable) -> list[str] | None:
    """Return the criteria's columns in the order of their rows: by label, or else by position."""
    texts = {column: table.text(column) for column in table.columns}
    keys = set(map(criterion_key, table.columns))
    for column, cells in texts.items():
        if keys.intersection(map(criterion_key, cells)) - {criterion_key(column)}:
            del texts[column]
            # A column of remarks has neither a row of its own nor a single ratio.
            labels = set(map(criterion_key, cells))
            kept = [
                name
                for name, others in texts.items()
                if criterion_key(name) in labels or any((_ratio(cell) or 0) > 0 for cell in others)
            ]
            return _in_row_order(table, column, kept)
    square = len(table) == len(keys) == len(table.columns) and not table.unnamed
    if square and _ratio(texts[table.columns[0]][0]) == 1:
        return table.columns
    return None


def _in_row_order(table: InputTable, labelled: str, columns: list[str]) -> list[str]:
    labels = list(map(criterion_key, table.names(labelled)))
    keys = list(map(criterion_key, columns))
    for row, label in enumerate(labels):
        if label not in keys or label in labels[:row]:
            cause = f"{quoted(table.text(labelled)[row])} is repeated, or heads no column"
            raise table.error(cause, "Give each criterion one row and one column", row, labelled)
    for place, (column, key) in enumerate(zip(columns, keys, strict=True)):
        if key not in labels or key in keys[:place]:
            cause = "the matrix is not square: this column has no row of its own"
            raise table.error(cause, "Add the row or remove the column", column=column)
    return [columns[keys.index(label)] for label in labels]


def _rows(table: InputTable, columns: list[str]) -> list[list[str]]:
    return list(map(list, zip(*map(table.text, columns), strict=True)))


def _numbers(texts: list[list[str]], error: CellError) -> Floats:
    cells = np.empty((1, len(texts), len(texts)))
    for row, column in np.ndindex(cells.shape[1:]):
        if (ratio := _ratio(texts[row][column])) is None:
            cause = f"{quoted(texts[row][column])} is not a ratio"
            remedy = (
                "Write a number or a fraction; in a spreadsheet type =1/3, as 1/3 becomes a date"
            )
            raise error(0, row, column, cause, remedy)
        cells[0, row, column] = ratio
    return cells


def _ratio(cell: str) -> float | None:
    # No ratio has thousands, so a comma is always the decimal mark.
    text = unicodedata.normalize("NFKC", cell).strip().casefold().replace(",", ".")
    if not (found := _RATIO.fullmatch(text)):
        return nan if text in _EMPTY else None
    divisor = float(found[2] or 1)
    return float(found[1]) / divisor if divisor else inf


def _answers(
    source: Source, ratios: Floats, criteria: list[str], stem: str | None, error: CellError
) -> Answers:
    def at(matrix: int, pair: Pair | None, cause: str, remedy: str) -> InputError:
        if pair is None:
            return source.error(cause, remedy)
        return error(matrix, criteria.index(pair[0]), criteria.index(pair[1]), cause, remedy)

    pairs = list(combinations(criteria, 2))
    upper = ratios[:, *np.triu_indices(len(criteria), 1)].tolist()
    responses = [
        Response(expert, UNNAMED_SCENARIO, dict(zip(pairs, upper[n], strict=True)), partial(at, n))
        for n, expert in enumerate(numbered(len(ratios), stem))
    ]
    return Answers(source, responses, criteria=criteria)
