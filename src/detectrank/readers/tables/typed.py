"""Tables that name their own columns: Parquet, JSON Lines and data frames."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import msgspec
import polars as pl

from detectrank import limits
from detectrank.errors import InputError
from detectrank.readers.source import Source, cached_per_source
from detectrank.readers.tables.header import IsHeader, find_header, under_header
from detectrank.readers.tables.table import ROW, SAMPLE_ROWS, InputTable, first_line, parsing
from detectrank.readers.text import blocks, utf8

_HELD_BYTES = 64 * limits.MIB


def read_parquet(source: Source, is_header: IsHeader) -> InputTable | None:
    rows = pl.scan_parquet(source.path or source.read(), glob=False, hive_partitioning=False)
    return _table(source, rows, is_header)


def read_json_lines(source: Source, is_header: IsHeader) -> InputTable | None:
    if not (fields := _fields(source)) or find_header([fields], is_header) is None:
        return None
    return _table(source, _json_lines(source), is_header)


@cached_per_source
def _json_lines(source: Source) -> pl.LazyFrame:
    """Return the rows. Those of a small file are parsed once, and not for each look at them."""
    content = utf8(source)
    if next(blocks(content))[:1] != source.head[:1]:  # Polars takes no byte-order mark here
        content = b"".join(blocks(content))
    rows = pl.scan_ndjson(content, schema=dict.fromkeys(_fields(source), pl.String))
    with parsing(source):
        return rows.collect().lazy() if source.size <= _HELD_BYTES else rows


@cached_per_source
def _fields(source: Source) -> list[str]:
    """Return the names in any line's object, or none if the first line is no object."""
    decoder = msgspec.json.Decoder(dict[str, msgspec.Raw])
    fields: dict[str, None] = {}
    for number, line in _lines_to_read(source, fields):
        try:
            fields |= dict.fromkeys(decoder.decode(line) if line.strip() else ())
        except (msgspec.DecodeError, RecursionError):
            if not fields:
                break
            cause = "the table is damaged or truncated: this is not a JSON object"
            raise source.error(cause, "Export it again", f"line {number}") from None
        if len(fields) > limits.COLUMNS.most:
            break
    return list(fields)


def _lines_to_read(source: Source, known: Collection[str]) -> Iterator[tuple[int, bytes]]:
    """Yield numbered lines, but for the runs of them that have only fields `known` by then."""
    number = 1
    for block in blocks(utf8(source)):
        first, _, rest = block.partition(b"\n")
        for part in (first + b"\n", rest):
            if not _has_only(part, known):
                yield from enumerate(part.splitlines(), number)
            number += part.count(b"\n")


def _has_only(lines: bytes, fields: Collection[str]) -> bool:
    names = {f"field{at}": name for at, name in enumerate(fields)}
    try:
        members = [(name, msgspec.Raw, msgspec.Raw()) for name in names]
        record = msgspec.defstruct(
            "Record", members, rename=names, forbid_unknown_fields=True, gc=False
        )
        msgspec.json.Decoder(record).decode_lines(lines)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return False
    return True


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
