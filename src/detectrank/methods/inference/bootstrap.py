"""The stratified, paired bootstrap.

It is the Bayesian bootstrap (Rubin, 1981): each case gets a random exponential weight, so all the
cases of one outcome get one gamma weight and the cost does not grow with their number. Half a case
is added to each cell of each confusion matrix (Jeffreys' prior), so an empty cell still varies.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from detectrank.methods.counting import known, sampled_classes, totals
from detectrank.methods.inference.estimated import with_errors
from detectrank.methods.metrics import Confusion, ratio
from detectrank.model.arrays import Bools, Floats
from detectrank.model.outcomes import ATTACK, BENIGN, STRAY, OutcomeCounts, RunNoise
from detectrank.model.verdict import FEWEST_CASES, FEWEST_EVEN_GROUPS, FEWEST_GROUPS

_BATCH = 40
_BURSTS = {ATTACK: 0.1, BENIGN: 0.25}  # set by simulation
_ROUNDING = 1e-9  # in an effective number of cases or groups
_MOST_DRAWN_ROWS = 3000
_ROWS, _PRIOR, _GROUPS, _WIDENING, _STRAYS, _RUNS, _MARKS = range(7)


class Branch(IntEnum):
    """The uses that draw from a plan apart from its main bootstrap. Their numbers seed them."""

    TUNED_SETTING = 0
    CHOICE_OF_SETTING = 100
    OWN_METRICS = 101
    CATEGORIES = 102
    ENSEMBLES = 103


@dataclass(frozen=True)
class ResamplingPlan:
    """How many replicates to draw, and from which stream of random numbers."""

    replicates: int = 1000
    seed: tuple[int, ...] = (0,)

    def branch(self, number: int) -> "ResamplingPlan":
        """Return a plan whose draws are independent of this one's."""
        return replace(self, seed=(*self.seed, number + 1))

    def generator(self, purpose: int = 0) -> np.random.Generator:
        return np.random.default_rng((*self.seed, 0, purpose + 1))


def resample(outcomes: OutcomeCounts, plan: ResamplingPlan) -> Confusion:
    """Return each column's counts in each replicate. Columns that are alike stay alike."""
    numbers: dict[bytes, int] = {}
    copies = [numbers.setdefault(flags.tobytes(), len(numbers)) for flags in outcomes.flags.T]
    flags = outcomes.flags[:, np.unique(copies, return_index=True)[1]]
    added = _added_cases(outcomes, flags, plan)
    tp, fn = _class_draws(outcomes, ATTACK, flags, next(added), plan)
    fp, tn = _class_draws(outcomes, BENIGN, flags, next(added), plan)
    is_stray = outcomes.kind == STRAY
    if outcomes.groups is not None:  # those in groups were drawn with the benign cases
        is_stray &= ~outcomes.is_in_group
    if is_stray.any():
        shape = plan.replicates, is_stray.sum()
        strays = plan.generator(_STRAYS).standard_gamma(outcomes.weight_sum[is_stray], shape)
        fp += strays @ flags[is_stray]
    tp, fp, fn, tn = (each[:, copies] for each in (tp, fp, fn, tn))
    for number, noise in enumerate(outcomes.run_noise):
        caught, alarms = _run_draws(noise, plan.branch(number).generator(_RUNS), plan.replicates)
        for cells, change in ((tp, caught), (fn, -caught), (fp, alarms), (tn, -alarms)):
            cells[:, noise.columns] = (cells[:, noise.columns] + change).clip(0)
    counts_drawn = known(outcomes, tp, fp, fn, tn)
    if outcomes.amounts is None:
        return as_if_all_marked(counts_drawn, outcomes, plan)
    priors = [
        prior.reshape(plan.replicates, 2, -1)[..., copies]
        for prior in _added_cases(outcomes, flags, plan)
    ]
    timely, alarms = (_amount_draws(outcomes, k, priors[k], plan) for k in (ATTACK, BENIGN))
    return replace(counts_drawn, alarms=alarms, timely=np.minimum(timely, tp))


def _added_cases(outcomes: OutcomeCounts, flags: Bools, plan: ResamplingPlan) -> Iterator[Floats]:
    """Yield the prior's weight in each cell and replicate, for one class and then the other."""
    # Incidents are few, and tools differ on fewer still: half a case leaves verdicts too sure.
    added = 0.5 if outcomes.amounts is None else 1.0
    generator = plan.generator(_PRIOR)
    for _ in (ATTACK, BENIGN):
        yield generator.standard_gamma(added, (plan.replicates, 2 * flags.shape[1]))


