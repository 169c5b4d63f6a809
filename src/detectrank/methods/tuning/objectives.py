"""What a setting is tuned for."""

from dataclasses import dataclass, replace

import numpy as np

from detectrank.methods.cost import Costs
from detectrank.methods.metrics import Confusion, ratio
from detectrank.model.arrays import Bools, Floats

_ROUNDING = 1e-12


@dataclass(frozen=True)
class Objective:
    """Least cost, a target for one rate, or the greatest value of a metric."""

    name: str  # cost, max-fpr, min-recall, or the metric
    base_rate: float | None
    target: float = 0.0
    costs: Costs | None = None

    @property
    def has_target(self) -> bool:
        return self.name in ("max-fpr", "min-recall")

    @property
    def limits_misses(self) -> bool:
        return self.name == "min-recall"

    @property
    def limit(self) -> float:
        """The highest error rate that the target admits."""
        return 1 - self.target if self.limits_misses else self.target

    def with_limit(self, limit: float) -> "Objective":
        return replace(self, target=1 - limit if self.limits_misses else limit)

    def error_rate(self, counts: Confusion) -> Floats:
        """Return the rate that the target limits: of misses, or of false alarms."""
        return ratio(counts.fn, counts.tp + counts.fn) if self.limits_misses else counts.fpr

    def score(self, counts: Confusion) -> Floats:
        """Return the figure that is to be as high as it can be, whether a target is met or not."""
        return np.nan_to_num(self._goods(counts)[0])

    def met(self, counts: Confusion) -> Bools:
        """Tell which settings meet the target. One that catches nothing meets none."""
        if self.name == "max-fpr":
            return (counts.fpr <= self.target * (1 + _ROUNDING)) & (counts.tp > 0)
        if self.name == "min-recall":
            return counts.recall >= self.target * (1 - _ROUNDING)
        return np.ones(counts.tp.shape, dtype=bool)

    def merit(self, counts: Confusion) -> Floats:
        """Return numbers that order settings. Of two as good, the one better otherwise wins."""
        first, second = (np.nan_to_num(each, nan=-1.0) for each in self._goods(counts))
        met = self.met(counts)
        # Short of the target, nearer is better: that decides only in folds where none meets it.
        first = np.where(met, first, second)
        best = np.where(met == met.max(-1, keepdims=True), first, -np.inf)
        top = best.max(-1, keepdims=True)
        return np.where(best >= top - _ROUNDING * abs(top), second, -np.inf)

    def _goods(self, counts: Confusion) -> tuple[Floats, Floats]:
        # A rate and a count cannot be compared: where any rate is unknown, all are counted.
        quiet = -np.where(np.isnan(counts.fpr).any(-1, keepdims=True), counts.fp, counts.fpr)
        if self.costs:
            return -self.costs.of(counts), quiet
        if self.name == "max-fpr":
            return counts.recall, quiet
        if self.name == "min-recall":
            return quiet, counts.recall
        return counts.at(self.base_rate).metric(self.name), quiet
