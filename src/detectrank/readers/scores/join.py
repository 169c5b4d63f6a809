"""Scores and labels in separate tables, joined on ``id``."""

from collections.abc import Sequence

import polars as pl

from detectrank.errors import quoted
from detectrank.readers.scores.columns import detector_columns
from detectrank.readers.scores.labels import Labelling
from detectrank.readers.scores.roles import ColumnRoles
from detectrank.readers.tables.cells import tidy
from detectrank.readers.tables.table import InputTable


def joined(
    labelled: ColumnRoles, rows: pl.DataFrame, others: Sequence[ColumnRoles], labelling: Labelling
) -> pl.DataFrame:
    """Return the labelled rows with the others' scores. Every id must be once in every table."""
    ids = _ids(labelled.table)
    first = len(labelled.detectors)
    for roles in others:
        theirs = _ids(roles.table)
        _check_within(roles.table, theirs, labelled.table, ids, "label")
        _check_within(labelled.table, ids, roles.table, theirs, "score")
        scores = roles.table.frame.select(**detector_columns(roles, labelled, labelling, first))
        in_order = ids.to_frame().join(scores.with_columns(theirs), "id", maintain_order="left")
        rows = rows.hstack(in_order.drop("id"))
        first += len(roles.detectors)
    return rows


def _ids(table: InputTable) -> pl.Series:
    column = table.column("id")
    # A spreadsheet or a data frame may have made 7.0 of 7.
    ids = tidy(table.frame[column]).str.replace(r"^(\d+)\.0$", "$1").alias("id")
    table.refuse(ids.is_null().to_numpy(), column, "is empty", "Give every row an id")
    table.refuse(~ids.is_first_distinct().to_numpy(), column, "is a repeated id", "Keep one row")
    return ids


def _check_within(
    table: InputTable, ids: pl.Series, other: InputTable, known: pl.Series, what: str
) -> None:
    absent = ~ids.is_in(known.implode()).to_numpy()
    cause = f"has no {what} in {quoted(other.source.name)} ({absent.sum():,} ids do not join)"
    table.refuse(absent, table.column("id"), cause, "Give both files the same ids")
