"""Scoring alternatives on several criteria.

A matrix has alternatives in its rows and criteria in its columns. Any leading axes of the matrix
or of the weights are kept.
"""

from collections.abc import Callable
from functools import reduce
from typing import Literal

import numpy as np

from detectrank.methods.metrics import ratio
from detectrank.model.arrays import Bools, Floats

Method = Literal["wsm", "wpm", "topsis", "vikor"]
Normalisation = Literal["none", "sum", "vector", "minmax"]


def scores(
    matrix: Floats,
    weights: Floats,
    method: Method,
    maximize: Bools | bool = True,
    normalisation: Normalisation | None = None,
) -> Floats:
    """Return each alternative's score. The highest is best, but for VIKOR the lowest."""
    usual, score = METHODS[method]
    matrix, sign = _normalised(matrix, np.asarray(maximize), normalisation or usual)
    return score(matrix, (weights / weights.sum(-1, keepdims=True))[..., None, :], sign)


def _weighted_sum(matrix: Floats, weights: Floats, sign: Floats) -> Floats:
    total: Floats = np.einsum("...j,...j", matrix, weights * sign)
    return total


def _weighted_product(matrix: Floats, weights: Floats, sign: Floats) -> Floats:
    powers = weights * sign  # one criterion at a time, since NumPy is slow along a short axis
    factors = (matrix[..., at] ** powers[..., at] for at in range(matrix.shape[-1]))
    product: Floats = reduce(np.multiply, factors)
    return product


def _topsis(matrix: Floats, weights: Floats, sign: Floats) -> Floats:
    """Return the relative closeness to the ideal (Hwang and Yoon, 1981)."""
    weighted = matrix * weights * sign
    to_best, to_worst = (
        np.linalg.norm(weighted - extreme(weighted, -2, keepdims=True), axis=-1)
        for extreme in (np.max, np.min)
    )
    return np.nan_to_num(ratio(to_worst, to_best + to_worst), nan=0.5)


def _vikor(matrix: Floats, weights: Floats, sign: Floats) -> Floats:
    """Return Q, with total and greatest regret counting alike (Opricovic and Tzeng, 2004)."""
    regret = weights * _spread(-matrix * sign, -2)
    return (_spread(regret.sum(-1), -1) + _spread(regret.max(-1), -1)) / 2


METHODS: dict[Method, tuple[Normalisation, Callable[[Floats, Floats, Floats], Floats]]] = {
    "wsm": ("none", _weighted_sum),
    "wpm": ("none", _weighted_product),
    "topsis": ("vector", _topsis),
    "vikor": ("minmax", _vikor),
}


def _normalised(matrix: Floats, maximize: Bools, how: Normalisation) -> tuple[Floats, Floats]:
    """Return the matrix, and -1 for each column in which less is still better."""
    sign = np.where(maximize, 1.0, -1.0)
    if how == "sum":
        matrix = matrix**sign
        return np.nan_to_num(ratio(matrix, matrix.sum(-2, keepdims=True))), abs(sign)
    if how == "minmax":
        return _spread(matrix * sign, -2), abs(sign)
    if how == "vector":
        matrix = np.nan_to_num(ratio(matrix, np.linalg.norm(matrix, axis=-2, keepdims=True)))
    return matrix, sign


def _spread(values: Floats, axis: int) -> Floats:
    """Return values from 0 at the least to 1 at the greatest; 0 where all are alike."""
    above = values - values.min(axis, keepdims=True)
    span = above.max(axis, keepdims=True)
    alike = span <= 1e-12 * np.abs(values).max(axis, keepdims=True)
    return np.where(alike, 0.0, ratio(above, span))
