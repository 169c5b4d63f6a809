import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull
from scipy.stats import bootstrap
from sklearn import metrics as sk

import detectrank
from detectrank.methods.roc import steps

events = st.lists(
    st.tuples(st.booleans(), st.integers(-6, 6), st.sampled_from([0, 0.3, 1, 1, 2.5])),
    max_size=40,
).map(
    lambda rows: [np.array(each) for each in zip(*rows, (True, 1, 1), (False, 2, 1), strict=True)]
)


def pair_wins(labels, scores):
    attacks, benign = scores[labels][:, None], scores[~labels]
    return (attacks > benign) + 0.5 * (attacks == benign)


@given(events)
def test_weighted_figures_agree_with_scikit_learn_and_with_counting_pairs(rows):
    labels, scores, weights = rows
    curve = detectrank.roc(labels, scores / 4, weights=weights)
    pairs = np.outer(weights[labels], weights[~labels])
    assert curve.auc == pytest.approx(np.average(pair_wins(labels, scores), weights=pairs))
    kept = labels[weights > 0], scores[weights > 0] / 4
    options = {"sample_weight": weights[weights > 0]}
    assert curve.average_precision == pytest.approx(sk.average_precision_score(*kept, **options))
    partial = sk.roc_auc_score(*kept, max_fpr=0.3, **options)
    assert curve.partial_auc(0.3, mcclish=True) == pytest.approx(partial)
    fpr, tpr, thresholds = sk.roc_curve(*kept, drop_intermediate=False, **options)
    assert np.allclose([curve.fpr, curve.tpr, curve.thresholds], [fpr, tpr, thresholds])
    assert curve.eer == pytest.approx(np.interp(1, fpr + tpr, fpr), abs=1e-9)
    assert curve.at(curve.best_threshold).metrics["informedness"] == pytest.approx(max(tpr - fpr))
    hull = ConvexHull(np.column_stack([[*fpr, 1, 1, 0], [*tpr, 0, -1, -1]]))
    assert np.trapezoid(curve.hull[:, 1], curve.hull[:, 0]) == pytest.approx(hull.volume - 1)


@given(events)
def test_delong_variance_agrees_with_the_table_of_pairs(rows):
    labels, scores = np.append(rows[0], [True, False]), np.append(rows[1], [0, 0])
    wins = pair_wins(labels, scores)
    expected = wins.mean(1).var(ddof=1) / len(wins) + wins.mean(0).var(ddof=1) / wins.shape[1]
    assert detectrank.roc(labels, scores).auc_variance == pytest.approx(expected, abs=1e-12)


@given(events)
def test_counted_weights_are_repeated_rows(rows):
    labels, scores, times = rows[0], rows[1], np.ceil(rows[2]).astype(int) * 2
    weighted = detectrank.roc(labels, scores, weights=times, weights_are_counts=True)
    repeated = detectrank.roc(labels.repeat(times), scores.repeat(times))
    assert weighted.auc_interval() == pytest.approx(repeated.auc_interval(), abs=1e-7)


@given(events)
def test_lower_is_suspicious_mirrors_the_scores(rows):
    labels, scores, _ = rows
    low, high = (
        detectrank.roc(labels, scores, lower_is_suspicious=True),
        detectrank.roc(labels, -scores),
    )
    assert (low.auc, low.best_threshold) == (high.auc, -high.best_threshold)
    assert low.at(1).counts == high.at(-1).counts


@pytest.mark.parametrize("decimals", [1, 3, 12])
@pytest.mark.parametrize("weighted", [False, True])
def test_a_curve_of_many_blocks_in_threads_is_exact(decimals, weighted):
    generator = np.random.default_rng(decimals)
    labels = generator.random(8 * steps.BLOCK_ROWS) < 0.8
    scores = (generator.normal(size=len(labels)) + labels).round(decimals)
    weights = generator.random(len(labels)) if weighted else None
    curve = detectrank.roc(labels, scores, weights=weights)
    fpr, tpr, _ = sk.roc_curve(labels, scores, sample_weight=weights)
    assert curve.auc == pytest.approx(sk.auc(fpr, tpr), abs=1e-11)
    expected = sk.average_precision_score(labels, scores, sample_weight=weights)
    assert curve.average_precision == pytest.approx(expected, abs=1e-11)
    assert curve.eer == pytest.approx(np.interp(1, fpr + tpr, fpr), abs=1e-9)
    assert (np.interp(fpr, *curve.hull[1:].T) >= tpr - 1e-9).all()


@pytest.mark.parametrize(
    "scores",
    [
        np.array([2**62, 2**62 + 1]),
        np.array([2**64 - 2, 2**64 - 1], dtype=np.uint64),
        np.array([-(2**63), 0]),
        np.array([0.3, 0.30000000000000004]),
        np.array([-5e-324, 0.0]),
        np.array([1, 1 + 2**-23], dtype=np.float32),
        np.array([False, True]),
    ],
)
@pytest.mark.parametrize("weights", [None, [2, 3]])
def test_scores_are_ranked_exactly_as_given(scores, weights):
    curve = detectrank.roc([0, 1], scores, weights=weights)
    counts = curve.at(curve.best_threshold).counts
    assert (curve.auc, counts.fp, counts.fn) == (1, 0, 0)


