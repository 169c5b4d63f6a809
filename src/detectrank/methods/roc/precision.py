"""Precision between the saved points of a ROC curve."""

from collections.abc import Iterable


def benign_per_attack(points: Iterable[tuple[float, float, float | None]]) -> float | None:
    """Return the ratio of the classes, which any point of (FPR, recall, precision) may tell."""
    for fpr, recall, precision in points:
        if fpr and recall and precision and precision < 1:
            return (1 / precision - 1) * recall / fpr
    return None


def precision_at(fpr: float, recall: float, benign_per_attack: float) -> float:
    return recall / (recall + benign_per_attack * fpr)
