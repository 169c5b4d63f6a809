"""Do 95% intervals hold the truth 95% of the time?

All data are simulated. Scores are normal, shifted for attacks, so every true value is known.
"""

from collections import defaultdict
from functools import partial

import numpy as np
import polars as pl
from scipy.stats import norm

import detectrank
from detectrank.methods.metrics import Confusion

KINDS = {
    "Wilson": "recall fpr precision npv accuracy",
    "AUC": "auc",
    "bootstrap, counts": "f1 informedness markedness mcc cid",
    "bootstrap, curves": "average_precision eer",
}
# Wilson's interval for these takes the share of attacks to vary; the others hold it fixed.
SHARE_VARIES = ("precision", "npv", "accuracy")
DESIGNS = {  # attacks, rows, the shift of attacks' scores, and weights or a number of groups
    "200 of 400": (200, 400, 1.5, None),
    "1,400 of 2,700": (1400, 2700, 1.5, None),
    "rare: 100 of 10,000": (100, 10_000, 1.5, None),
    "rare: 40 of 4,000": (40, 4000, 1.5, None),
    "rare, AUC 0.96: 100 of 10,000": (100, 10_000, 2.5, None),
    "weighted: 300 of 1,500": (300, 1500, 1.5, "weight"),
    "200 groups: 1,000 of 4,000": (1000, 4000, 1.5, 200),
    "50 groups: 500 of 2,000": (500, 2000, 1.5, 50),
}


def truth(attacks, rows, shift):
    share = attacks / rows
    tpr, fpr = norm.sf(-0.5), norm.sf(shift - 0.5)
    values = Confusion.of(tpr, fpr, 1 - tpr, 1 - fpr).measures(share)
    recall = (np.arange(100_000) + 0.5) / 100_000
    alarms = (1 - share) * norm.sf(shift + norm.isf(recall))
    precision = np.mean(share * recall / (share * recall + alarms))
    curve = {"auc": norm.cdf(shift / 2**0.5), "eer": norm.sf(shift / 2)}
    return values | curve | {"average_precision": precision}


def intervals(design, seed):
    attacks, rows, shift, extra = design
    generator = np.random.default_rng((seed, rows))

    def of(label):
        table = {"label": label, "score": generator.normal(size=rows)}
        if extra == "weight":
            weight = generator.lognormal(0, 0.6, rows)
            table["weight"] = weight / np.where(label, weight[label].mean(), weight[~label].mean())
        if grouped := isinstance(extra, int):
            table["host"] = host = np.arange(rows) % extra
            table["score"] = 0.8 * table["score"] + 0.6 * generator.normal(size=extra)[host]
        table["score"] += shift * label
        options = {"threshold": (shift - 0.5), "group": "host" if grouped else None}
        result = detectrank.compare(
            pl.DataFrame(table), weights={"recall": 1}, seed=seed, **options
        )
        return result.tools[0].intervals

    found = of(np.arange(rows) < attacks)
    if extra is None:
        label = generator.random(rows) < attacks / rows
        flagged = generator.normal(size=rows) + shift * label >= (shift - 0.5)
        (tool,) = detectrank.compare(as_counts(label, [flagged]), weights={"recall": 1}).tools
        found |= {name: tool.intervals[name] for name in SHARE_VARIES}
    return found


def as_counts(label, tools):
    cells = {"tp": (1, 1), "fp": (0, 1), "fn": (1, 0), "tn": (0, 0)}
    return [
        {"tool": f"t{at}"}
        | {c: int(((label == y) & (flags == f)).sum()) for c, (y, f) in cells.items()}
        for at, flags in enumerate(tools)
    ]


def run(pool, trials, first):
    print(f"Coverage of 95% intervals in {trials:,} trials: least to most among the metrics.\n")
    print(f"| Attacks | {' | '.join(KINDS)} |\n|---|{'--:|' * len(KINDS)}")
    for name, design in DESIGNS.items():
        true, held = truth(*design[:3]), defaultdict(int)
        for found in pool.map(
            partial(intervals, design), range(first, first + trials), chunksize=25
        ):
            for metric, (low, high) in found.items():
                held[metric] += low <= true[metric] <= high
        shares = (
            [held[metric] / trials for metric in metrics.split()] for metrics in KINDS.values()
        )
        cells = (" to ".join(f"{x:.1%}" for x in sorted({min(s), max(s)})) for s in shares)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
