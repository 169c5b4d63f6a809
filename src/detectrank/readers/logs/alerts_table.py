"""A plain table with one alert in each row, for any tool that has no reader."""

from collections.abc import Mapping

import polars as pl

from detectrank.errors import InputError
from detectrank.readers import column_names, five_tuples
from detectrank.readers.input_file import InputFile
from detectrank.readers.logs.rows import LogRows, Scale, with_all_columns
from detectrank.readers.tables.cells import named_column
from detectrank.readers.tables.header import has
from detectrank.readers.tables.read import find_table
from detectrank.readers.tables.table import InputTable

TIME = (
    "time",
    "timestamp",
    "@timestamp",
    "ts",
    "datetime",
    "date time",
    "event time",
    "alert time",
)
_IPV4 = r"^(\d+\.){3}\d+$"
_SCALES: tuple[Scale, ...] = ("priority", "level", "severity")
_COLUMNS = {
    "time": TIME,
    "rule": (*column_names.RULE, "rule name", "signature id", "sid", "signature", "alert", "name"),
    "severity": _SCALES,
    "stream": ("stream",),
    "tool": ("tool", "detector"),
    **five_tuples.COLUMNS,
}


def table_of_alerts(input_file: InputFile) -> InputTable | None:
    """Return a table with a time, unless its other columns make it one of findings or scores."""
    if not input_file.may_be_table or not (table := find_table(input_file.source, has(TIME))):
        return None
    if table.find("tp", "vulnerable"):
        return None
    if table.find(*five_tuples.COLUMNS["source"]) and table.find(*column_names.RULE, *_SCALES):
        return table
    if table.find(*column_names.FILE, *column_names.URL, *column_names.CWE, "package"):
        return None
    if table.find(*column_names.RULE, "signature", *_SCALES):
        return table
    known = {table.find(*names) for field, names in _COLUMNS.items() if field != "rule"}
    others = set(table.columns) - {*known, *table.unnamed, table.find("id", "sid", "signature id")}
    return None if any(_holds_scores(table, name) for name in others) else table


def _holds_scores(table: InputTable, column: str) -> bool:
    """Tell numbers from IPv4 addresses, whose dots could stand between thousands."""
    is_text = table.schema[column] == pl.String
    return table.holds_numbers(column) and not (is_text and table.holds(column, _IPV4))


def read(input_file: InputFile) -> LogRows:
    table = table_of_alerts(input_file)
    assert table is not None
    found = {
        field: named_column(column)
        for field, names in _COLUMNS.items()
        if (column := table.find(*names))
    }
    if tool := table.find(*_COLUMNS["tool"]):
        table.names(tool)  # which refuses an empty cell
    return log_of(table, found, next((each for each in _SCALES if table.find(each)), "severity"))


def log_of(table: InputTable, columns: Mapping[str, pl.Expr], scale: Scale = "severity") -> LogRows:
    """Return the log whose fields are these columns of a table."""

    def error_at(row: int, cause: str, remedy: str) -> InputError:
        return table.error(cause, remedy, row, table.find(*TIME))

    rows = with_all_columns(table.collect(table.rows.select(**columns)))
    return LogRows(rows=rows, error_at=error_at, scale=scale)
