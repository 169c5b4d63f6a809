"""Tables of labelled flows to `Flows`."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
import polars as pl
from msgspec import Struct

from detectrank import limits
from detectrank.errors import InputError
from detectrank.model.arrays import Ints
from detectrank.model.events import Coded
from detectrank.model.flows import Flows
from detectrank.model.times import MINUTE, SECOND
from detectrank.readers.five_tuples import COLUMNS, coded, five_tuples, port_numbers
from detectrank.readers.flows import formats
from detectrank.readers.flows.labels import meanings
from detectrank.readers.scores.labels import Labelling
from detectrank.readers.tables.cells import named_column, to_numbers
from detectrank.readers.tables.table import ROW, InputTable
from detectrank.readers.times import Clock, lack_seconds

_LONGEST = 366 * 24 * 3600  # seconds of a flow


class FlowColumns(Struct, frozen=True, kw_only=True):
    """What the user said of the columns."""

    label: str
    labelling: Labelling
    group: str | None = None


def read_flows(tables: Sequence[InputTable], columns: FlowColumns, clock: Clock) -> Flows:
    """Return the flows of one or more files. An empty or unknown label leaves a flow unlabelled."""
    first = tables[0]
    addresses = pl.Categorical(pl.Categories.random())
    types = {
        name: pl.Categorical(pl.Categories.random())
        for name in ("protocol", "label", "category", "group")
    }
    types |= {"source": addresses, "destination": addresses}
    rows = pl.concat(_rows(table, columns, clock, types) for table in tables)
    labels = coded(rows["label"])
    place = f"column {first.column(columns.label)!r}"
    is_cic = first.find(formats.CIC_DURATION) is not None
    meant = meanings(labels.names, columns.labelling, is_cic, first.source.label, place)
    attack, benign = (
        np.array([each.attack is wanted for each in meant])[labels.codes]
        for wanted in (True, False)
    )
    if not attack.any():
        cause = "no flow is labelled as an attack"
        raise first.error(cause, "Add flows that are, or name their label with --positive")
    category = _categories(
        coded(rows["category"]), [each.kind for each in meant], labels.codes, attack
    )
    limits.ATTACK_KINDS.check(len(category.names) - 1, first.source.label)
    return Flows(
        name=first.source.name + (f" and {len(tables) - 1} more" if tables[1:] else ""),
        start=rows["start"].to_numpy(),
        end=rows["end"].to_numpy(),
        to_the_minute=rows["to_the_minute"].to_numpy(),
        five_tuples=five_tuples(rows),
        attack=attack,
        benign=benign,
        category=category,
        ids=cache(partial(_ids, tables)),
        group=coded(rows["group"]).codes if columns.group else None,
    )


def _ids(tables: Sequence[InputTable]) -> pl.Series:
    """Return what each flow is called: its id, or else its row."""
    parts = []
    for table in tables:
        file = f"{Path(table.source.label).name} " if tables[1:] else ""
        name = pl.concat_str(pl.lit(f"{file}row "), pl.col(ROW).cast(pl.String))
        if column := table.find(*formats.ID):
            name = named_column(column).cast(pl.String).str.strip_chars().fill_null(name)
        parts.append(table.collect(table.rows.select(name.alias("id"))).to_series())
    return pl.concat(parts)


def _rows(
    table: InputTable, columns: FlowColumns, clock: Clock, types: dict[str, pl.Categorical]
) -> pl.DataFrame:
    """Return a file's flows, with text as categories and times as instants."""
    if not table.find(columns.label):
        cause = f"these flows have no column {columns.label!r}"
        raise table.error(cause, "Add one that tells attacks from benign flows, or see --label")
    names = {field: table.column(*COLUMNS[field]) for field in COLUMNS if field != "protocol"}
    found = names | {
        "protocol": table.find(*COLUMNS["protocol"]),
        "label": table.column(columns.label),
        "category": table.find(*formats.CATEGORY),
        "group": columns.group and table.column(columns.group),
    }
    start, end = table.column(*formats.START), table.find(*formats.END)
    length = end or table.find(formats.CIC_DURATION) or table.column(*formats.DURATION, "end")
    given = {field: named_column(name) if name else pl.lit(None) for field, name in found.items()}
    cells = {
        field: each.cast(pl.String).cast(types[field])
        if field in types
        else each.map_batches(port_numbers, pl.Int32, is_elementwise=True)
        for field, each in given.items()
    }
    rows = table.collect(
        table.rows.select(start=named_column(start), end=named_column(length), **cells)
    )
    starts = _instants(table, start, rows["start"], clock)
    to_the_minute = lack_seconds(rows["start"], starts)
    if end:
        ends = _instants(table, end, rows["end"].fill_null(rows["start"]), clock)
        table.refuse(ends < starts, end, "is before the flow's start", "Correct it")
        to_the_minute &= ends % MINUTE == 0
    else:
        ends = starts + _durations(table, length, rows["end"])
    ends = ends + MINUTE * to_the_minute
    return rows.with_columns(start=starts, end=ends, to_the_minute=to_the_minute)


def _instants(table: InputTable, column: str, cells: pl.Series, clock: Clock) -> Ints:
    def error_at(row: int, cause: str, remedy: str) -> InputError:
        return table.error(cause, remedy, row, column)

    return clock.instants(cells, table.source.label, error_at)


def _durations(table: InputTable, column: str, cells: pl.Series) -> Ints:
    """Return microseconds. Zeek gives a flow of one packet no duration, and CICFlowMeter -1."""
    unit = 1 if column == table.find(formats.CIC_DURATION) else SECOND
    if cells.dtype == pl.Duration:
        return cells.dt.total_microseconds().fill_null(0).clip(0).to_numpy()
    lengths = to_numbers(cells, table.decimal_mark(column)) * unit
    if lengths.has_nulls():
        lengths = lengths.set(
            cells.cast(pl.String).str.strip_chars().fill_null("").is_in(["", "-"]), 0
        )
    is_bad = ~(lengths.abs() <= _LONGEST * SECOND).fill_null(False)
    table.refuse(is_bad.to_numpy(), column, "is not the duration of a flow", "Give it in seconds")
    return lengths.clip(0).round().cast(pl.Int64).to_numpy()


def _categories(column: Coded, of_labels: list[str], labels: Ints, attack: np.ndarray) -> Coded:
    """Return each attack's kind, from its own column or else its label; "" for the other flows."""
    own = ["" if name in {"-", "(empty)"} else name for name in column.names]
    told = np.array(list(map(bool, own)))[column.codes]
    codes = np.where(told, column.codes, labels + len(own))
    codes[~attack] = len(own) + len(of_labels)
    kinds, is_used = (
        [*own, *of_labels, ""],
        np.bincount(codes, minlength=len(own) + len(of_labels) + 1) > 0,
    )
    spelled: dict[str, str] = {"": ""}
    for kind in sorted(kind for kind, used in zip(kinds, is_used, strict=True) if used):
        spelled.setdefault(kind.casefold(), kind)
    positions = {folded: position for position, folded in enumerate(spelled)}
    merged = np.array([positions.get(kind.casefold(), 0) for kind in kinds], np.int64)
    return Coded(list(spelled.values()), merged[codes])
