"""The way in to the table reader."""

import re
from dataclasses import replace

import polars as pl

from detectrank.errors import listed
from detectrank.model.names import normalise
from detectrank.readers.source import PARQUET_START, ZIP_START, Source
from detectrank.readers.tables.delimited import read_delimited
from detectrank.readers.tables.header import IsHeader
from detectrank.readers.tables.table import FILE, ROW, InputTable, parsing
from detectrank.readers.tables.typed import read_frame, read_json_lines, read_parquet
from detectrank.readers.tables.zeek import is_zeek, read_zeek
from detectrank.readers.text import head_text

# Byte-order marks, the zero bytes of UTF-16 and white space may come before the brace.
_JSON_START = re.compile(rb"[\xef\xbb\xbf\xff\xfe\x00 \t\r\n]*\{")


def read_table(source: Source, is_header: IsHeader, expected: str) -> InputTable:
    """Return the table in `source`. `expected` says which columns it needs, for the message."""
    if (table := find_table(source, is_header)) is None:
        raise source.error(
            f"no header with {expected}{what_is_there(source)}", "Add or rename them"
        )
    return table


def find_table(source: Source, is_header: IsHeader) -> InputTable | None:
    """Return the rows under the first header that passes the test, or None if there is none."""
    if (table := _find(source, is_header)) is None:
        return None
    if source.rest:
        table = _with_rest(table, is_header)
    if table.is_empty:
        raise source.error("the table has a header but no rows", "Export it again with its rows")
    return table


def _find(source: Source, is_header: IsHeader) -> InputTable | None:
    if source.frame is not None:
        return read_frame(source, is_header)
    if source.head.startswith(PARQUET_START):
        return read_parquet(source, is_header)
    if source.head.startswith(ZIP_START):
        from detectrank.readers.tables.workbook import read_workbook

        return read_workbook(source, is_header)
    if _JSON_START.match(source.head):
        return read_json_lines(source, is_header)
    with parsing(source):
        return (read_zeek if is_zeek(source) else read_delimited)(source, is_header)


def _with_rest(first: InputTable, is_header: IsHeader) -> InputTable:
    """Return the files of a glob as one table."""
    ours = [normalise(name) for name in first.columns]
    parts, tops, tables = [], [], []
    for source in (first.source, *first.source.rest):
        part = first if source is first.source else _find(source, is_header)
        theirs = {normalise(name): name for name in part.columns} if part else {}
        if part is None or sorted(theirs) != sorted(ours):
            cause = f"its columns are not those of the glob's first file ({listed(first.columns)})"
            raise source.error(cause, "Narrow the glob")
        columns = [
            pl.selectors.by_name(theirs[normalised]).alias(name)
            for normalised, name in zip(ours, first.columns, strict=True)
        ]
        file = pl.lit(str(source.path or source.label)).alias(FILE)
        parts.append(part.rows.select(*columns, ROW, file))
        tops.append(part.first_rows.select(*columns, ROW, file))
        tables.append(part)
    return replace(
        first,
        rows=pl.concat(parts, how="vertical_relaxed"),
        top=next((top for top, part in zip(tops, tables, strict=True) if not part.is_empty), None),
        usual_mark="." if all(each.usual_mark for each in tables) else None,
        may_have_commas=any(each.may_have_commas for each in tables),
    )


def what_is_there(source: Source) -> str:
    """Return a few words, in brackets, on a file that lacks the header that was sought."""
    is_text = source.frame is None and not source.head.startswith((PARQUET_START, ZIP_START))
    if is_text and not head_text(source).strip():
        return " (the file is empty)"
    table = _find(source, lambda cells: sum(map(bool, cells)) > 1)
    return f" (found {listed(table.columns, most=12)})" if table else ""
