import json

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from detectrank.methods.dea.rating import Model, rate, rate_new, score
from tests.methods.dea import oracle

FORMS = [(variable, by_input) for variable in (False, True) for by_input in (True, False)]
each_form = pytest.mark.parametrize(("variable", "by_input"), FORMS)
each_kind = pytest.mark.parametrize("kind", oracle.KINDS)


def sample(kind, variable, by_input, units=18):
    seed = 4 * list(oracle.KINDS).index(kind) + FORMS.index((variable, by_input))
    inputs, outputs = 1 + seed % 3, 1 + seed // 3 % 2
    return oracle.awkward(kind, seed, units, inputs, outputs), Model(inputs, variable, by_input)


def mixes(projection, table):
    return np.einsum("up,upc->uc", projection.weights, table[projection.peers])


@pytest.mark.parametrize("entry", range(16))
def test_reference_scores_and_tiers_are_reproduced(shared, entry):
    folder = shared / "reference" / "efficiency"
    expected = json.loads((folder / "expected.json").read_text())[entry]
    frame = pl.read_csv(folder / expected["file"], infer_schema_length=None)
    table = frame[expected["inputs"] + expected["outputs"]].to_numpy().astype(float)
    form = expected["returns"] == "variable", expected["orientation"] == "input"
    rating = rate(table, Model(len(expected["inputs"]), *form))
    assert_allclose(rating.best.scores, expected["scores"], rtol=0, atol=1e-8)
    assert_array_equal(rating.tiers, expected["tiers"])


@each_kind
@each_form
def test_ratings_agree_with_one_program_for_each_unit(kind, variable, by_input):
    table, model = sample(kind, variable, by_input)
    rating = rate(table, model)
    assert_array_equal(rating.tiers, oracle.tiers(table, model))
    for row, (unit, tier) in enumerate(zip(table, rating.tiers, strict=True)):
        alone = oracle.score(unit, np.delete(table, row, 0), model)
        assert rating.super_efficiency[row] == pytest.approx(alone, rel=1e-6, abs=1e-8)
        assert rating.best.scores[row] == pytest.approx(min(alone, 1), abs=1e-7)
        if tier > 1 and alone > 0:
            above = table[rating.tiers >= tier - 1]
            assert oracle.score(rating.next_tier.targets[row], above, model) == pytest.approx(1)


@each_kind
@each_form
def test_scores_are_right_where_many_units_share_a_basis(kind, variable, by_input):
    table, model = sample(kind, variable, by_input, units=400)
    expected = [oracle.score(unit, table, model) for unit in table[::25]]
    assert_allclose(score(table, model)[::25], expected, rtol=0, atol=1e-7)


@each_kind
@each_form
def test_targets_are_mixes_of_efficient_peers_that_no_mix_beats(kind, variable, by_input):
    table, model = sample(kind, variable, by_input, units=120)
    rating = rate(table, model)
    best = rating.best
    assert_allclose(mixes(best, table), best.targets, rtol=1e-6)
    assert not rating.slacks[best.peers[best.weights > 0]][:, : model.inputs].any()
    assert (best.targets[:, : model.inputs] <= table[:, : model.inputs]).all()
    assert (best.targets[:, model.inputs :] >= table[:, model.inputs :]).all()
    for target in best.targets[::8]:
        assert oracle.room(target, table, model) < 1e-5


@each_kind
@each_form
def test_new_units_stand_where_they_would_if_added_alone(kind, variable, by_input):
    both, model = sample(kind, variable, by_input, units=45)
    table, new = both[:40], both[40:]
    placed = rate_new(table, rate(table, model).tiers, new, model)
    for row, unit in enumerate(new):
        added = rate(np.vstack([table, unit]), model)
        assert placed.super_efficiency[row] == pytest.approx(oracle.score(unit, table, model), 1e-6)
        assert placed.variable_scores[row] == pytest.approx(added.variable_scores[-1])
        assert placed.tiers[row] == added.tiers[-1]
        assert placed.slacks[row].any() == added.slacks[-1].any()
        if placed.tiers[row] > 1:
            assert placed.next_tier.scores[row] == pytest.approx(added.next_tier.scores[-1])
    assert_allclose(mixes(placed.best, both), placed.best.targets, rtol=1e-6)


@each_kind
@each_form
def test_order_of_rows_and_units_of_measure_change_nothing(kind, variable, by_input):
    table, model = sample(kind, variable, by_input, units=100)
    random = np.random.default_rng(1)
    order, measure = random.permutation(100), 10.0 ** random.choice([-9, 9], table.shape[1])
    before, after = rate(table, model), rate(table[order] * measure, model)
    assert_allclose(after.best.scores, before.best.scores[order], rtol=0, atol=1e-8)
    assert_array_equal(after.tiers, before.tiers[order])
    assert_array_equal(rate(table[order], model).best.targets, before.best.targets[order])
    assert (before.variable_scores >= before.constant_scores - 1e-9).all()


@pytest.mark.parametrize("seed", range(12))
def test_figures_a_million_times_apart_get_scores_that_their_peers_prove(seed):
    table = 10 ** np.random.default_rng(seed).uniform(0, 6, (80, 5))
    model = Model(3, *FORMS[seed % 4])
    best = rate(table, model).best
    shares = mixes(best, table) / table
    proved = shares[:, :3].max(1) if model.by_input else 1 / shares[:, 3:].min(1)
    assert_allclose(best.scores, proved, rtol=0, atol=1e-6)


@each_form
@pytest.mark.parametrize("kind", ["zeros", "sparse"])
def test_rounding_never_passes_for_slack(kind, variable, by_input):
    for seed in range(3):
        table = oracle.awkward(kind, seed, 160, 3, 3)
        slacks = rate(table, Model(3, variable, by_input)).slacks
        assert not ((slacks > 0) & (slacks < 1e-12 * table.max(0))).any()


def test_a_weakly_efficient_unit_scores_one_and_has_slack():
    table = np.array([[1, 2, 1], [1, 5, 1], [2, 1, 1], [4, 4, 1.0]])
    rating = rate(table, Model(2, False, True))
    assert_allclose(rating.best.scores, [1, 1, 1, 0.375])
    assert_allclose(rating.slacks, [[0, 0, 0], [0, 3, 0], [0, 0, 0], [0, 0, 0]])
    assert_allclose(rating.best.targets[1], [1, 2, 1])


def test_super_efficiency_can_be_infeasible():
    rating = rate(np.array([[1, 1], [2, 3], [4, 4.0]]), Model(1, True, True))
    assert_allclose(rating.super_efficiency, [2, 1.5, np.inf])


def test_a_unit_with_no_output_still_shapes_a_frontier_of_variable_returns():
    rating = rate(np.array([[1, 0], [3, 4], [2, 1.0]]), Model(1, True, False))
    assert_allclose(rating.best.scores, [0, 1, 0.5])
    assert_array_equal(rating.tiers, [3, 1, 2])
