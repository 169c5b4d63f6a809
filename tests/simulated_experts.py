"""Small panels drawn from a large simulated population of experts, whose consensus is known."""

import numpy as np

from detectrank.methods.panel import consensus
from detectrank.model.judgments import Judgments
from detectrank.model.panel import Procedure

POPULATION = 20_000


def population(random, criteria, spread, camps):
    """Return matrices on the 1-5 scale. With `camps`, a third value the last criterion more."""
    views = np.linspace(1, 0, criteria) + random.normal(0, spread, (POPULATION, criteria))
    views[::3, -1] += camps
    noise = random.normal(0, 0.35, (POPULATION, criteria, criteria))
    leans = np.triu(views[:, :, None] - views[:, None] + noise, 1)
    logs = np.sign(leans) * np.log(np.exp(np.abs(leans)).round().clip(1, 5))
    return np.exp(logs - logs.mT)


def coverage(experts, trials, seed, criteria=5, spread=0.35, camps=0.0, by_familiarity=False):
    """Return for each criterion the share of its intervals that hold the true weight."""
    random, names = np.random.default_rng(seed), list("abcdefg"[:criteria])
    ratios = population(random, criteria, spread, camps)
    familiarity = random.integers(1, 6 if by_familiarity else 2, POPULATION).astype(float)
    truth = np.exp(np.average(np.log(ratios).mean(2), 0, familiarity))
    truth /= truth.sum()
    held = []
    for trial in range(trials):
        asked = random.choice(POPULATION, experts, replace=False)
        judgments = Judgments("s", names, list(range(experts)), ratios[asked])
        procedure = Procedure(np.inf, "geometric", "1-5", "priorities", by_familiarity, 1000, trial)
        if intervals := consensus(judgments, familiarity[asked], procedure).intervals:
            low, high = np.transpose(list(intervals.values()))
            held.append((low <= truth) & (truth <= high))
    return np.mean(held, 0)
