import numpy as np
import pytest
from sklearn import metrics as sk

import detectrank
from detectrank.methods.roc import ranked
from detectrank.methods.roc.tally import WORTH_A_TALLY, tally

ROWS = WORTH_A_TALLY + 1234
TIED = {
    "rounded": lambda random, shift: (random.normal(size=ROWS) + shift).round(2),
    "float32": lambda random, shift: (random.normal(size=ROWS) + shift).round(1).astype("f4"),
    "huge integers": lambda random, shift: 2**62 + random.integers(0, 9, ROWS) + shift,
    "mostly zero": lambda random, shift: (random.random(ROWS) < 0.02) * random.normal(shift),
}


def events(kind):
    random = np.random.default_rng(0)
    labels = random.random(ROWS) < 0.3
    return labels, TIED[kind](random, labels)


@pytest.mark.parametrize("kind", TIED)
def test_a_tally_stands_for_the_same_events_in_few_rows(kind):
    labels, scores = events(kind)
    attack, values, weights = tally(labels, scores)
    assert len(values) < ROWS / 20
    for side in (True, False):
        repeated = values[attack == side].repeat(weights.weight_sum[attack == side].astype(int))
        assert np.array_equal(np.sort(repeated), np.sort(scores[labels == side]))


def test_distinct_scores_are_left_to_sorting():
    labels, _ = events("rounded")
    assert tally(labels, np.random.default_rng(1).random(ROWS)) is None


@pytest.mark.parametrize("lower", [False, True])
def test_a_tallied_curve_is_the_sorted_one(monkeypatch, lower):
    def figures():
        curve = detectrank.roc(labels, scores, lower_is_suspicious=lower)
        intervals = curve.auc_interval(), curve.auc_interval("bootstrap", 100)
        return curve.auc, intervals, curve.eer, curve.at(0.5), curve.thresholds.tolist()

    labels, scores = events("rounded")
    tallied = figures()
    assert tallied[0] == pytest.approx(sk.roc_auc_score(labels, -scores if lower else scores))
    monkeypatch.setattr(ranked, "WORTH_A_TALLY", np.inf)
    assert tallied == figures()
