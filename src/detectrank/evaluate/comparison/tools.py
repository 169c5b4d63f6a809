"""Each tool's own figures."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from msgspec.structs import replace

from detectrank.evaluate.comparison.intervals import intervals_of, wilson_intervals
from detectrank.evaluate.comparison.trial import Contender, Trial
from detectrank.evaluate.values import counts_of, metrics_of, optional, parts_of
from detectrank.methods.metrics import Confusion, owasp_score
from detectrank.methods.patterns import count, count_by, is_plain
from detectrank.methods.roc.ranked import flip
from detectrank.methods.roc.sketch import Focus, Sketch
from detectrank.methods.roc.steps import mcclish
from detectrank.model.evaluation import CurvePoints, Metrics, Part, Tool
from detectrank.model.scan import Case


@dataclass(frozen=True)
class Terms:
    """What the metrics depend on, besides the counts."""

    focus: Focus
    beta: float = 2.0


def tool_of(contender: Contender, trial: Trial, cases: Sequence[Case], terms: Terms) -> Tool:
    entrant, counts, base_rate = contender.entrant, contender.reported.counts, terms.focus.base_rate
    categories, by_category = by_part(contender, trial, 0)
    projects, by_project = by_part(contender, trial, 1)
    metrics = metrics_of(counts, base_rate, terms.beta)
    has_owasp_score = trial.sample.has_owasp_score
    metrics["owasp_score"] = float(owasp_score(by_category)) if has_owasp_score else None
    metrics |= _curve_metrics(entrant.detector.sketch if entrant.detector else None)
    intervals = intervals_of(
        contender,
        metrics,
        by_category if has_owasp_score else None,
        trial.plan,
        base_rate,
        terms.beta,
    )
    tool = Tool(
        name=entrant.name,
        kind=entrant.kind,
        counts=counts_of(counts),
        metrics=metrics,
        intervals=intervals,
        problems=entrant.problems,
        categories=_parts(categories, by_category, contender, terms),
        projects=_parts(projects, by_project, contender, terms),
    )
    if scan := entrant.scan:
        names = [str(setting) for setting in entrant.settings]
        return replace(
            tool,
            version=scan.version,
            findings=scan.findings,
            incomplete=scan.incomplete,
            unjudged=scan.unjudged,
            settings=parts_of(names, count(entrant.own), base_rate, terms.beta)
            if entrant.own
            else [],
            flagged=[case.id for case in compress(cases, scan.settings[0].flagged.tolist())],
            ledger=scan.ledger,
        )
    if detector := entrant.detector:
        return replace(
            tool,
            threshold=entrant.reported,
            threshold_chosen=detector.threshold_chosen,
            lower_is_suspicious=detector.lower_is_suspicious,
            yes_or_no=detector.is_hard,
            curve=_curve_points(detector.sketch, detector.lower_is_suspicious, base_rate),
        )
    return tool


def by_part(contender: Contender, trial: Trial, facet: int) -> tuple[list[str], Confusion]:
    """Return the categories (facet 0) or the projects (1), and the tool's counts in each."""
    own = [part[facet] for part in trial.sample.parts]
    names = sorted({name for name in own if name})
    numbers = {name: number for number, name in enumerate(names)}
    merged = np.array([numbers.get(name or "", -1) for name in own], dtype=np.int64)
    counts = count_by(contender.patterns, merged, len(names))
    if facet == 1 and (scan := contender.entrant.scan):
        strays = [scan.settings[0].strays[name] for name in names]
        counts = dataclasses.replace(counts, fp=counts.fp + strays)
    return names, counts


def _parts(names: list[str], counts: Confusion, contender: Contender, terms: Terms) -> list[Part]:
    parts = parts_of(names, counts, terms.focus.base_rate, terms.beta)
    if contender.reported.draws is None or not is_plain(contender.patterns):
        return parts
    rates = ("recall", "fpr")
    return [replace(p, intervals=wilson_intervals(counts[at], rates)) for at, p in enumerate(parts)]


def _curve_metrics(curve: Sketch | None) -> Metrics:
    metrics = {name: getattr(curve, name, None) for name in ("auc", "average_precision", "eer")}
    if curve and curve.focus.fpr_range and curve.partial_auc is not None:
        metrics["partial_auc"] = curve.partial_auc
        metrics["partial_auc_mcclish"] = mcclish(curve.partial_auc, *curve.focus.fpr_range)
    return metrics


def _curve_points(curve: Sketch, lower: bool, base_rate: float | None) -> CurvePoints:
    kept, (attacks, benign) = curve.kept, curve.totals
    tp = np.r_[0, np.column_stack([kept.mass.tp_ahead, kept.mass.tp]).ravel(), attacks.mass]
    fp = np.r_[0, np.column_stack([kept.mass.fp_ahead, kept.mass.fp]).ravel(), benign.mass]
    thresholds, on_hull = np.full(len(tp), np.nan), np.ones(len(tp), dtype=bool)
    thresholds[2:-1:2] = flip(kept.keys, lower) + 0.0
    on_hull[1:-1] = False
    on_hull[2:-1:2] = np.isin(kept.keys, curve.hull.keys)
    moved = np.r_[True, (np.diff(tp) > 0) | (np.diff(fp) > 0)]
    tp, fp = tp[moved], fp[moved]
    counts = Confusion(tp, fp, (attacks.mass - tp).clip(0), (benign.mass - fp).clip(0))
    return CurvePoints(
        optional(thresholds[moved]),
        counts.fpr.tolist(),
        counts.recall.tolist(),
        optional(counts.at(base_rate).precision),
        np.flatnonzero(on_hull[moved]).tolist(),
    )
