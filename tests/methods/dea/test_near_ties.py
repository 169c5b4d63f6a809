"""Units that tie to five digits leave programs on the very edge of feasibility."""

import numpy as np
import pytest

from detectrank.methods.dea.rating import Model, rate
from tests.methods.dea import oracle

UNITS = np.array(
    [
        [200002, 200002, 300003, 200000, 300009],
        [200006, 100000, 200000, 300009, 300000],
        [100001, 100002, 300003, 200000, 100003],
        [100001, 100003, 100003, 300003, 100002],
        [200002, 100001, 100002, 300006, 200002],
        [200004, 200004, 200004, 200004, 300009],
        [100001, 300009, 300006, 200002, 300006],
    ],
    dtype=float,
)


def test_a_unit_that_no_mix_quite_matches_has_no_super_efficiency():
    model = Model(2, variable=True, by_input=True)
    rating = rate(UNITS, model)
    assert rating.best.scores == pytest.approx(oracle.scores(UNITS, model), abs=1e-6)
    # Only the first unit has as much of the last output, and it has less of the second.
    assert rating.super_efficiency[5] == np.inf


@pytest.mark.parametrize(("seed", "by_input"), [(15, False), (45, True), (75, True), (106, True)])
def test_near_ties_get_scores_and_peers_that_reach_the_targets(seed, by_input):
    random = np.random.default_rng(seed)
    shape = random.integers(20, 45), 5
    table = random.integers(1, 4, shape) * (1e5 + random.integers(0, 4, shape))
    model = Model(2, variable=True, by_input=by_input)
    best = rate(table, model).best
    assert best.scores == pytest.approx(oracle.scores(table, model), abs=1e-4)
    mixes = np.einsum("up,upc->uc", best.weights, table[best.peers])
    assert mixes == pytest.approx(best.targets, rel=1e-5)
