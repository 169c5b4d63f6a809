"""`gate`: fail when a tool got worse."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import isclose
from typing import Any, Unpack

from detectrank.errors import InputError, listed, quoted
from detectrank.evaluate import checks
from detectrank.evaluate.argument_types import type_checked
from detectrank.evaluate.comparison.tools import Terms, tool_of
from detectrank.evaluate.comparison.trial import run_trial
from detectrank.evaluate.options import InputOptions, reading_of
from detectrank.evaluate.samples.intake import Reading, take_in
from detectrank.methods.bootstrap import Plan
from detectrank.methods.matching.new_findings import new_unjudged
from detectrank.methods.metrics import Confusion, defined
from detectrank.methods.roc.sketch import Focus
from detectrank.model.evaluation import Evaluation, Tool
from detectrank.model.gate import FALSE_ALARMS, Check, Gate, GatedTool
from detectrank.model.names import fold
from detectrank.model.notes import Note
from detectrank.model.result import Input, Result
from detectrank.model.scan import KeySummary
from detectrank.model.scenario import metric_name
from detectrank.model.scored import ScoredScans
from detectrank.readers.saved import read_saved
from detectrank.readers.source import open_source
from detectrank.report.scan_notes import worded

_ROUNDING = 1e-12


@type_checked
def gate(
    *inputs: Any,
    baseline: Any = None,
    floor: Mapping[str, float] | None = None,
    ceiling: Mapping[str, float] | None = None,
    tolerance: float = 0.0,
    strict: bool = False,
    base_rate: float | None = None,
    **options: Unpack[InputOptions],
) -> Gate:
    """Return whether each tool is as good as in the `baseline`, a result of `compare` or its file.

    A tool got worse when its recall, its informedness or its F1 (at `base_rate`, if one is given)
    fell by more than `tolerance` or, if `strict`, when it lost any case or raised any new false
    alarm or unjudged finding. `floor` and `ceiling` bound metrics by name. A detector keeps the
    baseline's threshold.
    """
    checks.check_number("--tolerance", tolerance, 0, 1)
    if baseline is None and not floor and not ceiling:
        raise InputError("there is nothing to check against", "Give --baseline or --floor")
    before, file, saved = _baseline(baseline)
    checks.check_base_rate(base_rate)
    terms = Terms(Focus(base_rate=base_rate))
    intake = take_in(inputs, _as_before(reading_of(options), before), terms.focus)
    key, cases = (intake.scans.key, intake.scans.cases) if intake.scans else (None, [])
    trials = [run_trial(sample, [], Plan(), None, resampled=False) for sample in intake.samples]
    now = [tool_of(each, trial, cases, terms) for trial in trials for each in trial.contenders]
    if before:
        _check_key(before.key, key, file)
    earlier = [_counterpart(tool, before, file) if before else None for tool in now]
    vulnerable = {case.id for case in cases if case.vulnerable}
    bounds = [("floor", floor or {}), ("ceiling", ceiling or {})]
    tools: list[GatedTool] = []
    changed: set[str] = set()
    for tool, old in zip(now, earlier, strict=True):
        made = [*_against(tool, old, tolerance, base_rate), *_bounded(tool, bounds)]
        unjudged = _new_unjudged(tool, old, intake.scans)
        tools.append(_gated(tool, old, vulnerable, made, unjudged, strict))
        changed |= set(tool.flagged) ^ set((old or tool).flagged)
    return Gate(
        passed=all(tool.passed for tool in tools),
        strict=bool(strict),
        tolerance=float(tolerance),
        tools=tools,
        key=key,
        cases=[case for case in cases if case.id in changed],
        inputs=intake.inputs + saved,
        notes=list(map(worded, _notes(before, now, earlier, base_rate))) if before else [],
    )


def _notes(
    before: Evaluation, now: list[Tool], earlier: list[Tool | None], base_rate: float | None
) -> Iterator[Note]:
    if unchecked := [tool.name for tool in before.tools if tool not in earlier]:
        yield Note("not-checked", {"tools": unchecked})
    left_out = before.key and not before.key.counts_dismissed
    if left_out and any("suppressed" in tool.findings for tool in now):
        yield Note("baseline-without-dismissed")
    if before.base_rate is not None and base_rate is None:
        yield Note("baseline-base-rate", {"rate": before.base_rate})


def _baseline(given: Any) -> tuple[Evaluation | None, str | None, list[Input]]:
    if given is None:
        return None, None, []
    source = None if isinstance(given, Result) else open_source(given)
    result, file = (read_saved(source), source.label) if source else (given, "the baseline")
    if not isinstance(result, Evaluation):
        raise InputError(
            "not a result of compare", "Save one with detectrank compare --json", file=file
        )
    return result, file, [source.provenance("baseline")] if source else []


def _as_before(reading: Reading, before: Evaluation | None) -> Reading:
    """Return the reading with the baseline's thresholds and directions, where none is given.

    Dismissed findings are left out if the baseline left them out, as every one in format 1 did.
    """
    if before and before.key and not before.key.counts_dismissed:
        reading = replace(reading, matching=replace(reading.matching, without_dismissed=True))
    tools = before.tools if before else []
    earlier = {
        t.name: (t.threshold, t.lower_is_suspicious) for t in tools if t.threshold is not None
    }
    return replace(reading, cutoffs=replace(reading.cutoffs, earlier=earlier))


def _check_key(old: KeySummary | None, new: KeySummary | None, file: str | None) -> None:
    if (old and old.sha256) != (new and new.sha256):
        used = f"another key, {quoted(old.name)}" if old else "no key"
        cause = f"the baseline was made with {used}"
        raise InputError(cause, "Give that key, or save a new baseline", file=file)
    if old and new:
        terms = [(key.policy, key.line_tolerance, key.complete) for key in (old, new)]
        if terms[0] != terms[1]:
            used = f"--match {old.policy} --line-tolerance {old.line_tolerance}"
            used += " --complete-key" if old.complete else ""
            cause = f"the baseline was made with another matching policy ({used})"
            raise InputError(cause, "Use the same, or save a new baseline", file=file)
        if old.counts_dismissed and not new.counts_dismissed:
            remedy = "Leave out --without-dismissed, or save a new baseline with it"
            raise InputError("the baseline counts dismissed findings", remedy, file=file)


def _counterpart(tool: Tool, before: Evaluation, file: str | None) -> Tool:
    found = [old for old in before.tools if fold(old.name) == fold(tool.name)]
    found = [old for old in found if old.name == tool.name] or found
    if len(found) != 1 or found[0].kind != tool.kind:
        cause = f"the baseline lacks the tool {quoted(tool.name)}"
        remedy = f"It has {listed(old.name for old in before.tools)}; name one with NAME=PATH"
        raise InputError(cause, remedy, file=file)
    old, new = found[0].counts, tool.counts
    sizes = [
        (each.tp + each.fn, 0 if each.tn is None else (each.fp or 0) + each.tn)
        for each in (old, new)
    ]
    if tool.kind != "scanner" and not all(map(isclose, *sizes)):
        cause = f"the baseline judged {quoted(tool.name)} on other cases"
        raise InputError(cause, "Give the same cases, or save a new baseline", file=file)
    return found[0]


def _against(
    tool: Tool, old: Tool | None, tolerance: float, base_rate: float | None
) -> list[Check]:
    """Check recall, and those metrics that count false alarms and that the cases can give."""
    if old is None:
        return []
    # Format 1 has an FPR where true negatives mean nothing, and 0 for an unknown count.
    has_negatives = all(each.metrics.get("fpr") is not None for each in (old, tool))
    has_alarms = all(each.counts.fp is not None for each in (old, tool))
    has_attacks = bool(old.counts.tp or old.counts.fn)
    before, now = (
        Confusion.of(c.tp, c.fp if has_alarms else None, c.fn, c.tn if has_negatives else None)
        for c in (old.counts, tool.counts)
    )
    checked: dict[str, float | None] = {"specificity": None}
    if has_attacks:
        checked = {"recall": None, "informedness": None, "f1": base_rate if has_negatives else None}
    made = []
    for name, rate in checked.items():
        bound, value = (defined(each.at(rate).metric(name)) for each in (before, now))
        if bound is not None:
            passed = _at_least(value, bound - tolerance)
            made.append(Check(name, "baseline", bound, value, passed, rate))
    if has_alarms and not (has_negatives or old.counts.tp or tool.counts.tp):
        bound, value = float(before.fp), float(now.fp)  # F1 is 0 however many there are
        passed = _at_least(bound * (1 + tolerance), value)
        made.append(Check(FALSE_ALARMS, "baseline", bound, value, passed))
    return made


def _bounded(tool: Tool, bounds: list[tuple[str, Mapping[str, float]]]) -> list[Check]:
    names = {fold(name): name for name in tool.metrics}
    found = []
    for kind, own in bounds:
        for given, bound in own.items():
            name = names.get(fold(metric_name(given)), given)
            checks.check_choice(f"the metric of --{kind}", name, tool.metrics)
            checks.check_number(f"--{kind} {name}", bound, -1, 1)
            value = tool.metrics[name]
            sign = 1 if kind == "floor" else -1
            passed = value is not None and _at_least(sign * value, sign * bound)
            found.append(Check(name, kind, float(bound), value, passed))
    return found


def _at_least(value: float | None, bound: float) -> bool:
    return value is not None and value >= bound - _ROUNDING


def _new_unjudged(tool: Tool, old: Tool | None, scored: ScoredScans | None) -> dict[str, int]:
    # A tool may have been renamed apart from its scan, but it holds that scan's own ledger.
    scan = (
        next((each for each in scored.scans if each.ledger is tool.ledger), None)
        if scored
        else None
    )
    if not (old and scored and scan):
        return {}
    return new_unjudged(old.ledger, scan.ledger, scan.unjudged_by_rule, scored.key.complete)


def _gated(
    tool: Tool,
    old: Tool | None,
    vulnerable: set[str],
    made: list[Check],
    unjudged: dict[str, int],
    strict: bool,
) -> GatedTool:
    now = set(tool.flagged)
    before = set(old.flagged) if old else now
    lost, new_false_alarms = (before - now) & vulnerable, now - before - vulnerable
    # Only a key's cases are listed: of a detector's events, and of strays, there are just counts.
    then = old.counts if old else tool.counts
    alarms, earlier_alarms = tool.counts.fp, then.fp
    more_alarms = alarms is not None and earlier_alarms is not None and alarms > earlier_alarms
    slipped = lost or new_false_alarms or unjudged or more_alarms or tool.counts.tp < then.tp
    return GatedTool(
        name=tool.name,
        passed=all(check.passed for check in made) and not (strict and slipped),
        counts=tool.counts,
        baseline_counts=old.counts if old else None,
        checks=made,
        lost=sorted(lost),
        gained=sorted((now - before) & vulnerable),
        new_false_alarms=sorted(new_false_alarms),
        cleared_false_alarms=sorted(before - now - vulnerable),
        new_unjudged=unjudged,
        problems=tool.problems,
        incomplete=tool.incomplete,
    )
