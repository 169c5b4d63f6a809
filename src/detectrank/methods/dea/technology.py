"""The units as points, in the one form that serves all four models."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import Struct

from detectrank.model.arrays import Bools, Floats, Ints

EFFICIENT = 1 - 1e-6  # the least score that counts as 1
MATCHED = 1e-12  # the greatest share by which a mix may miss a target
TIE = 1e-7  # the greatest reduced cost that counts as 0
_LEAST_EXPANSION = 1e-12  # the least φ that is not 0
CELLS_AT_ONCE = 1 << 15  # of units by prices: they fit the processor's cache
_FEWEST_ROWS = 8  # of prices at once, for a fast product
_TINY = 1e-300  # keeps a divisor above 0


class Technology(Struct, frozen=True, dict=True):
    """Inputs and negated outputs, so that less is better in every column.

    A unit's program finds the least factor t for which some weights λ ≥ 0 give

        λ @ points ≤ fixed + t * radial.

    With inputs as the radial part t is θ, and with outputs it is -φ (Charnes, Cooper and Rhodes,
    1978). Variable returns add a column of ones, which must be met exactly (Banker, Charnes and
    Cooper, 1984).
    """

    points: Floats
    is_input: Bools
    is_output: Bools
    by_input: bool

    @classmethod
    def of(cls, inputs: Floats, outputs: Floats, variable: bool, by_input: bool) -> "Technology":
        """Return these units with each column scaled to at most 1, which changes no score."""
        points = np.hstack([inputs, -outputs, np.ones((len(inputs), int(variable)))])
        largest = np.abs(points).max(0)
        role = np.repeat([1, -1, 0], [inputs.shape[1], outputs.shape[1], int(variable)])
        return cls(points / np.where(largest > 0, largest, 1), role > 0, role < 0, by_input)

    @property
    def width(self) -> int:
        return len(self.is_input)

    @cached_property
    def is_convexity(self) -> Bools:
        """Marks the column of ones, which is the convexity constraint."""
        return ~self.is_input & ~self.is_output

    @cached_property
    def radial(self) -> Floats:
        radial: Floats = np.abs(self.points) * (self.is_input if self.by_input else self.is_output)
        return radial

    @cached_property
    def fixed(self) -> Floats:
        return np.where(self.radial > 0, 0.0, self.points)

    @cached_property
    def scores_zero(self) -> Bools:
        """Marks the units that score 0 for having no output."""
        empty: Bools = self.points[:, self.is_output].sum(1) == 0
        return empty & ~(self.by_input & self.is_convexity.any())

    @cached_property
    def variables(self) -> Floats:
        """What a basis is made of: the points, a slack for each column, and a row of zeros."""
        return np.vstack([self.points, np.eye(self.width + 1, self.width)])

    @property
    def zero_variable(self) -> int:
        """The row of zeros, which stands in a basis for the factor or for no variable."""
        return len(self.points) + self.width

    def scores(self, factors: Floats) -> Floats:
        """Return θ or 1/φ, which is infinite where no weights can match the unit."""
        if self.by_input:
            return factors
        return np.where(
            factors < -_LEAST_EXPANSION, -1 / np.minimum(factors, -_LEAST_EXPANSION), np.inf
        )

    def reaches(self, mixes: Floats, targets: Floats) -> Bools:
        """Tell for each mix that it is as good as its target in every column."""
        excess = np.where(self.is_convexity, np.abs(mixes - targets), mixes - targets)
        return np.asarray((excess <= MATCHED * np.abs(targets)).all(1))

    def reduced_costs(self, prices: Floats, units: Ints) -> Floats:
        """Return each unit's reduced cost at each row of dual prices, scaled to -1 to 1.

        Prices at which none is negative describe a face of the frontier.
        """
        points = self.points.take(units, axis=0).T
        reduced_costs: Floats = prices @ points
        sizes, step = np.abs(points), max(_FEWEST_ROWS, CELLS_AT_ONCE // max(len(units), 1))
        for start in range(0, len(prices), step):
            magnitudes = np.abs(prices[start : start + step]) @ sizes
            magnitudes += _TINY
            reduced_costs[start : start + step] /= magnitudes
        return reduced_costs


@dataclass(frozen=True)
class Solutions:
    """For each unit: its factor, the basic variables with their weights, and the dual prices.

    `basis` indexes `Technology.variables`. Only units have weight.
    """

    factors: Floats
    basis: Ints
    weights: Floats
    prices: Floats

    @classmethod
    def unsolved(cls, technology: Technology, count: int) -> "Solutions":
        """Return the factor of a score of 0, which bounds any other from below, and no peers."""
        shape = count, technology.width
        factors = np.full(count, 0.0 if technology.by_input else -np.inf)
        return cls(
            factors, np.full(shape, technology.zero_variable), np.zeros(shape), np.zeros(shape)
        )

    def __getitem__(self, rows: Ints | Bools) -> "Solutions":
        return Solutions(*(field[rows] for field in vars(self).values()))

    def __setitem__(self, rows: Ints | Bools, other: "Solutions") -> None:
        for name, field in vars(self).items():
            field[rows] = getattr(other, name)
