"""`gate`: fail when a tool got worse."""

from collections.abc import Iterator, Mapping
from typing import Unpack

from msgspec import structs

from detectrank.api import checks
from detectrank.api.argument_types import type_checked
from detectrank.api.inputs import in_words, loaded_inputs, refuse_hidden_falls, sentences
from detectrank.errors import InputError, listed, quoted
from detectrank.evidence.inputs import Request
from detectrank.evidence.options import InputOptions
from detectrank.methods.comparison.tools import figures_as_reported
from detectrank.methods.dataset import ToolOutcomes
from detectrank.methods.flows.changes import OtherFlowsError
from detectrank.methods.gate import (
    as_counted,
    check_of_bound,
    checks_against,
    gated,
    has_same_class_sizes,
)
from detectrank.methods.incidents.changes import incident_cases, with_caught
from detectrank.methods.matching.recalls import named_recalls
from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import METRICS, metric_name
from detectrank.model.arguments import FilePath, TableInput
from detectrank.model.evaluation import Evaluation, Tool
from detectrank.model.flagged import CaseChanges, NewFindings
from detectrank.model.gate import Check, Gate, GatedTool
from detectrank.model.names import normalise
from detectrank.model.notes import Note
from detectrank.model.result import Input
from detectrank.model.scan import KeySummary
from detectrank.readers.saved import read_saved
from detectrank.readers.source import open_source


@type_checked
def gate(
    *inputs: TableInput,
    baseline: Evaluation | FilePath | None = None,
    floor: Mapping[str, float] | None = None,
    ceiling: Mapping[str, float] | None = None,
    tolerance: float = 0.0,
    strict: bool = False,
    base_rate: float | None = None,
    **options: Unpack[InputOptions],
) -> Gate:
    """Return whether each tool is as good as it was, and within the bounds given.

    Parameters
    ----------
    *inputs
        What `compare` takes.
    baseline
        A result of `compare`, or its saved file. Recall, informedness and F1 must not fall below
        it. A detector keeps the threshold that it had there.
    floor
        The least that each named metric may be. A key with severities adds such names as
        ``recall_high``, and one of flaws and their fixes adds ``paired_recall``.
    ceiling
        The most that each named metric may be.
    tolerance
        How far below the baseline a metric may fall.
    strict
        Fail on any lost case, new false alarm or new unjudged finding, whatever was gained.
    base_rate
        The share of your own events that are attacks, at which F1 and precision are checked.

    Examples
    --------
    >>> before = detectrank.compare([{"tool": "ids", "tp": 80, "fp": 10, "fn": 20, "tn": 890}])
    >>> now = [{"tool": "ids", "tp": 70, "fp": 10, "fn": 30, "tn": 890}]
    >>> detectrank.gate(now, baseline=before).passed
    False
    """
    checks.check_number("--tolerance", tolerance, 0, 1)
    if baseline is None and not floor and not ceiling:
        raise InputError("there is nothing to check against", "Give --baseline or --floor")
    before, file, saved = _baseline(baseline)
    if before and before.agreement:
        raise InputError("the baseline was made with no key", "Save one with --truth", file=file)
    checks.check_base_rate(base_rate)
    metrics = MetricOptions(base_rate=base_rate)
    loaded = loaded_inputs(inputs, Request(options=options, metrics=metrics, baseline=before))
    if before:
        _check_key(before.key, loaded.key, file)
    evidence = {tool.name: tool for tool in loaded.tools}
    if rates := [tool for tool in loaded.tools if not tool.is_counted]:
        raise InputError("the gate needs counts, not rates", "Give tp,fp,fn", file=rates[0].origin)
    now = [
        structs.replace(tool, problems=sentences(evidence[tool.name].problems))
        for dataset in loaded.datasets
        for tool in figures_as_reported(dataset, metrics)
    ]
    earlier = [_counterpart(tool, before, file) if before else None for tool in now]
    timeline = loaded.timeline
    cases = incident_cases(timeline) if timeline else loaded.cases
    vulnerable = {case.id for case in cases if case.vulnerable}
    tools: list[GatedTool] = []
    changed: set[str] = set()
    for figures, saved_figures in zip(now, earlier, strict=True):
        old = saved_figures and as_counted(saved_figures)
        tool = as_counted(figures) if old else figures
        made = checks_against(tool, old, tolerance, base_rate)
        made += _bounded(figures, {"floor": floor, "ceiling": ceiling})
        new = evidence[tool.name].new_findings(old) if old else NewFindings({}, 0)
        unlisted = _unlisted_changes(evidence[tool.name], old, file) if old else None
        if old and timeline and before and before.timeline:
            tool, old = with_caught(tool, timeline, cases), with_caught(old, before.timeline, cases)
        tools.append(gated(tool, old, vulnerable, made, new, unlisted, strict))
        changed |= set(tool.flagged) ^ set((old or tool).flagged)
    passed = all(tool.passed for tool in tools)
    if passed and not options.get("accept_unmatched"):
        refuse_hidden_falls(loaded)
    return Gate(
        passed=passed,
        strict=strict,
        tolerance=float(tolerance),
        tools=tools,
        key=loaded.key,
        cases=[case for case in cases if case.id in changed],
        inputs=loaded.provenance() + saved,
        notes=in_words(_notes(before, now, earlier, base_rate)) if before else [],
    )


def _unlisted_changes(tool: ToolOutcomes, old: Tool, file: str | None) -> CaseChanges | None:
    try:
        return tool.unlisted_changes(old)
    except OtherFlowsError as error:
        cause = f"the baseline judged {quoted(tool.name)} on other flows, or is damaged"
        raise InputError(cause, "Give the same flows, or save a new baseline", file=file) from error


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


def _baseline(
    given: Evaluation | FilePath | None,
) -> tuple[Evaluation | None, str | None, list[Input]]:
    if given is None:
        return None, None, []
    if isinstance(given, Evaluation):
        return given, "the baseline", []
    source = open_source(given)
    if not isinstance(result := read_saved(source), Evaluation):
        raise source.error("not a result of compare", "Save one with detectrank compare --json")
    return result, source.label, [source.provenance("baseline")]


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
    found = [old for old in before.tools if normalise(old.name) == normalise(tool.name)]
    found = [old for old in found if old.name == tool.name] or found
    if len(found) != 1:
        cause = f"the baseline lacks the tool {quoted(tool.name)}"
        remedy = f"It has {listed(old.name for old in before.tools)}; name one with NAME=PATH"
        raise InputError(cause, remedy, file=file)
    old = found[0]
    if tool.lists_cases != old.lists_cases or not (
        tool.lists_cases or has_same_class_sizes(tool, old)  # a key's cases were checked whole
    ):
        cause = f"the baseline judged {quoted(tool.name)} on other cases"
        raise InputError(cause, "Give the same cases, or save a new baseline", file=file)
    return old


def _bounded(tool: Tool, bounds: Mapping[str, Mapping[str, float] | None]) -> Iterator[Check]:
    tool = structs.replace(tool, metrics=tool.metrics | named_recalls(tool))
    names = {normalise(name): name for name in tool.metrics}
    for against, own in bounds.items():
        for given, bound in (own or {}).items():
            name = names.get(normalise(metric_name(given)), given)
            checks.check_choice(f"the metric of --{against}", name, tool.metrics)
            most = 1e12 if name in METRICS and METRICS[name].is_amount else 1
            checks.check_number(f"--{against} {name}", bound, -1, most)
            yield check_of_bound(tool, name, against, bound)
