"""Each tool's own figures."""

from msgspec.structs import replace

from detectrank.methods.comparison.metric_intervals import (
    intervals_of,
    intervals_once_marked,
    wilson_intervals,
)
from detectrank.methods.comparison.resampled import (
    ResampledDataset,
    ResampledTool,
    resample_dataset,
)
from detectrank.methods.counting import is_plain
from detectrank.methods.dataset import Dataset, ToolOutcomes
from detectrank.methods.inference.bootstrap import ResamplingPlan
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import Confusion, owasp_score
from detectrank.methods.periods import by_period
from detectrank.methods.plain_values import breakdowns_of, counts_of, metrics_of
from detectrank.methods.rules import rule_figures
from detectrank.model.evaluation import Breakdown, Period, Tool

# Every tool's figures name these, so that a program can ask for them of any.
_ALWAYS_NAMED = ("owasp_score", "auc", "average_precision", "eer")


def figures_of(tool: ResampledTool, resampled: ResampledDataset, options: MetricOptions) -> Tool:
    """Return a tool's figures at its reported setting. Its problems are left to be worded."""
    evidence, counts = tool.evidence, tool.reported.counts
    metrics = metrics_of(counts, options) | dict.fromkeys(_ALWAYS_NAMED) | evidence.own_metrics()
    if resampled.dataset.has_owasp_score:
        metrics["owasp_score"] = float(owasp_score(tool.by_category[1]))
    figures = Tool(
        name=evidence.name,
        kind=evidence.kind,
        counts=counts_of(counts, evidence.is_counted),
        metrics=metrics,
        intervals=intervals_of(tool, metrics, resampled.plan, options),
        intervals_once_marked=intervals_once_marked(tool, metrics, options),
        incomplete=evidence.incomplete,
        threshold_chosen=evidence.reported_was_chosen,
        lower_is_suspicious=evidence.lower_is_suspicious,
        yes_or_no=evidence.yes_or_no,
        unjudged=evidence.unjudged,
        rules=rule_figures(evidence.rule_hits(marked_only=True)),
        categories=_breakdowns(*tool.by_category, tool, options),
        projects=_breakdowns(*tool.by_project, tool, options),
        periods=_periods(evidence, resampled.dataset, options),
    )
    return evidence.with_details(figures, options)


def figures_as_reported(dataset: Dataset, options: MetricOptions) -> list[Tool]:
    """Return the figures of a dataset's tools, with no setting chosen and no intervals."""
    counted = resample_dataset(dataset, [], ResamplingPlan(), None, with_draws=False)
    return [figures_of(tool, counted, options) for tool in counted.tools]


def _periods(tool: ToolOutcomes, dataset: Dataset, options: MetricOptions) -> list[Period]:
    if not (periods := dataset.periods and dataset.periods()):
        return []
    place = [each.name for each in dataset.tools].index(tool.name)
    return by_period(periods, place, tool.reported, options)


def _breakdowns(
    names: list[str], counts: Confusion, tool: ResampledTool, options: MetricOptions
) -> list[Breakdown]:
    found = breakdowns_of(names, counts, options)
    if tool.reported.draws is None or not is_plain(tool.outcomes):
        return found
    rates = ("recall", "fpr")
    return [replace(b, intervals=wilson_intervals(counts[at], rates)) for at, b in enumerate(found)]
