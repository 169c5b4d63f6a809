"""What a gate says."""

from collections.abc import Iterator
from itertools import count
from math import isclose

from msgspec.structs import asdict

from detectrank.methods.metrics import METRICS
from detectrank.model.gate import FALSE_ALARMS, Check, Gate, GatedTool
from detectrank.model.scan import Case
from detectrank.render.case_words import location_of
from detectrank.render.charts import rows
from detectrank.render.document import (
    DASH,
    Block,
    Chart,
    Document,
    Failed,
    Record,
    Section,
    Table,
    Text,
)
from detectrank.render.estimates import gate_estimates
from detectrank.render.numbers import amount
from detectrank.render.views.problems import notes_section, warnings
from detectrank.render.words import (
    CELLS,
    cells,
    exact_percent,
    figure,
    heading,
    metric_label,
    shown_names,
    some,
)

_MOST_LISTED = 50  # of each kind, so that the Markdown fits in a comment on a pull request
_NO_RULE = "an unnamed rule"
_CHANGES = {
    "lost": "Cases lost",
    "new_false_alarms": "New false alarms",
    "gained": "Cases gained",
    "cleared_false_alarms": "False alarms cleared",
}


def document(result: Gate) -> Document:
    names = shown_names(result.tools)
    failed_first = sorted(result.tools, key=lambda tool: tool.passed)
    verdicts = [
        Text(text) if tool.passed else Text(Failed(text), "lead")
        for tool in failed_first
        for text in [f"{names[tool.name]} {_verdict(tool)}"]
    ]
    checked = [(names[tool.name], check) for tool in result.tools for check in tool.checks]
    checks = [[names[tool.name], *row] for tool in result.tools for row in _checks(tool)]
    counts = [
        [names[tool.name], when, *cells(counts)]
        for tool in result.tools
        for when, counts in (("baseline", tool.baseline_counts), ("now", tool.counts))
        if counts
    ]
    caption = (
        "A dot is the value now, and a bar is what it was checked against. Failures are first."
    )
    rates = [(tool, check) for tool, check in checked if not _is_amount(check)]
    chart = Chart("checks", "Checks", caption, lambda: rows.checks(rates))
    answer: list[Block] = [
        *verdicts,
        *gate_estimates(result),
        *warnings(result.tools),
        Table(["Tool", "Metric", "Against", "Now", "Check"], checks, left=(0, 1, 2, 4)),
        *_tolerance(result),
        Table(["Tool", "When", *CELLS], counts, left=(0, 1)),
        *([chart] if rates else []),
    ]
    sections = [
        Section("The gate passed" if result.passed else "The gate failed", answer),
        *(Section(title, list(_changes(result, kind))) for kind, title in _CHANGES.items()),
        Section("New findings that the key does not judge", list(_unjudged(result))),
        notes_section(result),
    ]
    return Document("Regression gate", sections, [_record(tool) for tool in result.tools])


def _checks(tool: GatedTool) -> Iterator[list[str]]:
    outcomes = {True: "pass", False: Failed("FAIL")}
    for check in tool.checks:
        value, bound = _figures(check)
        metric = heading(check.metric) + _at_base_rate(check)
        yield [metric, f"{check.against} {bound}", value, outcomes[check.passed]]
    if (passed := tool.passed_strict) is not None:
        slips = tool.changes.lost + tool.changes.new_false_alarms + sum(tool.new_unjudged.values())
        now = amount(slips) if slips or passed else "some"  # a detector's events are not listed
        yield ["Changes for the worse", "--strict 0", now, outcomes[passed]]


def _tolerance(result: Gate) -> Iterator[Text]:
    checks = [c for tool in result.tools for c in tool.checks if c.against == "baseline"]
    if checks and result.tolerance:
        text = (
            f"With --tolerance {result.tolerance:g}, a metric may fall that far below its baseline"
        )
        if any(map(_is_amount, checks)):
            text += f", and false alarms may rise by {exact_percent(result.tolerance)}"
        yield Text(f"{text}.", "note")


