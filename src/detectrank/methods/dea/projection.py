"""Projecting units on a frontier, with as few programs as will do."""

from collections.abc import Callable, Iterator

import numpy as np

from detectrank.methods.dea.programs import Programs
from detectrank.methods.dea.solver import TOLERANCE, Unsolved
from detectrank.methods.dea.technology import EFFICIENT, TIE, Solutions, Technology
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.progress import tell, track

_BATCH = 48  # programs in one HiGHS model
_FEASIBLE = TOLERANCE / 10  # the greatest excess over a target, as a share of it


def project(technology: Technology, units: Ints, task: str) -> Solutions:
    """Return each unit's optimum against the frontier of these same units."""
    found = Solutions.unsolved(technology, len(units))
    pending = ~technology.scores_zero[units]
    needed = np.ones(len(units), bool)
    while len(waiting := np.flatnonzero(pending)):
        tell(task, len(units) - len(waiting), len(units))
        # Units that differ in their best prices so far are likely to find different faces.
        waiting = waiting[np.argsort(found.prices[waiting].sum(1), kind="stable")]
        batch = waiting[:: -(-len(waiting) // _BATCH)]
        reference = units[needed]
        solved = _solve(Programs.least_factors, technology, units[batch], found[batch], reference)
        found[batch], pending[batch] = solved, False
        rest = np.flatnonzero(pending)
        is_face = technology.reduced_costs(solved.prices, reference).min(1) > -TOLERANCE
        if len(rest) and is_face.any():
            better, tried, fits = _try_known_bases(
                technology, units[batch][is_face], solved[is_face], units[rest], found.factors[rest]
            )
            found[rest[better]], pending[rest[better]] = tried, ~fits
        # A unit inside the frontier is a mix of others, so no program needs it.
        on_frontier = technology.scores(found.factors) >= EFFICIENT
        needed = pending | technology.scores_zero[units] | on_frontier
    return found


def project_excluding_self(
    technology: Technology, units: Ints, reference: Ints, task: str
) -> Solutions:
    """Return each unit's optimum against the frontier of `reference` without the unit itself."""
    found = Solutions.unsolved(technology, len(units))
    for batch in _batches(~technology.scores_zero[units], task):
        found[batch] = _solve(
            Programs.least_factors_excluding_self, technology, units[batch], found[batch], reference
        )
    return found


def with_most_slack(
    technology: Technology, units: Ints, solved: Solutions, reference: Ints
) -> Solutions:
    """Return the second phase: of the weights that reach each factor, those with most slack.

    Only variables with a reduced cost of 0 can be part of a unit's optimum. Where those are just
    its basis, the optimum is unique and needs no second program.
    """
    found = solved[np.arange(len(units))]
    tied = np.zeros(len(units), bool)
    slacks = len(technology.points) + np.flatnonzero(~technology.is_convexity)
    for batch in _batches(~tied, "Looking for slack"):
        virtual = np.abs(solved.prices[batch] * technology.points[units[batch]])
        free = virtual[:, ~technology.is_convexity] <= TIE * virtual.sum(1, keepdims=True)
        at_zero_cost = np.hstack(
            [technology.reduced_costs(solved.prices[batch], reference) <= TIE, free]
        )
        rows, places = np.nonzero(at_zero_cost)
        variables = np.append(reference, slacks)[places]
        tied[batch[rows[(solved.basis[batch[rows]] != variables[:, None]).all(1)]]] = True
    for batch in _batches(tied, "Measuring slack"):
        found[batch] = _solve(
            Programs.most_slack, technology, units[batch], solved[batch], reference
        )
    return found


def _solve(
    job: Callable[[Programs, Solutions, Ints], Solutions],
    technology: Technology,
    units: Ints,
    start: Solutions,
    reference: Ints,
) -> Solutions:
    """Return a batch's solutions. Programs that fail together often succeed singly."""
    try:
        return job(Programs(technology, units), start, reference)
    except Unsolved:
        for row in np.arange(len(units))[:, None]:
            start[row] = job(Programs(technology, units[row]), start[row], reference)
        return start


def _batches(chosen: Bools, task: str) -> Iterator[Ints]:
    rows = np.flatnonzero(chosen)
    return (rows[start : start + _BATCH] for start in track(range(0, len(rows), _BATCH), task))


def _try_known_bases(
    technology: Technology, face_units: Ints, faces: Solutions, units: Ints, bounds: Floats
) -> tuple[Bools, Solutions, Bools]:
    """Try on each unit the basis of the face that bounds its factor best.

    Returns which units' `bounds` rose, their trial solutions, and which of those are feasible: a
    feasible solution that reaches a bound is optimal.
    """
    radial, fixed = technology.radial[units], technology.fixed[units]
    virtual = radial @ faces.prices.T
    factors = np.divide(
        fixed @ -faces.prices.T, virtual, np.full_like(virtual, -np.inf), where=virtual > 0
    )
    face, factors = factors.argmax(1), factors.max(1)
    better = factors > bounds
    face, factors = face[better], factors[better]
    target = fixed[better] + factors[:, None] * radial[better]

    matrices = technology.variables[faces.basis]
    is_factor = (faces.basis == technology.zero_variable)[..., None]
    inverses = np.linalg.inv(np.where(is_factor, technology.radial[face_units, None], matrices))
    weights = np.einsum("uc,ucv->uv", target, inverses[face]).clip(0)
    weights *= faces.basis[face] < len(technology.points)
    excess = np.einsum("uv,uvc->uc", weights, matrices[face]) - target
    excess = np.where(technology.is_convexity, np.abs(excess), excess)
    fits = (excess <= _FEASIBLE * np.abs(target)).all(1)
    return better, Solutions(factors, faces.basis[face], weights, faces.prices[face]), fits
