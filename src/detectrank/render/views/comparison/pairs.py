"""Tools against each other, and together."""

from detectrank.model.evaluation import Combination, Evaluation, Overlap
from detectrank.render.document import Block, Section, Table, series
from detectrank.render.numbers import amount, decimal
from detectrank.render.views.comparison import figures
from detectrank.render.views.comparison.cases import linked
from detectrank.render.views.comparison.settings import with_own_setting
from detectrank.render.words import CELLS, cells, figure, heading, shown_names

_TESTS = {"mcnemar": "exact McNemar", "delong": "DeLong", "bootstrap": "bootstrap"}
_SHOWN = ("recall", "fpr", "precision")


def tests(result: Evaluation) -> Section:
    names = shown_names(result.tools)
    rows = [
        [
            heading(test.metric),
            *(names[tool] for tool in test.tools),
            _TESTS[test.test],
            figure(test.metric, test.difference),
            *(f"{p:.2g}" if p >= 1e-6 else "<1e-06" for p in (test.p_value, test.p_holm)),
        ]
        for test in result.tests
    ]
    columns = ["Metric", "First", "Second", "Test", "Lead of first", "p", "p (Holm)"]
    return Section(
        "Paired tests", [Table(columns, rows, left=range(4))] if rows else [], detail=True
    )


def together(result: Evaluation) -> Section:
    members = {tool.name: with_own_setting(tool) for tool in result.tools}
    blocks: list[Block] = [*figures.overlaps(result)]
    blocks += [table for overlap in result.overlaps for table in _overlap(result, overlap)]
    rows = [
        [
            ranking.scenario,
            f"{_quorum(combination)} of {series([members[tool] for tool in combination.tools])}",
            decimal(combination.score),
            *(figure(metric, combination.metrics[metric]) for metric in _SHOWN),
        ]
        for ranking in result.rankings
        for combination in ranking.best_combinations
    ]
    if rows:
        columns = ["Scenario", "Flag what is flagged by", "Score", *map(heading, _SHOWN)]
        blocks.append(
            Table(columns, rows, "The best pair and triple, with cross-fitted scores", (0, 1))
        )
    return Section("Combinations", blocks, detail=True)


def _overlap(result: Evaluation, overlap: Overlap) -> list[Table]:
    has_cases = result.tool(overlap.tools[0]).lists_cases

    def count(number: float, tool: str, show: str) -> str:
        return linked(number, tool, show=show) if has_cases else amount(number)

    alone = [
        [f"Only {with_own_setting(result.tool(tool))}", count(number, tool, "alone")]
        for tool, number in zip(overlap.tools, overlap.alone, strict=True)
    ]
    alone.append(["No tool", count(overlap.missed_by_all, "", "none")])
    votes = [
        [
            _quorum(combination),
            *cells(combination.counts),
            *(figure(m, combination.metrics[m]) for m in _SHOWN),
        ]
        for combination in overlap.votes
    ]
    return [
        Table(["Caught by", "Cases"], alone),
        Table(["Flagged by", *CELLS, *map(heading, _SHOWN)], votes, "All the tools together"),
    ]


def _quorum(combination: Combination) -> str:
    return {1: "any", len(combination.tools): "all"}.get(
        combination.needed, f"at least {combination.needed}"
    )
