"""Tiers: removing one frontier after another, and placing new units among them."""

from math import inf

import numpy as np

from detectrank.methods.dea.projection import project, project_excluding_self
from detectrank.methods.dea.technology import EFFICIENT, Solutions, Technology
from detectrank.model.arrays import Ints

_ONE_INPUT_AND_ONE_OUTPUT = 2  # columns, and so no convexity constraint
WORTH_A_HULL = 1500  # units: with fewer, loading Qhull takes longer than it saves
_WIDEST_HULL = 6  # columns: with more, the faces far outnumber the units


def stratify(technology: Technology, first: Solutions, most: float = inf) -> tuple[Ints, Solutions]:
    """Return each unit's tier, and its optimum against the tier above (Seiford and Zhu, 2003).

    `first` holds the optima against the whole table. Units with no output come last.
    Tier number `most` holds all the units that are left.
    """
    if technology.width == _ONE_INPUT_AND_ONE_OUTPUT:
        return _stratify_by_ratio(technology, most)
    left = np.arange(len(technology.points))
    tiers = np.zeros(len(left), np.int64)
    to_tier_above = Solutions.unsolved(technology, len(left))
    solved, tier = first, 1
    by_hull = len(left) >= WORTH_A_HULL and technology.width <= _WIDEST_HULL
    while (inside := technology.scores(solved.factors) < EFFICIENT).sum() < len(left):
        tiers[left[~inside]] = tier
        left, tier = left[inside], tier + 1
        to_tier_above[left] = solved[inside]
        if tier == most:
            break
        solved = project(technology, left, f"Finding tier {tier}", by_hull)
    tiers[left] = tier
    return tiers, to_tier_above


def _stratify_by_ratio(technology: Technology, most: float) -> tuple[Ints, Solutions]:
    """With one input, one output and constant returns, each ratio of the two is a tier.

    That is as many tiers as units, which sorting finds much sooner than programs would.
    """
    spent, achieved = np.abs(technology.points.T)
    ratios = achieved / spent
    tiers = np.zeros(len(ratios), np.int64)
    first_of_tier: list[int] = []
    for unit in np.argsort(-ratios, kind="stable"):
        is_lower = not first_of_tier or ratios[unit] < EFFICIENT * ratios[first_of_tier[-1]]
        if is_lower and len(first_of_tier) < most:
            first_of_tier.append(unit)
        tiers[unit] = len(first_of_tier)
    to_tier_above = Solutions.unsolved(technology, len(ratios))
    units = np.flatnonzero((tiers > 1) & ~technology.scores_zero)
    peers = np.array(first_of_tier)[tiers[units] - 2]
    scores = ratios[units] / ratios[peers]
    kept = achieved if technology.by_input else spent
    to_tier_above.factors[units] = scores if technology.by_input else -1 / scores
    to_tier_above.basis[units, 0] = peers
    to_tier_above.weights[units, 0] = kept[units] / kept[peers]
    return tiers, to_tier_above


def frontier(technology: Technology, tiers: Ints, tier: int) -> Ints:
    """Return the units that span a tier's frontier. One with no output can, by spending least."""
    return np.flatnonzero((tiers == tier) | technology.scores_zero[: len(tiers)])


def place(
    technology: Technology, tiers: Ints, first: Solutions, most: float = inf
) -> tuple[Ints, Solutions]:
    """Return what `stratify` does for the new units, which follow those that have `tiers`.

    A new unit is in the first tier whose frontier it reaches. The frontiers are nested, so that
    tier is found by bisection.
    """
    new = np.arange(len(tiers), len(technology.points))
    to_tier_above = first[np.arange(len(new))]
    inside = technology.scores(first.factors) < EFFICIENT
    last = min(tiers[~technology.scores_zero[: len(tiers)]].max() + 1, most)
    best, worst = np.where(inside, 2, 1), np.where(inside, last, 1)
    while (unsure := best < worst).any():
        middle = (best + worst) // 2
        for tier in np.unique(middle[unsure]):
            rows = np.flatnonzero(unsure & (middle == tier))
            reference = frontier(technology, tiers, tier)
            solved = project_excluding_self(technology, new[rows], reference, "Placing new units")
            inside = technology.scores(solved.factors) < EFFICIENT
            best[rows[inside]], worst[rows[~inside]] = tier + 1, tier
            to_tier_above[rows[inside]] = solved[inside]
    return best, to_tier_above
