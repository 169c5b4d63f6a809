"""Simulated contests between tools whose true merits are known.

Scores are normal, and shifted for attacks. The calibration benchmark runs many of each.
"""

import numpy as np
import polars as pl
from scipy.stats import norm

import detectrank
from detectrank.model.scenario import PRESETS

ATTACKS, BENIGN, SHIFT = 150, 1350, 2.0
LABEL = np.arange(ATTACKS + BENIGN) < ATTACKS
GROUPS = 20


def true_score(scenario, recall, fpr, base_rate):
    """Return the weighted product of a preset scenario, from the definitions of its metrics."""
    tp, fp = base_rate * recall, (1 - base_rate) * fpr
    fn, tn = base_rate - tp, 1 - base_rate - fp
    metrics = {
        "recall": recall,
        "precision": tp / (tp + fp),
        "f1": 2 * tp / (2 * tp + fp + fn),
        "informedness": np.maximum(recall - fpr, 0),
        "markedness": np.maximum(tp / (tp + fp) + tn / (tn + fn) - 1, 0),
    }
    return np.prod([metrics[m] ** w for m, w in PRESETS[scenario].weights.items()], axis=0)


def score_at(scenario, threshold, base_rate, shift=SHIFT):
    return true_score(scenario, norm.sf(threshold - shift), norm.sf(threshold), base_rate)


def graded(generator, shifts, shared=0.0, label=LABEL):
    common = shared * generator.normal(size=len(label))
    own = (1 - shared**2) ** 0.5
    return {
        f"t{at}": shift * label + common + own * generator.normal(size=len(label))
        for at, shift in enumerate(shifts)
    }


def compared(tools, base_rate, label=LABEL, **options):
    table = pl.DataFrame({"label": label, **tools})
    return detectrank.compare(table, base_rate=base_rate, **options).rankings


def independent(generator, base_rate):
    return compared(graded(generator, [SHIFT] * 2), base_rate)


def correlated(generator, base_rate):
    return compared(graded(generator, [SHIFT] * 2, shared=0.9), base_rate)


def many(generator, base_rate):
    return compared(graded(generator, [SHIFT] * 10, shared=0.6), base_rate)


def weak(generator, base_rate):
    return compared(graded(generator, [0.25] * 2), base_rate)


def yes_or_no(generator, base_rate):
    return compared(graded(generator, [SHIFT] * 2, shared=0.6), base_rate, threshold=1.5)


def grouped(generator, base_rate):
    host = np.arange(len(LABEL)) % GROUPS
    tools = {
        name: scores + 0.5 * generator.normal(size=(2, GROUPS))[LABEL.astype(int), host]
        for name, scores in graded(generator, [SHIFT] * 2).items()
    }
    return compared(tools | {"host": host}, base_rate, group="host")


def nested(generator, base_rate):
    """One tool says yes or no. The other adds meaningless grades to the same answers."""
    coarse = (generator.random(len(LABEL)) < np.where(LABEL, 0.85, 0.03)).astype(int)
    return compared({"coarse": coarse, "fine": coarse + generator.random(len(LABEL))}, base_rate)


def hard_against_graded(generator, base_rate):
    """For each scenario, one tool comes fixed at the threshold that is truly best for it.

    Both are strong, since a weaker tool's best threshold can be one that flags nothing here.
    """
    thresholds, rankings = np.linspace(-2, 6, 801), []
    for name, preset in PRESETS.items():
        best = thresholds[score_at(name, thresholds, base_rate, shift=3).argmax()]
        tools = graded(generator, [3, 3], shared=0.9)
        options = {"weights": {name: preset.weights}, "threshold": {"t0": best}}
        rankings += compared(tools, base_rate, **options)
    return rankings


def different_mixes(generator, base_rate):
    """Counts of two equal tools. The base rate is that of the second one's cases."""
    rows = []
    for name, benign in (("t0", 100), ("t1", round(200 * (1 - base_rate) / base_rate))):
        tp, fp = generator.binomial([200, benign], [0.8, 0.1]).tolist()
        rows.append({"tool": name, "tp": tp, "fp": fp, "fn": 200 - tp, "tn": benign - fp})
    return detectrank.compare(rows).rankings


def noise_against_weak(generator, base_rate):
    """t0 is random numbers. t1 has an AUC of 0.64, on 50 attacks in 500."""
    label = np.arange(500) < 50
    return compared(graded(generator, [0, 0.5], label=label), base_rate, label)


def only_noise(generator, base_rate):
    return compared(graded(generator, [0] * 5), base_rate)


def better(generator, base_rate, lead=0.6):
    """t1 is truly better: its AUC is 0.967 against 0.921."""
    return compared(graded(generator, [SHIFT, SHIFT + lead], shared=0.6), base_rate)


EQUAL_TOOLS = {
    "independent scores": independent,
    "correlated scores": correlated,
    "ten detectors": many,
    "weak detectors": weak,
    "yes or no": yes_or_no,
    "20 groups": grouped,
    "nested settings": nested,
    "hard against graded": hard_against_graded,
    "different mixes": different_mixes,
}


def run(contest, base_rate, seeds):
    """Return each trial's rankings."""
    return [contest(np.random.default_rng(seed), base_rate) for seed in seeds]


def is_clear(ranking):
    return ranking.verdict.outcome == "clear"


def winner(ranking):
    return ranking.order[0].tool if ranking.verdict.names_a_winner else None


def holds_true_score(ranking, placing, base_rate):
    """Tell whether a score's interval holds what the recommended threshold truly achieves."""
    low, high = placing.score_interval
    return low <= score_at(ranking.scenario, placing.threshold, base_rate) <= high
