"""Every metric of a confusion matrix. Positive means attack or vulnerable."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from detectrank.model.arrays import Floats
from detectrank.model.names import normalise

Formula = Callable[["Confusion"], Floats]


class Metric(Struct, frozen=True):
    """All that is known of a metric, besides its formula."""

    label: str
    spellings: tuple[str, ...] = ()  # other names that users give it
    is_percent: bool = False  # it is shown as a percentage
    is_amount: bool = False  # it is no share, and may be above 1
    is_rate: bool = False  # it is the same at any base rate
    is_signed: bool = False  # it runs from -1 to 1
    is_weighable: bool = False  # more is better, and a scenario may weigh it
    is_saved: bool = False  # every tool's figures have it
    # If it is a proportion: the cells that count for it, and those against it.
    cells: tuple[tuple[str, ...], tuple[str, ...]] | None = None


METRICS: dict[str, Metric] = {}

_SAVED = partial(Metric, is_saved=True)
_WEIGHED = partial(Metric, is_saved=True, is_weighable=True)


def _metric(metric: Metric) -> "Callable[[Formula], cached_property[Floats]]":
    """Declare a method of `Confusion` as the metric of its name."""

    def declared(formula: Formula) -> "cached_property[Floats]":
        METRICS[formula.__name__] = metric
        return cached_property(formula)

    return declared


@dataclass(frozen=True)
class Confusion:
    """Counts of any one shape, so that one formula serves a tool, a curve or a bootstrap.

    An unknown count is NaN, and so is an undefined metric. Where a key has safe cases but does
    not list every place that a false alarm can lie in, `tn` is unknown too. The safe cases that
    were not flagged are then in `quiet`, which is shown but enters no metric.

    Against incidents, `fp` counts stretches of quiet time. Precision and costs then go by `alarms`,
    the false alarms to be worked through. `timely` sums what was left of each incident when caught.
    """

    tp: Floats
    fp: Floats
    fn: Floats
    tn: Floats
    alarms: Floats | None = None
    timely: Floats | None = None
    quiet: Floats | None = None

    @classmethod
    def of(
        cls, tp: ArrayLike, fp: ArrayLike | None, fn: ArrayLike, tn: ArrayLike | None
    ) -> "Confusion":
        tp, fp, fn, tn = (np.asarray(count, dtype=float) for count in (tp, fp, fn, tn))
        return cls(tp, fp, fn, tn)

    @classmethod
    def stack(cls, matrices: Iterable["Confusion"]) -> "Confusion":
        """Return matrices of one shape side by side, in a new last axis."""
        return cls(*(np.stack(cells, -1) for cells in _by_cell(list(matrices))))

    @classmethod
    def joined(cls, rows: Sequence["Confusion"]) -> "Confusion":
        """Return rows of matrices end to end, in their last axis."""
        joined = cls(*(np.concatenate(cells, -1) for cells in _by_cell(rows)))
        quiet = [row.quiet for row in rows if row.quiet is not None]
        return (
            replace(joined, quiet=np.concatenate(quiet, -1)) if len(quiet) == len(rows) else joined
        )

    @property
    def cells(self) -> tuple[Floats, ...]:
        """The four counts and, against incidents, the two sums."""
        sums = () if self.alarms is None or self.timely is None else (self.alarms, self.timely)
        return self.tp, self.fp, self.fn, self.tn, *sums

    @property
    def false_alarms(self) -> Floats:
        return self.fp if self.alarms is None else self.alarms

    def map(self, change: Callable[[Floats], ArrayLike]) -> "Confusion":
        changed = Confusion(*(np.asarray(change(cells), dtype=float) for cells in self.cells))
        if self.quiet is None:
            return changed
        return replace(changed, quiet=np.asarray(change(self.quiet), dtype=float))

    def __getitem__(self, index: Any) -> "Confusion":
        """Return some of the last axis."""
        return self.map(lambda cells: cells[..., index])

    def at(self, base_rate: float | Floats | None) -> "Confusion":
        """Return the shares of all events that the same recall and FPR give at a base rate."""
        if base_rate is None:
            return self
        attacks = ratio(base_rate, self.tp + self.fn)
        benign = ratio(1 - base_rate, self.fp + self.tn)
        scales = attacks, benign, attacks, benign, benign, attacks
        return Confusion(*(cells * scale for cells, scale in zip(self.cells, scales, strict=False)))

    def metric(self, name: str) -> Floats:
        values: Floats = getattr(self, name)
        return values

    def measures(self, base_rate: float | None = None, beta: float = 2.0) -> dict[str, Floats]:
        """Return every metric. Those that depend on the share of attacks are at the base rate."""
        shares = self.at(base_rate)
        saved = (item for item in METRICS.items() if item[1].is_saved)
        metrics = {name: (self if each.is_rate else shares).metric(name) for name, each in saved}
        if self.alarms is not None:
            metrics |= {"timeliness": self.timeliness, "false_alarms": self.alarms}
        return metrics | {"f_beta": shares.f_beta(beta)}

    @_metric(
        _WEIGHED(
            "recall",
            ("sensitivity", "tpr", "true positive rate", "detection rate"),
            is_percent=True,
            is_rate=True,
            cells=(("tp",), ("fn",)),
        )
    )
    def recall(self) -> Floats:
        return ratio(self.tp, self.tp + self.fn)

    @_metric(
        _WEIGHED(
            "precision",
            ("ppv", "positive predictive value"),
            is_percent=True,
            cells=(("tp",), ("fp",)),
        )
    )
    def precision(self) -> Floats:
        return ratio(self.tp, self.tp + self.false_alarms)

    @_metric(_WEIGHED("F1", ("F-measure", "F-score", "F1 score", "F1 measure")))
    def f1(self) -> Floats:
        return self.f_beta(1)

    @_metric(
        _WEIGHED(
            "informedness",
            ("bookmaker informedness", "Youden", "Youden index"),
            is_rate=True,
            is_signed=True,
        )
    )
    def informedness(self) -> Floats:
        """Recall - FPR (Powers, 2011)."""
        return self.recall - self.fpr

    @_metric(_WEIGHED("markedness", is_signed=True))
    def markedness(self) -> Floats:
        """Precision + NPV - 1 (Powers, 2011)."""
        return self.precision - ratio(self.fn, self.tn + self.fn)

    @_metric(
        _SAVED(
            "false-positive rate",
            ("false positive rate", "false alarm rate"),
            is_percent=True,
            is_rate=True,
            cells=(("fp",), ("tn",)),
        )
    )
    def fpr(self) -> Floats:
        return ratio(self.fp, self.fp + self.tn)

    @_metric(
        _WEIGHED("specificity", ("tnr",), is_percent=True, is_rate=True, cells=(("tn",), ("fp",)))
    )
    def specificity(self) -> Floats:
        return ratio(self.tn, self.fp + self.tn)

    @_metric(_WEIGHED("NPV", is_percent=True, cells=(("tn",), ("fn",))))
    def npv(self) -> Floats:
        return ratio(self.tn, self.tn + self.fn)

    @_metric(_WEIGHED("accuracy", is_percent=True, cells=(("tp", "tn"), ("fp", "fn"))))
    def accuracy(self) -> Floats:
        return ratio(self.tp + self.tn, self._total)

    @_metric(_SAVED("misclassification", is_percent=True, cells=(("fp", "fn"), ("tp", "tn"))))
    def misclassification(self) -> Floats:
        return ratio(self.fp + self.fn, self._total)

    @_metric(_WEIGHED("MCC", is_signed=True))
    def mcc(self) -> Floats:
        """Matthews' correlation: the signed geometric mean of informedness and markedness."""
        markedness = ratio(self.tp, self.tp + self.fp) - ratio(self.fn, self.tn + self.fn)
        return np.sign(self.informedness) * np.sqrt(np.abs(self.informedness * markedness))

    @_metric(_WEIGHED("C_ID"))
    def cid(self) -> Floats:
        """Intrusion detection capability, I(truth; alarm) / H(truth) (Gu et al., 2006).

        The formula rewards being always wrong as it does being always right. A point below the
        diagonal gets 0 here, so that nothing can favour it.
        """
        truth = _entropy(self.tp + self.fn, self.fp + self.tn)
        left = (self.tp + self.fp) * _entropy(self.tp, self.fp)
        left += (self.fn + self.tn) * _entropy(self.fn, self.tn)
        capability = np.clip(1 - ratio(ratio(left, self._total), truth), 0, 1)
        return np.where(self.informedness <= 0, 0.0, capability)

    @_metric(Metric("F2", is_weighable=True))
    def f2(self) -> Floats:
        return self.f_beta(2)

    @_metric(Metric("F0.5", ("F0.5",), is_weighable=True))
    def f0_5(self) -> Floats:
        return self.f_beta(0.5)

    @_metric(
        Metric(
            "timeliness",
            ("delay", "time to detect", "detection delay"),
            is_percent=True,
            is_rate=True,
            is_weighable=True,
        )
    )
    def timeliness(self) -> Floats:
        """The mean share of an incident that is still to come at its first alert; 0 if missed."""
        return ratio(np.nan if self.timely is None else self.timely, self.tp + self.fn)

    def f_beta(self, beta: float) -> Floats:
        """The F-measure in which recall matters `beta` times as much as precision."""
        caught = (1 + beta**2) * self.tp
        return ratio(caught, caught + beta**2 * self.fn + self.false_alarms)

    @property
    def _total(self) -> Floats:
        return self.tp + self.fp + self.fn + self.tn


