"""How often one of two noisy tools, each with three runs, is called a clear winner."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from tests.simulated_runs import contest

DESIGNS = {
    "Equal; each case varies by itself": {},
    "Equal; whole runs are better or worse": {"run_effect": 0.5},
    "Equal; the same, on 6 projects": {"run_effect": 0.5, "projects": 6},
    "One is better; each case varies by itself": {"lead": 1.0},
    "One is better; whole runs vary, on 6 projects": {
        "lead": 1.0,
        "run_effect": 0.5,
        "projects": 6,
    },
}


def trial(design, seed):
    with tempfile.TemporaryDirectory() as folder:
        return [r.verdict.outcome == "clear" for r in contest(seed, Path(folder), **design)]


def run(pool, trials, first):
    print(f"\nClear wins between tools with three runs each, in {trials:,} trials.\n")
    print("| Tools | Least among the scenarios | Most |\n|---|--:|--:|")
    for name, design in DESIGNS.items():
        found = pool.map(partial(trial, design), range(first, first + trials), chunksize=10)
        shares = np.mean(list(found), 0)
        print(f"| {name} | {shares.min():.1%} | {shares.max():.1%} |", flush=True)
