"""The stratified, paired bootstrap.

It is the Bayesian bootstrap (Rubin, 1981): each case gets a random exponential weight, so all the
cases of one pattern get one gamma weight and the cost does not grow with their number. Half a case
is added to each cell of each confusion matrix (Jeffreys' prior), so an empty cell still varies.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from detectrank.methods.metrics import Confusion, ratio
from detectrank.methods.patterns import known, sampled_classes, totals
from detectrank.model.arrays import Floats
from detectrank.model.patterns import ATTACK, BENIGN, STRAY, Patterns

_BATCH = 40
_MOST_DRAWN_ROWS = 3000
_ROWS, _PRIOR, _GROUPS, _WIDENING, _STRAYS = range(5)


@dataclass(frozen=True)
class Plan:
    """How many replicates to draw, and from which stream of random numbers."""

    replicates: int = 1000
    seed: tuple[int, ...] = (0,)

    def branch(self, number: int) -> "Plan":
        """Return a plan whose draws are independent of this one's."""
        return replace(self, seed=(*self.seed, number + 1))

    def generator(self, purpose: int = 0) -> np.random.Generator:
        return np.random.default_rng((*self.seed, 0, purpose + 1))


def resample(patterns: Patterns, plan: Plan) -> Confusion:
    """Return each column's counts in each replicate. Columns that are alike stay alike."""
    numbers: dict[bytes, int] = {}
    copies = [numbers.setdefault(flags.tobytes(), len(numbers)) for flags in patterns.flags.T]
    flags = patterns.flags[:, np.unique(copies, return_index=True)[1]]
    cells = np.hstack([flags, ~flags]).astype(float)
    prior = plan.generator(_PRIOR).standard_gamma(0.5, (2, plan.replicates, cells.shape[1]))
    counts = []
    for kind, total in zip((ATTACK, BENIGN), totals(patterns), strict=True):
        draws = _cell_draws(patterns, kind, cells, plan)
        draws += prior[kind] * (total.squares / total.mass if total.mass else 1)
        flagged, passed = np.split(draws, 2, axis=1)
        if patterns.knows_tn:
            rate = widened(flagged / (flagged + passed), patterns, plan).clip(0, 1)
            counts += [rate * total.mass, (1 - rate) * total.mass]
        else:  # the key lists what was found, so how many cases each class has is luck too
            can_occur = kind == BENIGN or total.mass > 0
            counts += [widened(c, patterns, plan).clip(0) * can_occur for c in (flagged, passed)]
    tp, fn, fp, tn = counts
    if (is_stray := patterns.kind == STRAY).any():
        shape = plan.replicates, is_stray.sum()
        strays = plan.generator(_STRAYS).standard_gamma(patterns.mass[is_stray], shape)
        fp += strays @ flags[is_stray]
    return known(patterns, *(each[:, copies] for each in (tp, fp, fn, tn)))


def row_weights(patterns: Patterns, plan: Plan) -> Iterator[Floats]:
    """Yield each row's mass in each replicate, a batch of replicates at a time."""
    sizes = [min(_BATCH, plan.replicates - start) for start in range(0, plan.replicates, _BATCH)]
    if patterns.groups is not None:
        generator = plan.generator(_GROUPS)
        for size in sizes:
            yield generator.standard_exponential((size, patterns.groups.shape[0])) @ patterns.groups
        return
    generator = plan.generator(_ROWS)
    scale = np.nan_to_num(ratio(patterns.squares, patterns.mass))
    shape = np.nan_to_num(ratio(patterns.mass, scale)).round(9)
    for size in sizes:
        weights = generator.standard_gamma(shape, (size, len(shape)))
        weights *= scale
        yield weights


def widened(draws: Floats, patterns: Patterns, plan: Plan) -> Floats:
    """Return draws from groups spread as Student's t: few groups understate their own variance."""
    if patterns.groups is None:
        return draws
    groups = max(group_count(patterns), 2)
    stretch = np.sqrt((groups + 1) / plan.generator(_WIDENING).chisquare(groups - 1, len(draws)))
    centre = np.median(draws, axis=0)
    wider: Floats = centre + (draws - centre) * stretch[:, None]
    return wider


def group_count(patterns: Patterns) -> float:
    """Return how many equally large groups the class with fewer of them amounts to."""
    return min(float(mass.sum() ** 2 / (mass**2).sum()) for mass in _by_group(patterns))


def largest_group(patterns: Patterns) -> float:
    """Return the greatest share of a class that one group holds."""
    return max(float(mass.max() / mass.sum()) for mass in _by_group(patterns))


def _by_group(patterns: Patterns) -> Iterator[Floats]:
    for kind in sampled_classes(patterns):
        yield patterns.groups @ (patterns.kind == kind).astype(float)


def _cell_draws(patterns: Patterns, kind: int, cells: Floats, plan: Plan) -> Floats:
    """Return the mass of one class in each cell, in each replicate."""
    rows = patterns.kind == kind
    cells = cells[rows]
    if patterns.groups is not None:
        from scipy.sparse import csr_array

        by_cell = replace(patterns, groups=csr_array(patterns.groups[:, rows] @ cells))
        return np.vstack(list(row_weights(by_cell, plan)))
    own = replace(patterns, mass=patterns.mass[rows], squares=patterns.squares[rows])
    if len(cells) > _MOST_DRAWN_ROWS:
        return _limit_draws(own, cells, plan.branch(kind))
    return np.vstack([weights @ cells for weights in row_weights(own, plan.branch(kind))])


def _limit_draws(patterns: Patterns, cells: Floats, plan: Plan) -> Floats:
    """Draw the cells' sums directly, where each is a sum of very many rows.

    They get their exact covariance, and their gamma shape by Wilson and Hilferty's (1931) cube.
    """
    mean = patterns.mass @ cells
    covariance = (cells.T * patterns.squares) @ cells
    values, vectors = np.linalg.eigh(covariance)
    root = vectors * np.sqrt(values.clip(0)) @ vectors.T
    deviation = plan.generator(_ROWS).standard_normal((plan.replicates, len(mean))) @ root
    base = 1 - ratio(covariance.diagonal(), 9 * mean**2) + ratio(deviation, 3 * mean)
    draws: Floats = mean * np.nan_to_num(base).clip(0) ** 3
    return draws
