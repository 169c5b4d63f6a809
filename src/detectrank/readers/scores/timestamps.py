"""When each row of a score table happened, and in which stream."""

import numpy as np
import polars as pl

from detectrank import limits
from detectrank.errors import InputError
from detectrank.methods.incidents.runs import is_a_clock
from detectrank.model.names import normalise
from detectrank.readers.scores.batches import row_count
from detectrank.readers.scores.cells import as_label, cells_of
from detectrank.readers.scores.roles import ColumnRoles
from detectrank.readers.tables.cells import named_column, to_numbers
from detectrank.readers.times import Clock

_LEAST_DATE = 1e8  # seconds since 1970


def read_timestamps(roles: ColumnRoles, clock: Clock) -> pl.DataFrame:
    """Return the column `time` in microseconds, with any `stream` and `label`.

    Another engine may give its rows in another order next time, so its times stay as `written` too.
    """
    table, cells, column = roles.table, cells_of(roles.table), roles.context["time"]
    wanted: dict[str, str] = {
        r: roles.context[r] for r in ("time", "stream", "label") if r in roles.context
    }
    limits.TIMED_CELLS.check(row_count(table) * len(wanted), table.source.label)
    columns = {role: cells.text(name) for role, name in wanted.items()}
    if "label" in wanted:
        columns["label"] = as_label(cells, wanted["label"])
    if table.engine_frame is None:  # it may be typed already
        columns["time"] = named_column(column)
    else:
        columns["written"] = columns["time"]
    rows = cells.fetch(cells.rows.select(**columns))

    def error_at(row: int, cause: str, remedy: str) -> InputError:
        return table.error(cause, remedy, row if table.engine_frame is None else None, column)

    return rows.with_columns(time=clock.instants(rows["time"], table.source.label, error_at))


def tells_when(roles: ColumnRoles) -> bool:
    """Tell whether the time column holds moments, and not how long something took, or words."""
    column = roles.context["time"]
    cells = roles.table.first_cells(column).drop_nulls()
    if cells.is_empty():  # later rows may have one
        cells = next(filter(len, roles.table.batches(column, r"\S")), cells)
    if cells.dtype in (pl.Datetime, pl.Date):
        return True
    if cells.is_empty() or not (cells.dtype == pl.String or cells.dtype.is_numeric()):
        return False
    if to_numbers(cells, roles.table.decimal_mark(column)).is_null().all():
        return bool(cells.str.contains(r"\d[-/.T ]\d|\d{4}").any())
    return normalise(column) != "time" or _is_a_clock(roles)


def _is_a_clock(roles: ColumnRoles) -> bool:
    """Tell from all its numbers whether a column that is called just `time` says when."""
    cells, label = cells_of(roles.table), roles.context["label"]
    attacks = [each for each, is_attack in roles.attacks.items() if is_attack]
    columns = {
        "time": cells.number(roles.context["time"]),
        "attack": cells.text(label).is_in(attacks),
    }
    rows = cells.fetch(cells.rows.select(**columns)).drop_nulls().filter(pl.col("time").is_finite())
    time, attack = (each.to_numpy() for each in rows)
    return bool(len(time)) and (np.median(time) > _LEAST_DATE or is_a_clock(time, attack))
