import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import beta, binomtest
from statsmodels.stats.contingency_tables import mcnemar as their_mcnemar
from statsmodels.stats.multitest import multipletests

from detectrank.methods.counting import count, count_outcomes
from detectrank.methods.inference import bootstrap, crossfit
from detectrank.methods.inference.bootstrap import ResamplingPlan
from detectrank.methods.inference.intervals import wilson
from detectrank.methods.inference.paired import holm, mcnemar
from detectrank.model.events import SampleWeights


@given(st.integers(0, 500), st.integers(0, 500))
def test_wilson_and_mcnemar_agree_with_scipy_and_statsmodels(first, second):
    expected = binomtest(first, first + second + 1).proportion_ci(method="wilson")
    assert wilson(first, first + second + 1) == pytest.approx(tuple(expected), abs=1e-12)
    expected = their_mcnemar([[0, first], [second, 0]], exact=True).pvalue
    assert mcnemar(first, second) == pytest.approx(expected, rel=1e-9)


@settings(max_examples=10)
@given(st.lists(st.floats(0, 0.9), min_size=1, max_size=12))
def test_holm_agrees_with_statsmodels(p_values):
    expected = multipletests(p_values, method="holm")[1]
    assert holm(np.array(p_values)) == pytest.approx(expected)


def outcomes(cases, tools, seed=0):
    generator = np.random.default_rng(seed)
    attack = generator.random(cases) < 0.4
    ease = generator.normal(size=cases) + attack
    return attack, [ease + generator.normal(size=cases) > 0.5 for _ in range(tools)]


@pytest.mark.parametrize("tools", [1, 9, 70])
def test_patterns_count_what_the_rows_do(tools):
    attack, flags = outcomes(300, tools)
    weight_sum = np.random.default_rng(1).random(300)
    counts = count(count_outcomes(attack, flags, SampleWeights(weight_sum, weight_sum**2)))
    assert counts.tp == pytest.approx([weight_sum[attack & each].sum() for each in flags])
    assert counts.tn == pytest.approx([weight_sum[~attack & ~each].sum() for each in flags])


@pytest.mark.parametrize(("cases", "tools"), [(200, 3), (20_000, 16)])
def test_each_resampled_rate_follows_jeffreys_beta(cases, tools):
    attack, flags = outcomes(cases, tools)
    patterns = count_outcomes(attack, flags)
    counts, draws = count(patterns)[0], bootstrap.resample(patterns, ResamplingPlan(4000))[0]
    exact = beta(counts.tp + 0.5, counts.fn + 0.5)
    levels = [0.025, 0.5, 0.975]
    assert np.quantile(draws.recall, levels) == pytest.approx(
        exact.ppf(levels), abs=exact.std() / 6
    )


@pytest.mark.parametrize(("cases", "tools"), [(2000, 3), (20_000, 16)])
def test_resampling_keeps_the_pairing(cases, tools):
    attack, flags = outcomes(cases, tools)
    recall = bootstrap.resample(count_outcomes(attack, flags), ResamplingPlan(4000)).recall
    differences = flags[0][attack].astype(float) - flags[1][attack]
    expected = differences.std() / np.sqrt(len(differences))
    assert (recall[:, 0] - recall[:, 1]).std() == pytest.approx(expected, rel=0.05)


@pytest.mark.parametrize("group", [None, np.arange(200) // 10])
def test_every_case_is_held_out_once_in_each_repeat(group):
    patterns = count_outcomes(*outcomes(200, 4), group=group)
    assert (crossfit.split(patterns, ResamplingPlan()).sum(1) == patterns.weight_sum).all()


def test_choosing_among_useless_settings_gains_nothing_on_unseen_cases():
    choices = []
    for seed in range(30):
        generator = np.random.default_rng(seed)
        patterns = count_outcomes(np.arange(200) < 100, list(generator.random((40, 200)) < 0.5))
        choices.append(
            crossfit.cross_validate(patterns, ResamplingPlan()).choose(
                lambda counts: counts.informedness
            )
        )
    assert np.mean([choice.seen.informedness for choice in choices]) > 0.12
    assert abs(np.mean([choice.unseen.informedness for choice in choices])) < 0.04
