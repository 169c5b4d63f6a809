"""Tables that name their own columns: Parquet, JSON Lines and data frames."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import msgspec
import polars as pl

from detectrank.errors import InputError
from detectrank.readers.source import Source
from detectrank.readers.tables.header import SEARCHED_ROWS, IsHeader, find_header, under_header
from detectrank.readers.tables.table import ROW, SAMPLE_ROWS, InputTable, first_line, parsing
from detectrank.readers.text import head_text, utf8


def read_parquet(source: Source, is_header: IsHeader) -> InputTable | None:
    rows = pl.scan_parquet(source.path or source.read(), glob=False, hive_partitioning=False)
    return _table(source, rows, is_header)


def read_json_lines(source: Source, is_header: IsHeader) -> InputTable | None:
    lines = [line for line in head_text(source).split("\n", SEARCHED_ROWS)[:-1] if line.strip()]
    try:
        records = [msgspec.json.decode(line, type=dict[str, msgspec.Raw]) for line in lines[:1]]
    except (msgspec.DecodeError, RecursionError):
        return None
    schema = {name: pl.String for record in records for name in record}
    small = source.size == len(source.head)
    content = head_text(source).encode() if small else utf8(source)
    return _table(source, pl.scan_ndjson(content, schema=schema), is_header) if schema else None


def read_frame(source: Source, is_header: IsHeader) -> InputTable | None:
    """Read any frame that Narwhals knows, a mapping of columns, or a list of records."""
    with _converting(source):
        rows, top = _to_polars(source.frame)
    table = _table(source, rows, is_header)
    if table is None or top is None or (first := _table(source, top, is_header)) is None:
        return table
    return replace(table, top=first.rows, engine_frame=source.frame)


def _table(source: Source, rows: pl.LazyFrame, is_header: IsHeader) -> InputTable | None:
    with parsing(source):
        header = rows.collect_schema().names()
    if not header or find_header([header], is_header) is None:
        return None
    body = rows.with_row_index(ROW, 1).select(pl.exclude(ROW), ROW)
    return under_header(source, header, body)


def _to_polars(native: Any) -> tuple[pl.LazyFrame, pl.LazyFrame | None]:
    """Return the rows and, if they stay in another engine until needed, the first of them."""
    if isinstance(native, pl.DataFrame | pl.LazyFrame):
        return native.lazy(), None
    if isinstance(native, dict):
        return pl.LazyFrame([_series(name, cells) for name, cells in native.items()]), None
    if isinstance(native, list | tuple):
        return pl.LazyFrame(native, strict=False, infer_schema_length=None), None
    import narwhals as nw

    frame = nw.from_native(native)
    if isinstance(frame, nw.LazyFrame):
        top = frame.head(SAMPLE_ROWS).collect().to_polars()
        return pl.defer(lambda: frame.collect().to_polars(), schema=top.schema), top.lazy()
    if not frame.implementation.is_pandas_like():
        return frame.to_polars().lazy(), None
    index = native.index
    if (index.name or index.inferred_type == "string") and index.name not in frame.columns:
        native = native.reset_index()
    return pl.LazyFrame([_series(name, cells) for name, cells in native.items()]), None


def _series(name: object, cells: Any) -> pl.Series:
    if hasattr(cells, "isna"):  # pandas, which Polars converts only with the help of pyarrow
        plain = cells.to_numpy()
        cells = cells.to_numpy(object, na_value=None) if plain.dtype == object else plain
    if getattr(cells, "dtype", None) == "object":
        cells = [None if cell is None else str(cell) for cell in cells]
    return pl.Series(str(name), cells, strict=False)


@contextmanager
def _converting(source: Source) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
        cause = f"{type(source.frame).__name__} cannot be read as a table"
        remedy = "Pass a path, a data frame, or a mapping of equally long columns"
        raise InputError(f"{cause} ({first_line(error)})", remedy) from error
