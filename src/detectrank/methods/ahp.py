"""The analytic hierarchy process, on a whole stack of pairwise matrices at once.

Each function takes ratios of shape (matrices, n, n).
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from detectrank.model.arrays import Floats, Ints
from detectrank.model.judgments import SCALES, Scale
from detectrank.model.panel import Priorities

_SAATY_INDEX = {1: 0.0, 2: 0.0, 3: 0.52, 4: 0.89, 5: 1.11, 6: 1.25, 7: 1.35, 8: 1.40, 9: 1.45}
_SIMULATED_CELLS = 500_000
_PAIRS_TRIED = 10
_MOST_SQUARINGS = 64
_CONVERGED = 1e-13  # the greatest relative change of a priority
_ROUNDING_ERROR = 1e-12  # in an eigenvalue
TIE_DECIMALS = 9  # figures that agree to so many places are equal


class Revision(NamedTuple):
    """For each matrix: a cell, the value that the others imply, the nearest answer, the new CI."""

    row: Ints
    column: Ints
    consistent: Floats
    suggested: Floats
    ci: Floats


def priority_vectors(ratios: Floats, method: Priorities) -> Floats:
    """Return each matrix's priorities, which sum to 1.

    They are the rows' geometric means (Crawford and Williams, 1985) or the principal eigenvector
    (Saaty, 1990).
    """
    if method == "geometric":
        return normalised(np.exp(np.einsum("mij->mi", np.log(ratios)) / ratios.shape[-1]))
    # The columns of a high power are the eigenvector (Perron). Squaring is many times faster
    # than LAPACK on small matrices, and cannot return a complex or negative vector.
    power, vectors = ratios, normalised(np.einsum("mij->mi", ratios))
    for _ in range(_MOST_SQUARINGS):
        power = power @ power
        sums = np.einsum("mij->mi", power)
        power /= np.einsum("mi->m", sums)[:, None, None]
        previous, vectors = vectors, normalised(sums)
        if (np.abs(vectors - previous) <= _CONVERGED * vectors).all():
            break
    return vectors


def normalised(rows: Floats) -> Floats:
    shares: Floats = rows / np.einsum("mi->m", rows)[:, None]
    return shares


def consistency_index(ratios: Floats, vectors: Floats) -> Floats:
    """Return (lambda - n) / (n - 1), with lambda the sum of column sums times priorities.

    For the eigenvector, that lambda is the eigenvalue.
    """
    size = ratios.shape[-1]
    excess = np.einsum("mij,mj->m", ratios, vectors) - size
    return np.where((excess > _ROUNDING_ERROR) & (size > 2), excess / max(size - 1, 1), 0.0)


def consistency_ratio(index: Floats, random: float) -> Floats:
    """Return CI / RI. Two criteria cannot be inconsistent: their RI is 0, and so is their CR."""
    return index / (random or 1.0)


def random_index(size: int) -> float:
    """Return Saaty's (2003) random index, simulated by his definition past nine criteria."""
    if size in _SAATY_INDEX:
        return _SAATY_INDEX[size]
    return matched_random_index(size, "1-9", "eigenvector")


@cache
def matched_random_index(size: int, scale: Scale, method: Priorities) -> float:
    """Return the mean CI of seeded random answers on this scale, to two decimals."""
    rows, columns = np.triu_indices(size, 1)
    ratios = np.ones((_SIMULATED_CELLS // size**2, size, size))
    answers = np.random.default_rng(0).choice(_answers(scale), (len(ratios), len(rows)))
    ratios[:, rows, columns], ratios[:, columns, rows] = answers, 1 / answers
    return round(float(consistency_index(ratios, priority_vectors(ratios, method)).mean()), 2)


def completed(ratios: Floats) -> Floats:
    """Return the matrices with each NaN replaced by its logarithmic least-squares estimate.

    The known pairs must connect all criteria (Bozóki, Fülöp and Rónyai, 2010).
    """
    known = ~np.isnan(ratios)
    if known.all():
        return ratios
    laplacian = np.eye(ratios.shape[-1]) * known.sum(-1, keepdims=True) - known
    # Adding 1 throughout fixes the free constant: the logarithms then sum to 0.
    logs = np.linalg.solve(laplacian + 1, np.nansum(np.log(ratios), -1, keepdims=True))
    return np.where(known, ratios, np.exp(logs - logs.mT))


def best_revision(
    ratios: Floats, names: Sequence[str], scale: Scale, method: Priorities
) -> Revision:
    """Return the change of one given answer that lowers each matrix's CI the most.

    The answers with the largest residuals are each moved to the geometric mean of the indirect
    comparisons. Ties go by `names`, so that the order of the criteria does not matter.
    """
    size, each = len(names), np.arange(len(ratios))
    rows, columns = np.argsort(names)[np.array(np.triu_indices(size, 1))]
    logs = np.log(completed(ratios))
    means = logs.mean(-1)
    residuals = logs[:, rows, columns] - (means[:, rows] - means[:, columns])
    answers = _answers(scale)
    tried = []
    for pair in np.argsort(-np.abs(residuals).round(TIE_DECIMALS), kind="stable").T[:_PAIRS_TRIED]:
        row, column = rows[pair], columns[pair]
        implied = logs[each, row, column] - residuals[each, pair] * size / (size - 2)
        nearest = answers[np.abs(implied[:, None] - np.log(answers)).round(TIE_DECIMALS).argmin(-1)]
        changed = ratios.copy()
        changed[each, row, column], changed[each, column, row] = nearest, 1 / nearest
        changed = completed(changed)
        index = consistency_index(changed, priority_vectors(changed, method))
        index[np.isnan(ratios[each, row, column])] = np.inf
        tried.append(Revision(row, column, np.exp(implied), nearest, index))
    best = np.round([change.ci for change in tried], TIE_DECIMALS).argmin(0)
    return Revision(*(np.array(field)[best, each] for field in zip(*tried, strict=True)))


def _answers(scale: Scale) -> Floats:
    """Return every ratio that the scale can express, the mildest first."""
    return np.array([1, *(ratio**sign for ratio in SCALES[scale][1:] for sign in (1, -1))], float)
