"""Do the rules that `tune --rules` keeps meet its target on new data? All data are simulated."""

from functools import partial

import numpy as np

from tests.simulated_rules import advice_on_log, advice_on_scan

DESIGNS = {
    "6 rules, FPR at most 10%": partial(advice_on_scan, rules="six", max_fpr=0.1),
    "40 uneven rules, the same": partial(advice_on_scan, rules="uneven", max_fpr=0.1),
    "300 rare rules, the same": partial(advice_on_scan, rules="rare", max_fpr=0.1),
    "10 rules that each just fail it": partial(advice_on_scan, rules="borderline", max_fpr=0.1),
    "6 rules, recall at least 70%": partial(advice_on_scan, rules="six", min_recall=0.7),
    "40 uneven rules, recall at least 60%": partial(advice_on_scan, rules="uneven", min_recall=0.6),
    "300 rare rules, the same recall": partial(advice_on_scan, rules="rare", min_recall=0.6),
    "A log, 3 false alarms a day": partial(advice_on_log, is_bursty=False),
    "The same, with bursty rules": partial(advice_on_log, is_bursty=True),
}


def run(pool, trials, first):
    print(f"\nRules chosen for a target with 95% confidence, in {trials:,} trials.\n")
    print("| Design | Rules are advised | They miss the target |\n|---|--:|--:|")
    for label, trial in DESIGNS.items():
        given, missed = np.mean(
            list(pool.map(trial, range(first, first + trials), chunksize=10)), 0
        )
        print(f"| {label} | {given:.1%} | {missed:.1%} |", flush=True)
