"""A table of incidents: start and end, and optionally stream, name and category."""

import numpy as np

from detectrank import limits
from detectrank.model.events import Coded
from detectrank.model.signals import Incidents
from detectrank.model.times import DAY, SECOND, iso_time
from detectrank.readers import five_tuples
from detectrank.readers.scores.events import coded
from detectrank.readers.source import Source
from detectrank.readers.tables.header import has
from detectrank.readers.tables.read import find_table
from detectrank.readers.tables.table import InputTable
from detectrank.readers.times import Clock, are_dates

_START = ("start", "start time", "started", "started at", "begin", "from")
_END = ("end", "end time", "ended", "ended at", "stop", "until", "to")


def table_of_incidents(source: Source) -> InputTable | None:
    """Return a table with a start and an end, unless its rows are labelled flows."""
    if (table := find_table(source, has(_START, _END))) is None:
        return None
    is_other = table.find(*five_tuples.COLUMNS["source"]) and table.find("label")
    return None if is_other else table


def read_incidents(table: InputTable, clock: Clock) -> Incidents:
    """Return the incidents in the table's order. A row that is there twice is refused."""
    first = table.collect(table.rows.head(limits.INCIDENTS.most + 1))
    limits.INCIDENTS.check(first.height, table.source.label)
    starts, ends = table.column(*_START), table.column(*_END)
    start, end = clock.column(table, starts), clock.column(table, ends)
    if are_dates(table.frame[ends]):  # the last day belongs to the incident
        end = end + DAY - SECOND
    table.refuse(end < start, ends, "is before the incident's start", "Correct one of them")
    stream, category = _names(table, "stream"), _names(table, "category")
    if stream:
        table.names(table.column("stream"))  # which refuses an empty cell
    windows = np.column_stack([start, end, stream.codes if stream else start])
    is_again = np.ones(len(start), dtype=bool)
    is_again[np.unique(windows, axis=0, return_index=True)[1]] = False
    table.refuse(is_again, starts, "starts an incident that is listed already", "Keep one row")
    given = table.text(name) if (name := table.find("name", "id")) else [""] * len(start)
    names = [name or iso_time(time) for name, time in zip(given, start.tolist(), strict=True)]
    return Incidents(start, end, names, stream, category)


def _names(table: InputTable, heading: str) -> Coded | None:
    column = table.find(heading)
    return coded(table.frame[column]) if column and any(table.text(column)) else None
