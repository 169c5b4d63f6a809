"""What a setting is tuned for."""

from dataclasses import dataclass, replace

import numpy as np

from detectrank.methods.cost import Costs, without_tool
from detectrank.methods.metrics import Confusion, ratio
from detectrank.model.arrays import Bools, Floats

_ROUNDING = 1e-12
BUDGET = "max-false-alarms"
# A day counts as so many chances to raise a false alarm that the binomial bound is Poisson's.
CHANCES_PER_DAY = 1e7


@dataclass(frozen=True)
class Objective:
    """Least cost, a target for one rate, or the greatest value of a metric."""

    name: str  # cost, max-fpr, min-recall, max-false-alarms (a day), or the metric
    base_rate: float | None
    target: float = 0.0
    costs: Costs | None = None
    days: float | None = None  # that the counts cover, where they are of incidents

    @property
    def has_target(self) -> bool:
        return self.name in ("max-fpr", "min-recall", BUDGET)

    @property
    def limits_misses(self) -> bool:
        return self.name == "min-recall"

    @property
    def limit(self) -> float:
        """The highest error rate that the target admits."""
        return 1 - self.target if self.limits_misses else self.target / self.unit

    @property
    def unit(self) -> float:
        """How many chances to err the target is stated for."""
        return CHANCES_PER_DAY if self.name == BUDGET else 1

    @property
    def chances(self) -> float | None:
        """How many chances to raise a false alarm the counts cover, if a budget limits those."""
        return self.days * CHANCES_PER_DAY if self.days and self.name == BUDGET else None

    def priced(self, price: float | Floats) -> "Objective":
        """Return the objective for a tool of this price, or for columns with these prices."""
        return replace(self, costs=self.costs and replace(self.costs, price=price))

    def without_tool(self, counts: Confusion) -> Confusion:
        """Return the counts of using no tool. Of one scan, flagging everything is no option."""
        ends = without_tool(counts)
        return ends[:1] if self.costs and self.base_rate is None else ends

    def with_limit(self, limit: float) -> "Objective":
        return replace(self, target=1 - limit if self.limits_misses else limit * self.unit)

    def error_rate(self, counts: Confusion) -> Floats:
        """Return the rate that the target limits: of misses, or of false alarms."""
        if self.chances:
            return counts.false_alarms / self.chances
        return ratio(counts.fn, counts.tp + counts.fn) if self.limits_misses else counts.fpr

    def score(self, counts: Confusion) -> Floats:
        """Return the figure that is to be as high as it can be, whether a target is met or not."""
        return np.nan_to_num(self._criteria(counts)[0])

    def met(self, counts: Confusion) -> Bools:
        """Tell which settings meet the target. One that catches nothing meets none."""
        if not self.has_target:
            return np.ones(counts.tp.shape, dtype=bool)
        return self.is_within(counts) & (self.limits_misses | (counts.tp > 0))

    def is_within(self, counts: Confusion) -> Bools:
        """Tell which counts keep the limited rate within the target."""
        if self.limits_misses:
            return counts.recall >= self.target * (1 - _ROUNDING)
        return self.error_rate(counts) <= self.limit * (1 + _ROUNDING)

    def merit(self, counts: Confusion) -> Floats:
        """Return numbers that order settings. Of two as good, the one better otherwise wins."""
        first, second = (np.nan_to_num(each, nan=-1.0) for each in self._criteria(counts))
        met = self.met(counts)
        # Short of the target, nearer is better: that decides only in folds where none meets it.
        first = np.where(met, first, second)
        best = np.where(met == met.max(-1, keepdims=True), first, -np.inf)
        top = best.max(-1, keepdims=True)
        return np.where(best >= top - _ROUNDING * abs(top), second, -np.inf)

    def _criteria(self, counts: Confusion) -> tuple[Floats, Floats]:
        """Return what is to be as high as it can be, and what settles a tie."""
        # A rate and a count cannot be compared: where any rate is unknown, all are counted.
        quiet = -np.where(np.isnan(counts.fpr).any(-1, keepdims=True), counts.fp, counts.fpr)
        if counts.alarms is not None:
            quiet = -counts.alarms
        if self.costs:
            return -self.costs.of(counts), quiet
        if self.name in ("max-fpr", BUDGET):
            return counts.recall, quiet
        if self.name == "min-recall":
            return quiet, counts.recall
        return counts.at(self.base_rate).metric(self.name), quiet
