"""A score table's converted rows, whole or in batches."""

from collections.abc import Iterator
from math import ceil
from typing import Any
from weakref import WeakKeyDictionary

import polars as pl

from detectrank import limits
from detectrank.readers.scores.cells import as_label, cells_of
from detectrank.readers.scores.columns import context_columns, detector_columns
from detectrank.readers.scores.held import plainly_fits
from detectrank.readers.scores.roles import ColumnRoles
from detectrank.readers.tables.table import InputTable, parsing

_ROW_COUNTS: WeakKeyDictionary[InputTable, int] = WeakKeyDictionary()


def converted(roles: ColumnRoles, *, timed: bool = False, with_id: str | None = None) -> Any:
    """Return the query for the columns that are counted, in the engine that holds the table.

    If it is `timed`, it also has any stream and, in another engine, the time as it is written.
    """
    cells, context = cells_of(roles.table), roles.context
    columns = context_columns(roles, cells) | detector_columns(roles, cells)
    if "label" in context:
        columns["label"] = as_label(cells, context["label"])
    if timed and "stream" in context:
        columns["stream"] = cells.text(context["stream"])
    if timed and "time" in context and roles.table.engine_frame is not None:
        columns["written"] = cells.text(context["time"])
    if with_id:
        columns["id"] = cells.cell(with_id)
    return cells.rows.select(**columns)


def batches_of(table: InputTable, query: Any, size: int | None) -> Iterator[pl.DataFrame]:
    """Yield the rows of a query on a table, `size` at a time or else all at once."""
    if size is None:
        yield cells_of(table).fetch(query)
    elif table.engine_frame is None:
        with parsing(table.source):
            yield from query.collect_batches(chunk_size=size)
    else:
        from detectrank.readers.scores import engine

        yield from engine.batches(query, size)


def with_positions(batches: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Yield batches with the column `position`, which counts their rows from 0."""
    start = 0
    for batch in batches:
        yield batch.with_columns(position=pl.int_range(start, start + batch.height))
        start += batch.height


def batch_rows(*tables: ColumnRoles) -> int:
    """Return how many rows of these tables, side by side, are worked on at once."""
    return ceil(3 * limits.SLICE_ROWS / max(_width(tables), 2))


def is_large(*tables: ColumnRoles) -> bool:
    """Tell whether these tables, side by side, have too many rows for memory."""
    width = _width(tables)
    unsure = (roles.table for roles in tables if not _needs_no_count(roles.table, width))
    return any(row_count(table) * width > limits.CELLS_IN_MEMORY for table in unsure)


def row_count(table: InputTable) -> int:
    if table not in _ROW_COUNTS:
        cells = cells_of(table)
        _ROW_COUNTS[table] = cells.fetch(cells.rows.select(cells.library.len())).item()
    return _ROW_COUNTS[table]


def _width(tables: tuple[ColumnRoles, ...]) -> int:
    return sum(len(roles.detectors) + len(roles.counted_by) for roles in tables)


def _needs_no_count(table: InputTable, width: int) -> bool:
    frame = table.source.frame
    is_held = (
        frame is not None and table.engine_frame is None and not isinstance(frame, pl.LazyFrame)
    )
    return is_held or plainly_fits(table, width)
