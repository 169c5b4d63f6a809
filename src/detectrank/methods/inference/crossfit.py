"""Choosing a setting without scoring it on the cases that chose it."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isclose

import numpy as np
from msgspec import Struct

from detectrank.methods.counting import count
from detectrank.methods.inference.bootstrap import ResamplingPlan, group_count
from detectrank.methods.metrics import Confusion, ratio
from detectrank.model.arrays import Floats, Ints
from detectrank.model.outcomes import OutcomeCounts

FOLDS = 5
REPEATS = 10

Merit = Callable[[Confusion], Floats | Ints]  # more is better; of equals, the first column wins


@dataclass(frozen=True)
class Choice:
    """The best column on all cases, and what choosing like that achieves on unseen cases."""

    column: int
    seen: Confusion
    unseen: Confusion  # the mean over the repeats
    repeats: Confusion


class Folds(Struct, frozen=True):
    """Each column's counts on all cases, and within and without each fold of each repeat."""

    whole: Confusion
    held_out: Confusion
    training: Confusion

    def choose(self, merit: Merit) -> Choice:
        column = int(merit(self.whole).argmax())
        chosen = merit(self.training).argmax(-1)[..., None]
        repeats = self.held_out.map(lambda cells: np.take_along_axis(cells, chosen, -1).sum((1, 2)))
        unseen = repeats.map(lambda cells: cells.mean().round(9))
        return Choice(column, self.whole[column], unseen, repeats)

    def optimism(self, merit: Merit) -> Confusion:
        """Return how much higher each count is on the cases that chose a column than on others."""
        chosen = merit(self.training).argmax(-1)[..., None]
        gaps = (
            np.take_along_axis(seen / (FOLDS - 1) - unseen, chosen, -1).sum((1, 2)).mean()
            for seen, unseen in zip(self.training.cells, self.held_out.cells, strict=True)
        )
        return Confusion(*gaps)


def unseen_at_corner(tp: float, fp: float, fn: float, tn: float) -> tuple[float, ...]:
    """Return a rough stand-in for the cross-fitted counts at a corner of a detector's hull.

    A corner lies just past an attack and just short of a benign case. Had either been held out,
    the threshold would have been set on its other side: one catch fewer, and one false alarm more.
    """
    lost, raised = min(1, tp / 2), min(1, tn / 2)
    if not all(isclose(size, round(size)) for size in (tp + fn, fp + tn)):
        lost = raised = 0  # sums of weights, in which the size of one case is not known
    return tp - lost, fp + raised, fn + lost, tn - raised


def can_fold(outcomes: OutcomeCounts) -> bool:
    """Tell whether a group can be held out and still leave both classes to choose by."""
    return outcomes.groups is None or group_count(outcomes) > 1 + 1e-9


def cross_validate(outcomes: OutcomeCounts, plan: ResamplingPlan) -> Folds:
    """Return the folds of repeated cross-validation."""
    return folds_of(count(outcomes), count(outcomes, split(outcomes, plan)))


def folds_of(whole: Confusion, held_out: Confusion) -> Folds:
    training = (all_ - part for all_, part in zip(whole.cells, held_out.cells, strict=True))
    return Folds(whole, held_out, Confusion(*(cells.clip(0) for cells in training)))


def deal(groups: int, generator: np.random.Generator, folds: int = FOLDS) -> Ints:
    """Return a random fold for each of so many groups, with as many in one fold as in another."""
    return generator.permutation(groups) % folds


def split(outcomes: OutcomeCounts, plan: ResamplingPlan, repeats: int = REPEATS) -> Floats:
    """Return each row's weight in each fold of each repeat. A group stays in one fold."""
    generator = plan.generator()
    cases = (
        np.nan_to_num(ratio(outcomes.weight_sum**2, outcomes.squared_weight_sum)).round().clip(1)
    )
    if outcomes.estimated:  # a mark takes all the cases that it stands for to its fold
        marks = outcomes.estimated.marks
        cases[: len(marks)] = marks.round().clip(1)
    assigned = generator.multinomial(
        cases.astype(np.int64), [1 / FOLDS] * FOLDS, (repeats, len(cases))
    )
    weight_sum: Floats = assigned.swapaxes(1, 2) * (outcomes.weight_sum / cases)
    if outcomes.groups is None:
        return weight_sum
    groups = outcomes.groups.shape[0]
    members = [deal(groups, generator) == np.arange(FOLDS)[:, None] for _ in range(repeats)]
    by_group = np.array([member.astype(float) @ outcomes.groups for member in members])
    return np.where(outcomes.is_in_group, by_group, weight_sum)
