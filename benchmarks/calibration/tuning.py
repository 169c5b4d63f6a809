"""Do the promises of `tune` hold on new data?

All data are simulated. Scores are normal, shifted for attacks, so the true rates at any threshold
are known.
"""

from functools import partial

import numpy as np
import polars as pl
from scipy.stats import norm

import detectrank

SHIFT, BETTER_SHIFT, EVENTS = 2.0, 2.5, 1e6
MAX_FPR, MIN_RECALL = 0.05, 0.9
DESIGNS = {  # attacks, rows, the base rate, and weights or a number of groups
    "500 of 1,000, base rate 0.5": (500, 1000, 0.5, None),
    "200 of 2,000, base rate 0.1": (200, 2000, 0.1, None),
    "100 of 10,000, base rate 0.01": (100, 10_000, 0.01, None),
    "100 of 20,000, base rate 0.001": (100, 20_000, 0.001, None),
    "2,000 of 2,100, base rate 0.5": (2000, 2100, 0.5, None),
    "weighted: 400 of 2,000, base rate 0.1": (400, 2000, 0.1, "weight"),
    "200 groups: 1,000 of 4,000, base rate 0.01": (1000, 4000, 0.01, 200),
}


def scores(design, seed, shifts, shared=0.6):
    """Return a table with a detector for each shift, and the options that read it."""
    attacks, rows, base_rate, extra = design
    generator = np.random.default_rng((seed, rows, len(shifts)))
    label, host = (
        np.arange(rows) < attacks,
        np.arange(rows) % extra if isinstance(extra, int) else None,
    )

    def noise():
        own = generator.normal(size=rows)
        return own if host is None else 0.8 * own + 0.6 * generator.normal(size=extra)[host]

    common = shared * noise()
    table = {"label": label} | {
        f"t{at}": shift * label + common + (1 - shared**2) ** 0.5 * noise()
        for at, shift in enumerate(shifts)
    }
    if extra == "weight":
        table["weight"] = generator.lognormal(0, 0.6, rows)
    options = {"base_rate": base_rate, "seed": seed}
    if host is not None:
        table["host"], options["group"] = host, "host"
    return pl.DataFrame(table), options


def costs_at(base_rate):
    """Return costs that grow with rarity, and the threshold that truly costs least."""
    miss_cost = 2 / base_rate**0.5
    slope = (1 - base_rate) / (base_rate * miss_cost)
    return {"miss_cost": miss_cost, "false_alarm_cost": 1}, np.log(slope) / SHIFT + SHIFT / 2


def winner(result):
    return next((tool.best for tool in result.tools if tool.name in result.winners), None)


def targets_missed(design, seed):
    missed = []
    for tools in (1, 5):
        table, options = scores(design, seed, [SHIFT] * tools, shared=0)
        best = winner(detectrank.tune(table, max_fpr=MAX_FPR, **options))
        missed.append(bool(best) and norm.sf(best.threshold) > MAX_FPR)
        best = winner(detectrank.tune(table, min_recall=MIN_RECALL, **options))
        missed.append(bool(best) and norm.sf(best.threshold - SHIFT) < MIN_RECALL)
    return missed


def intervals_hold(design, seed):
    table, options = scores(design, seed, [SHIFT])
    rate = options["base_rate"]
    (costs, _), held = costs_at(rate), []
    for objective in (costs, {"max_fpr": MAX_FPR}, {"min_recall": MIN_RECALL}):
        best = winner(detectrank.tune(table, events=EVENTS, **objective, **options))
        true = {}
        if best:
            true["misses"] = EVENTS * rate * norm.cdf(best.threshold - SHIFT)
            true["false_alarms"] = EVENTS * (1 - rate) * norm.sf(best.threshold)
            true["cost"] = true["misses"] * costs["miss_cost"] + true["false_alarms"]
        for name in ("cost", "misses", "false_alarms")[objective is not costs :]:
            low, high = best.workload.intervals[name] if best else (np.nan, np.nan)
            held.append(low <= true[name] <= high if best else np.nan)
    return held


def is_clear(table, **options):
    verdict = detectrank.tune(table, **options).verdict
    return bool(verdict) and verdict.outcome == "clear"


def equals_called_clear(design, seed):
    pair, options = scores(design, seed, [SHIFT] * 2)
    apart, _ = scores(design, seed, [SHIFT] * 2, shared=0)
    costs, cheapest = costs_at(options["base_rate"])
    hard = pair.with_columns((pl.col("t1") >= cheapest).cast(int))
    return [
        *(is_clear(table, **costs, **options) for table in (pair, apart, hard)),
        is_clear(pair, maximize="f1", **options),
        is_clear(pair, max_fpr=MAX_FPR, **options),
        is_clear(pair, min_recall=MIN_RECALL, **options),
    ]


def better_found(design, seed):
    table, options = scores(design, seed, [SHIFT, BETTER_SHIFT])
    objectives = costs_at(options["base_rate"])[0], {"max_fpr": MAX_FPR}, {"min_recall": MIN_RECALL}
    found = []
    for objective in objectives:
        result = detectrank.tune(table, **objective, **options)
        is_first = result.winners == ["t1"]
        found += [is_first, is_first and result.verdict.outcome == "clear"]
    return found


MEASURES = {
    "missed": (
        targets_missed,
        "How often the recommended setting misses its target on new data",
        ["Max FPR", "Min recall", "Max FPR, best of 5", "Min recall, best of 5"],
    ),
    "coverage": (
        intervals_hold,
        "Coverage of the 95% intervals of a workload",
        [
            "Least cost: cost",
            *(
                f"{objective}: {figure}"
                for objective in ("Least cost", "Max FPR", "Min recall")
                for figure in ("misses", "false alarms")
            ),
        ],
    ),
    "equals": (
        equals_called_clear,
        "How often one of two equal tools is called a clear winner",
        ["Cost", "Cost, independent", "Cost, hard against graded", "F1", "Max FPR", "Min recall"],
    ),
    "power": (
        better_found,
        "How often a better tool (AUC 0.96 against 0.92) comes first, and clearly",
        [
            f"{aim}: {how}"
            for aim in ("Cost", "Max FPR", "Min recall")
            for how in ("first", "clear")
        ],
    ),
}


def print_measure(pool, name, trials, first):
    trial, title, columns = MEASURES[name]
    print(f"\n{title}, in {trials:,} trials.\n")
    print(f"| Attacks | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for label, design in DESIGNS.items():
        found = pool.map(partial(trial, design), range(first, first + trials), chunksize=10)
        shares = np.nanmean(np.array(list(found), dtype=float), axis=0)
        print(f"| {label} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)


def run(pool, trials, first):
    for name in MEASURES:
        print_measure(pool, name, trials, first)
