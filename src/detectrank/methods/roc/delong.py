"""The variance of an AUC and the covariance of several (DeLong et al., 1988).

An event's placement is the share of the other class that it is ranked correctly against. With
weights, each squared deviation counts with its squared weight.
"""

from collections.abc import Iterable, Sequence
from math import sqrt

import numpy as np

from detectrank.methods.inference.intervals import TAIL, Interval, Z
from detectrank.methods.parallel import each
from detectrank.methods.roc.ranked import Ranked, rank_rows
from detectrank.methods.roc.steps import StepBlock, rows_ahead_and_through
from detectrank.model.arrays import Floats
from detectrank.model.events import Events, Scores
from detectrank.model.totals import Total, Totals

Placed = tuple[Events, list[list[Floats]]]  # events, and their placements by each detector


def placement_moments(block: StepBlock, totals: Totals) -> Floats:
    """Return this block's share of the sums of placements and of their squares, for each class."""
    weight_sum, squared_weight_sum = block.weight_sum, block.squared_weight_sum
    placement = 1 - (weight_sum.fp + weight_sum.fp_ahead) / (2 * totals.benign.weight_sum)
    weighted = (squared_weight_sum.tp - squared_weight_sum.tp_ahead) * placement
    # Each step raises the placement of the benign events behind it, and by half that of its ties.
    ahead = weight_sum.tp_ahead / totals.attacks.weight_sum
    rise = (weight_sum.tp - weight_sum.tp_ahead) / totals.attacks.weight_sum
    behind = (totals.benign.squared_weight_sum - squared_weight_sum.fp) * rise
    tied = (squared_weight_sum.fp - squared_weight_sum.fp_ahead) * rise
    first = (behind + tied / 2).sum()
    second = (behind * (2 * ahead + rise) + tied * (ahead + rise / 4)).sum()
    return np.array([[weighted.sum(), (weighted * placement).sum()], [first, second]])


def variance(moments: Floats, auc: float, totals: Totals) -> float:
    """Return the AUC's variance from the summed moments; NaN with one event in a class."""
    return sum(
        max(0.0, float(second - 2 * auc * first + auc**2 * total.squared_weight_sum))
        * _scale(total)
        for (first, second), total in zip(moments, totals, strict=True)
    )


def covariance(parts: Iterable[Placed], aucs: Sequence[float], totals: Totals) -> Floats:
    """Return the covariance matrix of some detectors' AUCs."""
    means = 1 - np.array(aucs), np.array(aucs)
    matrix = np.zeros((len(aucs), len(aucs)))
    for events, placed in parts:
        for side, member in enumerate((events.attack, ~events.attack)):
            rows = np.array([both[side] for both in placed])
            rows -= means[side][:, None]
            if events.weights is not None:
                rows *= np.sqrt(events.weights.squared_weight_sum[member])
            matrix += rows @ rows.T * _scale(totals[side])
    # The last digits of a sum depend on the order of the rows: keep about eleven.
    fraction, exponent = np.frexp(matrix)
    rounded: Floats = np.ldexp((fraction * 2**36).round(), exponent - 36)
    return rounded


def interval(auc: float, variance: float, totals: Totals) -> Interval:
    """Return the 95% interval.

    Classes that do not overlap have no variance. A true AUC of a gives such a result with a
    probability of at most a ** n, for n events in the smaller class, and that sets the bound.
    """
    if not 1e-12 < auc < 1 - 1e-12:
        bound = TAIL ** (1 / totals.fewest)
        return (bound, 1.0) if auc > 0.5 else (0.0, 1 - bound)
    margin = Z * sqrt(variance)
    return max(0.0, auc - margin), min(1.0, auc + margin)


def _scale(total: Total) -> float:
    return total.size / (total.size - 1) / total.weight_sum**2 if total.size > 1 else float("nan")


def placements(events: Events, scores: Scores, lower_is_suspicious: bool) -> list[Floats]:
    """Return the share of the other class ahead of each event, in the rows' order, by class."""

    def place(side: int) -> Floats:
        (rows, own), (_, other) = classes[side], classes[1 - side]
        shares = np.empty(len(rows))
        shares[rows] = shares_ahead(own.keys, other, other.total)
        return shares

    classes = each(
        lambda member: rank_rows(member, scores, events.weights, lower_is_suspicious),
        (events.attack, ~events.attack),
        len(scores),
    )
    return each(place, (0, 1), len(scores))


def shares_ahead(keys: Scores, other: Ranked, total: float, past: float = 0) -> Floats:
    """Return the share of the other class ahead of each ascending key, a tie counting half.

    That class weighs `total`, of which `past` ranks ahead of all that `other` has.
    """
    if not len(keys):
        return np.zeros(0)
    ahead, through = rows_ahead_and_through(other.keys, keys)
    return (other.weight_sum(ahead) + other.weight_sum(through) + 2 * past) / (2 * total)