# These need more than one confusion matrix, or a parameter.
METRICS |= {
    "f_beta": Metric("F-beta"),
    "owasp_score": Metric("OWASP score", is_percent=True),
    "auc": Metric("AUC", ("ROC AUC", "AUC-ROC", "AUROC")),
    "average_precision": Metric("average precision"),
    "eer": Metric("EER", is_percent=True),
    "partial_auc": Metric("partial AUC"),
    "partial_auc_mcclish": Metric("partial AUC (McClish)"),
    "false_alarms": Metric("false alarms", is_amount=True),
    "false_alarms_per_day": Metric("false alarms per day", is_amount=True),
    "median_delay_seconds": Metric("median delay in seconds", is_amount=True),
    "nab_standard": Metric("NAB standard", is_amount=True),
    "nab_reward_low_fp_rate": Metric("NAB low FP rate", is_amount=True),
    "nab_reward_low_fn_rate": Metric("NAB low FN rate", is_amount=True),
}
RANKING_METRICS = tuple(name for name, metric in METRICS.items() if metric.is_weighable)
_SPELLINGS = {
    normalise(spelling): name
    for name, metric in METRICS.items()
    for spelling in (name, *metric.spellings)
}


def known_metric(text: str) -> str | None:
    """Return our name for a metric in any usual spelling, or None if it is no metric."""
    return _SPELLINGS.get(normalise(text))


