"""Scores and labels in separate tables, joined on ``id``."""

from collections.abc import Sequence

import polars as pl

from detectrank.errors import quoted
from detectrank.readers.scores.cells import LocalCells
from detectrank.readers.scores.columns import context_columns, detector_columns
from detectrank.readers.scores.headings import ID
from detectrank.readers.scores.roles import ColumnRoles
from detectrank.readers.tables.cells import tidy
from detectrank.readers.tables.table import InputTable


def joined(
    labelled: ColumnRoles, rows: pl.DataFrame, others: Sequence[ColumnRoles]
) -> pl.DataFrame:
    """Return the labelled rows with the others' scores. Every id must be once in every table."""
    ids = _ids(labelled.table)
    first = len(labelled.detectors)
    for roles in others:
        theirs = _ids(roles.table)
        _check_within(roles.table, theirs, labelled.table, ids, "label")
        _check_within(labelled.table, ids, roles.table, theirs, "score")
        scores = roles.table.frame.select(**detector_columns(roles, LocalCells(roles.table), first))
        in_order = ids.to_frame().join(scores.with_columns(theirs), "id", maintain_order="left")
        rows = rows.hstack(in_order.drop("id"))
        first += len(roles.detectors)
    return rows


def events_of(roles: ColumnRoles) -> pl.DataFrame | None:
    """Return each id with its truth, weight and group, in order; None if ids do not tell events.

    Tables for which this is the same are about the same events.
    """
    table, cells = roles.table, LocalCells(roles.table)
    if (column := table.find(*ID)) is None:
        return None
    context = context_columns(roles, cells)
    context["label"] = context["label"].replace_strict(roles.attacks, default=None)
    context.pop("category", None)
    rows = table.collect(table.rows.select(id=cells.text(column), **context))
    ids = _tidy_ids(rows["id"])
    is_sound = not ids.has_nulls() and ids.n_unique() == len(ids)
    return rows.with_columns(ids).sort("id") if is_sound else None


def _tidy_ids(cells: pl.Series) -> pl.Series:
    # A spreadsheet or a data frame may have made 7.0 of 7.
    return tidy(cells).str.replace(r"^(\d+)\.0$", "$1").alias("id")


def _ids(table: InputTable) -> pl.Series:
    column = table.column(*ID)
    ids = _tidy_ids(table.frame[column])
    table.refuse(ids.is_null().to_numpy(), column, "is empty", "Give every row an id")
    table.refuse(~ids.is_first_distinct().to_numpy(), column, "is a repeated id", "Keep one row")
    return ids


def _check_within(
    table: InputTable, ids: pl.Series, other: InputTable, known: pl.Series, what: str
) -> None:
    absent = ~ids.is_in(known.implode()).to_numpy()
    cause = f"has no {what} in {quoted(other.source.name)} ({absent.sum():,} ids do not join)"
    table.refuse(absent, table.column(*ID), cause, "Give both files the same ids")