def test_the_bootstrap_interval_agrees_with_scipy():
    generator = np.random.default_rng(3)
    attacks, benign = generator.normal(1, size=300), generator.normal(size=400)

    def auc(first, second):
        return (first[:, None] > second).mean()

    expected = bootstrap((attacks, benign), auc, method="percentile", n_resamples=2000, rng=1)
    curve = detectrank.roc(np.arange(700) < 300, np.append(attacks, benign))
    found = curve.auc_interval("bootstrap", replicates=2000)
    assert found == pytest.approx(tuple(expected.confidence_interval), abs=0.004)


def test_classes_that_do_not_overlap_get_no_interval_of_zero_width():
    curve = detectrank.roc([0] * 5 + [1] * 5, range(10))
    assert curve.auc_interval() == pytest.approx((0.025 ** (1 / 5), 1))
    assert curve.auc_interval("bootstrap")[0] < 0.8


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pl.Series])
def test_labels_come_in_any_array_and_usual_spelling(kind):
    scores = kind([0.1, 0.9, 0.5, 0.4])
    assert detectrank.roc(kind(["Normal", "ATTACK", "normal ", "attack"]), scores).auc == 0.75
    assert detectrank.roc(kind([1, 2, 1, 2]), scores, positive=2).auc == 0.75
    assert detectrank.roc(kind(["ok", "dos", "ok", "probe"]), scores, negative="ok").auc == 0.75


@pytest.mark.parametrize(
    ("labels", "scores", "options", "cause"),
    [
        ([0, 1], [0.5, np.nan], {}, r"scores\[1\].*NaN"),
        ([0, 1], [np.inf, 1], {}, "infinite"),
        ([0, 0], [1, 2], {}, "one class"),
        ([0, 1], [1, 2], {"weights": [1, 0]}, "one class"),
        ([0, 1], [1, 2], {"weights": [1, -1]}, "negative"),
        ([-1, 1], [1, 2], {}, "which labels mean attack"),
        ([0, 1, np.nan], [1, 2, 3], {}, r"labels\[2\]"),
        ([0, 1], [1, 2, 3], {}, "2 labels but 3 scores"),
        ([0, 1], [[1, 2], [3, 4]], {}, "shape"),
        ([0, 1], ["low", "high"], {}, "not all numbers"),
    ],
)
def test_bad_arrays_are_refused(labels, scores, options, cause):
    with pytest.raises(detectrank.InputError, match=cause):
        detectrank.roc(labels, scores, **options)


def test_the_published_curves_are_reproduced(shared):
    folder = shared / "reference/scores"
    for entry in json.loads((folder / "expected.json").read_text()):
        table = pl.read_csv(folder / entry["file"], infer_schema_length=None)
        curve = detectrank.roc(table["label"], table[entry["score"]], positive=entry["positive"])
        found = {
            "auc": curve.auc,
            "average_precision": curve.average_precision,
            "delong_variance": curve.auc_variance,
            "delong_ci95": list(curve.auc_interval()),
            "eer_interpolated": curve.eer,
        }
        for name in found.keys() & entry.keys():
            assert found[name] == pytest.approx(entry[name], abs=1e-8), (entry["score"], name)
        for part in entry.get("partial_auc", []):
            rates = part["fpr_to"], part["fpr_from"]
            assert curve.partial_auc(*rates) == pytest.approx(part["area"])
            assert curve.partial_auc(*rates, mcclish=True) == pytest.approx(part["mcclish"])


@pytest.mark.parametrize("kind", ["float64", "float32", "int64", "uint64", "uint8"])
@pytest.mark.parametrize("lower", [False, True])
def test_a_threshold_of_any_type_flags_scores_of_any_type(kind, lower):
    labels, scores = np.array([0, 0, 1, 0, 1, 1]), np.array([0, 1, 1, 2, 2, 3], dtype=kind)
    curve = detectrank.roc(labels, scores, lower_is_suspicious=lower)
    for threshold in (-1, 0, 1, 1.0, 1.5, np.uint8(2), np.float32(2), 4, *curve.thresholds):
        flagged = scores.astype(float) <= threshold if lower else scores.astype(float) >= threshold
        counts = curve.at(threshold).counts
        assert (counts.tp, counts.fp) == (labels[flagged].sum(), (1 - labels)[flagged].sum())
    with pytest.raises(detectrank.InputError, match="threshold is nan"):
        curve.at(np.nan)


@pytest.mark.parametrize(
    "labels",
    [
        pd.array(["dos", "normal", None], "string"),
        pd.array([True, False, None], "boolean"),
        np.array(["dos", "normal", np.nan], dtype=object),
        np.ma.masked_equal([1, 0, 9], 9),
        ["dos", "normal", " "],
    ],
)
def test_a_missing_label_is_never_taken_for_an_attack(labels):
    with pytest.raises(detectrank.InputError, match=r"labels\[2\]"):
        detectrank.roc(labels, [3, 2, 1], negative="normal")


def test_true_is_the_label_one():
    assert detectrank.roc([False, True], [0.1, 0.9], positive=1).auc == 1
    assert detectrank.roc([0, 1], [0.1, 0.9], positive=False).auc == 0


@pytest.mark.parametrize("weight", [1e200, 1e-200])
def test_weights_that_would_overflow_are_refused(weight):
    with pytest.raises(detectrank.InputError, match="too far from 1"):
        detectrank.roc([0, 1], [0.1, 0.9], weights=[weight] * 2)
