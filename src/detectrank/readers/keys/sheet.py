"""A key that is a table, read whole so that it can be written back."""

from bisect import bisect
from collections import defaultdict
from itertools import repeat

import polars as pl

from detectrank import limits
from detectrank.model.key_sheet import KeySheet, MarkedSheet, RowCells
from detectrank.readers import column_names as names
from detectrank.readers.keys.row_status import joined_rows, shared_marks, statuses_of
from detectrank.readers.keys.table import ID, cases_of, key_table, marks_of
from detectrank.readers.source import Source
from detectrank.readers.tables.table import ROW, InputTable

_SPELLINGS = {
    "id": ID,
    "project": ("project",),
    "category": ("category",),
    "file": names.FILE,
    "line": names.LINE,
    "end_line": names.END_LINE,
    "url": names.URL,
    "parameter": names.PARAMETER,
    "cwe": names.CWE,
    "vulnerable": names.VULNERABLE,
    "found_by": ("found by",),
    "rules": ("rules",),
    "triage": ("triage",),
    "same_as": ("same as",),
    "row_status": ("row status",),
    "earlier_mark": ("earlier mark",),
    "remark": ("remark", "remarks", "comment", "comments", "note", "notes"),
}
_GUARDED = r"^'(\s*[-=+@])"  # as written for spreadsheets, so that it is no formula


def read_sheet(source: Source) -> MarkedSheet:
    """Return all of a key's table, marked or not. One without ids is given those it is known by."""
    table = key_table(source)
    limits.KEY_ROWS.check(len(table.frame), source.label)
    marks = marks_of(table)
    cases = cases_of(table, marks)
    headings = {ours: name for ours, some in _SPELLINGS.items() if (name := table.find(*some))}
    columns, rows = table.columns, _cells(table, table.frame)
    if "id" not in headings:
        columns, headings["id"] = ["id", *columns], "id"
    for cells, case in zip(rows, cases, strict=True):
        cells[headings["id"]] = case.id
    statuses = statuses_of(table)
    marks = shared_marks(marks, joined_rows(table, cases, marks, statuses))
    sheet = KeySheet(columns, rows, headings, table.titles, _asides(table, columns[0]))
    return MarkedSheet(sheet, cases, marks, statuses)


def _cells(table: InputTable, frame: pl.DataFrame) -> list[RowCells]:
    text = pl.selectors.by_name(table.columns).as_expr().cast(pl.String).fill_null("")
    cells = table.collect(frame.lazy().select(text.str.replace(_GUARDED, "$1")))
    rows = zip(*(column.to_list() for column in cells), strict=True)
    return list(map(dict, map(zip, repeat(cells.columns), rows)))  # twice as fast as to_dicts


def _asides(table: InputTable, first: str) -> dict[int, list[RowCells]]:
    """Return the rows that are no cases, each as a comment: totals would soon no longer add up."""
    if table.with_clutter is None:
        return {}
    numbers = table.frame[ROW]
    dropped = table.collect(table.with_clutter.filter(~pl.col(ROW).is_in(numbers.implode())))
    asides, in_order = defaultdict(list), numbers.to_list()
    for number, cells in zip(dropped[ROW], _cells(table, dropped), strict=True):
        if any(cells.values()):
            if not (cell := cells.get(first, "")).lstrip().startswith("#"):
                cells[first] = f"# {cell}"
            asides[bisect(in_order, number)].append(cells)
    return dict(asides)
