"""Checking pairwise matrices, wherever they came from."""

from collections.abc import Callable
from typing import Any

import numpy as np

from detectrank import limits
from detectrank.errors import InputError
from detectrank.model.arrays import Bools, Floats

_LARGEST = 1e9
_EXACT = 1e-12  # how far from 1 the product of a pair's cells is by floating point alone
_ROUNDED_PRODUCT = 0.05  # how far from 1 it may be where one cell was rounded
_ROUNDED_CELL = 0.01  # how far the rounded cell may be from the reciprocal of the larger one
# The error for a cell: from its matrix, row and column, the cause and the remedy.
CellError = Callable[[int, int, int, str, str], InputError]


def reciprocal(cells: Floats, error: CellError) -> Floats:
    """Return exactly reciprocal matrices, NaN only where both cells of a pair are.

    A reciprocal may be left empty, or be rounded as 0.33 is for 1/3: the larger cell counts.
    """

    def refuse(bad: Bools, cause: str, remedy: str) -> None:
        if bad.any():
            matrix, row, column = np.argwhere(bad)[0].tolist()
            value, mirror = cells[matrix, row, column], cells[matrix, column, row]
            raise error(matrix, row, column, cause.format(value, mirror), remedy)

    off = (cells < 1 / _LARGEST) | (cells > _LARGEST)
    refuse(off, "{:g} is off the scale", "Write a positive ratio, such as 3 or 1/3")
    gaps = np.abs(cells * cells.mT - 1)
    if gaps.max() < _EXACT:
        return cells
    diagonal = np.eye(cells.shape[-1], dtype=bool)
    refuse(diagonal & (gaps > _EXACT), "{:g} is on the diagonal", "Write 1 there")
    larger = np.fmax(cells, cells.mT)
    refuse(
        (gaps > _ROUNDED_PRODUCT) | (gaps / larger > _ROUNDED_CELL),
        "the matrix is not reciprocal: {:g} is here, and {:g} across the diagonal",
        "Make one the reciprocal of the other, such as 3 and 1/3",
    )
    return np.where(diagonal, 1.0, np.where(cells == larger, cells, 1 / cells.mT))


def array_ratios(given: Any, label: str) -> Floats:
    """Return one matrix, or a stack of them, from an array or nested lists, as a checked stack."""
    try:
        cells = np.asarray(given, float)
    except (TypeError, ValueError, OverflowError):
        cells = np.empty(0)
    if cells.ndim not in (2, 3) or not cells.size or not 1 < cells.shape[-1] == cells.shape[-2]:
        remedy = "Pass numbers of shape (n, n) or (experts, n, n), with n at least 2"
        raise InputError("not a square matrix or a stack of them", remedy, file=label)
    limits.CRITERIA.check(cells.shape[-1], label)

    def error(matrix: int, row: int, column: int, cause: str, remedy: str) -> InputError:
        cell = f"row {row + 1}, column {column + 1}"
        place = f"matrix {matrix + 1}, {cell}" if cells.ndim == 3 else cell
        return InputError(cause, remedy, file=label, place=place)

    return reciprocal(cells.reshape(-1, *cells.shape[-2:]), error)
