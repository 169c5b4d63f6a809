"""A tool that is judged by the incidents that it catches and the false alarms between them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from msgspec import structs

from detectrank.methods.dataset import ToolOutcomes
from detectrank.methods.incidents.accounts import accounts
from detectrank.methods.incidents.figures import (
    figures_at,
    independent_days,
    independent_incidents,
)
from detectrank.methods.incidents.guessing import Controls
from detectrank.methods.incidents.response import Response
from detectrank.methods.incidents.rules import hits_of, without_rules
from detectrank.methods.incidents.thresholds import CaseCurve
from detectrank.methods.incidents.timeline import alert_bins
from detectrank.methods.inference.bootstrap import ResamplingPlan
from detectrank.methods.inference.guessing import p_guessing
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import Confusion
from detectrank.methods.plain_values import breakdowns_of, optional, threshold_in
from detectrank.methods.roc.hull import upper_hull
from detectrank.methods.rules import rule_figures
from detectrank.model.arrays import Floats
from detectrank.model.evaluation import Breakdown, CurvePoints, Intervals, Metrics, Tool
from detectrank.model.incidents import IncidentFigures, ToolIncidents
from detectrank.model.outcomes import OutcomeCounts
from detectrank.model.points import Setting
from detectrank.model.rules import RuleHits, RulesOff
from detectrank.model.times import SECOND


@dataclass(frozen=True, kw_only=True)
class IncidentDetector(ToolOutcomes):
    kind = "detector"

    response: Response
    settings: list[Setting]
    counts: Confusion  # at each of the settings
    curve: CaseCurve | None  # a log has none
    nab: Metrics
    controls: Controls | None
    known: dict[Setting, IncidentFigures] = field(default_factory=dict)

    def operating_points(self) -> tuple[list[Setting], Confusion]:
        return self.settings, self.counts

    def at(self, setting: Setting) -> tuple[Response, float]:
        """Return its response, and the least level that a setting keeps of it."""
        if isinstance(setting, RulesOff):
            return without_rules(self.response, setting), self._level(self.reported)
        return self.response, self._level(setting)

    def rule_hits(self, marked_only: bool = False) -> RuleHits | None:
        return hits_of(self.response)

    def independent_cases(self) -> tuple[float, float]:
        cases = self.response.cases
        return independent_incidents(cases), cases.stretches / self._stretches_per_alarm

    def p_guessing(self, outcomes: OutcomeCounts) -> float:
        """It must beat alarms at any time, and alarms at the times that incidents favour."""
        if self.controls is None:
            return p_guessing(outcomes)
        settings = self.settings if outcomes.flags.shape[1] > 1 else [self.reported]
        levels, is_scored = list(map(self._level, settings)), self.response.signal.rows.is_scored
        at_like_times = self.controls.p_guessing(self.response.peak, levels, is_scored)
        return max(p_guessing(outcomes), at_like_times)

    def unearned_informedness(self, setting: Setting) -> float:
        if self.controls is None:
            return 0.0
        fpr = float(self.counts.fpr[self.settings.index(setting)])
        return self.controls.excess(self.response.peak >= self._level(setting), fpr)

    def independent_days(self, settings: Sequence[Setting]) -> Floats:
        if not any(isinstance(each, RulesOff) for each in settings):
            return independent_days(self.response, list(map(self._level, settings)))
        each = map(self.at, settings)
        return np.concatenate([independent_days(response, [level]) for response, level in each])

    def incidents_at(self, setting: Setting) -> IncidentFigures:
        if isinstance(setting, RulesOff):
            return figures_at(*self.at(setting))
        if setting not in self.known:
            self.known[setting] = figures_at(
                self.response, self._level(setting), self.reported_was_chosen
            )
        return self.known[setting]

    def incident_accounts(self) -> ToolIncidents:
        return ToolIncidents(
            name=self.name,
            threshold=None if self.yes_or_no else threshold_in(self.reported),
            lower_is_suspicious=self.lower_is_suspicious,
            figures=self.incidents_at(self.reported),
            incidents=list(accounts(self.response, self._level(self.reported))),
            rules=rule_figures(self.rule_hits()),
        )

    def own_metrics(self) -> Metrics:
        own = self.incidents_at(self.reported)
        metrics: Metrics = {
            "false_alarms_per_day": own.false_alarms_per_day,
            "median_delay_seconds": own.median_delay_seconds,
        }
        return metrics | (self.curve.metrics() if self.curve else {}) | self.nab

    def own_draws(self, plan: ResamplingPlan) -> dict[str, Floats]:
        return self.curve.draws(plan) if self.curve else {}

    def own_intervals(self) -> Intervals:
        return self.incidents_at(self.reported).intervals

    def with_details(self, figures: Tool, options: MetricOptions) -> Tool:
        level = self._level(self.reported)
        incidents = structs.replace(
            self.incidents_at(self.reported),
            delays_seconds=optional(self.response.delays(level) / SECOND),
            alert_bins=alert_bins(self.response, level),
        )
        names = [each for each in self.settings if isinstance(each, str)]
        intervals = {n: ends for n, ends in figures.intervals.items() if n != "false_alarms"}
        return structs.replace(
            figures,
            threshold=threshold_in(self.reported),
            incidents=incidents,
            categories=list(map(_by_recall_alone, figures.categories)),
            intervals=intervals | incidents.intervals,
            settings=breakdowns_of(names, self.counts, options) if names[1:] else [],
            curve=self.curve and self._points(options.base_rate),
        )

    @property
    def _stretches_per_alarm(self) -> float:
        """How many stretches one alarm can be taken to flag, as it may run over several."""
        cases = self.response.cases
        return max(cases.timing.merge / max(float(cases.lengths.sum() / cases.stretches), 1), 1)

    def _level(self, setting: Setting) -> float:
        return self.response.signal.level_of(setting)

    def _points(self, base_rate: float | None) -> CurvePoints:
        counts = self.counts
        fpr, tpr = np.r_[0, counts.fpr, 1], np.r_[0, counts.recall, 1]
        return CurvePoints(
            [None, *map(threshold_in, self.settings), None],
            fpr.tolist(),
            tpr.tolist(),
            [None, *optional(counts.at(base_rate).precision), None],
            upper_hull(fpr, tpr).tolist(),
        )


def _by_recall_alone(category: Breakdown) -> Breakdown:
    """Return a category's figures without those that need false alarms, which belong to none."""
    metrics = dict.fromkeys(category.metrics) | {"recall": category.metrics["recall"]}
    counts = structs.replace(category.counts, fp=None, tn=None)
    return structs.replace(category, counts=counts, metrics=metrics)
