"""A score table's columns converted by role, under names of our own."""

from typing import Any

from detectrank.readers.scores.cells import Cells
from detectrank.readers.scores.roles import ColumnRoles

_DECIMALS = 12  # rounding to these makes 1 - 0.9 equal 0.1


def score_column(position: int) -> str:
    return f"score{position}"


def context_columns(roles: ColumnRoles, cells: Cells) -> dict[str, Any]:
    """Return the expressions for label, category, group and weight. A bad number becomes null."""
    return {
        role: cells.number(column) if role == "weight" else cells.text(column)
        for role, column in roles.counted_by.items()
    }


def detector_columns(roles: ColumnRoles, cells: Cells) -> dict[str, Any]:
    """Return the expressions for the scores. A bad one becomes null."""
    return {
        score_column(position): _score(roles, cells, column)
        for position, column in enumerate(roles.detectors)
    }


def _score(roles: ColumnRoles, cells: Cells, column: str) -> Any:
    library = cells.library

    def is_among(column: str, texts: list[str]) -> Any:
        return cells.text(column).is_in(texts).fill_null(False) if texts else library.lit(False)

    if answers := roles.predictions.get(column):
        return is_among(column, answers.alarms).cast(library.Float64)
    number = cells.number(column)
    if (predicted := roles.confidences.get(column)) is None:
        return number
    answers = roles.predictions[predicted]
    if_quiet = library.when(is_among(predicted, answers.quiet)).then((1 - number).round(_DECIMALS))
    is_alarm = is_among(predicted, answers.alarms)
    return library.when(is_alarm).then(number).otherwise(if_quiet.otherwise(0.0))
