import numpy as np
import pytest
from scipy.stats import entropy
from sklearn import metrics as sk

from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import Confusion, owasp_score
from detectrank.methods.plain_values import metrics_of


def rows(tp, fp, fn, tn):
    return np.repeat([1, 0, 1, 0], [tp, fp, fn, tn]), np.repeat([1, 1, 0, 0], [tp, fp, fn, tn])


def by_scikit_learn(truth, alarm, weight=None):
    def of(score, **options):
        return score(truth, alarm, sample_weight=weight, **options)

    informedness = of(sk.balanced_accuracy_score, adjusted=True)
    joint = of(sk.confusion_matrix)
    shared = entropy(joint.sum(0)) + entropy(joint.sum(1)) - entropy(joint.ravel())
    return {
        "recall": of(sk.recall_score),
        "precision": of(sk.precision_score),
        "f1": of(sk.f1_score),
        "informedness": informedness,
        "markedness": of(sk.precision_score) + of(sk.precision_score, pos_label=0) - 1,
        "fpr": 1 - of(sk.recall_score, pos_label=0),
        "specificity": of(sk.recall_score, pos_label=0),
        "npv": of(sk.precision_score, pos_label=0),
        "accuracy": of(sk.accuracy_score),
        "misclassification": of(sk.zero_one_loss),
        "mcc": of(sk.matthews_corrcoef),
        "cid": shared / entropy(joint.sum(1)) if informedness > 0 else 0,
        "f_beta": of(sk.fbeta_score, beta=3),
    }


@pytest.mark.parametrize("seed", range(20))
def test_metrics_agree_with_scikit_learn(seed):
    cells = np.random.default_rng(seed).integers(1, 60, 4)
    found = Confusion.of(*cells).measures(beta=3)
    assert found == pytest.approx(by_scikit_learn(*rows(*cells)), abs=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_a_base_rate_is_the_same_as_reweighting_the_classes(seed):
    cells = np.random.default_rng(seed).integers(1, 60, 4)
    truth, alarm = rows(*cells)
    weight = np.where(truth, 0.02 / truth.sum(), 0.98 / (1 - truth).sum())
    found = Confusion.of(*cells).measures(0.02, beta=3)
    assert found == pytest.approx(by_scikit_learn(truth, alarm, weight), abs=1e-12)


def test_the_worked_examples():
    assert Confusion.of(6, 2, 1, 11).accuracy == 0.85
    packets = Confusion.of(50, 5, 10, 100)
    assert (packets.recall, packets.precision) == pytest.approx((50 / 60, 50 / 55))


@pytest.mark.parametrize(
    ("cells", "defined"),
    [
        ((3, 2, 1, None), {"recall", "precision", "f1", "f_beta"}),
        ((3, None, 1, None), {"recall"}),
    ],
)
def test_without_true_negatives_few_metrics_are_defined(cells, defined):
    measures = Confusion.of(*cells).measures()
    assert {name for name, value in measures.items() if not np.isnan(value)} == defined


def test_flagging_nothing_has_no_precision():
    values = metrics_of(Confusion.of(0, 0, 5, 5), MetricOptions())
    assert [values[name] for name in ("precision", "markedness", "mcc")] == [None] * 3
    assert (values["recall"], values["f1"]) == (0, 0)


def test_being_always_wrong_earns_no_capability():
    assert (Confusion.of(9, 0, 0, 9).cid, Confusion.of(0, 9, 9, 0).cid) == (1, 0)


def test_the_owasp_score_counts_an_empty_class_as_zero():
    assert owasp_score(Confusion.of([1, 3], [0, 1], [1, 1], [0, 3])) == (0.5 + 0.5) / 2
