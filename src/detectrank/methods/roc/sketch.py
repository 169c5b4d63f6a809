"""One pass over a detector's steps: its exact figures, and the few points worth keeping."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from detectrank import limits
from detectrank.methods import targets
from detectrank.methods.parallel import each
from detectrank.methods.roc import delong
from detectrank.methods.roc import steps as sums
from detectrank.methods.roc.hull import upper_hull
from detectrank.methods.roc.ranked import Ranked
from detectrank.methods.roc.steps import Block, Steps
from detectrank.model.arrays import Floats, Ints
from detectrank.model.events import Scores
from detectrank.model.totals import Total, Totals

_LEVELS = 200
_LEVELS_NEAR_TARGET = 60


@dataclass(frozen=True, kw_only=True)
class Focus:
    """What the user asked about, which a sketch must answer exactly."""

    base_rate: float | None = None
    fpr_range: tuple[float, float] | None = None
    max_fpr: float | None = None
    min_recall: float | None = None
    confidence: float = 0.0  # with which a target is to hold on new data
    groups: tuple[float, float] | None = (
        None  # of attacks and of benign events, if they are grouped
    )

    def sample_sizes(self, totals: Totals) -> tuple[float, float]:
        """Return how many independent attacks and benign events there are."""
        return self.groups or (totals.attacks.size, totals.benign.size)


@dataclass(frozen=True)
class _Levels:
    """The rates at which an outline has a step."""

    recalls: Floats
    fprs: Floats
    target_recalls: Floats


@dataclass(frozen=True)
class Sketch:
    """A curve's figures, the corners of its hull, and an outline of steps spread along it.

    The outline has every step of a curve with up to 200 attacks. It is placed by rank alone, with
    no regard to how good a step is, so that cross-fitting may choose from it.
    """

    totals: Totals
    focus: Focus
    auc: float
    auc_variance: float
    average_precision: float
    eer: float
    partial_auc: float | None
    hull: Block
    outline: Block

    @property
    def kept(self) -> Block:
        """The steps of both the outline and the hull, strictest first."""
        both = Block.joined([self.outline, self.hull])
        return both[np.unique(both.keys, return_index=True)[1]]

    @property
    def most_informed(self) -> Scores:
        """The key of the strictest step with the greatest recall - FPR, as an array of one."""
        kept, (attacks, benign) = self.kept, self.totals
        lead = kept.mass.tp * benign.mass - kept.mass.fp * attacks.mass
        return kept.keys[[lead.argmax()]]


@dataclass(frozen=True)
class _Share:
    pairs: float
    moments: Floats
    average_precision: float
    eer: float | None
    partial_auc: float
    hull: Block
    outline: Block


def totals_of(classes: Iterable[Ranked]) -> Totals:
    return Totals(*(Total(ranked.total, ranked.total_squares) for ranked in classes))


def sketch(slices: Iterable[list[Ranked]], totals: Totals, focus: Focus) -> Sketch:
    """Return the sketch of ranked classes, in one slice or several, most suspicious first."""
    levels = _levels(totals, focus)
    shares = list(_shares(slices, totals, focus, levels))
    auc = sum(share.pairs for share in shares) / (totals.attacks.mass * totals.benign.mass)
    hull = Block.joined([share.hull for share in shares])
    outline = Block.joined([share.outline for share in shares])
    corners = upper_hull(np.append(0, hull.mass.fp), np.append(0, hull.mass.tp))[1:] - 1
    return Sketch(
        totals,
        focus,
        auc=min(auc, 1.0),
        auc_variance=delong.variance(np.sum([share.moments for share in shares], 0), auc, totals),
        average_precision=min(sum(share.average_precision for share in shares), 1.0),
        eer=next((share.eer for share in shares if share.eer is not None), 0.0),
        partial_auc=sum(share.partial_auc for share in shares) if focus.fpr_range else None,
        hull=hull[corners],
        outline=outline[_at_levels(outline.mass, totals, levels)],
    )


def _shares(
    slices: Iterable[list[Ranked]], totals: Totals, focus: Focus, levels: _Levels
) -> Iterator[_Share]:
    ahead = np.zeros((2, 2))  # the mass and squares of each class in earlier slices
    for attacks, benign in slices:
        share = partial(_share, attacks, benign, ahead, totals, focus, levels)
        yield from each(share, sums.block_bounds(attacks), len(attacks.keys))
        ahead += totals_of((attacks, benign))


def _share(
    attacks: Ranked,
    benign: Ranked,
    ahead: Floats,
    totals: Totals,
    focus: Focus,
    levels: _Levels,
    rows: tuple[int, int],
) -> _Share:
    places = sums.find_places(attacks, benign, *rows)
    block = Block(
        places.keys,
        places.steps(attacks.mass, benign.mass).after(*ahead[:, 0]),
        places.steps(attacks.squares, benign.squares).after(*ahead[:, 1]),
    )
    steps, sizes = block.mass, (totals.attacks.mass, totals.benign.mass)
    has_eer = sums.passes_equal_error(steps[-1], *sizes)
    return _Share(
        float(sums.pairs_in_order(steps, totals.benign.mass)),
        delong.placement_moments(block, totals),
        float(sums.average_precision(steps, *sizes, focus.base_rate)),
        float(sums.equal_error_rate(steps, *sizes)) if has_eer else None,
        float(sums.partial_area(steps, *sizes, *focus.fpr_range)) if focus.fpr_range else 0.0,
        block[upper_hull(steps.fp, steps.tp)],
        block[_at_levels(steps, totals, levels)],
    )


def _levels(totals: Totals, focus: Focus) -> _Levels:
    attacks, benign = focus.sample_sizes(totals)
    most_missed = None if focus.min_recall is None else 1 - focus.min_recall
    recalls = 1 - _near_limit(most_missed, attacks, focus.confidence)
    fprs = _near_limit(focus.max_fpr, benign, focus.confidence)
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
    recall = steps.tp / totals.attacks.mass
    reach, on_target = (
        recall.searchsorted(each - 1e-12) for each in (levels.recalls, levels.target_recalls)
    )
    within = (steps.fp / totals.benign.mass).searchsorted(levels.fprs + 1e-12, "right") - 1
    # Later steps may catch more with no more false alarms.
    for_free = steps.fp.searchsorted(steps.fp.take(on_target, mode="clip"), "right") - 1
    found = np.concatenate([reach, on_target, within, for_free])
    return np.unique(found.clip(0, len(steps.tp) - 1))
