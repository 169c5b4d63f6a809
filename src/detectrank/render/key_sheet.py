"""A key's sheet as CSV, with its users' text as they wrote it."""

import csv
import io
import re
from collections.abc import Iterator

from detectrank.model.key_sheet import KeySheet, RowCells

_FORMULA = re.compile(r"\s*[-=+@](?![\d.]*$)")  # a signed number is none
_MAY_HOLD_FORMULA = re.compile(r"\0\s*[-=+@]")


def sheet_csv(sheet: KeySheet) -> str:
    """Return the sheet as CSV. Text that a spreadsheet would run has an apostrophe before it."""
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(map(_inert, sheet_lines(sheet)))
    return buffer.getvalue()


def sheet_lines(sheet: KeySheet) -> Iterator[list[str]]:
    """Yield each line's cells: the titles, the header, and the rows with their comments."""
    yield from sheet.titles
    yield sheet.columns
    empty = [""] * len(sheet.columns)
    for cells in _with_asides(sheet):
        yield list(map(cells.get, sheet.columns, empty))


def _inert(row: list[str]) -> list[str]:
    if not _MAY_HOLD_FORMULA.search("\0" + "\0".join(row)):  # quicker than asking of each cell
        return row
    return [f"'{cell}" if _FORMULA.match(cell) else cell for cell in row]


def _with_asides(sheet: KeySheet) -> Iterator[RowCells]:
    for index, cells in enumerate(sheet.rows):
        yield from sheet.asides.get(index, ())
        yield cells
    yield from sheet.asides.get(len(sheet.rows), ())
