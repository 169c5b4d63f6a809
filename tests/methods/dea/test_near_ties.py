"""Units that tie to five digits leave programs on the very edge of feasibility."""

import numpy as np
import pytest

from detectrank.methods.dea import programs
from detectrank.methods.dea.rating import Model, rate
from detectrank.methods.dea.solver import Unsolved
from tests.methods.dea import exact_oracle, oracle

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
    assert mixes == pytest.approx(best.targets, rel=2e-7)


@pytest.mark.parametrize("seed", [14, 48])
def test_scores_and_slacks_of_near_ties_are_those_of_exact_fractions(seed):
    random = np.random.default_rng(seed)
    shape = random.integers(15, 30), 5
    table = random.integers(1, 4, shape) * (100_000 + random.integers(0, 4, shape))
    model = Model(2, variable=True, by_input=True)
    rating = rate(table.astype(float), model)
    scores, slacks = np.transpose([exact_oracle.score_and_slack(u, table, model) for u in table])
    before_slack = rating.best.targets + rating.slacks * [1, 1, -1, -1, -1]
    assert rating.best.scores == pytest.approx(scores, abs=1e-6)
    assert (rating.slacks / before_slack).sum(1) == pytest.approx(slacks, abs=1e-5)


def test_many_near_ties_are_rated_to_the_last_tier(monkeypatch):
    def near_ties(random, shape):
        return random.integers(1, 4, shape) * (1e5 + random.integers(0, 4, shape))

    monkeypatch.setitem(oracle.KINDS, "near ties", near_ties)
    table = oracle.awkward("near ties", 7, 200, 2, 2)
    rating = rate(table, Model(2, variable=True, by_input=True))
    assert np.array_equal(rating.tiers == 1, rating.best.scores == 1)
    assert (rating.tiers[rating.best.peers[rating.best.weights > 0]] == 1).all()


@pytest.mark.parametrize("kind", oracle.KINDS)
@pytest.mark.parametrize(("variable", "by_input"), [(False, True), (True, False)])
def test_more_digits_give_what_highs_does_where_it_is_sure(monkeypatch, kind, variable, by_input):
    def fail(highs):
        raise Unsolved("Unknown")

    table, model = oracle.awkward(kind, 3, 14, 2, 2), Model(2, variable, by_input)
    expected = rate(table, model)
    monkeypatch.setattr(programs, "solve", fail)
    found = rate(table, model)
    assert np.array_equal(found.tiers, expected.tiers)
    assert found.super_efficiency == pytest.approx(expected.super_efficiency)
    assert np.array_equal(found.slacks.any(1), expected.slacks.any(1))
