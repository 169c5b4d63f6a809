"""Detectors' scores on labelled events, as a sample."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

import numpy as np

from detectrank import progress
from detectrank.errors import InputError
from detectrank.evaluate.samples.sample import Column, Detector, Entrant, Sample
from detectrank.methods.patterns import tally
from detectrank.methods.roc import delong
from detectrank.methods.roc.outline import outline_patterns, with_groups
from detectrank.methods.roc.ranked import flip, rank
from detectrank.methods.roc.sketch import Focus, Sketch, sketch, totals_of
from detectrank.methods.targets import group_sizes
from detectrank.model.events import Events, EventStream
from detectrank.model.names import fold
from detectrank.model.patterns import Patterns
from detectrank.model.points import OperatingPoints

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Cutoffs:
    """What the user said of thresholds and directions: of all detectors, and of some by name."""

    threshold: float | None = None
    thresholds: Mapping[str, float] = field(default_factory=dict)
    all_lower: bool = False
    lower: Collection[str] = ()
    earlier: Mapping[str, tuple[float | None, bool]] = field(default_factory=dict)  # a baseline's

    def threshold_of(self, name: str, is_hard: bool) -> float | None:
        """Return a detector's threshold. A shared one outside 0 to 1 is not for predictions."""
        shared = self.threshold
        if shared is None or (is_hard and not 0 <= shared <= 1):
            shared, _ = _entry(self.earlier, name, (None, False))
        return _entry(self.thresholds, name, shared)

    def is_lower(self, name: str) -> bool:
        _, was_lower = _entry(self.earlier, name, (None, False))
        return self.all_lower or was_lower or fold(name) in map(fold, self.lower)


def _entry(entries: Mapping[str, T], name: str, default: T) -> T:
    """Return the entry of this name or, failing that, of one that is only spelled otherwise."""
    folded = {fold(each): entry for each, entry in entries.items()}
    return entries.get(name, folded.get(fold(name), default))


def scores_sample(
    events: Events | EventStream, origins: Mapping[str, str], cutoffs: Cutoffs, focus: Focus
) -> Sample:
    """Return the sample of the detectors in `origins`, which gives each one's file."""
    names = list(origins)
    if len(names) == 1 and cutoffs.threshold is not None:  # it can be meant for no other
        cutoffs = replace(cutoffs, thresholds={names[0]: cutoffs.threshold})
    lower = {name: cutoffs.is_lower(name) for name in names}
    if focus.confidence and isinstance(events, Events) and events.group:
        focus = replace(
            focus, groups=group_sizes(events.attack, events.weights, events.group.codes)
        )
    entrants = [
        _entrant(events, name, origins[name], cutoffs, focus)
        for name in progress.track(names, "Ranking scores")
    ]
    first = events if isinstance(events, Events) else events.span(names[0])

    def outcomes(columns: Sequence[Column]) -> Patterns:
        cuts = [(names[tool], float(threshold)) for tool, threshold in columns]
        by_name = {name: [at for each, at in cuts if each == name] for name, _ in cuts}
        rows = events if isinstance(events, Events) else events.snapped(by_name)
        flags = [rows.scores[n] <= at if lower[n] else rows.scores[n] >= at for n, at in cuts]
        part, group = (None if by is None else by.codes for by in (rows.category, rows.group))
        return tally(rows.attack, flags, rows.weights, part, group)

    assert entrants[0].detector
    totals, covariance = entrants[0].detector.sketch.totals, None
    if isinstance(events, Events):
        covariance = partial(delong.covariance, events, lower, totals)
    parts = [(name, None) for name in first.category.names] if first.category else []
    return Sample(entrants, outcomes, totals, True, parts, covariance)


def _entrant(
    events: Events | EventStream, name: str, origin: str, cutoffs: Cutoffs, focus: Focus
) -> Entrant:
    lower = cutoffs.is_lower(name)
    whole = events if isinstance(events, Events) else events.span(name)
    ranked = rank(whole.attack, whole.scores[name], whole.weights, lower)
    totals = totals_of(ranked)
    if not totals.attacks.mass or not totals.benign.mass:
        cause = "there is only one class among the rows that have any weight"
        raise InputError(cause, "Add rows of the other class", file=origin)
    is_hard = all(_only_zero_and_one(flip(each.keys[[0, -1]], lower)) for each in ranked)
    is_hard = is_hard and _only_zero_and_one(whole.scores[name])
    slices: Iterable[Events] = () if isinstance(events, Events) else events.slices(name, lower)
    in_order = (rank(rows.attack, rows.scores[name], rows.weights, lower) for rows in slices)
    curve = sketch([ranked] if whole is events else in_order, totals, focus)
    outline = outline_patterns(curve)
    if whole.group:
        keys = flip(whole.scores[name], lower)
        outline = with_groups(outline, curve, keys, whole.attack, whole.weights, whole.group.codes)
    fixed = cutoffs.threshold_of(name, is_hard)
    if is_hard and fixed is None:
        fixed = 0.0 if lower else 1.0
    entrant = Entrant(
        name=name,
        origin=origin,
        reported=_most_informed(curve, lower) if fixed is None else fixed,
        problems=_direction_warning(curve.auc, lower),
        detector=Detector(curve, outline, lower, threshold_chosen=fixed is None, is_hard=is_hard),
    )
    if fixed is not None:
        return entrant
    thresholds = (flip(curve.outline.keys, lower) + 0.0).tolist()
    return replace(entrant, settings=thresholds, own=outline, listed=_kept_points(curve, lower))


def _kept_points(curve: Sketch, lower_is_suspicious: bool) -> OperatingPoints:
    """Return the outline and the hull as operating points, strictest first."""
    kept = curve.kept
    tp, fp = kept.mass.tp, kept.mass.fp
    thresholds = (flip(kept.keys, lower_is_suspicious) + 0.0).tolist()
    fn, tn = (curve.totals.attacks.mass - tp).clip(0), (curve.totals.benign.mass - fp).clip(0)
    return OperatingPoints(thresholds, tp, fp, fn, tn)


def _only_zero_and_one(scores: np.ndarray) -> bool:
    return bool(((scores == 0) | (scores == 1)).all())


def _most_informed(curve: Sketch, lower: bool) -> float:
    return float(flip(curve.most_informed, lower)[0]) + 0.0


def _direction_warning(auc: float, lower: bool) -> list[str]:
    if auc >= 0.5 - 1e-12:
        return []
    remedy = (
        "If its high scores are the suspicious ones, drop --lower-is-suspicious or --lower-for"
        if lower
        else "If its low scores are the suspicious ones, pass --lower-is-suspicious, "
        "or --lower-for NAME to turn one detector"
    )
    return [f"Its AUC is below 0.5. {remedy}."]
