"""Scores, tiers, peers and targets for tables of inputs and outputs, a row for each unit."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from detectrank.methods.dea.projection import project, project_excluding_self, with_most_slack
from detectrank.methods.dea.technology import EFFICIENT, Solutions, Technology
from detectrank.methods.dea.tiers import frontier, place, stratify
from detectrank.model.arrays import Floats, Ints

_NEGLIGIBLE = 1e-7  # a slack or a change, as a share of the figure
_NEGLIGIBLE_PART = _NEGLIGIBLE / 100  # a peer's, as a share of the target


@dataclass(frozen=True)
class Model:
    """Which program rates a table whose first `inputs` columns are inputs and the rest outputs."""

    inputs: int
    variable: bool
    by_input: bool
    most_tiers: float = np.inf

    def technology(self, figures: Floats) -> Technology:
        inputs, outputs = np.hsplit(figures, [self.inputs])
        return Technology.of(inputs, outputs, self.variable, self.by_input)


@dataclass(frozen=True)
class Projection:
    """For each unit, figures to aim at, and the rows of the peers whose weighted mix shows how."""

    scores: Floats
    targets: Floats
    peers: Ints
    weights: Floats  # 0 where `peers` holds no peer


@dataclass(frozen=True)
class Rating:
    best: Projection  # on the frontier, with no slack left
    slacks: Floats
    tiers: Ints
    # By a change in proportion alone. It is meaningless in tier 1 or at a score of 0.
    next_tier: Projection
    super_efficiency: Floats  # infinite where the program is infeasible
    constant_scores: Floats
    variable_scores: Floats
    weight_sums: Floats  # the sum of weights under constant returns: below 1, returns increase


@contextmanager
def _one_thread() -> Iterator[None]:
    """The products here are small and many: on a busy machine, threads make them far slower."""
    with threadpool_limits(1, "blas"):
        yield


@_one_thread()
def score(figures: Floats, model: Model) -> Floats:
    """Return the radial scores alone: θ, or 1/φ."""
    distinct, copy_of = np.unique(figures, axis=0, return_inverse=True)
    technology = model.technology(distinct)
    return _scores(technology, project(technology, np.arange(len(distinct)), "Scoring"))[copy_of]


@_one_thread()
def rate(figures: Floats, model: Model) -> Rating:
    """Return everything about each unit. The rows are sorted, so their order changes nothing."""
    distinct, first_row, copy_of, copies = np.unique(
        figures, axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    units = np.arange(len(distinct))
    technology = model.technology(distinct)
    solved = project(technology, units, "Scoring")
    tiers, to_tier_above = stratify(technology, solved, model.most_tiers)
    best = with_most_slack(technology, units, solved, frontier(technology, tiers, 1))

    # Andersen and Petersen (1993). Leaving a unit out matters only if it is efficient and unique.
    super_efficiency = _scores(technology, solved)
    extreme = np.flatnonzero((tiers == 1) & (copies == 1))
    without_self = project_excluding_self(technology, extreme, units, "Ranking the efficient units")
    super_efficiency[extreme] = _super_efficiency(technology, without_self)

    other = replace(model, variable=not model.variable).technology(distinct)
    other_returns = project(other, units, "Scoring the units' scale")
    projection, slacks = _full_projection(technology, distinct, units, best)
    next_tier = _radial_projection(technology, distinct, units, to_tier_above)
    scale = _scale(model, technology, solved, other_returns)

    def for_each_row(each: Projection) -> Projection:
        scores, targets, peers, weights = (field[copy_of] for field in vars(each).values())
        rows = np.where(
            peers == copy_of[:, None], np.arange(len(figures))[:, None], first_row[peers]
        )
        return Projection(scores, targets, rows, weights)

    return Rating(
        for_each_row(projection),
        slacks[copy_of],
        tiers[copy_of],
        for_each_row(next_tier),
        *(each[copy_of] for each in (super_efficiency, *scale)),
    )


@_one_thread()
def rate_new(figures: Floats, tiers: Ints, new: Floats, model: Model) -> Rating:
    """Return how each `new` unit stands against the table alone. Their rows follow the table's."""
    both = np.vstack([figures, new])
    known, units = np.split(np.arange(len(both)), [len(figures)])
    technology = model.technology(both)
    reference = frontier(technology, tiers, 1)
    solved = project_excluding_self(technology, units, reference, "Scoring new units")
    new_tiers, to_tier_above = place(technology, tiers, solved, model.most_tiers)
    super_efficiency = _super_efficiency(technology, solved)

    # Past the frontier, a unit stands as it would in the table: on it, and its own peer.
    beyond = technology.scores(solved.factors) > 1
    solved[beyond] = Solutions.unsolved(technology, beyond.sum())
    solved.factors[beyond] = 1 if model.by_input else -1
    best = with_most_slack(technology, units, solved, reference)

    other = replace(model, variable=not model.variable).technology(both)
    other_returns = project_excluding_self(other, units, known, "Scoring the new units' scale")
    return Rating(
        *_full_projection(technology, both, units, best),
        new_tiers,
        _radial_projection(technology, both, units, to_tier_above),
        super_efficiency,
        *_scale(model, technology, solved, other_returns),
    )


