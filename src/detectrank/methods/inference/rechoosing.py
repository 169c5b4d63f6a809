"""The luck of choosing a setting, which draws at the chosen setting do not show."""

import numpy as np

from detectrank.methods.inference.bootstrap import ResamplingPlan
from detectrank.methods.inference.crossfit import FOLDS, REPEATS, Folds, folds_of
from detectrank.methods.metrics import Confusion
from detectrank.methods.tuning.objectives import Objective
from detectrank.model.arrays import Floats, Ints

# Where a limit admits hardly any error, a setting hangs on a few extreme cases, whose luck no
# resampling shows. So a rival may always make this many.
RIVALS_ERRORS = 4


def at_target(
    draws: Confusion, counts: Confusion, chosen: int, objective: Objective, size: float
) -> Confusion:
    """Return draws at the `chosen` setting, moved to the one that each replicate would choose.

    A replicate's luck in the limited error rate is taken to move every setting's rate alike, on
    the square-root scale, where the spread of a rate is even. `size` is its number of cases.
    """
    errors = objective.error_rate(counts)
    order = errors.argsort(kind="stable")
    places = np.sqrt(errors[order] + 0.5 / size)
    drawn = np.sqrt(objective.error_rate(draws))
    reach = np.sqrt(objective.limit + 1 / size) - (drawn - np.median(drawn))
    best = order[_best_so_far(objective.score(counts)[order])]

    def best_within(reach: Floats) -> Confusion:
        return counts[best[places.searchsorted(reach, "right") - 1]]

    # No data lie past the safest setting, so the curve is mirrored there.
    is_past = reach < places[0]
    inside = best_within(np.where(is_past, 2 * places[0] - reach, reach).clip(places[0]))
    safest = best_within(places[:1])
    cells = zip(draws.cells, counts[chosen].cells, inside.cells, safest.cells, strict=True)
    moved = (
        draw - seen + np.where(is_past, 2 * edge - other, other)
        for draw, seen, other, edge in cells
    )
    return Confusion(*(cell.clip(0) for cell in moved))


def fold_apart(counts: Confusion, plan: ResamplingPlan) -> Folds:
    """Return folds of bare counts, as if each setting had its own cases: the most luck possible."""
    generator = plan.generator()

    def assigned(cell: Floats) -> Floats:
        cases = np.nan_to_num(cell).astype(np.int64)
        parts = generator.multinomial(cases, [1 / FOLDS] * FOLDS, (REPEATS, len(cases)))
        return np.where(np.isnan(cell), np.nan, parts.swapaxes(1, 2))

    return folds_of(counts, counts.map(assigned))


def _best_so_far(scores: Floats) -> Ints:
    is_record = scores >= np.maximum.accumulate(scores)
    return np.maximum.accumulate(np.where(is_record, np.arange(len(scores)), 0))
