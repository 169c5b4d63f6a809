"""Further criteria: ``criterion,direction,weight``, optionally ``best,worst``, and each tool."""

from collections.abc import Sequence

import numpy as np

from detectrank import limits
from detectrank.methods.metrics import RANKING_METRICS, metric_name
from detectrank.model.arrays import Floats
from detectrank.model.names import normalise
from detectrank.model.scenario import Criterion
from detectrank.readers.source import Source
from detectrank.readers.tables.header import has
from detectrank.readers.tables.read import read_table
from detectrank.readers.tables.table import InputTable

_NAME = ("criterion", "criteria")
_MAXIMIZE = {
    **dict.fromkeys(("max", "maximize", "maximise", "higher", "high", "more", "benefit"), True),
    **dict.fromkeys(("min", "minimize", "minimise", "lower", "low", "less", "cost"), False),
}


def read_criteria(source: Source, tools: Sequence[str]) -> list[Criterion]:
    """Return the criteria, with the value of each of `tools` and of any other tool in the table."""
    expected = "the columns criterion, direction, weight and one for each tool"
    table = read_table(source, has(_NAME, "direction", "weight"), expected)
    limits.CRITERIA.check(len(table), source.label)
    naming, direction, weight = (table.column(*c) for c in (_NAME, ["direction"], ["weight"]))
    names = table.names(naming, unique=True)
    # A delay may also be a figure of the user's own, such as a vendor's latency.
    metrics = set(RANKING_METRICS) - {"timeliness"}
    taken = np.array([metric_name(name) in metrics for name in names])
    table.refuse(taken, naming, "is a metric", "Weigh metrics with --weights")
    words = [normalise(word) for word in table.text(direction)]
    unknown = np.array([word not in _MAXIMIZE for word in words])
    table.refuse(unknown, direction, "is not a direction", "Write min or max")
    maximize = np.array([_MAXIMIZE[word] for word in words])
    weights = table.numbers(weight)
    table.refuse(weights < 0, weight, "is a negative weight", "Weights are 0 or more")
    remedy = "Write each as its share of the whole, such as 0.2; the metrics get the rest"
    table.refuse(weights.cumsum() > 1 + 1e-9, weight, "takes the weights past 1", remedy)
    best, worst = _scale(table, maximize)
    columns = {table.column(tool): tool for tool in tools}
    fixed = {naming, direction, weight, table.find("best"), table.find("worst"), *table.unnamed}
    values = {}
    for column in table.columns:
        if column in columns or (column not in fixed and table.holds_numbers(column)):
            values[columns.get(column, column)] = numbers = table.numbers(column)
            remedy = "Give this criterion a best and a worst value"
            table.refuse((numbers < 0) & np.isnan(best), column, "is negative", remedy)
    return [
        Criterion(
            name,
            bool(maximize[row]),
            float(weights[row]),
            {tool: float(values[tool][row]) for tool in sorted(values)},
            *(None if np.isnan(end[row]) else float(end[row]) for end in (best, worst)),
        )
        for row, name in enumerate(names)
    ]


def _scale(table: InputTable, maximize: Floats) -> tuple[Floats, Floats]:
    if not table.find("best", "worst"):
        return np.full(len(table), np.nan), np.full(len(table), np.nan)
    best, worst = (table.numbers(table.column(end), optional=True) for end in ("best", "worst"))
    fits = np.where(maximize, best > worst, best < worst) | (np.isnan(best) & np.isnan(worst))
    remedy = "Give both best and worst, in the order that the direction says"
    table.refuse(~fits, table.column("best"), "does not fit worst and direction", remedy)
    return best, worst
