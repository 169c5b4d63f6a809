"""Projecting units on a frontier, with as few programs as will do."""

from collections.abc import Callable, Iterator

import numpy as np

from detectrank.methods.dea.faces import Faces
from detectrank.methods.dea.programs import Programs
from detectrank.methods.dea.solver import Unsolved
from detectrank.methods.dea.technology import EFFICIENT, TIE, Solutions, Technology
from detectrank.model.arrays import Bools, Ints
from detectrank.progress import tell, track

_BATCH = 48  # programs in one HiGHS model


def project(technology: Technology, units: Ints, task: str, by_hull: bool = False) -> Solutions:
    """Return each unit's optimum against the frontier of these same units.

    With `by_hull`, programs are run only for the units that the faces of their hull leave open.
    """
    found = Solutions.unsolved(technology, len(units))
    pending = ~technology.scores_zero[units]

    def needed() -> Ints:
        """A unit inside the frontier is a mix of others, so no program needs it."""
        on_frontier = technology.scores(found.factors) >= EFFICIENT
        return units[pending | technology.scores_zero[units] | on_frontier]

    def try_faces(faces: Faces) -> tuple[Ints, Ints]:
        """Return the rows whose bounds the faces raise, and the face of each."""
        rows = np.flatnonzero(pending)
        if not len(faces.prices):
            return rows[:0], rows[:0]
        face, factors = faces.tightest(technology, units[rows])
        better = factors > found.factors[rows]
        rows, face = rows[better], face[better]
        found[rows], fits = faces.try_on(technology, units[rows], face, factors[better])
        pending[rows] = ~fits
        return rows, face

    if by_hull and pending.any():
        tell(task, 0, len(units))
        faces = Faces.of_hull(technology, units)
        rows, face = try_faces(faces)
        used, place = np.unique(face, return_inverse=True)
        wrong = rows[~faces[used].hold(technology, needed())[place]]
        found[wrong], pending[wrong] = Solutions.unsolved(technology, len(wrong)), True
    while len(waiting := np.flatnonzero(pending)):
        tell(task, len(units) - len(waiting), len(units))
        # Units that differ in their best prices so far are likely to find different faces.
        waiting = waiting[np.argsort(found.prices[waiting].sum(1), kind="stable")]
        batch, reference = waiting[:: -(-len(waiting) // _BATCH)], needed()
        solved = _solve(Programs.least_factors, technology, units[batch], found[batch], reference)
        found[batch], pending[batch] = solved, False
        if pending.any():
            faces = Faces.of_optima(technology, units[batch], solved)
            try_faces(faces[faces.hold(technology, reference)])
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
    """Return a batch's solutions. Where HiGHS fails or misses a target, more digits decide."""
    rows = np.arange(len(units))
    try:
        programs = Programs(technology, units)
        found, again = job(programs, start, reference), rows[programs.missed]
    except Unsolved:
        if len(units) > 1:
            for half in np.array_split(rows, 2):
                start[half] = _solve(job, technology, units[half], start[half], reference)
            return start
        found, again = start, rows
    for row in again[:, None]:
        found[row] = job(Programs(technology, units[row], precise=True), start[row], reference)
    return found


def _batches(chosen: Bools, task: str) -> Iterator[Ints]:
    rows = np.flatnonzero(chosen)
    return (rows[start : start + _BATCH] for start in track(range(0, len(rows), _BATCH), task))
