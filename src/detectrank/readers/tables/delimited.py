"""CSV and its relatives, with any separator, line end and usual encoding."""

import csv
import io
from dataclasses import replace
from itertools import islice

import polars as pl

from detectrank import limits
from detectrank.readers.source import Source
from detectrank.readers.tables.header import (
    SEARCHED_ROWS,
    IsHeader,
    find_header,
    under_header,
    without_clutter,
)
from detectrank.readers.tables.table import ROW, SAMPLE_ROWS, InputTable
from detectrank.readers.text import head_text, utf8

_SEPARATORS = ",;\t|"


def read_delimited(source: Source, is_header: IsHeader) -> InputTable | None:
    """Return the table under the header, split by the separator that gives it most columns."""
    text = head_text(source)
    found = []
    for separator in _SEPARATORS:
        top = _top_rows(text, separator)
        if (index := find_header(top, is_header)) is not None:
            found.append((len(top[index]), -index, separator))
    if not found:
        return None
    _, above, separator = max(found, key=lambda each: each[:2])
    parse = _parse if source.size == len(source.head) else _scan
    titles = _top_rows(text, separator)[:-above]
    table = replace(parse(source, text, separator, -above), titles=titles)
    # Spreadsheets separate by semicolons where the comma is the decimal mark, but not only there.
    return replace(table, usual_mark=None) if separator == ";" else table


def _top_rows(text: str, separator: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(text, None), delimiter=separator, skipinitialspace=True)
    try:
        return list(islice(rows, SEARCHED_ROWS))
    except csv.Error:
        return []


def _first_row(above: int) -> int:
    """Return the number, from 1, of the row under a header that has so many rows above it."""
    return above + 2


def _parse(source: Source, text: str, separator: str, above: int) -> InputTable:
    """Read a small file, forgiving what hand editing leaves and naming the row of what it can't."""
    lines = io.StringIO(text + '\n"', None)  # the added quote stays apart unless one is left open
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        header, *rows = islice(reader, above, None)
    except csv.Error as error:
        place = f"line {reader.line_num}"
        raise source.error(f"the table is damaged ({error})", "Check its quotes", place) from error
    if not rows or rows.pop() != [""]:
        place = f"row {_first_row(above) + len(rows)}"
        raise source.error("a quote is opened and never closed", "Close or remove it", place)
    width = len(header)
    limits.COLUMNS.check(width, source.label)
    limits.CELLS.check(width * len(rows), source.label)
    numbers, kept = [], []
    for number, row in enumerate(rows, _first_row(above)):
        if len(row) > width and "".join(row[width:]).strip() and not row[0].startswith("#"):
            cause = f"the row has {len(row)} cells but the header has {width}"
            remedy = f"Put quotes around cells that contain {separator!r}"
            raise source.error(cause, remedy, f"row {number}")
        if any(row):
            numbers.append(number)
            kept.append(row if len(row) == width else (row + [""] * width)[:width])
    columns = zip(*kept, strict=True) if kept else [()] * width
    body = [pl.Series(str(index), cells, pl.String) for index, cells in enumerate(columns)]
    body.append(pl.Series(ROW, numbers, pl.Int64))
    return without_clutter(under_header(source, header, pl.LazyFrame(body)))


def _scan(source: Source, text: str, separator: str, above: int) -> InputTable:
    """Read a large file as a stream."""
    reader = csv.reader(io.StringIO(text, None), delimiter=separator, skipinitialspace=True)
    header = next(islice(reader, above, None))
    limits.COLUMNS.check(len(header), source.label)
    # Empty cells past the header's end do no harm: leave room for as many as the top rows have.
    width = max(map(len, _top_rows(text, separator)[above:]))
    names = [str(index) for index in range(width)]
    body = pl.scan_csv(
        utf8(source),
        has_header=False,
        separator=separator,
        eol_char="\n" if "\n" in text else "\r",
        skip_lines=reader.line_num,
        schema=dict.fromkeys(names, pl.String),
        missing_columns="insert",
        raise_if_empty=False,
        glob=False,
        row_index_name=ROW,
        row_index_offset=_first_row(above),
    )
    first, others = pl.col(names[0]), pl.any_horizontal(False, pl.col(names[1:]).is_not_null())
    filled = others | (pl.when(~others).then(first).str.strip_chars() != "")
    table, top = (
        under_header(source, header, rows.filter(filled).select(*names, ROW))
        for rows in (body, body.head(SAMPLE_ROWS))  # behind a filter, a head would read it all
    )
    return replace(table, top=top.rows)
