import numpy as np
import pytest
from scipy.stats import binomtest, norm

import detectrank

ATTACKS, BENIGN, SHIFT = 30, 300, 1.5


def detector(seed, **options):
    label = np.repeat([1, 0], [ATTACKS, BENIGN])
    scores = np.random.default_rng(seed).normal(SHIFT * label)
    table = {"label": label, "model": scores}
    return detectrank.compare(table, weights={"recall": 1}, replicates=200, **options).tools[0]


def test_intervals_at_a_threshold_that_the_data_chose_hold_the_truth():
    """At face value they would hold it about 48 times in these 60."""
    held = 0
    for seed in range(60):
        tool = detector(seed)
        low, high = tool.intervals["informedness"]
        held += low <= norm.sf(tool.threshold - SHIFT) - norm.sf(tool.threshold) <= high
    assert held >= 54


@pytest.mark.parametrize("as_reported", [False, True])
def test_a_chosen_threshold_stretches_only_the_worse_end(as_reported):
    chosen = detector(0, as_reported=as_reported)
    given = detector(0, threshold=chosen.threshold)
    wilson = binomtest(int(given.counts.tp), ATTACKS).proportion_ci(method="wilson")
    assert given.intervals["recall"] == pytest.approx(tuple(wilson))
    assert chosen.intervals["recall"][0] < wilson.low - 0.01
    assert chosen.intervals["recall"][1] == pytest.approx(wilson.high)
