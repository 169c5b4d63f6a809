"""Tables of units, with what each spends and achieves."""

import csv
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
from msgspec import Struct

from detectrank import limits
from detectrank.errors import InputError, listed, quoted
from detectrank.model.arrays import Floats
from detectrank.model.efficiency import UnitColumn
from detectrank.model.names import normalise
from detectrank.readers.source import Source
from detectrank.readers.tables.cells import tidy, to_numbers
from detectrank.readers.tables.header import has
from detectrank.readers.tables.read import find_table, read_table
from detectrank.readers.tables.table import InputTable

Names = str | Sequence[str]
_LARGEST = 1e100  # leaves room to square a figure, or to multiply it by any weight


class Units(Struct, frozen=True):
    """`figures` has a row for each name. The columns that are treated as inputs come first."""

    names: list[str]
    columns: list[UnitColumn]
    figures: Floats

    @property
    def inputs(self) -> int:
        return sum(column.treated_as == "input" for column in self.columns)


def choose_columns(inputs: Names, outputs: Names, less_is_better: Names = ()) -> list[UnitColumn]:
    """Return the columns that the options name, each option a list or names split by commas."""
    spent, achieved, unwanted = map(_split, (inputs, outputs, less_is_better))
    wanted = [name for name in achieved if normalise(name) not in map(normalise, unwanted)]
    if not spent:
        raise InputError("no input is named", "List what the units spend with --inputs")
    if not wanted:
        cause = "no output where more is better is named"
        raise InputError(cause, "List one with --outputs, such as the number of assets protected")
    columns = [UnitColumn(name, "input", "input") for name in spent]
    columns += [UnitColumn(name, "output", "input") for name in unwanted]
    columns += [UnitColumn(name, "output", "output") for name in wanted]
    limits.UNIT_COLUMNS.check(len(columns))
    normalised = [normalise(column.name) for column in columns]
    for column in columns:
        if normalised.count(normalise(column.name)) > 1:
            cause = f"the column {quoted(column.name)} is named twice"
            raise InputError(cause, "Name each column once, as an input or as an output")
    return columns


def from_arrays(inputs: Any, outputs: Any) -> tuple[Mapping[str, Any], list[str], list[str]]:
    """Return a table, and its inputs' and outputs' names, for arrays with a row for each unit."""
    sides = []
    for role, cells in (("input", inputs), ("output", outputs)):
        try:
            figures = np.asarray(cells, dtype=float)
            columns = figures.reshape(len(figures), -1).T
        except (TypeError, ValueError) as error:
            cause = f"the {role}s are not an array of numbers with a row for each unit"
            raise InputError(cause, "To name columns, pass their table first") from error
        sides.append({f"{role} {place}": each for place, each in enumerate(columns, 1)})
    return sides[0] | sides[1], list(sides[0]), list(sides[1])


def read_units(
    source: Source,
    columns: Sequence[UnitColumn],
    name: str | None = None,
    rivals: Floats | None = None,
) -> Units:
    """Return the units in a table, with their columns spelled as it spells them.

    `rivals` are the figures of another table, with which these units will be compared.
    """
    table = _table(source, [column.name for column in columns])
    limits.UNITS.check(len(table), source.label)
    found = [UnitColumn(table.column(each.name), each.role, each.treated_as) for each in columns]
    figures = np.column_stack([_figures(table, column.name) for column in found])
    for place, column in enumerate(found):
        _check_spread(
            table, column.name, figures[:, place], (figures if rivals is None else rivals)[:, place]
        )
    spent = [column.name for column in found if column.role == "input"]
    if (free := ~figures[:, : len(spent)].any(1)).any():
        cause = f"the unit has no input: it is 0 in {listed(spent)}"
        remedy = "Enter what it spends or remove the row"
        raise table.error(cause, remedy, int(free.argmax()), spent[0])
    naming = table.column(name) if name else _naming_column(table, found)
    if naming is None:
        return Units([f"Unit {row + 1}" for row in range(len(table))], found, figures)
    names = table.names(naming)
    again = ~tidy(table.frame[naming]).is_first_distinct().to_numpy()
    remedy = "Give each unit its own name, or choose another column with --name"
    table.refuse(again, naming, "is repeated", remedy)
    return Units(names, found, figures)


def _split(names: Names) -> list[str]:
    if isinstance(names, str):
        names = next(csv.reader([" ".join(names.splitlines())], skipinitialspace=True))
    return [str(name).strip() for name in names if str(name).strip()]


def _table(source: Source, names: list[str]) -> InputTable:
    """Failing a header with all the names, one with any lets the message say which is missing."""
    expected = f"the columns {listed(names)}"
    return find_table(source, has(*names)) or read_table(source, has(names), expected)


def _figures(table: InputTable, column: str) -> Floats:
    values = table.numbers(column)
    table.refuse(values < 0, column, "is negative", "Inputs and outputs must be 0 or more")
    table.refuse(values > _LARGEST, column, "is too large", "Use a larger unit of measure")
    tiny = (values > 0) & (values < 1 / _LARGEST)
    table.refuse(tiny, column, "is too small", "Use a smaller unit of measure")
    return values + 0.0  # which turns -0 into 0


def _check_spread(table: InputTable, column: str, values: Floats, rivals: Floats) -> None:
    """Refuse figures so far from the others that the solver could not weigh them together."""
    spread, largest, least = (
        limits.UNIT_SPREAD,
        rivals.max(),
        rivals[rivals > 0].min(initial=np.inf),
    )
    for bad, cause in (
        ((values > 0) & (values * spread.most < largest), f"is too small beside {largest:g}"),
        (values > least * spread.most, f"is too large beside {least:g}"),
    ):
        limit = f"the limit is {spread.most:,} {spread.unit}"
        table.refuse(bad, column, f"{cause}: {limit}", spread.remedy)


def _naming_column(table: InputTable, used: Sequence[UnitColumn]) -> str | None:
    """Return the column called name or unit, or else the first that tells the units apart.

    That is the table's first column, or one with words. Failing both, it is the first that is
    meant to, so that the row at fault is named.
    """

    def has_words(column: str) -> bool:
        cells = tidy(table.frame[column])
        return to_numbers(cells, ".").null_count() > cells.null_count()

    def is_distinct(column: str) -> bool:
        return tidy(table.frame[column]).drop_nulls().n_unique() == len(table)

    figures = {column.name for column in used}
    spare = [
        each for each in table.columns if each not in figures and not table.schema[each].is_nested()
    ]
    if called := [each for each in spare if normalise(each) in ("name", "unit")]:
        return called[0]
    worded = list(filter(has_words, spare))
    # A column of numbers under no heading is the row index that a data frame left behind.
    first = next((c for c in table.columns if c not in table.unnamed or c in worded), None)
    likely = [first, *worded] if first and first in spare else worded
    return next(chain(filter(is_distinct, likely), likely), None)
