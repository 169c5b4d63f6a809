"""Recall for each severity, and for flaws paired with their fixes."""

from collections.abc import Iterator

from detectrank.model.evaluation import Evaluation
from detectrank.render.document import Block, Section, Table, Text, series
from detectrank.render.estimates import count_in
from detectrank.render.numbers import amount, percent
from detectrank.render.views.comparison.settings import best_first, with_own_setting
from detectrank.render.words import shown_names, span

_IN_BRIEF = 4  # severities


def in_brief(result: Evaluation) -> Iterator[str]:
    """Yield what may decide between two tools, whose one screen has no room for the tables."""
    if len(result.tools) != 2:
        return
    names, tools = shown_names(result.tools), best_first(result)
    if both := [(names[tool.name], tool.fixes) for tool in tools if tool.fixes]:
        counts = [f"{name} {amount(its.also_quiet_after)} of {its.total:,}" for name, its in both]
        yield f"Found before the fix and quiet after it: {series(counts)}."
    if rated := [(names[tool.name], tool.severities) for tool in tools if tool.severities]:
        each_tool = (
            f"{name}: " + ", ".join(f"{s.name} {percent(s.recall)}" for s in its[:_IN_BRIEF])
            for name, its in rated
        )
        yield f"Recall by severity. {'; '.join(each_tool)}."


def by_severity(result: Evaluation) -> Section:
    tools = best_first(result)
    order = [each.name for tool in tools for each in tool.severities]
    parts = sorted(
        ((tool, each) for tool in tools for each in tool.severities),
        key=lambda part: order.index(part[1].name),
    )
    rows = [
        [
            each.name,
            with_own_setting(tool),
            f"{count_in(result.key, each.caught)} of {amount(each.total)}",
            percent(each.recall),
            span("recall", each.interval),
        ]
        for tool, each in parts
    ]
    columns = ["Severity", "Tool", "Caught", "Recall", "95% interval"]
    blocks: list[Block] = [Table(columns, rows, left=(0, 1))] if rows else []
    if rows and (unrated := sum(case.vulnerable and not case.severity for case in result.cases)):
        blocks.append(Text(f"Flaws with no severity, left out here: {unrated:,}.", "note"))
    if rows and result.key and result.key.estimated_rows:
        blocks.append(Text("These are estimates, from the severities of the marked flaws.", "note"))
    return Section("Recall by severity", blocks)


def before_and_after(result: Evaluation) -> Section:
    rows = [
        [
            with_own_setting(tool),
            f"{amount(pairs.found_before)} of {amount(pairs.total)}",
            amount(pairs.also_quiet_after),
            percent(pairs.recall),
            span("recall", pairs.interval),
        ]
        for tool in best_first(result)
        if (pairs := tool.fixes)
    ]
    columns = ["Tool", "Found before", "And quiet after", "Paired recall", "95% interval"]
    return Section("Before and after the fix", [Table(columns, rows)] if rows else [])
