"""A score table's columns converted by role, under names of our own."""

from functools import partial

import numpy as np
import polars as pl

from detectrank.errors import quoted
from detectrank.readers.scores.labels import Labelling, plain, usual_meaning
from detectrank.readers.scores.roles import ColumnRoles
from detectrank.readers.tables.cells import to_numbers
from detectrank.readers.tables.table import InputTable


def score_column(position: int) -> str:
    return f"score{position}"


def context_columns(roles: ColumnRoles) -> dict[str, pl.Expr]:
    """Return the expressions for label, category, group and weight. A bad number becomes null."""
    return {
        role: _number(roles.table, column) if role == "weight" else _name(column)
        for role, column in roles.counted_by.items()
    }


def detector_columns(
    roles: ColumnRoles, labelled: ColumnRoles, labelling: Labelling, first: int = 0
) -> dict[str, pl.Expr]:
    """Return the expressions for the scores. A bad one becomes null."""
    return {
        score_column(position): (
            _prediction(roles.table, column, labelled, labelling)
            if column in roles.worded
            else _number(roles.table, column)
        )
        for position, column in enumerate(roles.detectors, first)
    }


def refuse_bad_cell(
    table: InputTable, column: str, is_bad: pl.Expr, cause: str, remedy: str
) -> None:
    """Name the first bad cell of a column, where rows have numbers."""
    if rows := _first(table, is_bad):
        rows.refuse(np.array([True]), column, cause, remedy)


def refuse_bad_number(table: InputTable, column: str) -> None:
    """Name the first cell of a column that is not a finite number, where rows have numbers."""
    if rows := _first(table, ~_number(table, column).is_finite().fill_null(False)):
        raise rows.not_a_number(0, column, table.decimal_mark(column))


def refuse_merged_integers(table: InputTable, column: str) -> None:
    """Refuse whole numbers so large that different ones become the same float."""
    if table.sample.schema[column].is_float():
        return
    cells = _cell(column).cast(pl.Int128, strict=False)
    counts = table.rows.select(whole=cells.n_unique(), floats=cells.cast(pl.Float64).n_unique())
    if len(set(table.collect(counts).row(0))) > 1:
        cause = "some scores differ only beyond 15 digits, which a threshold could not show"
        raise table.error(cause, "Subtract the least score from them all", column=column)


def _first(table: InputTable, keep: pl.Expr) -> InputTable | None:
    return table.where(keep, most=1) if table.engine_frame is None else None


def _cell(column: str) -> pl.Expr:
    return pl.selectors.by_name(column).as_expr()


def _name(column: str) -> pl.Expr:
    return _cell(column).cast(pl.String)


def _number(table: InputTable, column: str) -> pl.Expr:
    if table.sample.schema[column].is_numeric():
        return _cell(column).cast(pl.Float64)
    convert = partial(to_numbers, mark=table.decimal_mark(column))
    return _cell(column).map_batches(convert, pl.Float64, is_elementwise=True)


def _prediction(
    table: InputTable, column: str, labelled: ColumnRoles, labelling: Labelling
) -> pl.Expr:
    """Return 1 where a detector's word means attack, and 0 where it means benign."""
    label = labelled.context["label"]
    file, place = labelled.table.source.label, f"column {quoted(label)}"
    attacks = labelling.attacks(_distinct(labelled.table, label), file, place)
    as_labels = {plain(word): attack for word, attack in attacks.items()}
    meaning = {w: as_labels.get(plain(w), usual_meaning(w)) for w in _distinct(table, column)}
    known = {word: float(attack) for word, attack in meaning.items() if attack is not None}
    return _name(column).replace_strict(known, default=None, return_dtype=pl.Float64)


def _distinct(table: InputTable, column: str) -> list[str]:
    words = table.collect(table.rows.select(_name(column).unique().drop_nulls())).to_series()
    return [word for word in words if word.strip()]
