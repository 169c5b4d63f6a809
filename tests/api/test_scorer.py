import pickle

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import TunedThresholdClassifierCV

import detectrank
from tests.contests import true_score

GENERATOR = np.random.default_rng(0)
ATTACK = GENERATOR.random(6000) < 0.4
FEATURES = (2 * ATTACK + GENERATOR.normal(size=len(ATTACK)))[:, None]


def rates(model, labels, order, weights=None):
    matrix = confusion_matrix(labels, model.predict(FEATURES), labels=order, sample_weight=weights)
    return matrix[1, 1] / matrix[1].sum(), matrix[0, 1] / matrix[0].sum()


@pytest.mark.parametrize(
    ("order", "options"),
    [([0, 1], {}), (["benign", "attack"], {}), ([1, -1], {"positive": -1})],
)
def test_a_scenario_is_scored_in_the_labels_own_coding(order, options):
    labels = np.array(order)[ATTACK.astype(int)]
    model = LogisticRegression().fit(FEATURES, labels)
    scoring = pickle.loads(
        pickle.dumps(detectrank.scorer("best-effort", base_rate=0.01, **options))
    )
    expected = true_score("best-effort", *rates(model, labels, order), 0.01)
    assert scoring(model, FEATURES, labels) == pytest.approx(expected)


def test_a_cost_is_negated_and_takes_sample_weights():
    model, weights = LogisticRegression().fit(FEATURES, ATTACK), GENERATOR.random(len(ATTACK))
    recall, fpr = rates(model, ATTACK, [False, True], weights)
    scoring = detectrank.scorer(miss_cost=500, false_alarm_cost=20, base_rate=0.1)
    expected = 0.1 * (1 - recall) * 500 + 0.9 * fpr * 20
    assert scoring(model, FEATURES, ATTACK, sample_weight=weights) == pytest.approx(-expected)


def test_a_threshold_search_finds_the_point_of_least_cost():
    scoring = detectrank.scorer(miss_cost=10, false_alarm_cost=1, base_rate=0.02)
    model = TunedThresholdClassifierCV(LogisticRegression(), scoring=scoring).fit(FEATURES, ATTACK)
    best = 1 + np.log(0.98 / (0.02 * 10)) / 2  # where the likelihood ratio equals the slope
    assert rates(model, ATTACK, [False, True])[0] == pytest.approx(norm.sf(best - 2), abs=0.06)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "exactly one objective"),
        ({"scenario": "best-effort", "miss_cost": 1}, "exactly one objective"),
        ({"scenario": "cheapest"}, "scenario is 'cheapest'"),
        ({"scenario": {"luck": 1}}, "unknown metric"),
        ({"miss_cost": 1, "false_alarm_cost": 1}, "need base_rate"),
        ({"miss_cost": 1, "base_rate": 0.1}, "a cost is missing"),
    ],
)
def test_a_scorer_without_one_whole_objective_is_refused(options, cause):
    with pytest.raises(detectrank.InputError, match=cause):
        detectrank.scorer(**options)
