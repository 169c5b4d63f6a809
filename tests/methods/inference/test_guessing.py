import numpy as np
import pytest
from scipy.stats import fisher_exact, mannwhitneyu

import detectrank
from tests.simulated import counts_table, score_table


def p_guessing(table, **options):
    return detectrank.compare(table, intervals=False, **options).rankings[0].order[0].p_guessing


@pytest.mark.parametrize(
    ("tp", "fp", "fn", "tn"),
    [(8, 2, 2, 8), (30, 200, 70, 800), (3, 40, 17, 9960), (520, 480, 480, 520), (12, 1, 88, 49)],
)
def test_one_setting_gets_about_fishers_p_value(tp, fp, fn, tn):
    exact = fisher_exact([[tp, fn], [fp, tn]], alternative="greater").pvalue
    assert 0.8 < p_guessing(counts_table(a=(tp, fp, fn, tn))) / exact < 3


@pytest.mark.parametrize("seed", range(3))
def test_weak_scores_get_the_rank_tests_p_value(seed):
    table = score_table(300, seed, only=0.25)
    attacks, benign = (table.filter(label=label)["only"] for label in (1, 0))
    exact = mannwhitneyu(attacks, benign, alternative="greater").pvalue
    assert p_guessing(table) * 0.8 == pytest.approx(min(exact, 0.8), rel=0.05)


def test_a_detector_that_is_good_only_at_the_top_beats_guessing():
    scores = np.tile(np.linspace(0, 1, 200), 10)
    scores[:200:20] = 2
    assert p_guessing({"label": [1] * 200 + [0] * 1800, "score": scores.tolist()}) < 1e-4


def test_with_groups_the_groups_are_the_evidence():
    generator = np.random.default_rng(3)
    host = np.arange(2400) % 12
    score = generator.normal(size=12)[host] + 0.1 * generator.normal(size=2400)
    table = {"label": (host < 6).tolist(), "score": score.tolist(), "host": host.tolist()}
    if p_guessing(table, score="score") > 0.5:
        table["score"] = (-score).tolist()
    assert p_guessing(table, score="score") < 1e-6 < 0.05 < p_guessing(table, group="host")
