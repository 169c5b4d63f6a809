"""Simulated tools whose rules flag at known rates, so that any set's true figures are known."""

from typing import NamedTuple

import numpy as np
import polars as pl

import detectrank
from tests import incidents

_FALLING = 1 / np.arange(1, 41)
RATES = {  # each rule's chance to flag a flaw, and a safe case
    "six": (np.array([5, 4, 3, 2, 2, 1]) / 10, np.array([1, 2, 3, 2, 4, 6]) / 100),
    "uneven": (0.35 * _FALLING, 0.08 * np.random.default_rng(0).permutation(_FALLING)),
    "rare": (np.full(300, 0.007), np.full(300, 0.001)),
    "borderline": (np.full(10, 0.3), np.full(10, 0.101)),  # each alone just fails a limit of 10%
}
_FLAWS, _SAFE = 300, 600


class Advice(NamedTuple):
    is_given: bool
    misses_target: bool


def advice_on_scan(seed, rules, **target):
    generator, is_flaw = np.random.default_rng((seed, 1)), np.arange(_FLAWS + _SAFE) < _FLAWS
    chances = np.where(is_flaw[:, None], *RATES[rules])
    line, rule = (generator.random(chances.shape) < chances).nonzero()
    place = {"file": "a.py", "cwe": 89}
    report = pl.DataFrame({"line": line + 1, "rule": [f"r{each}" for each in rule]} | place)
    key = pl.DataFrame({"line": np.arange(len(is_flaw)) + 1, "vulnerable": is_flaw} | place)
    if (is_on := _rules_on(report, key, chances.shape[1], seed, target)) is None:
        return Advice(False, False)
    recall, fpr = (1 - (1 - each[is_on]).prod() for each in RATES[rules])
    return Advice(True, fpr > target.get("max_fpr", 1) or recall < target.get("min_recall", 0))


def advice_on_log(seed, is_bursty, budget=3):
    """One rule is steady, noisy and useless. The true rate is that of 100 times as many days."""
    random = np.random.default_rng((seed, 1))
    truth = incidents.incidents(random)

    def noise(days):
        steady = incidents.noise(random, 30, days=days)
        return [steady, *(incidents.noise(random, 1, is_bursty, days) for _ in range(12))]

    alerts = (
        np.append(times, incidents.catches(random, truth, 0.2 if rule else 0))
        for rule, times in enumerate(noise(incidents.DAYS))
    )
    log = incidents.log({f"r{at}": times for at, times in enumerate(alerts)})
    target = {"max_false_alarms_per_day": budget}
    if (is_on := _rules_on(log.rename({"tool": "rule"}), truth, 13, seed, target)) is None:
        return Advice(False, False)
    days = 100 * incidents.DAYS
    later = np.concatenate([times for times, on in zip(noise(days), is_on, strict=True) if on])
    return Advice(True, incidents.merged(np.sort(later)) / days > budget)


def _rules_on(given, truth, rules, seed, target):
    try:
        (tool,) = detectrank.tune(given, truth=truth, rules=True, seed=seed, **target).tools
    except detectrank.InputError:  # nothing meets the target even at face value
        return None
    return tool.best and ~np.isin([f"r{each}" for each in range(rules)], tool.rules_off)
