import numpy as np
import pytest
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.metrics import (
    accuracy_score,
    confusion_matrix,
    make_scorer,
    precision_recall_fscore_support,
)
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from detectrank.methods.svm import KERNELS, Machine
from detectrank.methods.tier_model import cross_validate, why_unclassifiable
from detectrank.render.efficiency_words import note_text


class Logarithms(TransformerMixin, BaseEstimator):
    def fit(self, features, classes):
        self.mean_ = features.mean(0)
        return self

    def transform(self, features):
        return np.log(features + 0.01 * self.mean_)


def bands(seed, units=60, noise=0.4):
    random = np.random.default_rng(seed)
    features = random.normal(size=(units, 3))
    return np.exp(features / 2), 1 + np.digitize(
        features[:, 0] + random.normal(0, noise, units), [-0.5, 0.3]
    )


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("most", [2, 3])
def test_a_machine_guesses_as_scikit_learns_svc_does(kernel, most):
    features, classes = bands(4, units=300)
    (known, unseen), taught = np.split(np.log(features), [80]), np.minimum(classes[:80], most)
    expected = SVC(C=10, gamma=0.3, **KERNELS[kernel]).fit(known, taught).predict(unseen)
    assert np.array_equal(Machine(kernel, 10, 0.3).guess(known, taught, unseen), expected)


def test_the_record_is_that_of_scikit_learns_nested_pipeline():
    features, classes = bands(0, units=90)
    record = cross_validate(features, classes, "rbf", seed=3)
    inner, outer = (StratifiedKFold(folds, shuffle=True, random_state=3) for folds in (3, 5))
    grid = {"svc__C": [1, 10, 100], "svc__gamma": [0.1 / 3, 1 / 3]}
    hits = make_scorer(accuracy_score, normalize=False)
    search = GridSearchCV(
        make_pipeline(Logarithms(), StandardScaler(), SVC()), grid, cv=inner, scoring=hits
    )
    guesses = cross_val_predict(search, features, classes, cv=outer)
    precision, recall, *_ = precision_recall_fscore_support(classes, guesses)
    assert record.confusion == confusion_matrix(classes, guesses).tolist()
    assert (record.precision, record.recall) == (pytest.approx(precision), pytest.approx(recall))
    assert record.accuracy == np.mean(guesses == classes)
    assert record.baseline == np.bincount(classes).max() / 90


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_kernel_learns_tiers_whatever_the_units_of_measure(kernel):
    features, classes = bands(1, noise=0)
    record = cross_validate(features * [1e-9, 1e9, 1], classes, kernel, seed=0)
    assert record.accuracy > record.baseline + 0.3


def test_tiers_that_are_noise_are_not_learned():
    random = np.random.default_rng(2)
    record = cross_validate(random.random((80, 20)), np.tile([1, 2], 40), "rbf", seed=0)
    assert record.accuracy < 0.7


@pytest.mark.parametrize("others", [3, 500])
def test_three_units_in_a_tier_are_enough(others):
    classes = np.repeat([1, 2], [3, others])
    assert why_unclassifiable(classes, 2) is None
    record = cross_validate(classes[:, None] * 1.0, classes, "linear", seed=0)
    assert (record.folds, record.confusion) == (3, [[3, 0], [0, others]])


def test_a_small_or_missing_tier_is_said_plainly():
    small = note_text(why_unclassifiable(np.array([1, 1, 1, 2, 2]), 2))
    assert "tier 2 is too small to cross-validate, with 2 of the 3 units" in small
    assert "only 2" in note_text(why_unclassifiable(np.array([1, 1, 1, 2, 2, 2]), 3))
