"""Faces of a frontier, and the units that each solves with no program of their own."""

import numpy as np
from msgspec import Struct

from detectrank.methods.dea.technology import CELLS_AT_ONCE, MATCHED, Solutions, Technology
from detectrank.model.arrays import Bools, Floats, Ints

_LEAST_PRICE = 1e-14  # as a share of a face's greatest: any less is rounding


class Faces(Struct, frozen=True):
    """For each face: the variables that span it, and the prices at which they cost 0."""

    basis: Ints
    prices: Floats
    across: Floats  # any vector off the face, to stand for the factor in its basis

    @classmethod
    def of_optima(cls, technology: Technology, units: Ints, solved: Solutions) -> "Faces":
        return cls(solved.basis, solved.prices, technology.radial[units])

    @classmethod
    def of_hull(cls, technology: Technology, units: Ints) -> "Faces":
        """Return the faces that Qhull finds, if it can.

        The units and the slacks span a cone. Its faces are those of its cut with a plane.
        """
        from scipy.spatial import ConvexHull, QhullError

        slacks = len(technology.points) + np.flatnonzero(~technology.is_convexity)
        variables = np.append(units, slacks)
        rays = technology.variables[variables]
        plane = _crossing_every_ray(technology, rays)
        cut = rays / (rays @ plane)[:, None]
        kept = np.arange(technology.width) != plane.argmax()
        extent = np.ptp(cut[:, kept], axis=0)
        try:
            hull = ConvexHull(cut[:, kept] / extent)
        except QhullError:
            return cls(np.empty((0, technology.width), np.int64), rays[:0], rays[:0])
        prices = -hull.equations[:, -1:] * plane
        prices[:, kept] -= hull.equations[:, :-1] / extent
        prices[np.abs(prices) < _LEAST_PRICE * np.abs(prices).max(1, keepdims=True)] = 0
        prices = np.where(technology.is_convexity, prices, prices.clip(0))
        basis = np.insert(variables[hull.simplices], 0, technology.zero_variable, axis=1)
        bounding = technology.radial[units].max(0) @ prices.T > 0
        return cls(basis, prices, prices)[bounding]

    def __getitem__(self, rows: Ints | Bools) -> "Faces":
        return Faces(self.basis[rows], self.prices[rows], self.across[rows])

    def hold(self, technology: Technology, reference: Ints) -> Bools:
        """Tell for each face that no unit of `reference` lies beyond it."""
        holds: Bools = technology.reduced_costs(self.prices, reference).min(1) > -MATCHED
        return holds

    def tightest(self, technology: Technology, units: Ints) -> tuple[Ints, Floats]:
        """Return for each unit the face that bounds its factor best, and that bound."""
        radial, fixed = technology.radial[units], -technology.fixed[units]
        prices = np.ascontiguousarray(self.prices.T)
        face, step = np.empty(len(units), np.int64), max(1, CELLS_AT_ONCE // len(self.prices))
        for start in range(0, len(units), step):
            rows = slice(start, start + step)
            face[rows] = _bounds(fixed[rows] @ prices, radial[rows] @ prices).argmax(1)
        return face, _bounds(*(np.vecdot(part, self.prices[face]) for part in (fixed, radial)))

    def try_on(
        self, technology: Technology, units: Ints, face: Ints, factors: Floats
    ) -> tuple[Solutions, Bools]:
        """Return each unit's mix on its face, and whether that is feasible.

        A feasible mix that reaches a bound is optimal.
        """
        target = technology.fixed[units] + factors[:, None] * technology.radial[units]
        used, place = np.unique(face, return_inverse=True)
        matrices = technology.variables[self.basis[used]]
        is_factor = (self.basis[used] == technology.zero_variable)[..., None]
        inverses = _inverses(np.where(is_factor, self.across[used, None], matrices))
        weights = np.einsum("uc,ucv->uv", target, inverses[place]).clip(0)
        weights *= self.basis[face] < len(technology.points)
        fits = technology.reaches(np.einsum("uv,uvc->uc", weights, matrices[place]), target)
        return Solutions(factors, self.basis[face], weights, self.prices[face]), fits


def _crossing_every_ray(technology: Technology, rays: Floats) -> Floats:
    """Return prices at which every unit and every slack costs more than 0."""
    achieved, spent = -rays @ technology.is_output, rays @ ~technology.is_output
    best_ratio = (achieved[spent > 0] / spent[spent > 0]).max()
    return np.where(technology.is_output, 0.5 / max(best_ratio, 1.0), 1.0)


def _bounds(fixed: Floats, radial: Floats) -> Floats:
    """Return a priced part over the other. A face that puts no price on the second is no bound."""
    if radial.min() > 0:
        return np.divide(fixed, radial, out=fixed)
    bounds: Floats = np.divide(fixed, radial, np.full_like(radial, -np.inf), where=radial > 0)
    return bounds


def _inverses(matrices: Floats) -> Floats:
    """Where Qhull cuts a face into simplices, some are flat. Those get no weights."""
    flat = np.linalg.det(matrices) == 0
    inverses = np.zeros_like(matrices)
    inverses[~flat] = np.linalg.inv(matrices[~flat])
    return inverses