def _verdict(tool: GatedTool) -> str:
    changes, cases = "", tool.changes
    if cases.lost or cases.gained or cases.new_false_alarms:
        changes = (
            f" Cases lost: {cases.lost:,}; gained: {cases.gained:,}; "
            f"new false alarms: {cases.new_false_alarms:,}."
        )
    if tool.new_unjudged:
        rules = [rule or _NO_RULE for rule in tool.new_unjudged]
        number = sum(tool.new_unjudged.values())
        changes += f" New findings that the key does not judge: {number:,}, from {some(rules)}."
    if tool.passed:
        return f"passed.{changes}"
    causes = "; ".join(_cause(check) for check in tool.checks if not check.passed)
    strict = "--strict allows no lost case, new false alarm or new unjudged finding"
    return f"failed: {causes or strict}.{changes}"


def _at_base_rate(check: Check) -> str:
    return "" if check.base_rate is None else f" at a base rate of {exact_percent(check.base_rate)}"


def _is_amount(check: Check) -> bool:
    return check.metric == FALSE_ALARMS or (
        check.metric in METRICS and METRICS[check.metric].is_amount
    )


def _figure(check: Check, value: float | None) -> str:
    return amount(value) if check.metric == FALSE_ALARMS else figure(check.metric, value)


def _figures(check: Check) -> tuple[str, str]:
    """Return the value and the bound, with as many digits as tell them apart."""
    value, bound = (_figure(check, each) for each in (check.value, check.bound))
    if value != bound or check.value is None or isclose(check.value, check.bound, rel_tol=1e-12):
        return value, bound
    kind = "%" if value.endswith("%") else "f"
    for places in count(len(value.rstrip("%").partition(".")[2]) + 1):
        value, bound = (f"{each:,.{places}{kind}}" for each in (check.value, check.bound))
        if value != bound:
            break
    return value, bound


def _cause(check: Check) -> str:
    name = metric_label(check.metric) + _at_base_rate(check)
    value, bound = _figures(check)
    if check.value is None:
        return f"{name} is undefined"
    if check.against == "baseline":
        return f"{name} {'rose' if _is_amount(check) else 'fell'} from {bound} to {value}"
    side = "under" if check.against == "floor" else "over"
    return f"{name} is {value}, {side} the {check.against} of {bound}"


def _changes(result: Gate, kind: str) -> Iterator[Table | Text]:
    names, cases = shown_names(result.tools), {case.id: case for case in result.cases}
    changed = [
        [names[tool.name], case, cases[case].category, _place(cases[case])]
        for tool in result.tools
        for case in getattr(tool, kind)
    ]
    columns = ["Tool", "Case", "Category"]
    if any(row[-1] != DASH for row in changed):
        columns.append("Place")
    if listed := [row[: len(columns)] for row in changed[:_MOST_LISTED]]:
        yield Table(columns, listed, left=range(4))
    yield from _cut_short(len(changed))


def _unjudged(result: Gate) -> Iterator[Table | Text]:
    names = shown_names(result.tools)
    rules = [
        [names[tool.name], rule or _NO_RULE, amount(number)]
        for tool in result.tools
        for rule, number in tool.new_unjudged.items()
    ]
    if rules:
        yield Table(["Tool", "Rule", "New findings"], rules[:_MOST_LISTED], left=(0, 1))
    yield from _cut_short(len(rules))


def _cut_short(total: int) -> Iterator[Text]:
    if total > _MOST_LISTED:
        yield Text(f"These are the first {_MOST_LISTED} of {total:,}; --json has them all.", "note")


def _place(case: Case) -> str:
    return ":".join(str(part) for part in (location_of(case), case.line) if part) or DASH


def _record(tool: GatedTool) -> Record:
    record: Record = {"tool": tool.name, "passed": tool.passed, "incomplete": tool.incomplete}
    record |= asdict(tool.counts) | asdict(tool.changes)
    return record | {"new_unjudged": sum(tool.new_unjudged.values())}