def _scores(technology: Technology, solved: Solutions) -> Floats:
    scores = technology.scores(solved.factors)
    return np.where(scores >= EFFICIENT, 1.0, np.abs(scores))


def _super_efficiency(technology: Technology, solved: Solutions) -> Floats:
    scores = technology.scores(solved.factors)
    return np.where(scores > 1 / EFFICIENT, scores, _scores(technology, solved))


def _scale(
    model: Model, technology: Technology, solved: Solutions, other_returns: Solutions
) -> tuple[Floats, Floats, Floats]:
    constant, variable = (other_returns, solved) if model.variable else (solved, other_returns)
    return _scores(technology, constant), _scores(technology, variable), constant.weights.sum(1)


def _radial_projection(
    technology: Technology, figures: Floats, units: Ints, solved: Solutions
) -> Projection:
    columns = figures.shape[1]
    factors = np.where(np.isfinite(solved.factors), np.abs(solved.factors), 1)
    factors[np.abs(factors - 1) < _NEGLIGIBLE] = 1
    moves = technology.radial[units, :columns] > 0
    targets = figures[units] * np.where(moves, factors[:, None], 1)
    peers = np.where(solved.weights > 0, solved.basis, 0)
    parts = solved.weights[..., None] * figures[peers]
    # Rounding leaves weights such as 1e-17, which would pass for a slack where a target is 0.
    least = figures.min(0, where=figures > 0, initial=np.inf)
    matters = (parts > _NEGLIGIBLE_PART * np.where(targets > 0, targets, least)[:, None]).any(2)
    return Projection(_scores(technology, solved), targets, peers, solved.weights * matters)


def _full_projection(
    technology: Technology, figures: Floats, units: Ints, solved: Solutions
) -> tuple[Projection, Floats]:
    """Return the projections with their slacks taken up, and the slacks."""
    projection = _radial_projection(technology, figures, units, solved)
    mix = np.einsum("up,upc->uc", projection.weights, figures[projection.peers])
    better = np.where(technology.is_input[: figures.shape[1]], -1, 1)
    slacks = better * (mix - projection.targets)
    slacks[slacks <= _NEGLIGIBLE * projection.targets] = 0
    targets = np.where(slacks > 0, mix, projection.targets)

    efficient = (projection.scores == 1) & ~slacks.any(1)
    targets[efficient] = figures[units[efficient]]
    projection.peers[efficient] = units[efficient, None]
    projection.weights[efficient] = np.arange(technology.width) == 0
    return replace(projection, targets=targets), slacks
