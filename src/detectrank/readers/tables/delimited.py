"""CSV and its relatives, with any separator, line end and usual encoding.

The rows stay in the file until a query asks for some of their columns.
"""

import re
from dataclasses import replace
from functools import cache, partial
from itertools import islice

import polars as pl

from detectrank import limits
from detectrank.errors import InputError
from detectrank.model.names import normalise
from detectrank.readers.source import Source, cached_per_source
from detectrank.readers.tables import clutter
from detectrank.readers.tables.header import SEARCHED_ROWS, IsHeader, under_header
from detectrank.readers.tables.lines import Dialect, inspect_lines
from detectrank.readers.tables.quotes import LINE_BREAK, split_rows, strictly_quoted
from detectrank.readers.tables.table import ROW, SAMPLE_ROWS, WIDEST_HELD, InputTable
from detectrank.readers.text import Content, first_lines, head_text, utf8

_SEPARATORS = ",;\t|"
_SAMPLE_CELLS = 200_000


def read_delimited(source: Source, is_header: IsHeader) -> InputTable | None:
    """Return the table under the header, split by the separator that gives it most columns."""
    found = []
    for separator, (rows, normalised) in _top_rows(source).items():
        if (
            above := next((at for at, row in enumerate(normalised) if is_header(row)), None)
        ) is not None:
            found.append((rows[above], rows[:above], separator))
    if not found:
        return None
    header, titles, separator = max(found, key=lambda each: (len(each[0]), -len(each[1])))
    content = strictly_quoted(source, utf8(source), separator)
    table = table_under(source, content, Dialect(separator), header, len(titles))
    return replace(table, titles=titles)


@cached_per_source
def _top_rows(source: Source) -> dict[str, tuple[list[list[str]], list[list[str]]]]:
    """Return the rows that may be the header, as they are and normalised, for each separator."""
    text, plain, found = head_text(source), cache(normalise), {}
    for separator in [each for each in _SEPARATORS if each in text or each == ","]:
        rows = list(islice(split_rows(text, separator), SEARCHED_ROWS))
        found[separator] = rows, [list(map(plain, row[: limits.COLUMNS.most])) for row in rows]
    return found


def table_under(
    source: Source, content: Content, dialect: Dialect, header: list[str], above: int
) -> InputTable:
    """Return the rows under a header that has so many lines above it. Each row is one line."""
    limits.COLUMNS.check(len(header), source.label)
    lines = inspect_lines(source, content, dialect, header, above)
    skipped, totals = lines.skipped, lines.totals
    is_row = ~pl.col(ROW).is_in(skipped)
    all_one_longer = lines.widths == {len(header) + 1}
    if all_one_longer and _has_row_names(content, is_row & (pl.col(ROW) > above + 1), header):
        header = ["", *header]
    width = max([len(header), *lines.widths])
    limits.COLUMNS.check(width, source.label)
    names = [str(index) for index in range(width)]
    scan = partial(
        pl.scan_csv,
        has_header=False,
        separator=dialect.separator,
        quote_char=dialect.quote,
        null_values=dialect.missing,
        skip_lines=above + 1,
        schema=dict.fromkeys(names, pl.String),
        missing_columns="insert",
        extra_columns="ignore",
        truncate_ragged_lines=True,
        raise_if_empty=False,
        glob=False,
        row_index_name=ROW,
        row_index_offset=above + 2,
    )

    def cells_in(text: Content) -> pl.LazyFrame:
        cells = scan(text).select(pl.exclude(ROW), ROW)
        if isinstance(text, bytes) and re.search(f"{LINE_BREAK}(?!\n)".encode(), text):
            return cells.with_columns(pl.col(pl.String).str.replace_all(LINE_BREAK, "\n"))
        return cells

    body = cells_in(content)
    if extra := names[len(header) :]:
        filled = pl.col(extra).str.strip_chars() != ""
        long = body.filter(is_row, pl.any_horizontal(filled)).head(1).collect(engine="streaming")
        if long.height:
            raise _too_long(source, long, len(header), dialect, all_one_longer)
    everything = under_header(source, header, body)
    sampled = min(SAMPLE_ROWS, _SAMPLE_CELLS // width) + len(skipped)
    top = everything.rows.head(sampled)
    if width <= WIDEST_HELD:  # Polars would parse megabytes for the first rows of a large file
        first = cells_in(first_lines(content, above + 1 + sampled)).collect()
        top = under_header(source, header, first.lazy()).rows
    table = replace(
        everything,
        rows=everything.rows.filter(is_row) if skipped else everything.rows,
        top=top.filter(is_row),
        # Spreadsheets write semicolons where the comma is the decimal mark, but not only there.
        usual_mark=None if dialect.separator == ";" else ".",
        may_have_commas=lines.may_have_commas,
        with_clutter=everything.rows,
    )
    if len(totals) == 1:
        table = clutter.without_totals(table, totals[0])
    return clutter.without_empty_columns(table)


def _has_row_names(content: Content, is_row: pl.Expr, header: list[str]) -> bool:
    """Tell whether each row starts with its number in quotes, for which R writes no heading."""
    lines = pl.scan_lines(content, name="line", row_index_name=ROW, row_index_offset=1, glob=False)
    numbered = lines.filter(is_row).select(pl.col("line").str.contains(r'^"\d+"').all())
    return not normalise(header[0]).endswith("id") and numbered.collect(engine="streaming").item()


def _too_long(
    source: Source, row: pl.DataFrame, width: int, dialect: Dialect, all_one_longer: bool
) -> InputError:
    cells = max(place for place, cell in enumerate(row.row(0)[:-1], 1) if cell and cell.strip())
    remedy = f"Put quotes around cells that contain {dialect.separator!r}"
    if all_one_longer:
        remedy += ". If each row starts with its name, as R writes it, give the row names a heading"
    cause = f"the row has {cells} cells but the header has {width}"
    return source.error(cause, remedy, f"row {row[ROW][0]}")
