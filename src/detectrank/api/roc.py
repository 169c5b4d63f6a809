"""`roc`: one detector's curve, from arrays."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Literal, cast

import numpy as np
from numpy.typing import ArrayLike

from detectrank.api import checks
from detectrank.api.argument_types import type_checked
from detectrank.errors import InputError
from detectrank.methods.inference.intervals import Interval, percentile
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import Confusion
from detectrank.methods.parallel import each
from detectrank.methods.plain_values import breakdown_of
from detectrank.methods.roc import delong, steps
from detectrank.methods.roc.ranked import Ranked, flip, rank
from detectrank.methods.roc.summary import RocSummary, summarise, totals_of
from detectrank.methods.roc.threshold_grid import grid_outcomes, resample_curve
from detectrank.model.arguments import Array, Labels
from detectrank.model.arrays import Floats
from detectrank.model.evaluation import Breakdown
from detectrank.model.events import Scores
from detectrank.readers.scores.arrays import read_arrays
from detectrank.readers.scores.labels import Labelling


@type_checked
def roc(
    labels: Array,
    scores: Array,
    *,
    weights: Array | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    lower_is_suspicious: bool = False,
    weights_are_counts: bool = False,
) -> "Curve":
    """Return the ROC curve of `scores` against `labels`.

    Parameters
    ----------
    labels
        Whether each event is an attack. Usual labels, such as 0 and 1, need no more help.
    scores
        Each event's score. It is flagged when that is at least the threshold.
    weights
        How much each event counts.
    positive
        The label, or labels, of attacks.
    negative
        The label, or labels, of benign events.
    lower_is_suspicious
        Flag an event when its score is at most the threshold.
    weights_are_counts
        Take each weight as a number of identical events, which narrows the intervals.

    Examples
    --------
    >>> curve = detectrank.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    >>> curve.auc, curve.at(0.8).metrics["recall"]
    (0.75, 0.5)
    """
    labelling = Labelling.of(positive, negative)
    # The reader checks the cells, which these types leave open.
    columns = cast("tuple[ArrayLike, ArrayLike, ArrayLike | None]", (labels, scores, weights))
    events = read_arrays(*columns, labelling, weights_are_counts)
    attacks, benign = rank(events.attack, events.scores[""], events.weights, lower_is_suspicious)
    if not attacks.total or not benign.total:
        raise InputError("the labels have only one class", "Give attacks and benign events")
    return Curve(attacks, benign, lower_is_suspicious)


@dataclass(frozen=True, repr=False, eq=False)
class Curve:
    """A detector at every threshold. Each figure is worked out when first asked for.

    The arrays run from flagging nothing to flagging everything, with a point per distinct score:
    plot `fpr` and `tpr` for ROC, `recall` and `precision` for precision-recall, and `fpr` and `fnr`
    for DET.
    """

    _attacks: Ranked
    _benign: Ranked
    lower_is_suspicious: bool

    @cached_property
    def auc(self) -> float:
        """The chance that an attack outscores a benign event, a tie counting half."""
        benign = self._benign.total
        pairs = self._sum(lambda block: steps.pairs_in_order(block, benign))
        return min(pairs / (self._attacks.total * benign), 1.0)

    @property
    def average_precision(self) -> float:
        return self._summary.average_precision

    @property
    def eer(self) -> float:
        """The equal error rate: where the false-positive rate equals the miss rate."""
        return self._summary.eer

    @property
    def auc_variance(self) -> float:
        """By DeLong's method."""
        return self._summary.auc_variance

    @type_checked
    def auc_interval(
        self,
        method: Literal["delong", "bootstrap"] = "delong",
        replicates: int = 1000,
        seed: int = 0,
    ) -> Interval:
        """Return the 95% interval. Where few events are misranked, the bootstrap's is truer."""
        curve = self._summary
        if curve.totals.fewest <= 1:
            raise InputError("too few events for an interval", "Give at least two of each class")
        if method == "bootstrap":
            plan = checks.plan_of(replicates, seed)
            draws = resample_curve(grid_outcomes(curve), curve, plan, "auc")["auc"]
            if interval := percentile(draws, self.auc):
                return interval
        return delong.interval(self.auc, curve.auc_variance, curve.totals)

    @type_checked
    def partial_auc(self, max_fpr: float, min_fpr: float = 0.0, *, mcclish: bool = False) -> float:
        """Return the area between two false-positive rates; with `mcclish`, chance is 0.5."""
        checks.check_fpr_range(min_fpr, max_fpr)
        sizes = self._attacks.total, self._benign.total
        area = self._sum(lambda block: steps.partial_area(block, *sizes, min_fpr, max_fpr))
        return steps.mcclish(area, min_fpr, max_fpr) if mcclish else area

    @type_checked
    def at(self, threshold: float, base_rate: float | None = None) -> Breakdown:
        """Return the counts and every metric at a threshold."""
        checks.check_base_rate(base_rate)
        if threshold not in (inf, -inf):
            checks.check_number("the threshold", threshold)
        counts = self._count(lambda ranked: self._rows_flagged(ranked, threshold))
        return breakdown_of(str(threshold), counts, MetricOptions(base_rate=base_rate))

    @property
    def best_threshold(self) -> float:
        """The threshold of greatest informedness."""
        threshold: float = flip(self._summary.most_informed, self.lower_is_suspicious).item()
        return threshold

    @property
    def thresholds(self) -> Floats:
        first = -np.inf if self.lower_is_suspicious else np.inf
        return np.append([first], flip(self._keys, self.lower_is_suspicious))

    @property
    def fpr(self) -> Floats:
        return self._counts.fpr

    @property
    def tpr(self) -> Floats:
        return self._counts.recall

    recall = tpr

    @property
    def fnr(self) -> Floats:
        return 1 - self.tpr

    @property
    def precision(self) -> Floats:
        """Undefined (NaN) at the first point, where nothing is flagged."""
        return self._counts.precision

    @property
    def hull(self) -> Floats:
        """The corners of the convex hull, as rows of (fpr, tpr) from (0, 0) to (1, 1)."""
        corners = self._summary.hull.weight_sum
        rates = np.column_stack([corners.fp / self._benign.total, corners.tp / self._attacks.total])
        return np.unique(np.vstack([[0, 0], rates, [1, 1]]), axis=0)

    def __repr__(self) -> str:
        figures = f"auc={self.auc:.4f}, average_precision={self.average_precision:.4f}"
        sizes = f"attacks={self._attacks.total:g}, benign={self._benign.total:g}"
        return f"Curve({figures}, eer={self.eer:.4f}, {sizes})"

    @cached_property
    def _summary(self) -> RocSummary:
        classes = [self._attacks, self._benign]
        return summarise([classes], totals_of(classes), MetricOptions())

    @cached_property
    def _keys(self) -> Scores:
        return np.union1d(self._attacks.keys, self._benign.keys)

    @cached_property
    def _counts(self) -> Confusion:
        return self._count(lambda each: np.append(0, each.keys.searchsorted(self._keys, "right")))

    def _rows_flagged(self, ranked: Ranked, threshold: float) -> int:
        """Count by Python's numbers, in which whole and fractional ones compare exactly."""
        limit = np.array(threshold).item()

        def is_quiet(row: int) -> bool:
            score: float = flip(ranked.keys[[row]], self.lower_is_suspicious).item()
            return bool(score > limit if self.lower_is_suspicious else score < limit)

        return bisect_left(range(len(ranked.keys)), True, key=is_quiet)

    def _count(self, flagged: Callable[[Ranked], ArrayLike]) -> Confusion:
        """Return the counts, given how many of a class's first rows are flagged."""
        tp, fp = (
            each.weight_sum(np.asarray(flagged(each))) for each in (self._attacks, self._benign)
        )
        return Confusion.of(tp, fp, self._attacks.total - tp, self._benign.total - fp)

    def _sum(self, share: Callable[[steps.Steps], Floats]) -> float:
        def of_rows(rows: tuple[int, int]) -> Floats:
            places = steps.find_step_rows(self._attacks, self._benign, *rows)
            return share(places.steps(self._attacks.weight_sum, self._benign.weight_sum))

        return float(sum(each(of_rows, steps.block_bounds(self._attacks), len(self._attacks.keys))))