def _class_draws(
    outcomes: OutcomeCounts, kind: int, flags: Bools, prior: Floats, plan: ResamplingPlan
) -> list[Floats]:
    """Return how much of one class each column flags in each replicate, and how much it passes."""
    total = totals(outcomes)[kind]
    draws = _cell_draws(outcomes, kind, np.hstack([flags, 1 - flags]).astype(float), plan)
    draws += prior * (total.squared_weight_sum / total.weight_sum if total.weight_sum else 1)
    flagged, passed = np.split(draws, 2, axis=1)
    if outcomes.knows_tn:
        further = _for_bursts(outcomes, kind, flags)
        rate = widened(flagged / (flagged + passed), outcomes, plan, further).clip(0, 1)
        return [rate * total.weight_sum, (1 - rate) * total.weight_sum]
    # The key lists what was found, so how many cases each class has is luck too.
    can_occur = kind == BENIGN or total.weight_sum > 0
    return [widened(cell, outcomes, plan).clip(0) * can_occur for cell in (flagged, passed)]


def _amount_draws(
    outcomes: OutcomeCounts, kind: int, prior: Floats, plan: ResamplingPlan
) -> Floats:
    """Return one class's sum of amounts. `prior` has the added cases, flagged and then not."""
    assert outcomes.amounts is not None
    cells = np.column_stack([outcomes.amounts, np.ones(len(outcomes.amounts))])
    draws = _cell_draws(outcomes, kind, cells, plan)
    added = prior[:, 0] * (0.5 if kind == ATTACK else 1)  # caught halfway, or one false alarm
    means = (draws[:, :-1] + added) / (draws[:, -1:] + prior.sum(1))
    means = widened(means, outcomes, plan, _for_bursts(outcomes, kind, outcomes.amounts))
    sums: Floats = means.clip(0) * totals(outcomes)[kind].weight_sum
    return sums


def _for_bursts(outcomes: OutcomeCounts, kind: int, alarms: Bools | Floats) -> Floats | float:
    """Return by what factor to spread each column's alarms in a class, if they come in bursts."""
    if not outcomes.has_bursts:
        return 1.0
    is_own = outcomes.kind == kind
    sizes, counts = outcomes.groups @ is_own, outcomes.groups @ (alarms * is_own[:, None])
    variance = ((counts - np.outer(ratio(sizes, sizes.sum()), counts.sum(0))) ** 2).sum(0)
    return burst_allowance(ratio(counts.sum(0), variance), kind)


def burst_allowance(poisson_share: Floats | float, kind: int = BENIGN) -> Floats:
    """Return how much more alarms vary than their groups show, by the share that is not in bursts.

    The largest bursts are rare, and may run into the next group. What a Poisson count would
    vary anyway needs no allowance.
    """
    factors: Floats = 1 + _BURSTS[kind] * np.fmax(1 - poisson_share, 0)
    return factors


def as_if_all_marked(counts: Confusion, outcomes: OutcomeCounts, plan: ResamplingPlan) -> Confusion:
    """Return counts as they could be in each replicate, if the truth of some cases is estimated."""
    if outcomes.estimated is None:
        return counts
    return with_errors(counts, outcomes.estimated, plan.generator(_MARKS), plan.replicates)


def _run_draws(noise: RunNoise, generator: np.random.Generator, replicates: int) -> Floats:
    """Return errors of a tool's mean catches and false alarms, spread as Student's t."""
    freedom = noise.degrees_of_freedom
    stretch = np.sqrt(freedom / generator.chisquare(freedom, (replicates, 1)))
    weights = generator.standard_normal((replicates, len(noise.errors))) * stretch
    draws: Floats = np.tensordot(weights, noise.errors, 1).swapaxes(0, 1)
    return draws


def row_weights(outcomes: OutcomeCounts, plan: ResamplingPlan) -> Iterator[Floats]:
    """Yield each row's weight in each replicate, a batch of replicates at a time."""
    sizes = [min(_BATCH, plan.replicates - start) for start in range(0, plan.replicates, _BATCH)]
    if outcomes.groups is not None:
        generator = plan.generator(_GROUPS)
        for size in sizes:
            yield generator.standard_exponential((size, outcomes.groups.shape[0])) @ outcomes.groups
        return
    generator = plan.generator(_ROWS)
    scale = np.nan_to_num(ratio(outcomes.squared_weight_sum, outcomes.weight_sum))
    shape = np.nan_to_num(ratio(outcomes.weight_sum, scale)).round(9)
    for size in sizes:
        weights = generator.standard_gamma(shape, (size, len(shape)))
        weights *= scale
        yield weights


