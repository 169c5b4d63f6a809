"""Which kind of interval each of a tool's metrics gets."""

from collections.abc import Iterable

import numpy as np

from detectrank.methods.comparison.resampled import ResampledTool
from detectrank.methods.counting import is_plain
from detectrank.methods.inference.bootstrap import Branch, ResamplingPlan, has_enough_cases
from detectrank.methods.inference.intervals import percentile, wilson
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import METRICS, Confusion, owasp_score
from detectrank.model.arrays import Floats
from detectrank.model.evaluation import Intervals, Metrics


def intervals_of(
    tool: ResampledTool, metrics: Metrics, plan: ResamplingPlan, options: MetricOptions
) -> Intervals:
    """Return each metric's interval.

    A setting that these cases chose looks better on them than it is. Its intervals are stretched
    to hold those that the counts give without that optimism.
    """
    counts, draws, optimism = tool.reported.counts, tool.reported.draws, tool.optimism
    if draws is None:
        return {}
    found = _at_setting(tool, counts, draws, metrics, options)
    if optimism is not None:
        unseen = _at_setting(
            tool, _less(counts, optimism), _less(draws, optimism), metrics, options
        )
        for name, (low, high) in unseen.items():
            least, most = found.get(name, (low, high))
            found[name] = min(least, low), max(most, high)
    if has_enough_cases(tool.outcomes):
        own = dict(tool.own_draws)
        if metrics["owasp_score"] is not None and tool.outcomes.groups is None:
            own["owasp_score"] = _owasp_draws(tool.by_category[1], plan.branch(Branch.CATEGORIES))
        found |= _percentiles(own, metrics) | tool.evidence.own_intervals()
    return {name: found[name] for name in metrics if name in found}


def _at_setting(
    tool: ResampledTool,
    counts: Confusion,
    draws: Confusion,
    metrics: Metrics,
    options: MetricOptions,
) -> Intervals:
    """Return Wilson's intervals where they hold, and else the bootstrap's."""
    found = {}
    if has_enough_cases(tool.outcomes):
        found = _percentiles(draws.measures(options.base_rate, options.beta), metrics)
    if is_plain(tool.outcomes):
        exact = [name for name, m in METRICS.items() if m.is_rate or options.base_rate is None]
        found |= wilson_intervals(counts, exact)
    return found


def _percentiles(draws: dict[str, Floats], metrics: Metrics) -> Intervals:
    return {
        name: interval
        for name, estimate in metrics.items()
        if estimate is not None and name in draws
        if (interval := percentile(draws[name], estimate))
    }


def _less(counts: Confusion, optimism: Confusion) -> Confusion:
    cells = zip(counts.cells, optimism.cells, strict=True)
    return Confusion(*(np.maximum(cell - gap, 0) for cell, gap in cells))


def intervals_once_marked(
    tool: ResampledTool, metrics: Metrics, options: MetricOptions
) -> Intervals:
    """Return where estimated metrics may end up on these very cases, once all are marked."""
    counts, truth = tool.reported.once_marked
    if truth is None or tool.reported.draws is None:
        return {}
    return {
        name: percentile(draws, estimate) or (estimate, estimate)
        for name, draws in counts.measures(options.base_rate, options.beta).items()
        if (estimate := metrics[name]) is not None
    }


def wilson_intervals(counts: Confusion, names: Iterable[str]) -> Intervals:
    """Return the intervals of those of these metrics that are proportions."""
    intervals = {}
    for name in names:
        if sides := METRICS[name].cells:
            hits, misses = (float(sum(getattr(counts, cell) for cell in side)) for side in sides)
            if hits + misses > 0:
                intervals[name] = wilson(hits, hits + misses)
    return intervals


def _owasp_draws(by_category: Confusion, plan: ResamplingPlan) -> Floats:
    """Resample each category. Half cases in so many cells add up, so the mean is put back."""
    generator, shape = plan.generator(), (plan.replicates, len(by_category.tp))
    tp, fp, fn, tn = (np.nan_to_num(cells) for cells in by_category.cells)
    pairs = (tp, tp + fn), (fp, fp + tn), (fn, tp + fn), (tn, fp + tn)
    cells = (generator.standard_gamma(cell + 0.5, shape) * (cases > 0) for cell, cases in pairs)
    draws = owasp_score(Confusion(*cells))
    moved: Floats = draws - draws.mean() + owasp_score(by_category)
    return moved.clip(-1, 1)
