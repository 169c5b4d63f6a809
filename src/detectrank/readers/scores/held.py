"""A text table's plain columns, parsed once and held in memory for every later look at them."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import polars as pl

from detectrank import limits
from detectrank.readers.source import PARQUET_START
from detectrank.readers.tables.cells import named_column, nameless
from detectrank.readers.tables.table import WIDEST_HELD, InputTable


def plainly_fits(table: InputTable, columns: int) -> bool:
    """Tell from the length of a text table's first lines that so many columns fit in memory."""
    source = table.source
    if source.frame is not None or source.head.startswith(PARQUET_START):
        return False
    lines = source.head.count(b"\n") * sum(each.size for each in (source, *source.rest))
    return lines / len(source.head) * columns <= limits.CELLS_IN_MEMORY


def with_columns_held(table: InputTable, numbers: Iterable[str], label: str | None) -> InputTable:
    """Return the same table, with the types that Parquet would give those columns.

    A column stays text in the file unless every cell converts, so a message can quote a bad one.
    """
    has_points = table.usual_mark == "." and not table.may_have_commas
    wanted = [c for c in (*numbers, label) if c and table.schema[c] == pl.String]
    if not wanted or len(table.columns) > WIDEST_HELD or not plainly_fits(table, len(wanted)):
        return table
    kinds = {c: kind for c in wanted if (kind := _kind(table.first_cells(c), c == label))}
    converted = {
        column: named_column(column).cast(kind, strict=False)
        for column, kind in kinds.items()
        if has_points or kind != pl.Float64
    }
    if not converted:
        return table
    places = ~pl.selectors.by_name(table.columns)
    held = table.collect(table.rows.select(*converted.values(), places))
    held = pl.DataFrame([cells for cells in held if _is_converted(cells)])
    rows = held.lazy()
    if rest := [name for name in table.columns if name not in held.columns]:
        rows = pl.concat([rows, table.rows.select(pl.selectors.by_name(rest))], how="horizontal")
    top = table.first_rows.with_columns(e for c, e in converted.items() if c in held.columns)
    return replace(table, rows=rows.select(pl.selectors.by_name(table.schema)), top=top)


def each_alone(
    table: InputTable, columns: Collection[str], label: str | None
) -> dict[str, InputTable]:
    """Return a table of each column and the label, if the whole is too wide to be read for each."""
    if len(table.columns) <= WIDEST_HELD or not columns or not plainly_fits(table, len(columns)):
        return {}
    labels = [label] if label else []
    held = table.collect(table.rows.select(pl.selectors.by_name({*columns, *labels})))
    return {
        column: replace(
            table, rows=pl.DataFrame([held[name] for name in {column, *labels}]).lazy(), top=None
        )
        for column in columns
    }


def _is_converted(cells: pl.Series) -> bool:
    return not cells.has_nulls() and (
        not cells.dtype.is_float() or nameless(cells).is_finite().all()
    )


def _kind(first_cells: pl.Series, is_label: bool) -> type[pl.DataType] | None:
    if first_cells.is_in(["0", "1"]).all(ignore_nulls=False):
        return pl.Int8
    if is_label:
        return pl.Categorical
    numbers = first_cells.cast(pl.Float64, strict=False)
    return pl.Float64 if not numbers.has_nulls() and (numbers % 1 > 0).any() else None
