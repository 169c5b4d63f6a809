"""Which kind of interval each of a tool's metrics gets."""

from collections.abc import Iterable

import numpy as np

from detectrank.methods.comparison.resampled import ResampledTool
from detectrank.methods.counting import is_plain
from detectrank.methods.inference.bootstrap import Branch, ResamplingPlan, has_enough_cases
from detectrank.methods.inference.intervals import Interval, percentile, wilson
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import METRICS, Confusion, owasp_score
from detectrank.model.arrays import Floats
from detectrank.model.evaluation import Intervals, Metrics


def intervals_of(
    tool: ResampledTool, metrics: Metrics, plan: ResamplingPlan, options: MetricOptions
) -> Intervals:
    """Return Wilson's interval or the tool's own where they hold, and else the bootstrap's."""
    reported, outcomes = tool.reported, tool.outcomes
    if reported.draws is None:
        return {}
    found: dict[str, Interval | None] = {}
    if has_enough_cases(outcomes):
        draws = reported.draws.measures(options.base_rate, options.beta) | tool.own_draws
        if metrics["owasp_score"] is not None and outcomes.groups is None:
            draws["owasp_score"] = _owasp_draws(tool.by_category[1], plan.branch(Branch.CATEGORIES))
        for name, estimate in metrics.items():
            if estimate is not None and name in draws:
                found[name] = percentile(draws[name], estimate)
        found |= tool.evidence.own_intervals()
    if is_plain(outcomes):
        exact = [name for name, m in METRICS.items() if m.is_rate or options.base_rate is None]
        found |= wilson_intervals(reported.counts, exact)
    return {name: interval for name in metrics if (interval := found.get(name))}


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
