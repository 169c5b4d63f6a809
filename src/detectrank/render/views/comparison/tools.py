"""Each tool's figures, overall and in parts."""

from collections.abc import Callable, Iterator, Sequence

from detectrank.model.evaluation import Breakdown, Evaluation, Tool
from detectrank.render.alert_fates import ALERT_FATES
from detectrank.render.document import DASH, Block, Section, Table, Text
from detectrank.render.fates import FATES
from detectrank.render.views.comparison import figures
from detectrank.render.views.comparison.cases import linked, linked_cells
from detectrank.render.views.comparison.settings import (
    best_first,
    is_ranked_otherwise,
    own_setting,
    with_own_setting,
)
from detectrank.render.words import CELLS, cells, figure, heading, shown_names, span

_HEADLINE = ("recall", "fpr", "precision", "f1", "informedness", "markedness", "owasp_score")
_OF_CURVES = ("average_precision", "eer", "partial_auc", "partial_auc_mcclish")
_MOST_ROWS_IN_VIEW = 30


def overview(result: Evaluation) -> Section:
    """Return each tool's own figures: as it was run, or at its most informed threshold."""
    names, tools = shown_names(result.tools), best_first(result)
    counts = [
        {
            "Tool": names[tool.name],
            "Setting": own_setting(tool) or DASH,
            **dict(zip(CELLS, linked_cells(tool, tool.counts), strict=True)),
        }
        for tool in tools
    ]
    blocks: list[Block] = [*figures.operating_points(result), *figures.confusion(result)]
    if is_ranked_otherwise(result):
        note = "These figures are at the settings named here, not at those of the decision."
        blocks.insert(0, Text(note, "note"))
        blocks.append(Table.of(counts, "Counts", words=("Tool", "Setting"), kept=CELLS))
    return Section("The tools", [*blocks, _metrics_table(tools, _HEADLINE)])


def over_all_thresholds(result: Evaluation) -> Section:
    names = shown_names(result.tools)
    rows = [
        {
            "Tool": names[tool.name],
            "AUC": figure("auc", tool.metrics["auc"]),
            "95% interval": span("auc", tool.intervals.get("auc")),
            **{heading(name): figure(name, tool.metrics.get(name)) for name in _OF_CURVES},
        }
        for tool in best_first(result)
        if tool.curve and not tool.yes_or_no
    ]
    return Section("Over all thresholds", [Table.of(rows, words=("Tool",))] if rows else [])


def every_metric(result: Evaluation) -> Section:
    tables = [
        Table(
            ["Metric", "Value", "95% interval"],
            [
                [
                    f"F{result.beta:g}" if metric == "f_beta" else heading(metric),
                    figure(metric, tool.metrics.get(metric)),
                    span(metric, tool.intervals.get(metric)),
                ]
                for metric in _defined(result.tools, list(tool.metrics))
            ],
            title=with_own_setting(tool),
        )
        for tool in result.tools
    ]
    return Section("Every metric", tables, detail=True)


def by_project(result: Evaluation) -> Section:
    rows = sum(len(tool.projects) for tool in result.tools)
    return _parts(result, "project", lambda tool: tool.projects, detail=rows > _MOST_ROWS_IN_VIEW)


def breakdowns(result: Evaluation) -> Iterator[Section]:
    yield _parts(result, "category", lambda tool: tool.categories)
    yield _parts(result, "setting", lambda tool: tool.settings)


def findings(result: Evaluation) -> Section:
    names, noun = shown_names(result.tools), "findings" if result.key else "alerts"
    rows = [
        [
            names[tool.name],
            linked(number, tool.name, show=fate) if tool.lists_cases else f"{number:,}",
            (FATES | ALERT_FATES).get(fate, f"All {noun}."),
        ]
        for tool in result.tools
        if tool.lists_cases or tool.findings["total"]
        for fate, number in tool.findings.items()
    ]
    table = Table(["Tool", noun.capitalize(), "Fate"], rows, left=(0, 2))
    return Section(f"What became of the {noun}", [table] if rows else [], detail=True)


def _defined(tools: Sequence[Tool], metrics: Sequence[str]) -> list[str]:
    return [name for name in metrics if any(tool.metrics.get(name) is not None for tool in tools)]


def _metrics_table(tools: Sequence[Tool], metrics: Sequence[str]) -> Table:
    names, shown = shown_names(tools), _defined(tools, metrics)
    rows = [
        {"Tool": names[tool.name], "Setting": own_setting(tool) or DASH}
        | {heading(name): figure(name, tool.metrics[name]) for name in shown}
        for tool in tools
    ]
    return Table.of(rows, "Metrics", words=("Tool", "Setting"))


def _parts(
    result: Evaluation,
    kind: str,
    parts_of: Callable[[Tool], list[Breakdown]],
    detail: bool = True,
) -> Section:
    names, shown = shown_names(result.tools), ("recall", "fpr", "precision", "informedness")

    def counts(tool: Tool, part: Breakdown) -> list[str]:
        # Which cases a tool flags is saved only for all its findings.
        if kind == "setting":
            return cells(part.counts)
        return linked_cells(tool, part.counts, **{kind: part.name})

    tables = [
        Table(
            [kind.capitalize(), *CELLS, *map(heading, shown)],
            [
                [
                    part.name,
                    *counts(tool, part),
                    *(figure(name, part.metrics[name]) for name in shown),
                ]
                for part in parts_of(tool)
            ],
            title=names[tool.name] if kind == "setting" else with_own_setting(tool),
        )
        for tool in result.tools
        if parts_of(tool)
    ]
    return Section(f"By {kind}", tables, detail)
