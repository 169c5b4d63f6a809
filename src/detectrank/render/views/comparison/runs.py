"""How the runs of each tool that ran several times differ."""

from detectrank.model.evaluation import Evaluation
from detectrank.render.document import DASH, Section, Table, Text
from detectrank.render.numbers import amount
from detectrank.render.views.comparison.settings import best_first
from detectrank.render.words import CELLS, cells, figure, heading, shown_names

_SHOWN = ("recall", "precision", "f1")


def steadiness(result: Evaluation) -> Section:
    names = shown_names(result.tools)
    rows = [
        [
            names[tool.name],
            amount(len(tool.runs)),
            _with_spread(tool.counts.tp, repeats.spread.get("tp")),
            _with_spread(tool.counts.fp, repeats.spread.get("fp")),
            *map(amount, (repeats.always, repeats.sometimes, repeats.never)),
        ]
        for tool in best_first(result)
        if (repeats := tool.repeats)
    ]
    columns = ["Tool", "Runs", "Caught", "False alarms", "Found always", "Sometimes", "Never"]
    note = Text("With all findings: the mean run, and one standard deviation.", "note")
    return Section("From run to run", [Table(columns, rows), note] if rows else [])


def each_run(result: Evaluation) -> Section:
    names = shown_names(result.tools)
    rows = [
        [names[tool.name], run.name, amount(len(run.projects)), *cells(run.counts)]
        for tool in best_first(result)
        for run in tool.runs
    ]
    table = Table(["Tool", "Run", "Reports", *CELLS], rows, left=(0, 1))
    return Section("Each run", [table] if rows else [], detail=True)


def voting(result: Evaluation) -> Section:
    names = shown_names(result.tools)
    rows = [
        [
            names[tool.name],
            f"{vote.needed} of {vote.runs} runs",
            *cells(vote.counts)[:3],
            *(figure(name, vote.metrics[name]) for name in _SHOWN),
        ]
        for tool in best_first(result)
        for vote in (tool.repeats.votes if tool.repeats else ())
    ]
    columns = ["Tool", "Keep what is flagged by", *CELLS[:3], *map(heading, _SHOWN)]
    table = Table(columns, rows, left=(0, 1))
    return Section("Running a tool again and voting", [table] if rows else [], detail=True)


def _with_spread(mean: float | None, spread: float | None) -> str:
    return DASH if mean is None or spread is None else f"{mean:,.1f} ± {spread:,.1f}"
