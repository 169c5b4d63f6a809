import numpy as np
import pytest
from scipy import stats

from detectrank.methods.panel import concordance, consensus
from detectrank.model.judgments import Judgments
from detectrank.model.panel import Procedure
from tests.simulated_experts import coverage


def pooled(ratios, familiarity, **changes):
    procedure = {"cr_limit": 9, "priorities": "geometric", "scale": "1-9", "seed": 0}
    procedure |= {"aggregate": "priorities", "by_familiarity": True, "replicates": 4000}
    judgments = Judgments("s", list("abcd"), list(range(len(ratios))), ratios)
    return consensus(judgments, np.asarray(familiarity, float), Procedure(**procedure | changes))


def noisy(count):
    logs = np.triu(np.random.default_rng(3).normal(0.4, 0.7, (count, 4, 4)), 1)
    return np.exp(logs - logs.mT)


def test_agreement_is_friedmans_statistic_rescaled_with_ties_too():
    vectors = np.random.default_rng(0).integers(1, 5, (12, 5)) + np.arange(5) // 2
    expected = stats.friedmanchisquare(*vectors.T).statistic / (12 * 4)
    assert concordance(vectors / vectors.sum(1, keepdims=True)) == pytest.approx(expected)


def test_agreement_is_undefined_for_one_expert_or_no_preferences():
    assert concordance(np.array([[0.7, 0.3]])) is None
    assert concordance(np.full((3, 2), 0.5)) is None


def test_intervals_of_a_large_panel_match_a_plain_resampling_loop():
    ratios, familiarity = noisy(100), np.linspace(1, 5, 100)
    vectors, random, draws = stats.gmean(ratios, axis=2), np.random.default_rng(9), []
    for _ in range(4000):
        picks = random.integers(100, size=100)
        mean = np.exp(np.average(np.log(vectors[picks]), axis=0, weights=familiarity[picks]))
        draws.append(mean / mean.sum())
    found = pooled(ratios, familiarity)
    expected = np.quantile(draws, [0.025, 0.975], axis=0).T
    assert np.array(list(found.intervals.values())) == pytest.approx(expected, abs=0.002)
    assert found.p_heaviest["a"] == pytest.approx(np.mean(np.argmax(draws, 1) == 0), abs=0.03)


@pytest.mark.parametrize(("experts", "by_familiarity"), [(3, False), (3, True), (6, True)])
def test_intervals_of_a_small_panel_hold_the_truth_95_times_in_100(experts, by_familiarity):
    assert 0.92 < coverage(experts, 400, seed=2, by_familiarity=by_familiarity).mean() < 0.98


def test_experts_who_all_answer_alike_get_no_interval_of_zero_width():
    assert pooled(noisy(1).repeat(4, axis=0), [1, 2, 3, 4]).intervals == {}


def test_two_experts_get_no_intervals():
    assert pooled(noisy(2), [1, 1]).intervals == {}


def test_pooling_judgments_takes_the_eigenvector_of_their_weighted_geometric_mean():
    ratios, familiarity = noisy(5), np.arange(1, 6)
    values, vectors = np.linalg.eig(stats.gmean(ratios, weights=familiarity[:, None, None]))
    principal = vectors[:, values.real.argmax()].real
    found = pooled(ratios, familiarity, priorities="eigenvector", aggregate="judgments")
    assert list(found.weights.values()) == pytest.approx(principal / principal.sum())
    assert found.pooled_cr == pytest.approx((values.real.max() - 4) / 3 / 0.89)
    assert found.weights != pytest.approx(
        pooled(ratios, familiarity, priorities="eigenvector").weights
    )


def test_with_geometric_priorities_both_ways_of_pooling_agree():
    first, second = (
        pooled(noisy(5), range(1, 6), aggregate=a) for a in ("priorities", "judgments")
    )
    assert first.weights == pytest.approx(second.weights)


def test_a_ratio_exactly_at_the_limit_is_rejected():
    worst = max(expert.cr for expert in pooled(noisy(4), [1] * 4).experts)
    experts = pooled(noisy(4), [1] * 4, cr_limit=worst).experts
    assert sorted(expert.weight for expert in experts) == pytest.approx([0, 1 / 3, 1 / 3, 1 / 3])
