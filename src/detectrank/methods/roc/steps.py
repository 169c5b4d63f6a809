"""The counting primitive under every curve, and the figures that are sums over it.

A ROC curve rises only at the scores of attacks, so one step for each distinct such score describes
it whole. Steps come in blocks that fit the processor's cache, and each function here returns one
block's share of its figure. Any leading axes of the arrays are kept, for a bootstrap's replicates.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
from msgspec import Struct

from detectrank.methods.metrics import ratio
from detectrank.methods.roc.ranked import Ranked
from detectrank.model.arrays import Floats, Ints
from detectrank.model.events import Scores

Area = TypeVar("Area", float, Floats)

BLOCK_ROWS = 1 << 15
_FEW_KEYS = 300


@dataclass(frozen=True)
class Steps:
    """Counts flagged just ahead of each step (score > s) and at it (score >= s)."""

    tp_ahead: Floats
    tp: Floats
    fp_ahead: Floats
    fp: Floats

    def __getitem__(self, index: Any) -> "Steps":
        return Steps(*(counts[..., index] for counts in self._counts()))

    def after(self, attacks: float, benign: float) -> "Steps":
        """Return these steps as they are when so many events rank ahead of them all."""
        if not attacks and not benign:
            return self
        return Steps(
            self.tp_ahead + attacks, self.tp + attacks, self.fp_ahead + benign, self.fp + benign
        )

    @classmethod
    def joined(cls, parts: list["Steps"]) -> "Steps":
        return cls(*map(np.concatenate, zip(*(part._counts() for part in parts), strict=True)))

    def _counts(self) -> list[Floats]:
        return [getattr(self, field.name) for field in fields(self)]


class StepBlock(Struct, frozen=True):
    """Steps with their keys, counted in weights and in squared weights."""

    keys: Scores
    weight_sum: Steps
    squared_weight_sum: Steps

    def __getitem__(self, index: Ints) -> "StepBlock":
        return StepBlock(self.keys[index], self.weight_sum[index], self.squared_weight_sum[index])

    @classmethod
    def joined(cls, blocks: list["StepBlock"]) -> "StepBlock":
        return cls(
            np.concatenate([block.keys for block in blocks]),
            Steps.joined([block.weight_sum for block in blocks]),
            Steps.joined([block.squared_weight_sum for block in blocks]),
        )


def block_bounds(attacks: Ranked) -> list[tuple[int, int]]:
    """Return ranges of the attacks' rows that part no tie."""
    keys = attacks.keys
    if 0 < len(keys) <= BLOCK_ROWS:
        return [(0, len(keys))]
    starts = keys.searchsorted(keys[BLOCK_ROWS::BLOCK_ROWS]).tolist()
    return list(pairwise(sorted({0, *starts, len(keys)})))


class StepRows(NamedTuple):
    """Where steps lie among the rows of each class."""

    keys: Scores
    edges: Ints  # of the attacks at each key
    ahead: Ints  # benign rows before each key
    through: Ints

    def steps(self, attacks: Callable[[Ints], Floats], benign: Callable[[Ints], Floats]) -> Steps:
        """Return the steps, given what each class's first so many rows count for."""
        tp = attacks(self.edges)
        return Steps(tp[:-1], tp[1:], benign(self.ahead), benign(self.through))


def find_step_rows(attacks: Ranked, benign: Ranked, start: int, stop: int) -> StepRows:
    """Return the places of the steps at the attacks' rows from `start` to `stop`."""
    keys = attacks.keys[start:stop]
    opens = np.empty(len(keys) + 1, dtype=bool)
    opens[0] = opens[-1] = True
    np.not_equal(keys[1:], keys[:-1], out=opens[1:-1])
    edges = opens.nonzero()[0]
    keys = keys.take(edges[:-1])
    return StepRows(keys, edges + start, *rows_ahead_and_through(benign.keys, keys))


def rows_ahead_and_through(ranked: Scores, keys: Scores) -> tuple[Ints, Ints]:
    """Return how many of `ranked` are less than, and at most, each of the ascending `keys`."""
    if len(keys) <= _FEW_KEYS:
        return ranked.searchsorted(keys), ranked.searchsorted(keys, "right")
    # Many keys are searched for only in their own range, and again only where they tie.
    first = ranked.searchsorted(keys[0])
    near = ranked[first : ranked.searchsorted(keys[-1], "right") + 1]
    ahead = near.searchsorted(keys)
    through = ahead + first
    if len(near):
        tied = (near.take(ahead, mode="clip") == keys).nonzero()[0]
        through[tied] = near.searchsorted(keys[tied], "right") + first
    return ahead + first, through


def pairs_in_order(steps: Steps, benign: float) -> Floats:
    """Return the pairs in which the attack outscores the benign event, a tie counting half.

    Over all pairs, that is the AUC (Hanley and McNeil, 1982).
    """
    outscored = benign - 0.5 * (steps.fp + steps.fp_ahead)
    pairs: Floats = ((steps.tp - steps.tp_ahead) * outscored).sum(-1)
    return pairs


def average_precision(
    steps: Steps, attacks: float, benign: float, base_rate: float | None = None
) -> Floats:
    """Return the sum of each gain in recall times the precision there, with no interpolation."""
    scale = 1 if base_rate is None else (1 - base_rate) / base_rate * attacks / benign
    flagged = np.maximum(steps.tp + scale * steps.fp, np.finfo(float).tiny)
    total: Floats = ((steps.tp - steps.tp_ahead) * (steps.tp / flagged)).sum(-1)
    return total / attacks


def partial_area(steps: Steps, attacks: float, benign: float, low: float, high: float) -> Floats:
    """Return the area under the curve between two false-positive rates."""
    start, end = steps.fp_ahead / benign, steps.fp / benign

    def area_up_to(fpr: float) -> Floats:
        # Each step adds a ramp, from `start` to `end`, and then a shelf.
        ramp = np.nan_to_num(ratio((np.clip(fpr, start, end) - start) ** 2, 2 * (end - start)))
        area: Floats = ((steps.tp - steps.tp_ahead) * (ramp + np.maximum(fpr - end, 0))).sum(-1)
        return area

    return (area_up_to(high) - area_up_to(low)) / attacks


def mcclish(area: Area, low: float, high: float) -> Area:
    """Return a partial area rescaled so that chance is 0.5 and perfection 1 (McClish, 1989)."""
    chance, perfect = (high**2 - low**2) / 2, high - low
    return (1 + (area - chance) / (perfect - chance)) / 2


def passes_equal_error(steps: Steps, attacks: float, benign: float) -> Any:
    """Tell for each step whether its false-positive rate has reached its miss rate."""
    return steps.fp / benign + steps.tp / attacks >= 1 - 1e-15


def equal_error_rate(steps: Steps, attacks: float, benign: float) -> Floats:
    """Return the rate where the interpolated curve has FPR = miss rate, in steps that reach it."""
    first = passes_equal_error(steps, attacks, benign).argmax(-1)[..., None]
    tpr_ahead, tpr, fpr_ahead, fpr = (
        np.take_along_axis(counts, first, -1)[..., 0] / total
        for counts, total in (
            (steps.tp_ahead, attacks),
            (steps.tp, attacks),
            (steps.fp_ahead, benign),
            (steps.fp, benign),
        )
    )
    along = ratio(1 - tpr_ahead - fpr_ahead, tpr - tpr_ahead + fpr - fpr_ahead)
    rate: Floats = 1 - tpr_ahead - np.clip(np.nan_to_num(along), 0, 1) * (tpr - tpr_ahead)
    return np.maximum(rate, 0)
