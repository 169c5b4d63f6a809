"""How often the interval of a panel's weight holds the consensus of all experts of that kind."""

from functools import partial

import numpy as np

from tests.simulated_experts import coverage

SIZES = (3, 4, 5, 7, 10, 21)
DESIGNS = {
    "5 criteria, equal say": {},
    "5 criteria, say by familiarity": {"by_familiarity": True},
    "3 criteria": {"criteria": 3},
    "2 criteria": {"criteria": 2},
    "5 criteria, two camps": {"camps": 1.0},
    "5 criteria, experts who mostly agree": {"spread": 0.1},
}


def run(pool, trials, first):
    print(f"\nCoverage of a weight's 95% interval by accepted experts, in {trials:,} trials.\n")
    print(f"| Panel | {' | '.join(map(str, SIZES))} |\n|---|{'--:|' * len(SIZES)}")
    for name, design in DESIGNS.items():
        shares = pool.map(partial(coverage, trials=trials, seed=first, **design), SIZES)
        print(f"| {name} | {' | '.join(f'{np.mean(each):.1%}' for each in shares)} |", flush=True)
