"""A rating's arrays as the named values of a result."""

from collections.abc import Sequence

import numpy as np

from detectrank.methods.dea.rating import Model, Projection, Rating
from detectrank.methods.dea.technology import EFFICIENT
from detectrank.model.arrays import Floats
from detectrank.model.efficiency import NextTier, ReturnsToScale, Status, Tier, Unit


def describe_units(
    rating: Rating, figures: Floats, names: Sequence[str], columns: Sequence[str], model: Model
) -> list[Unit]:
    """Return the rated units. `names` covers every possible peer, and ends with these units."""

    def labelled(values: Floats) -> dict[str, float]:
        return dict(zip(columns, values.tolist(), strict=True))

    def next_tier(row: int) -> NextTier | None:
        tier, projection = int(rating.tiers[row]), rating.next_tier
        if tier == 1 or not (score := float(projection.scores[row])):
            return None
        change = (score if model.by_input else 1 / score) - 1
        return NextTier(
            tier - 1, change, labelled(projection.targets[row]), _peers(projection, row, names)
        )

    def unit(row: int, name: str) -> Unit:
        score = float(rating.best.scores[row])
        super_efficiency = float(rating.super_efficiency[row])
        constant, variable = float(rating.constant_scores[row]), float(rating.variable_scores[row])
        scale = constant / variable if constant else None
        return Unit(
            name=name,
            score=score,
            tier=int(rating.tiers[row]),
            status=_status(score, rating.slacks[row]),
            peers=_peers(rating.best, row, names),
            values=labelled(figures[row]),
            targets=labelled(rating.best.targets[row]),
            slacks=labelled(rating.slacks[row]),
            next_tier=next_tier(row),
            super_efficiency="infeasible" if super_efficiency == np.inf else super_efficiency,
            constant_score=constant,
            variable_score=variable,
            scale_efficiency=scale and min(scale, 1.0),
            returns_to_scale=_returns_to_scale(scale, rating.weight_sums[row]),
            predictions=[],
        )

    return [unit(row, name) for row, name in enumerate(names[-len(figures) :])]


def describe_tiers(rating: Rating) -> list[Tier]:
    order = np.argsort(rating.tiers)
    groups = np.split(rating.best.scores[order], np.flatnonzero(np.diff(rating.tiers[order])) + 1)
    return [
        Tier(tier, len(scores), float(scores.min()), float(scores.max()))
        for tier, scores in enumerate(groups, 1)
    ]


def _status(score: float, slacks: Floats) -> Status:
    if score < 1:
        return "inefficient"
    return "weakly efficient" if slacks.any() else "efficient"


def _returns_to_scale(scale: float | None, weight_sum: float) -> ReturnsToScale | None:
    """Banker and Thrall (1992): off the best scale, every optimum's sum is on one side of 1."""
    if scale is None:
        return None
    if scale >= EFFICIENT:
        return "constant"
    return "increasing" if weight_sum < 1 else "decreasing"


def _peers(projection: Projection, row: int, names: Sequence[str]) -> dict[str, float]:
    """Return a unit's peers with their weights, the heaviest first."""
    pairs = zip(projection.weights[row].tolist(), projection.peers[row].tolist(), strict=True)
    peers: dict[str, float] = {}
    for weight, peer in sorted(pairs, reverse=True):
        if weight:
            peers[names[peer]] = peers.get(names[peer], 0) + weight
    return peers
