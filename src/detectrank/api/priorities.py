"""Priorities and consistency for many pairwise matrices at once."""

from dataclasses import dataclass

import numpy as np

from detectrank.api.argument_types import type_checked
from detectrank.errors import InputError
from detectrank.methods import ahp
from detectrank.model.arguments import Array
from detectrank.model.arrays import Floats
from detectrank.model.panel import Priorities
from detectrank.readers.panel.ratios import array_ratios


@dataclass(frozen=True, eq=False)
class Prioritised:
    """A row of `weights`, a consistency index and a consistency ratio for each matrix."""

    weights: Floats
    ci: Floats
    cr: Floats


@type_checked
def priorities(matrices: Array, *, method: Priorities = "geometric") -> Prioritised:
    """Return the priorities and consistency of complete pairwise matrices.

    Nothing is rejected or pooled: `weights` does that.

    Parameters
    ----------
    matrices
        Ratios of shape (count, n, n). One of shape (n, n) gives one vector and plain numbers.
    method
        The rows' geometric means, or the principal eigenvector.

    Examples
    --------
    >>> detectrank.priorities([[1, 3], [1 / 3, 1]]).weights
    array([0.75, 0.25])
    """
    ratios = array_ratios(matrices, "the matrix")
    if np.isnan(ratios).any():
        raise InputError("a pair is missing", "Use weights(..., fill_missing=True) to estimate it")
    vectors = ahp.priority_vectors(ratios, method)
    index = ahp.consistency_index(ratios, vectors)
    found = vectors, index, ahp.consistency_ratio(index, ahp.random_index(ratios.shape[-1]))
    single = len(ratios) == 1 and np.asarray(matrices).ndim == 2
    return Prioritised(*(each[0] if single else each for each in found))
