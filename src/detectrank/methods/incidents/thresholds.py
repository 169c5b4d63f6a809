"""A detector's curve over incidents and stretches, each at its highest score."""

import numpy as np
from msgspec import Struct

from detectrank.methods.incidents.response import Response
from detectrank.methods.inference.bootstrap import ResamplingPlan
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import Confusion
from detectrank.methods.roc.ranked import rank
from detectrank.methods.roc.steps import mcclish
from detectrank.methods.roc.summary import RocSummary, summarise, totals_of
from detectrank.methods.roc.threshold_grid import grid_outcomes, resample_curve, with_groups
from detectrank.model.arrays import Bools, Floats
from detectrank.model.evaluation import Metrics
from detectrank.model.outcomes import OutcomeCounts

# A looser threshold that catches no more may catch sooner, so these rates get a threshold too.
_RATES = np.array([0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5])
_MOSTLY_ON = 0.5
_FALLEN = 0.8


class CaseCurve(Struct, frozen=True):
    summary: RocSummary
    grid: OutcomeCounts
    levels: Floats  # the thresholds to try, strictest first

    def metrics(self) -> Metrics:
        curve, rates = self.summary, self.summary.metric_options.fpr_range
        metrics: Metrics = {"auc": curve.auc, "eer": curve.eer}
        if rates and (area := curve.partial_auc) is not None:
            metrics |= {"partial_auc": area, "partial_auc_mcclish": mcclish(area, *rates)}
        return metrics

    def draws(self, plan: ResamplingPlan) -> dict[str, Floats]:
        return resample_curve(self.grid, self.summary, plan)


def case_curve(response: Response, options: MetricOptions) -> CaseCurve:
    cases, peak = response.cases, response.peak
    weights = cases.weights
    ranked = rank(cases.attack, peak, weights, lower_is_suspicious=False)
    summary = summarise([ranked], totals_of(ranked), options)
    grid = with_groups(grid_outcomes(summary), summary, -peak, cases.attack, weights, cases.group)
    records = np.unique(response.records.level)
    bars = np.quantile(peak[~cases.attack], 1 - _RATES, method="lower")
    sooner = records[records.searchsorted(bars, "right").clip(max=len(records) - 1)]
    levels = np.unique(np.append(-summary.kept.keys, sooner))[::-1]
    return CaseCurve(summary, grid, levels[np.isfinite(levels)])


def is_worth_trying(counts: Confusion) -> Bools:
    """Tell which thresholds, strictest first, do not owe few alarms to an alarm that stays on."""
    alarms = counts.false_alarms
    return (counts.fpr <= _MOSTLY_ON) | (alarms >= _FALLEN * np.maximum.accumulate(alarms))
