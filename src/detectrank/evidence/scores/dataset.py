"""Detectors' scores on labelled events, as a dataset."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from detectrank import progress
from detectrank.errors import InputError
from detectrank.evidence.scores.cutoffs import Cutoffs
from detectrank.evidence.scores.detector import Detector
from detectrank.methods.counting import count_outcomes
from detectrank.methods.dataset import Choices, Dataset, Subset, ToolSetting
from detectrank.methods.inference.targets import group_sizes
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.roc import delong
from detectrank.methods.roc.ranked import flip, rank
from detectrank.methods.roc.summary import summarise, totals_of
from detectrank.methods.roc.threshold_grid import grid_outcomes, with_groups
from detectrank.model.events import Events, EventStream
from detectrank.model.notes import Problem
from detectrank.model.outcomes import OutcomeCounts

_CHANCE_AUC = 0.5 - 1e-12


def scores_dataset(
    events: Events | EventStream,
    origins: Mapping[str, str],
    cutoffs: Cutoffs,
    options: MetricOptions,
) -> Dataset:
    """Return the dataset of the detectors in `origins`, which gives each one's file."""
    names = list(origins)
    if len(names) == 1 and cutoffs.threshold is not None:  # it can be meant for no other
        cutoffs = replace(cutoffs, thresholds={names[0]: cutoffs.threshold})
    lower = {name: cutoffs.is_lower(name) for name in names}
    if options.confidence and isinstance(events, Events) and events.group:
        groups = group_sizes(events.attack, events.weights, events.group.codes)
        options = replace(options, groups=groups)
    tools = [
        _detector(events, name, origins[name], cutoffs, options)
        for name in progress.track(names, "Ranking scores")
    ]
    first = events if isinstance(events, Events) else events.span(names[0])

    def outcomes_at(columns: Sequence[ToolSetting]) -> OutcomeCounts:
        return _outcomes(events, lower, [(names[tool], float(at)) for tool, at in columns])

    totals, covariance = tools[0].summary.totals, None
    if isinstance(events, Events):
        covariance = partial(delong.covariance, events, lower, totals)
    return Dataset(
        tools=tools,
        outcomes_at=outcomes_at,
        totals=totals,
        subsets=list(map(Subset, first.category.names)) if first.category else [],
        auc_covariance=covariance,
    )


def _outcomes(
    events: Events | EventStream, lower: Mapping[str, bool], cuts: Sequence[tuple[str, float]]
) -> OutcomeCounts:
    """Return a column for each detector and threshold."""
    by_name = {name: [at for each, at in cuts if each == name] for name, _ in cuts}
    rows = events if isinstance(events, Events) else events.snapped(by_name)
    flags = [rows.scores[n] <= at if lower[n] else rows.scores[n] >= at for n, at in cuts]
    subset, group = (None if by is None else by.codes for by in (rows.category, rows.group))
    return count_outcomes(rows.attack, flags, rows.weights, subset, group)


def _detector(
    events: Events | EventStream, name: str, origin: str, cutoffs: Cutoffs, options: MetricOptions
) -> Detector:
    lower = cutoffs.is_lower(name)
    whole = events if isinstance(events, Events) else events.span(name)
    ranked = rank(whole.attack, whole.scores[name], whole.weights, lower)
    totals = totals_of(ranked)
    if not totals.attacks.weight_sum or not totals.benign.weight_sum:
        cause = "there is only one class among the rows that have any weight"
        raise InputError(cause, "Add rows of the other class", file=origin)
    yes_or_no = all(_only_zero_and_one(flip(each.keys[[0, -1]], lower)) for each in ranked)
    yes_or_no = yes_or_no and _only_zero_and_one(whole.scores[name])
    slices: Iterable[Events] = () if isinstance(events, Events) else events.slices(name, lower)
    in_order = (rank(rows.attack, rows.scores[name], rows.weights, lower) for rows in slices)
    curve = summarise([ranked] if whole is events else in_order, totals, options)
    grid = grid_outcomes(curve)
    if whole.group:
        keys = flip(whole.scores[name], lower)
        grid = with_groups(grid, curve, keys, whole.attack, whole.weights, whole.group.codes)
    fixed = cutoffs.threshold_of(name, yes_or_no)
    if yes_or_no and fixed is None:
        fixed = 0.0 if lower else 1.0
    most_informed = float(flip(curve.most_informed, lower)[0]) + 0.0
    thresholds = (flip(curve.grid.keys, lower) + 0.0).tolist()
    return Detector(
        name=name,
        origin=origin,
        reported=most_informed if fixed is None else fixed,
        reported_was_chosen=fixed is None,
        choices=Choices(thresholds, grid) if fixed is None else None,
        problems=[Problem("auc-below-chance", {"lower": lower})] if curve.auc < _CHANCE_AUC else [],
        lower_is_suspicious=lower,
        yes_or_no=yes_or_no,
        summary=curve,
        grid=grid,
        outcomes_at=lambda threshold: _outcomes(events, {name: lower}, [(name, threshold)]),
    )


def _only_zero_and_one(scores: np.ndarray) -> bool:
    return bool(((scores == 0) | (scores == 1)).all())
