"""How the winner depends on the weights and on the base rate. Tools keep their settings."""

from dataclasses import replace
from itertools import groupby

import numpy as np

from detectrank.methods.metrics import Confusion
from detectrank.methods.ranking import ScenarioScorer, win_shares
from detectrank.model.arrays import Floats

_WEIGHT_DRAWS = 10_000
_TOOLS_IN_ONE_BATCH = 10  # with more, the draws are split, so that memory stays level
_BASE_RATES = np.array(
    [digit / 10**power for power in (5, 4, 3) for digit in range(1, 10)]
    + [percent / 100 for percent in range(1, 100)]
)


def summands(scorer: ScenarioScorer, counts: Confusion) -> Floats:
    """Return criteria on the scale on which their weights add up: for a product, logarithms."""
    values = np.fmax(scorer.values(counts), 0)
    return np.log(np.fmax(values, np.finfo(float).tiny)) if scorer.method == "wpm" else values


def least_weight_change(
    scorer: ScenarioScorer, counts: Confusion, winner: int
) -> tuple[int, int, Floats] | None:
    """Return who first draws level, the criterion that gains, and the weights.

    Weight is best moved to the rival's strongest criterion, from the winner's strongest first.
    """
    values = summands(scorer, counts)
    same_standing = scorer.standings_of(counts) == scorer.standings_of(counts)[winner]
    changes = []
    for rival in np.flatnonzero(same_standing & (values > values[winner] + 1e-12).any(-1)):
        lead, weights = values[winner] - values[rival], scorer.weights
        target = lead.argmin()
        for source in (-lead).argsort(kind="stable"):
            gain = lead[source] - lead[target]
            if gain > 0:
                moved = np.clip(weights @ lead / gain, 0, weights[source])
                weights[source] -= moved
                weights[target] += moved
        changes.append((int(rival), int(target), weights))
    return min(changes, key=lambda change: abs(change[2] - scorer.weights).sum(), default=None)


def shares_of_all_weights(
    scorer: ScenarioScorer, counts: Confusion, generator: np.random.Generator
) -> Floats:
    """Return each tool's share of wins over all weights: SMAA (Lahdelma et al., 1998)."""
    weights = generator.dirichlet(np.ones(len(scorer.weights)), _WEIGHT_DRAWS)
    batches = np.array_split(weights, 1 + len(counts.tp) // _TOOLS_IN_ONE_BATCH)
    return win_shares(np.concatenate([scorer.merit(counts, batch) for batch in batches]))


def winners_by_base_rate(
    scorer: ScenarioScorer, counts: Confusion
) -> list[tuple[float, float, list[int]]]:
    """Return the ranges of base rates, from 0.001% to 99%, with the tools that win in each."""
    merit = replace(scorer, base_rate=_BASE_RATES[:, None]).merit(counts)
    winners = [np.flatnonzero(row == row.max()).tolist() for row in merit]
    spans = []
    for tools, run in groupby(zip(winners, _BASE_RATES.tolist(), strict=True), lambda at: at[0]):
        rates = [rate for _, rate in run]
        spans.append((rates[0], rates[-1], tools))
    return spans
