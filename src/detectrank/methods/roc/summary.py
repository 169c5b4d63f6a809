"""One pass over a detector's steps: its exact figures, and the few points worth keeping."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
from msgspec import Struct

from detectrank import limits
from detectrank.methods.inference import targets
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.parallel import each
from detectrank.methods.roc import delong
from detectrank.methods.roc import steps as sums
from detectrank.methods.roc.hull import upper_hull
from detectrank.methods.roc.ranked import Ranked
from detectrank.methods.roc.steps import StepBlock, Steps
from detectrank.model.arrays import Floats, Ints
from detectrank.model.events import Scores
from detectrank.model.totals import Total, Totals

_LEVELS = 200
_LEVELS_NEAR_TARGET = 60
_ROUNDING = 1e-12  # by which a rate may miss a level and still be on it


class _Levels(Struct, frozen=True):
    """The rates at which a threshold grid has a step."""

    recalls: Floats
    fprs: Floats
    target_recalls: Floats


class RocSummary(Struct, frozen=True):
    """A curve's figures, the corners of its hull, and a threshold grid of steps spread along it.

    The grid has every step of a curve with up to 200 attacks. It is placed by rank alone, with no
    regard to how good a step is, so that cross-fitting may choose from it.
    """

    totals: Totals
    metric_options: MetricOptions
    auc: float
    auc_variance: float
    average_precision: float
    eer: float
    partial_auc: float | None
    hull: StepBlock
    grid: StepBlock

    @property
    def kept(self) -> StepBlock:
        """The steps of both the threshold grid and the hull, strictest first."""
        both = StepBlock.joined([self.grid, self.hull])
        return both[np.unique(both.keys, return_index=True)[1]]

    @property
    def most_informed(self) -> Scores:
        """The key of the strictest step with the greatest recall - FPR, as an array of one."""
        kept, (attacks, benign) = self.kept, self.totals
        lead = kept.weight_sum.tp * benign.weight_sum - kept.weight_sum.fp * attacks.weight_sum
        return kept.keys[[lead.argmax()]]


class _Share(Struct, frozen=True):
    pairs: float
    moments: Floats
    average_precision: float
    eer: float | None
    partial_auc: float
    hull: StepBlock
    grid: StepBlock


def totals_of(classes: Iterable[Ranked]) -> Totals:
    return Totals(*(Total(ranked.total, ranked.squared_total) for ranked in classes))


def summarise(
    slices: Iterable[list[Ranked]], totals: Totals, metric_options: MetricOptions
) -> RocSummary:
    """Return the summary of ranked classes, in one slice or several, most suspicious first."""
    levels = _levels(totals, metric_options)
    shares = list(_shares(slices, totals, metric_options, levels))
    auc = sum(share.pairs for share in shares) / (
        totals.attacks.weight_sum * totals.benign.weight_sum
    )
    hull = StepBlock.joined([share.hull for share in shares])
    grid = StepBlock.joined([share.grid for share in shares])
    corners = upper_hull(np.append(0, hull.weight_sum.fp), np.append(0, hull.weight_sum.tp))[1:] - 1
    return RocSummary(
        totals,
        metric_options,
        auc=min(auc, 1.0),
        auc_variance=delong.variance(np.sum([share.moments for share in shares], 0), auc, totals),
        average_precision=min(sum(share.average_precision for share in shares), 1.0),
        eer=next((share.eer for share in shares if share.eer is not None), 0.0),
        partial_auc=sum(share.partial_auc for share in shares)
        if metric_options.fpr_range
        else None,
        hull=hull[corners],
        grid=grid[_at_levels(grid.weight_sum, totals, levels)],
    )


def _shares(
    slices: Iterable[list[Ranked]], totals: Totals, metric_options: MetricOptions, levels: _Levels
) -> Iterator[_Share]:
    ahead = np.zeros((2, 2))  # the weight and squares of each class in earlier slices
    for attacks, benign in slices:
        share = partial(_share, attacks, benign, ahead, totals, metric_options, levels)
        yield from each(share, sums.block_bounds(attacks), len(attacks.keys))
        ahead += totals_of((attacks, benign))


def _share(
    attacks: Ranked,
    benign: Ranked,
    ahead: Floats,
    totals: Totals,
    metric_options: MetricOptions,
    levels: _Levels,
    rows: tuple[int, int],
) -> _Share:
    places = sums.find_step_rows(attacks, benign, *rows)
    block = StepBlock(
        places.keys,
        places.steps(attacks.weight_sum, benign.weight_sum).after(*ahead[:, 0]),
        places.steps(attacks.squared_weight_sum, benign.squared_weight_sum).after(*ahead[:, 1]),
    )
    steps, sizes = block.weight_sum, (totals.attacks.weight_sum, totals.benign.weight_sum)
    has_eer = sums.passes_equal_error(steps[-1], *sizes)
    return _Share(
        float(sums.pairs_in_order(steps, totals.benign.weight_sum)),
        delong.placement_moments(block, totals),
        float(sums.average_precision(steps, *sizes, metric_options.base_rate)),
        float(sums.equal_error_rate(steps, *sizes)) if has_eer else None,
        float(sums.partial_area(steps, *sizes, *metric_options.fpr_range))
        if metric_options.fpr_range
        else 0.0,
        block[upper_hull(steps.fp, steps.tp)],
        block[_at_levels(steps, totals, levels)],
    )


def _levels(totals: Totals, metric_options: MetricOptions) -> _Levels:
    attacks, benign = metric_options.sample_sizes(totals)
    most_missed = None if metric_options.min_recall is None else 1 - metric_options.min_recall
    recalls = 1 - _near_limit(most_missed, attacks, metric_options.confidence)
    fprs = _near_limit(metric_options.max_fpr, benign, metric_options.confidence)
    return _Levels(_spread(totals.attacks), np.append(_spread(totals.benign), fprs), recalls)


def _spread(total: Total) -> Floats:
    """Return rates that are evenly spread, and ever closer towards both ends."""
    tail = 0.05 * 0.7 ** np.arange(np.log(max(total.size, 1)) * 3)
    return np.concatenate([np.linspace(0, 1, _LEVELS + 1), tail, 1 - tail])


def _near_limit(limit: float | None, size: float, confidence: float) -> Floats:
    """Return each error rate that a limit may come to, and rates around them for resampling.

    The rate depends on how many tools compete, which is not known until all have been read.
    """
    if limit is None:
        return np.empty(0)
    exact = np.array([limit])
    if confidence:
        risks = targets.risk_of_each(confidence, np.arange(limits.TOOLS.most) + 1)
        exact = np.append(exact, targets.allowed_rate(size, limit, risks)).clip(0)
    spread = 1.5 / size**0.5  # three standard errors of the square root of a rate
    around = np.linspace(exact.min() ** 0.5 - spread, limit**0.5 + spread, _LEVELS_NEAR_TARGET)
    return np.append(exact, around.clip(0, 1) ** 2)


def _at_levels(steps: Steps, totals: Totals, levels: _Levels) -> Ints:
    """Return the first step to reach each recall, and the last to stay within each FPR."""
    recall = steps.tp / totals.attacks.weight_sum
    reach, on_target = (
        recall.searchsorted(each - _ROUNDING) for each in (levels.recalls, levels.target_recalls)
    )
    within = (steps.fp / totals.benign.weight_sum).searchsorted(
        levels.fprs + _ROUNDING, "right"
    ) - 1
    # Later steps may catch more with no more false alarms.
    for_free = steps.fp.searchsorted(steps.fp.take(on_target, mode="clip"), "right") - 1
    found = np.concatenate([reach, on_target, within, for_free])
    return np.flatnonzero(np.bincount(found.clip(0, len(steps.tp) - 1)))
