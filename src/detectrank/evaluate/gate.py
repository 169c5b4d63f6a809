"""`gate`: fail when a tool got worse."""

from collections.abc import Mapping
from dataclasses import replace
from math import isclose
from typing import Any, Unpack

from msgspec.structs import astuple

from detectrank.errors import InputError, listed, quoted
from detectrank.evaluate import checks
from detectrank.evaluate.comparison.tools import Terms, tool_of
from detectrank.evaluate.comparison.trial import run_trial
from detectrank.evaluate.options import InputOptions, reading_of
from detectrank.evaluate.samples.intake import Reading, take_in
from detectrank.methods.bootstrap import Plan
from detectrank.methods.metrics import Confusion
from detectrank.methods.roc.sketch import Focus
from detectrank.model.evaluation import Evaluation, Tool
from detectrank.model.gate import Check, Gate, GatedTool
from detectrank.model.names import fold
from detectrank.model.result import Input, Result
from detectrank.model.scan import KeySummary
from detectrank.model.scenario import metric_name
from detectrank.readers.saved import read_saved
from detectrank.readers.source import open_source

_ROUNDING = 1e-12


@checks.with_plain_keywords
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

    A tool got worse when its recall or its informedness fell by more than `tolerance` or, if
    `strict`, when it lost any case or raised any new false alarm. `floor` and `ceiling` bound
    metrics by name. A detector keeps the baseline's threshold.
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
        made = [*_against(tool, old, tolerance), *_bounded(tool, bounds)]
        tools.append(_gated(tool, old, vulnerable, made, strict))
        changed |= set(tool.flagged) ^ set((old or tool).flagged)
    unchecked = [tool.name for tool in before.tools if tool not in earlier] if before else []
    notes = [f"In the baseline but not checked: {listed(unchecked)}."] if unchecked else []
    if (
        before
        and any(tool.findings.get("suppressed") for tool in now)
        and key
        and not key.counts_dismissed
    ):
        notes.append("Dismissed findings are left out, as they were in the baseline.")
    return Gate(
        passed=all(tool.passed for tool in tools),
        strict=bool(strict),
        tolerance=float(tolerance),
        tools=tools,
        key=key,
        cases=[case for case in cases if case.id in changed],
        inputs=intake.inputs + saved,
        notes=notes,
    )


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
            used += " --complete-key" * old.complete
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


def _against(tool: Tool, old: Tool | None, tolerance: float) -> list[Check]:
    """Check recall, and the first metric that counts false alarms and that the cases can give."""
    if old is None:
        return []
    before, now = (Confusion.of(*astuple(each.counts)).values() for each in (old, tool))
    has_attacks, has_benign = (before[rate] is not None for rate in ("recall", "fpr"))
    balance = "specificity" if not has_attacks else "informedness" if has_benign else "f1"
    return [
        Check(name, "baseline", bound, now[name], _at_least(now[name], bound - tolerance))
        for name in ("recall", balance)
        if (bound := before[name]) is not None
    ]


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


def _gated(
    tool: Tool, old: Tool | None, vulnerable: set[str], made: list[Check], strict: bool
) -> GatedTool:
    now = set(tool.flagged)
    before = set(old.flagged) if old else now
    lost, new_false_alarms = (before - now) & vulnerable, now - before - vulnerable
    # Only a key's cases are listed: of a detector's events, and of strays, there are just counts.
    then = old.counts if old else tool.counts
    slipped = (
        lost
        or new_false_alarms
        or (tool.counts.fp or 0) > (then.fp or 0)
        or tool.counts.tp < then.tp
    )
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
        problems=tool.problems,
        incomplete=tool.incomplete,
    )
