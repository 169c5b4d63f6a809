"""Rows and columns that are not data: empty ones, comments, repeated headers and totals."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import isclose

import polars as pl

from detectrank.errors import listed, quoted
from detectrank.model.names import normalise
from detectrank.readers.source import Source
from detectrank.readers.tables.cells import to_numbers
from detectrank.readers.tables.table import ROW, InputTable

_TOTAL = r"(?:grand[ _-]*)?totals?:?|sum:?"
_FREE_TEXT = re.compile("payload|prompt|text|message|request|query|command|content|body|url|input")
_MATCHED_HEADINGS = 50


def may_be_clutter(header: Sequence[str], separator: str) -> str:
    """Return a pattern for the few lines that need a closer look."""
    gap, edge = rf'[\s"\ufeff{separator}]', rf'[ "\r]*(?:[{separator}]|$)'
    named = [name.strip(" #") for name in header if name.strip(" #")][:_MATCHED_HEADINGS]
    heading = "|".join(pl.escape_regex(name) for name in named)
    again = f"(?:{heading}){edge}{gap}*(?:$|{heading})"
    total = f'(?:[^{separator}]*[{separator}][ "]*)?(?:{_TOTAL}){edge}'
    return f"(?i)^{gap}*(?:$|#|```|{again}|{total})"


def is_clutter(source: Source, row: int, line: str, cells: list[str], header: list[str]) -> bool:
    """Tell an empty row, a comment or the header again. `header` has the normalised headings."""
    first, *others = (cell.strip("\ufeff").strip() for cell in cells)
    if not any(others) and (not first or first.startswith(("#", "```"))):
        return True
    ours, theirs = (list(filter(None, each)) for each in (header, map(normalise, [first, *others])))
    if sorted(ours) == sorted(theirs) and any(map(str.isalpha, "".join(ours))):
        if ours == theirs:
            return True
        cause = f"the header comes again in another order ({listed(cells)})"
        raise source.error(cause, "Give the parts as files of their own, in a glob", f"row {row}")
    if not re.match(r"\s*#(?!\d)", line):  # #12 is a row's number
        return False
    if len(cells) != len(header):
        return True
    if _FREE_TEXT.search(header[0]):
        return False
    if re.match(r"#+(\s|$)", first):
        return True
    cause = f"{quoted(first)} may start a comment or a row"
    remedy = "Put a space after the # of a comment, or quotes around a cell"
    raise source.error(cause, remedy, f"row {row}")


def says_total(cells: Sequence[str]) -> bool:
    return any(re.fullmatch(_TOTAL, normalise(cell)) for cell in cells)


def without_totals(table: InputTable, row: int) -> InputTable:
    """Return the table without this row if a cell of it is a sum: a tool may be called Total."""
    ours = table.where(pl.col(ROW) == row).frame
    others = table.where(pl.col(ROW) != row)
    for column in table.columns:
        if total := to_numbers(ours[column], ".").sum():
            found = sum(to_numbers(cells, ".").sum() for cells in others.batches(column))
            if isclose(found, total, rel_tol=1e-5):
                return others
    return table


def without_empty_columns(table: InputTable) -> InputTable:
    """Return the table without the columns that have neither a heading nor a filled cell."""
    empty = set(table.unnamed)
    for rows in (table.first_rows, table.rows):  # the first spares most tables the second
        if empty:
            filled = (pl.selectors.by_name(empty).as_expr().str.strip_chars() != "").any()
            empty = {cells.name for cells in table.collect(rows.select(filled)) if not cells[0]}
    columns = [name for name in table.columns if name not in empty]
    return replace(table, columns=columns, unnamed=table.unnamed - empty)
