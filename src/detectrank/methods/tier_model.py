"""Support vector machines that guess a unit's tier from its figures, tested on unseen units."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from sklearn.model_selection import StratifiedKFold

from detectrank.methods.metrics import Confusion, defined
from detectrank.methods.svm import KERNELS, Machine
from detectrank.model.arrays import Floats, Ints
from detectrank.model.efficiency import Classifier, Kernel, Prediction, Unit
from detectrank.model.efficiency_notes import TierTooSmall, TooFewTiers, Unclassifiable
from detectrank.progress import track

_TIER_COUNTS = (2, 3, 4)
_LEAST_PER_TIER = 3  # one to test, and two to tune on
_FOLDS, _TUNING_FOLDS = 5, 3
_COSTS = (1.0, 10.0, 100.0)
_GAMMAS = (0.1, 1.0)  # times the number of features
_MOST_FOR_TUNING = 300  # about this many units choose the settings; all of them train
_SEEDS = 2**32  # how many scikit-learn takes
_OFFSETS_PER_MEAN = 100  # a hundredth of a feature's mean is added before its logarithm


class Classification(NamedTuple):
    classifiers: list[Classifier]
    new: list[Unit]  # with the predictions of the best kernel for each number of tiers
    skipped: list[Unclassifiable]


def classify(
    units: Sequence[Unit], new: list[Unit], score_as_feature: bool, seed: int
) -> Classification:
    """Cross-validate every kernel for each number of tiers, and predict the new units' tiers."""
    # Sorted, so that the folds do not depend on the order of the rows.
    units = sorted(units, key=lambda unit: list(unit.values.values()))
    known, tiers = _features(units, score_as_feature), np.array([unit.tier for unit in units])
    classifiers, skipped = [], []
    for count in _TIER_COUNTS:
        classes = np.minimum(tiers, count)
        if reason := why_unclassifiable(classes, count):
            skipped.append(reason)
            continue
        kernels = track(KERNELS, f"Cross-validating SVMs on {count} tiers")
        tried = [cross_validate(known, classes, kernel, seed) for kernel in kernels]
        classifiers += tried
        if new:
            best = max(tried, key=lambda record: record.accuracy).kernel
            guesses = predict(known, classes, _features(new, score_as_feature), best, seed)
            new = [
                replace(unit, predictions=[*unit.predictions, Prediction(best, count, guess)])
                for unit, guess in zip(new, guesses.tolist(), strict=True)
            ]
    return Classification(classifiers, new, skipped)


def why_unclassifiable(classes: Ints, count: int) -> Unclassifiable | None:
    """Return why SVMs cannot be tested on `count` classes, if they cannot."""
    sizes = np.bincount(classes, minlength=count + 1)[1:]
    if not sizes.all():
        return TooFewTiers(tiers=count, found=int(classes.max()))
    if (fewest := int(sizes.min())) < _LEAST_PER_TIER:
        tier = int(sizes.argmin()) + 1
        return TierTooSmall(tiers=count, tier=tier, units=fewest, needed=_LEAST_PER_TIER)
    return None


def cross_validate(features: Floats, classes: Ints, kernel: Kernel, seed: int) -> Classifier:
    """Return how a kernel does on units that it was neither scaled, tuned nor trained on.

    `classes` run from 1, and `why_unclassifiable` has nothing against them.
    """
    guesses = np.zeros_like(classes)
    folds = list(_folds(classes, _FOLDS, seed))
    for train, test in folds:
        guesses[test] = predict(features[train], classes[train], features[test], kernel, seed)
    count = int(classes.max())
    confusion = np.zeros((count, count), np.int64)
    np.add.at(confusion, (classes - 1, guesses - 1), 1)
    hits, actual, guessed = confusion.diagonal(), confusion.sum(1), confusion.sum(0)
    each = Confusion.of(hits, guessed - hits, actual - hits, None)
    return Classifier(
        kernel=kernel,
        tiers=count,
        accuracy=float(hits.sum() / len(classes)),
        baseline=float(actual.max() / len(classes)),
        folds=len(folds),
        precision=[defined(value) for value in each.precision],
        recall=[defined(value) for value in each.recall],
        confusion=confusion.tolist(),
    )


def predict(features: Floats, classes: Ints, unseen: Floats, kernel: Kernel, seed: int) -> Ints:
    """Return the classes of `unseen` by an SVM that is scaled and tuned on `features` alone."""
    known, unseen = _scaled(features, unseen)
    return _tuned(features, classes, kernel, seed).guess(known, classes, unseen)


def _features(units: Sequence[Unit], with_score: bool) -> Floats:
    figures = np.array([list(unit.values.values()) for unit in units])
    return np.column_stack([figures, [unit.score for unit in units]]) if with_score else figures


def _tuned(features: Floats, classes: Ints, kernel: Kernel, seed: int) -> Machine:
    """Return the setting with most hits in cross-validation; of equals, the smoothest."""
    gammas = _GAMMAS[:1] if kernel == "linear" else _GAMMAS
    machines = [
        Machine(kernel, cost, gamma / features.shape[1]) for cost, gamma in product(_COSTS, gammas)
    ]
    sample = np.sort(_sample(classes, seed))
    features, classes = features[sample], classes[sample]
    folds = [
        (*_scaled(features[train], features[test]), classes[train], classes[test])
        for train, test in _folds(classes, _TUNING_FOLDS, seed)
    ]
    # Only the setting with fewest misses so far is tried further: once it is through, it has won.
    misses, tried = np.zeros((2, len(machines)), np.int64)
    while tried[best := misses.argmin()] < len(folds):
        known, unseen, taught, true = folds[tried[best]]
        misses[best] += (machines[best].guess(known, taught, unseen) != true).sum()
        tried[best] += 1
    return machines[best]


def _sample(classes: Ints, seed: int) -> Ints:
    """Return the rows to tune on: the same share of each class, but enough of it to fold."""
    random, share = np.random.default_rng(seed), _MOST_FOR_TUNING / len(classes)
    members = (random.permutation(np.flatnonzero(classes == each)) for each in np.unique(classes))
    return np.concatenate(
        [rows[: max(round(share * len(rows)), _TUNING_FOLDS)] for rows in members]
    )


def _folds(classes: Ints, most: int, seed: int) -> Iterator[tuple[Ints, Ints]]:
    count = min(most, np.bincount(classes)[1:].min())
    yield from StratifiedKFold(count, shuffle=True, random_state=seed % _SEEDS).split(
        classes, classes
    )


def _scaled(known: Floats, unseen: Floats) -> tuple[Floats, Floats]:
    """Return standardised logarithms, as efficiency is a matter of ratios. An offset admits 0."""
    offset = np.where(known.any(0), known.mean(0), 1) / _OFFSETS_PER_MEAN
    known, unseen = np.log1p(known / offset), np.log1p(unseen / offset)
    centre, spread = known.mean(0), np.where(np.ptp(known, axis=0) > 0, known.std(0), 1)
    return (known - centre) / spread, (unseen - centre) / spread
