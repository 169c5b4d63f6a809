"""Whether a tool is shown to beat guessing. An informedness above 0 is not enough: random scores
reach that half the time, and at their best threshold nearly always.
"""

from math import erfc, sqrt

import numpy as np

from detectrank.methods.counting import totals
from detectrank.methods.inference.bootstrap import group_count
from detectrank.methods.metrics import ratio
from detectrank.model.arrays import Bools, Floats
from detectrank.model.outcomes import ATTACK, BENIGN, OutcomeCounts

LEVEL = 0.0125  # for one tool. It is fixed, so that a third tool cannot reverse two others
FAMILY_LEVEL = 0.025  # for there to be any winner among all the tools
_RANK_TEST_SHARE = 0.8  # of the level; the rest goes to the tests of single thresholds


def p_guessing(outcomes: OutcomeCounts) -> float:
    """Return how often guessing would look as good as a tool whose settings are the columns.

    The best setting is tested with Bonferroni's correction. Scores also get a rank test, which
    finds a weak detector sooner. With no true negatives to go by, the result is NaN.
    """
    if not outcomes.knows_tn or not totals(outcomes).fewest:
        return float("nan")
    at_best = _tail(outcomes, _setting_statistics(outcomes).max()) * outcomes.flags.shape[1]
    if outcomes.place is None:
        return min(at_best, 1.0)
    overall = _tail(outcomes, _rank_statistic(outcomes))
    return min(overall / _RANK_TEST_SHARE, at_best / (1 - _RANK_TEST_SHARE), 1.0)


def beats_guessing(p_values: Floats) -> Bools:
    """Tell which tools are shown to beat guessing, each taken by itself."""
    return p_values <= LEVEL


def is_guessing(p_values: Floats, has_enough_cases: Bools, is_informed: Bools) -> bool:
    """Tell whether no tool beats guessing, for a better reason than that it has too few cases.

    Of many random scores one will look good, so the best must also pass Bonferroni's correction.
    """
    tested = p_values[~np.isnan(p_values)]
    if not len(tested) or (~has_enough_cases & is_informed).any():
        return False
    return bool(tested.min() > min(LEVEL, FAMILY_LEVEL / len(tested)))


def _setting_statistics(outcomes: OutcomeCounts) -> Floats:
    """Return each column's signed root of the likelihood-ratio test, with Yates's correction."""
    flags = outcomes.flags.astype(float)
    rates = _class_means(outcomes, flags)
    sizes = np.array([[total.size] for total in totals(outcomes)])
    if outcomes.groups is not None:  # the design effect of Rao and Scott
        independent = (rates * (1 - rates) / sizes).sum(0)
        sizes = sizes / np.fmax(ratio(_variance_by_group(outcomes, flags), independent), 1)
    pooled = (rates * sizes).sum(0) / sizes.sum(0)
    excess = ((rates[0] - pooled) * sizes[0] - 0.5).clip(0) * np.array([[1], [-1]])
    deviance = np.zeros(len(pooled))
    for expected, surplus in ((pooled * sizes, excess), ((1 - pooled) * sizes, -excess)):
        relative = np.nan_to_num(ratio(surplus, expected)).clip(-1 + 1e-15)
        deviance += 2 * ((expected + surplus) * np.log1p(relative)).sum(0)
    roots: Floats = np.sqrt(deviance.clip(0))
    return roots


def _rank_statistic(outcomes: OutcomeCounts) -> float:
    """Return the z of the Wilcoxon-Mann-Whitney test."""
    assert outcomes.place is not None
    shares = np.bincount(outcomes.place, outcomes.weight_sum) / outcomes.weight_sum.sum()
    midranks = 1 - shares.cumsum() + shares / 2
    values = midranks[outcomes.place, None]
    attacks, benign = _class_means(outcomes, values)[:, 0]
    variance = shares @ (midranks - 0.5) ** 2 * sum(1 / total.size for total in totals(outcomes))
    if outcomes.groups is not None:
        variance = max(variance, _variance_by_group(outcomes, values)[0])
    return float(attacks - benign) / sqrt(variance) if variance > 0 else 0.0


def _class_shares(outcomes: OutcomeCounts) -> Floats:
    """Return, for each class and row, one over the class's weight if the row is of that class."""
    members = outcomes.kind == np.array([[ATTACK], [BENIGN]])
    shares: Floats = members / (members @ outcomes.weight_sum)[:, None]
    return shares


def _class_means(outcomes: OutcomeCounts, values: Floats) -> Floats:
    means: Floats = (_class_shares(outcomes) * outcomes.weight_sum) @ values
    return means.clip(0, 1)


def _variance_by_group(outcomes: OutcomeCounts, values: Floats) -> Floats:
    """Return the variance of each column's difference in class means, with groups as the sample."""
    attacks, benign = (
        share[:, None] * (values - mean)
        for share, mean in zip(_class_shares(outcomes), _class_means(outcomes, values), strict=True)
    )
    groups = max(group_count(outcomes), 2)
    variance: Floats = ((outcomes.groups @ (attacks - benign)) ** 2).sum(0) * groups / (groups - 1)
    return variance


def _tail(outcomes: OutcomeCounts, statistic: float) -> float:
    """Return the one-sided p-value: by the normal curve, or with groups by Student's t."""
    if outcomes.groups is None:
        return erfc(statistic / sqrt(2)) / 2
    from scipy.special import stdtr

    return float(stdtr(max(group_count(outcomes) - 1, 1), -statistic))
