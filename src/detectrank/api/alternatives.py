"""`score_alternatives`: the ranking methods on any decision matrix."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from detectrank.api.argument_types import type_checked
from detectrank.errors import InputError
from detectrank.methods import mcdm
from detectrank.model.arguments import Array
from detectrank.model.arrays import Floats


@type_checked
def score_alternatives(
    matrix: Array,
    weights: Array,
    directions: Sequence[Literal["min", "max"]],
    method: mcdm.Method = "wsm",
    normalisation: mcdm.Normalisation | None = None,
) -> Floats:
    """Return the score of each alternative. The highest is best, but for VIKOR the lowest.

    Parameters
    ----------
    matrix
        A row for each alternative and a column for each criterion.
    weights
        A weight for each column. They need not sum to 1.
    directions
        For each column, "max" if more is better and "min" if less is.
    method
        The weighted sum, the weighted product, TOPSIS or VIKOR.
    normalisation
        How to scale the columns, if not as the method usually does.

    Examples
    --------
    >>> detectrank.score_alternatives([[0.9, 0.5], [0.6, 0.7]], [3, 1], ["max", "max"])
    array([0.8  , 0.625])
    """
    values, shares = _numbers("matrix", matrix), _numbers("weights", weights)
    if not values.shape[1:] == shares.shape == (len(directions),) or not np.isfinite(values).all():
        cause = "the matrix is not finite, or its columns, weights and directions differ in number"
        raise InputError(cause, "Give a row of numbers for each alternative")
    if not (shares >= 0).all() or not 0 < shares.sum() < np.inf:
        raise InputError("a weight is negative, or all are 0", "Give weights of 0 or more")
    if (method == "wpm" or normalisation == "sum") and (values <= 0).any():
        raise InputError("products and shares need values above 0", "Choose another method")
    return mcdm.scores(values, shares, method, np.array(directions) == "max", normalisation)


def _numbers(name: str, given: Array) -> Floats:
    try:
        return np.asarray(given, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is ragged or not all numbers", "Give an array of them") from error
