"""How much of each class there is."""

from typing import NamedTuple


class Total(NamedTuple):
    """The sum of some cases' weights, and of their squares."""

    weight_sum: float
    squared_weight_sum: float

    @property
    def size(self) -> float:
        """The number of equally weighted cases that would tell as much (Kish, 1965)."""
        total, squared = self
        return total * (total / squared) if squared else 0.0


class Totals(NamedTuple):
    attacks: Total
    benign: Total

    @property
    def fewest(self) -> float:
        return min(self.attacks.size, self.benign.size)
