"""Detectors' scores on labelled events, as a dataset."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from operator import add

import numpy as np

from detectrank import progress
from detectrank.errors import InputError
from detectrank.evidence.scores.cutoffs import Cutoffs
from detectrank.evidence.scores.detector import Detector
from detectrank.methods.counting import count_outcomes, merged
from detectrank.methods.dataset import Choices, Dataset, Subset, ToolSetting
from detectrank.methods.inference.targets import group_sizes
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.parallel import over_parts
from detectrank.methods.roc import delong
from detectrank.methods.roc.ranked import Ranked, flip, rank
from detectrank.methods.roc.summary import RocSummary, summarise, totals_of
from detectrank.methods.roc.threshold_grid import grid_outcomes, with_groups
from detectrank.model.arrays import Floats
from detectrank.model.events import Events, EventStream, SampleWeights
from detectrank.model.notes import Problem
from detectrank.model.outcomes import OutcomeCounts
from detectrank.model.totals import Totals

_CHANCE_AUC = 0.5 - 1e-12
_FIRST_ROWS = 1000


def scores_dataset(
    events: EventStream,
    origins: Mapping[str, str],
    cutoffs: Cutoffs,
    options: MetricOptions,
) -> Dataset:
    """Return the dataset of the detectors in `origins`, which gives each one's file."""
    names = list(origins)
    if len(names) == 1 and cutoffs.threshold is not None:  # it can be meant for no other
        cutoffs = replace(cutoffs, thresholds={names[0]: cutoffs.threshold})
    lower = {name: cutoffs.is_lower(name) for name in names}
    first = next(events.parts(()))
    if options.confidence and first.group:
        options = replace(options, groups=_group_sizes(events, first.group.filled))
    tools = [
        _detector(events, name, origins[name], cutoffs, options)
        for name in progress.track(names, "Ranking scores")
    ]

    def outcomes_at(columns: Sequence[ToolSetting]) -> OutcomeCounts:
        return _outcomes(events, lower, [(names[tool], float(at)) for tool, at in columns])

    return Dataset(
        tools=tools,
        outcomes_at=outcomes_at,
        totals=tools[0].summary.totals,
        subsets=list(map(Subset, first.category.names)) if first.category else [],
        auc_covariance=partial(_covariance, events, tools) if tools[1:] else None,
    )


def _group_sizes(events: EventStream, groups: int) -> tuple[float, float]:
    def weigh(part: Events) -> Floats:
        assert part.group
        weights = None if part.weights is None else part.weights.weight_sum
        return np.bincount(2 * part.group.codes + part.attack, weights, 2 * groups).astype(float)

    group, attack = np.divmod(np.arange(2 * groups), 2)
    return group_sizes(attack == 1, SampleWeights(reduce(add, over_parts(weigh, events))), group)


def _covariance(events: EventStream, tools: Sequence[Detector]) -> Floats:
    lower = {tool.name: tool.lower_is_suspicious for tool in tools}
    placed: Iterable[delong.Placed]
    if isinstance(events, Events):
        placed = [(events, [delong.placements(events, events.scores[n], lower[n]) for n in lower])]
    else:
        from detectrank.methods.roc.sorted_runs import placements

        placed = placements(events, lower)
    return delong.covariance(placed, [t.summary.auc for t in tools], tools[0].summary.totals)


def _outcomes(
    events: EventStream, lower: Mapping[str, bool], cuts: Sequence[tuple[str, float]]
) -> OutcomeCounts:
    """Return a column for each detector and threshold."""

    def count(rows: Events) -> OutcomeCounts:
        flags = [rows.scores[n] <= at if lower[n] else rows.scores[n] >= at for n, at in cuts]
        subset, group = (None if by is None else by.codes for by in (rows.category, rows.group))
        groups = rows.group.filled if rows.group else 0
        return count_outcomes(rows.attack, flags, rows.weights, subset, group, groups)

    return merged(list(over_parts(count, events, {name for name, _ in cuts})))


def _ranked(events: EventStream, name: str, lower: bool) -> tuple[Totals, Iterable[list[Ranked]]]:
    """Return the totals of the classes, and the classes ranked, in one slice or several."""
    if isinstance(events, Events):
        ranked = rank(events.attack, events.scores[name], events.weights, lower)
        return totals_of(ranked), [ranked]
    from detectrank.methods.roc.sorted_runs import SortedRuns

    runs = SortedRuns(events, name, lower)
    return runs.totals, runs.slices()


def _grid(events: EventStream, name: str, lower: bool, curve: RocSummary) -> OutcomeCounts:
    def groups_in(part: Events) -> object:
        assert part.group
        keys, codes, total = flip(part.scores[name], lower), part.group.codes, part.group.filled
        return with_groups(grid, curve, keys, part.attack, part.weights, codes, total).groups

    grid = grid_outcomes(curve)
    if not next(events.parts(())).group:
        return grid
    return replace(grid, groups=reduce(add, over_parts(groups_in, events, [name])))


def _detector(
    events: EventStream, name: str, origin: str, cutoffs: Cutoffs, options: MetricOptions
) -> Detector:
    lower = cutoffs.is_lower(name)
    totals, slices = _ranked(events, name, lower)
    if not totals.attacks.weight_sum or not totals.benign.weight_sum:
        cause = "there is only one class among the rows that have any weight"
        raise InputError(cause, "Add rows of the other class", file=origin)
    yes_or_no = all(_only_zero_and_one(part.scores[name]) for part in events.parts([name]))
    curve = summarise(slices, totals, options)
    grid = _grid(events, name, lower, curve)
    fixed = cutoffs.threshold_of(name, yes_or_no)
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
    return all(((some == 0) | (some == 1)).all() for some in (scores[:_FIRST_ROWS], scores))
