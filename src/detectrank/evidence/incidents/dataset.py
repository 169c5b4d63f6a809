"""Signals and incidents as a dataset."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from detectrank import progress
from detectrank.errors import InputError
from detectrank.evidence.incidents.tool import IncidentDetector
from detectrank.methods.counting import count, totals
from detectrank.methods.dataset import Choices, Dataset, Subset, ToolSetting
from detectrank.methods.incidents import nab
from detectrank.methods.incidents.alarms import quiet_rows
from detectrank.methods.incidents.cases import Timing, cases_of
from detectrank.methods.incidents.guessing import Controls, controls_of
from detectrank.methods.incidents.outcomes import outcomes_of, periods_of
from detectrank.methods.incidents.response import Response
from detectrank.methods.incidents.thresholds import case_curve, is_worth_trying
from detectrank.methods.incidents.timeline import timeline_of
from detectrank.methods.inference.guessing import LEVEL, p_guessing
from detectrank.methods.metric_options import MetricOptions
from detectrank.model.evaluation import Metrics
from detectrank.model.notes import EMPTY_FILE, Problem
from detectrank.model.outcomes import OutcomeCounts
from detectrank.model.points import Setting
from detectrank.model.signals import Incidents, Signal

_BACKWARDS_AUC = 0.35  # few incidents often leave a random score somewhat under 0.5


def incidents_dataset(
    signals: Sequence[Signal],
    incidents: Incidents,
    timing: Timing,
    options: MetricOptions,
    with_nab: bool,
) -> Dataset:
    tables = list(dict.fromkeys(signal.rows for signal in signals))
    if with_nab and not any(table.is_scored for table in tables):
        raise InputError(
            "--nab counts the rows of a score table, and a log has none", "Leave it out"
        )
    cases = cases_of(incidents, tables, timing)
    quiet = {table: quiet_rows(table, cases) for table in tables}
    rewards = {t: nab.rewards_of(t, cases) for t in tables if with_nab and t.is_scored}
    responses = [Response(signal, cases, quiet[signal.rows]) for signal in signals]
    controls = controls_of(cases)
    tools: list[IncidentDetector] = []
    for response in progress.track(responses, "Merging alerts"):
        signal = response.signal
        scores = nab.nab_scores(signal, rewards[signal.rows]) if signal.rows in rewards else {}
        tools.append(_tool(response, controls, options, scores))

    def outcomes_at(columns: Sequence[ToolSetting]) -> OutcomeCounts:
        return outcomes_of(cases, [tools[tool].at(setting) for tool, setting in columns])

    return Dataset(
        tools=tools,
        outcomes_at=outcomes_at,
        totals=totals(outcomes_at([(0, tools[0].reported)])),
        can_be_grouped=False,
        subsets=list(map(Subset, incidents.category.names)) if incidents.category else [],
        timeline=timeline_of(cases),
        periods=cache(lambda: periods_of(cases, responses)),
    )


def _tool(
    response: Response, controls: Controls | None, options: MetricOptions, nab_scores: Metrics
) -> IncidentDetector:
    signal = response.signal
    curve = None if signal.settings else case_curve(response, options)
    settings: list[Setting] = list(signal.settings or ())
    if curve:
        levels = curve.levels if signal.threshold is None else np.array([signal.threshold])
        settings = [signal.threshold_at(level) for level in levels.tolist()]
    grid = outcomes_of(response.cases, [(response, signal.level_of(each)) for each in settings])
    counts, reported = count(grid), settings[0]
    was_chosen = curve is not None and signal.threshold is None
    if was_chosen:
        kept = np.flatnonzero(is_worth_trying(counts)).tolist()
        settings, counts = [settings[at] for at in kept], counts[kept]
        grid, reported = grid.only(kept), settings[counts.informedness.argmax()]
    is_backwards = curve is not None and curve.summary.auc < _BACKWARDS_AUC
    lower = signal.lower_is_suspicious
    problems = [Problem("auc-below-chance", {"lower": lower})] if is_backwards else []
    if signal.from_empty_file:
        problems.append(Problem(EMPTY_FILE, file=signal.origin))
    tool = IncidentDetector(
        name=signal.name,
        origin=signal.origin,
        reported=reported,
        reported_was_chosen=was_chosen,
        choices=Choices(settings, grid) if was_chosen or settings[1:] else None,
        problems=problems,
        lower_is_suspicious=lower,
        yes_or_no=signal.yes_or_no,
        response=response,
        settings=settings,
        counts=counts,
        curve=curve,
        nab=nab_scores,
        controls=controls,
    )
    if controls and p_guessing(grid) <= LEVEL < tool.p_guessing(grid):
        return replace(tool, problems=[*problems, Problem("keeps-the-same-hours")])
    return tool