def widened(
    draws: Floats, outcomes: OutcomeCounts, plan: ResamplingPlan, further: Floats | float = 1.0
) -> Floats:
    """Return draws from groups spread as Student's t: few groups understate their own variance."""
    if outcomes.groups is None:
        return draws
    groups = max(group_count(outcomes), 2)
    stretch = np.sqrt((groups + 1) / plan.generator(_WIDENING).chisquare(groups - 1, len(draws)))
    centre = np.median(draws, axis=0)
    wider: Floats = centre + (draws - centre) * (stretch[:, None] * further)
    return wider


def has_enough_cases(outcomes: OutcomeCounts) -> bool:
    """Tell whether resampling these cases means anything."""
    if not has_enough_groups(outcomes):
        return False
    sizes = (totals(outcomes)[kind].size for kind in sampled_classes(outcomes))
    return all(map(is_enough, sizes))


def is_enough(size: float) -> bool:
    """Tell whether so many cases of one class are enough to resample."""
    return size >= FEWEST_CASES - _ROUNDING


def has_enough_groups(outcomes: OutcomeCounts) -> bool:
    """Tell whether any groups are enough to resample, with none that outweighs the rest."""
    if outcomes.groups is None:
        return True
    groups = min(int(np.count_nonzero(weight_sum)) for weight_sum in _by_group(outcomes))
    return groups >= FEWEST_GROUPS and group_count(outcomes) >= FEWEST_EVEN_GROUPS - _ROUNDING


def group_count(outcomes: OutcomeCounts) -> float:
    """Return how many equally large groups the class with fewer of them amounts to."""
    return min(
        float(weight_sum.sum() ** 2 / (weight_sum**2).sum()) for weight_sum in _by_group(outcomes)
    )


def largest_group(outcomes: OutcomeCounts) -> float:
    """Return the greatest share of a class that one group holds."""
    return max(float(weight_sum.max() / weight_sum.sum()) for weight_sum in _by_group(outcomes))


def _by_group(outcomes: OutcomeCounts) -> Iterator[Floats]:
    for kind in sampled_classes(outcomes):
        yield outcomes.groups @ (outcomes.kind == kind).astype(float)


def _cell_draws(outcomes: OutcomeCounts, kind: int, cells: Floats, plan: ResamplingPlan) -> Floats:
    """Return the weight of one class in each cell, in each replicate."""
    rows = outcomes.kind == kind
    if outcomes.groups is not None and kind == BENIGN:
        rows |= outcomes.kind == STRAY
    cells = cells[rows]
    if outcomes.groups is not None:
        from scipy.sparse import csr_array

        by_cell = replace(outcomes, groups=csr_array(outcomes.groups[:, rows] @ cells))
        return np.vstack(list(row_weights(by_cell, plan)))
    own = replace(
        outcomes,
        weight_sum=outcomes.weight_sum[rows],
        squared_weight_sum=outcomes.squared_weight_sum[rows],
    )
    if len(cells) > _MOST_DRAWN_ROWS:
        return _limit_draws(own, cells, plan.branch(kind))
    return np.vstack([weights @ cells for weights in row_weights(own, plan.branch(kind))])


def _limit_draws(outcomes: OutcomeCounts, cells: Floats, plan: ResamplingPlan) -> Floats:
    """Draw the cells' sums directly, where each is a sum of very many rows.

    They get their exact covariance, and their gamma shape by Wilson and Hilferty's (1931) cube.
    """
    mean = outcomes.weight_sum @ cells
    covariance = (cells.T * outcomes.squared_weight_sum) @ cells
    values, vectors = np.linalg.eigh(covariance)
    root = vectors * np.sqrt(values.clip(0)) @ vectors.T
    deviation = plan.generator(_ROWS).standard_normal((plan.replicates, len(mean))) @ root
    base = 1 - ratio(covariance.diagonal(), 9 * mean**2) + ratio(deviation, 3 * mean)
    draws: Floats = mean * np.nan_to_num(base).clip(0) ** 3
    return draws