def metric_name(text: str) -> str:
    """Return our name for a metric that can be weighed; any other criterion keeps its own."""
    return name if (name := known_metric(text)) and name in RANKING_METRICS else text.strip()


def owasp_score(by_category: Confusion) -> Floats:
    """Return the mean of recall - FPR over the last axis, with the official scorer's 0/0 = 0."""
    score: Floats = (np.nan_to_num(by_category.recall) - np.nan_to_num(by_category.fpr)).mean(-1)
    return score


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    """Return part / whole, which is NaN where the whole is 0."""
    quotient: Floats = np.divide(part, np.where(np.equal(whole, 0), np.nan, whole))
    return quotient


def defined(value: float | Floats) -> float | None:
    return None if np.isnan(value) else float(value)


def _by_cell(matrices: Sequence[Confusion]) -> Iterable[tuple[Floats, ...]]:
    """Return each cell of all the matrices. If one has the two sums, all get them."""
    width = max((len(each.cells) for each in matrices), default=0)
    filled = ((*each.cells, each.fp, each.tp * np.nan)[:width] for each in matrices)
    return zip(*(filled if width > 4 else (each.cells for each in matrices)), strict=True)


def _entropy(one: Floats, other: Floats) -> Floats:
    """Return the entropy of a split into two counts, in nats; of nothing, it is 0."""
    shares = (ratio(count, one + other) for count in (one, other))
    first, second = (np.where(share > 0, share, 1.0) for share in shares)
    entropy: Floats = -first * np.log(first) - second * np.log(second)
    return entropy
