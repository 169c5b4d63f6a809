"""A tool that scores each event, and so has a curve."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from msgspec import structs

from detectrank.methods.counting import count
from detectrank.methods.dataset import ToolOutcomes
from detectrank.methods.inference.bootstrap import ResamplingPlan
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import Confusion
from detectrank.methods.plain_values import optional
from detectrank.methods.roc import delong
from detectrank.methods.roc.ranked import flip
from detectrank.methods.roc.steps import mcclish
from detectrank.methods.roc.summary import RocSummary
from detectrank.methods.roc.threshold_grid import resample_curve
from detectrank.model.arrays import Floats
from detectrank.model.evaluation import CurvePoints, Intervals, Metrics, Tool
from detectrank.model.outcomes import OutcomeCounts
from detectrank.model.points import Setting

_ROUNDING = 1e-12  # sums of fractional weights differ by this share with the order of adding
_FEWEST_MISRANKED = 5  # for the error of an AUC to be near normal


@dataclass(frozen=True, kw_only=True)
class Detector(ToolOutcomes):
    kind = "detector"

    summary: RocSummary
    grid: OutcomeCounts  # a column for each threshold of the summary's grid
    outcomes_at: Callable[[float], OutcomeCounts]  # at any threshold

    def operating_points(self) -> tuple[list[Setting], Confusion]:
        """Return the threshold grid and the hull, strictest first; or just a fixed threshold."""
        if not self.choices:
            return [self.reported], count(self.outcomes_at(float(self.reported)))
        kept = self.summary.kept
        thresholds = (flip(kept.keys, self.lower_is_suspicious) + 0.0).tolist()
        return thresholds, self._counts(kept.weight_sum.tp, kept.weight_sum.fp)

    def independent_cases(self) -> tuple[float, float]:
        return self.summary.metric_options.sample_sizes(self.summary.totals)

    def own_metrics(self) -> Metrics:
        curve, fpr_range = self.summary, self.summary.metric_options.fpr_range
        metrics: Metrics = {
            "auc": curve.auc,
            "average_precision": curve.average_precision,
            "eer": curve.eer,
        }
        if fpr_range and curve.partial_auc is not None:
            metrics["partial_auc"] = curve.partial_auc
            metrics["partial_auc_mcclish"] = mcclish(curve.partial_auc, *fpr_range)
        return metrics

    def own_draws(self, plan: ResamplingPlan) -> dict[str, Floats]:
        return resample_curve(self.grid, self.summary, plan)

    @property
    def own_draw_size(self) -> int:
        return len(self.grid.weight_sum)

    def own_intervals(self) -> Intervals:
        """Return DeLong's interval for the AUC, where it holds."""
        curve = self.summary
        misranked = curve.totals.fewest * min(curve.auc, 1 - curve.auc)
        can_vary = curve.auc_variance > 1e-15  # it cannot where all scores tie
        if self.grid.groups is None and misranked >= _FEWEST_MISRANKED and can_vary:
            return {"auc": delong.interval(curve.auc, curve.auc_variance, curve.totals)}
        return {}

    def with_details(self, figures: Tool, options: MetricOptions) -> Tool:
        curve = self._curve(options.base_rate)
        return structs.replace(figures, threshold=self.reported, curve=curve)

    def _counts(self, tp: Floats, fp: Floats) -> Confusion:
        attacks, benign = (total.weight_sum for total in self.summary.totals)
        return Confusion(tp, fp, (attacks - tp).clip(0), (benign - fp).clip(0))

    def _curve(self, base_rate: float | None) -> CurvePoints:
        kept = self.summary.kept
        steps, (attacks, benign) = kept.weight_sum, self.summary.totals
        tp = np.r_[0, np.column_stack([steps.tp_ahead, steps.tp]).ravel(), attacks.weight_sum]
        fp = np.r_[0, np.column_stack([steps.fp_ahead, steps.fp]).ravel(), benign.weight_sum]
        thresholds, on_hull = np.full(len(tp), np.nan), np.ones(len(tp), dtype=bool)
        thresholds[2:-1:2] = flip(kept.keys, self.lower_is_suspicious) + 0.0
        on_hull[1:-1] = False
        on_hull[2:-1:2] = np.isin(kept.keys, self.summary.hull.keys, assume_unique=True)
        gains = np.diff(tp) / attacks.weight_sum + np.diff(fp) / benign.weight_sum
        moved = np.r_[True, gains > _ROUNDING]
        counts = self._counts(tp[moved], fp[moved])
        return CurvePoints(
            optional(thresholds[moved]),
            counts.fpr.tolist(),
            counts.recall.tolist(),
            optional(counts.at(base_rate).precision),
            np.flatnonzero(on_hull[moved]).tolist(),
        )
