"""From experts' matrices to one scenario's consensus (Martínez et al.; docs/methods/panel.md)."""

from collections.abc import Callable

import numpy as np

from detectrank.methods import ahp
from detectrank.methods.inference.intervals import TAIL
from detectrank.model.arrays import Floats
from detectrank.model.judgments import Judgments
from detectrank.model.panel import Consensus, Expert, Procedure, Reconsider
from detectrank.model.panel_notes import NobodyAccepted
from detectrank.progress import track

FEWEST_TO_RESAMPLE = 3
_REVISE_FROM = 0.10  # Saaty's own limit: past it, even an accepted expert is told what to revisit
_DRAWS_AT_ONCE = 1_000_000
# Degrees of freedom: 1 goes to the mean, and by simulation the rest makes up for coarse answers.
_LOST_FREEDOM = 1.2
_TIED_DRAWS = 1e-12  # the greatest difference between weights that tie for heaviest
_LEAST_IMPROVEMENT = 1e-9  # in the CR, for a revision to be suggested


def consensus(
    judgments: Judgments, familiarity: Floats, procedure: Procedure
) -> Consensus | NobodyAccepted:
    """Return the weighted geometric mean of the consistent experts, and its diagnostics."""
    criteria, method = judgments.criteria, procedure.priorities
    ratios = ahp.completed(judgments.ratios)
    vectors = ahp.priority_vectors(ratios, method)
    index = ahp.consistency_index(ratios, vectors)
    random = ahp.random_index(len(criteria))
    matched = ahp.matched_random_index(len(criteria), procedure.scale, method)
    cr = ahp.consistency_ratio(index, random)
    accepted = cr < procedure.cr_limit
    revisions = _revisions(judgments, cr, procedure)
    if not accepted.any():
        best = int(cr.argmin())
        return NobodyAccepted(
            scenario=judgments.scenario,
            cr_limit=procedure.cr_limit,
            expert=judgments.experts[best],
            cr=float(cr[best]),
            reconsider=revisions[best],
        )

    # In order of what they said, so that neither sums nor draws depend on names or row order.
    cells = np.log(ratios).reshape(len(ratios), -1)
    order = np.lexsort([familiarity, *cells.T])
    order = order[accepted[order]]
    expert_shares = np.zeros(len(ratios))
    expert_shares[order] = familiarity[order] / familiarity[order].sum()

    def matrices(logs: Floats) -> Floats:
        return np.exp(logs).reshape(-1, *ratios.shape[1:])

    logs = cells[order] if procedure.aggregate == "judgments" else np.log(vectors[order])

    def pool(expert_weights: Floats) -> Floats:
        means = ahp.normalised(expert_weights) @ logs
        if procedure.aggregate == "judgments":
            return ahp.priority_vectors(matrices(means), method)
        return ahp.normalised(np.exp(means))

    intervals, p_heaviest = {}, {}
    # Experts who all answer alike say nothing of how far others might differ.
    differ = np.ptp(logs, axis=0).round(ahp.TIE_DECIMALS).any()
    if procedure.replicates and len(order) >= FEWEST_TO_RESAMPLE and differ:
        draws = _resampled(pool, expert_shares[order], len(criteria) ** 2, procedure)
        bounds = np.quantile(draws, [TAIL, 1 - TAIL], axis=0).T.tolist()
        intervals = {name: (low, high) for name, (low, high) in zip(criteria, bounds, strict=True)}
        heaviest = ahp.normalised(
            (draws >= draws.max(-1, keepdims=True) - _TIED_DRAWS).astype(float)
        )
        p_heaviest = dict(zip(criteria, heaviest.mean(0).tolist(), strict=True))

    pooled = matrices(expert_shares[order] @ cells[order])
    pooled_index = ahp.consistency_index(pooled, ahp.priority_vectors(pooled, method))
    experts = map(
        Expert,
        judgments.experts,
        cr.tolist(),
        expert_shares.tolist(),
        accepted.tolist(),
        ahp.consistency_ratio(index, matched).tolist(),
        (cells == 0).all(-1).tolist(),
        (np.isnan(judgments.ratios).sum((1, 2)) // 2).tolist(),
        [dict(zip(criteria, vector, strict=True)) for vector in vectors.tolist()],
        revisions,
    )
    return Consensus(
        name=judgments.scenario,
        weights=dict(zip(criteria, pool(expert_shares[None, order])[0].tolist(), strict=True)),
        experts=list(experts),
        intervals=intervals,
        p_heaviest=p_heaviest,
        agreement=concordance(vectors[order]),
        median_cr=float(np.median(cr)),
        pooled_cr=ahp.consistency_ratio(pooled_index, random).item(),
        random_index=random,
        matched_random_index=matched,
    )


def concordance(vectors: Floats) -> float | None:
    """Return Kendall's W, corrected for ties, for the experts' orders of the criteria.

    It is 1 where all have one order and 0 where their orders cancel out (Kendall and Babington
    Smith, 1939). It is undefined for one expert, and where nobody prefers anything.
    """
    logs = np.log(vectors)
    centred_ranks = np.sign((logs[:, :, None] - logs[:, None, :]).round(ahp.TIE_DECIMALS)).sum(-1)
    most = len(vectors) * (centred_ranks**2).sum()
    return float((centred_ranks.sum(0) ** 2).sum() / most) if most and len(vectors) > 1 else None


def _resampled(
    pool: Callable[[Floats], Floats], expert_shares: Floats, cells: int, procedure: Procedure
) -> Floats:
    """Return the consensus of panels that are drawn from this one with replacement."""
    random, count = np.random.default_rng(procedure.seed), len(expert_shares)
    step = max(1, _DRAWS_AT_ONCE // max(count, cells))
    draws = []
    for start in track(range(0, procedure.replicates, step), "Resampling the panel"):
        panels = min(step, procedure.replicates - start)
        picks = random.integers(count, size=(panels, count)) + count * np.arange(panels)[:, None]
        times = np.bincount(picks.ravel(), minlength=panels * count).reshape(panels, count)
        draws.append(pool(times * expert_shares))
    return _widened(np.concatenate(draws), pool(expert_shares[None]), expert_shares, random)


def _widened(
    draws: Floats, weights: Floats, expert_shares: Floats, random: np.random.Generator
) -> Floats:
    """Return the draws moved away from the `weights`, as Student's t is wider than the normal.

    A few experts understate how much experts differ, and by an amount that is itself unsure. With
    unequal say, they count as fewer (Kish's effective sample size).
    """
    size = 1 / (expert_shares**2).sum()
    stretch = np.sqrt(size / random.chisquare(size - _LOST_FREEDOM, (len(draws), 1)))
    logs = np.log(weights) + stretch * np.log(draws / weights)
    return ahp.normalised(np.exp(logs - logs.max(1, keepdims=True)))


def _revisions(judgments: Judgments, cr: Floats, procedure: Procedure) -> list[Reconsider | None]:
    revisions: list[Reconsider | None] = [None] * len(cr)
    inconsistent = np.flatnonzero(cr >= min(procedure.cr_limit, _REVISE_FROM))
    if not inconsistent.size:
        return revisions
    names, ratios = judgments.criteria, judgments.ratios[inconsistent]
    revision = ahp.best_revision(ratios, names, procedure.scale, procedure.priorities)
    given = ratios[np.arange(len(ratios)), revision.row, revision.column]
    after = ahp.consistency_ratio(revision.ci, ahp.random_index(len(names)))
    improves = after < cr[inconsistent] - _LEAST_IMPROVEMENT
    fields = (
        inconsistent,
        revision.row,
        revision.column,
        given,
        revision.consistent,
        revision.suggested,
        after,
    )
    for expert, a, b, *figures in zip(*(field[improves].tolist() for field in fields), strict=True):
        revisions[expert] = Reconsider(names[a], names[b], *figures)
    return revisions
