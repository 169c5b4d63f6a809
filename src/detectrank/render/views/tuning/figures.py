"""The charts of a tuning, and what each shows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate

from detectrank.model.tuning import Point, TunedTool, Tuning
from detectrank.render.charts import curves, rows, timelines
from detectrank.render.charts.curves import MOST_CURVES, RocPoint, Trace
from detectrank.render.charts.parts import MOST_TOOLS, Spec
from detectrank.render.document import Chart
from detectrank.render.numbers import amount
from detectrank.render.views.curves import curve_charts
from detectrank.render.views.tuning.listed import listed, marks, rising
from detectrank.render.views.tuning.settings import (
    best_first,
    is_as_counted,
    is_worth_using,
    without_tool,
)
from detectrank.render.words import file_stem, only_first, shown_names

_MOST_COST_CURVES = 4
_MOST_MARKS = 30  # of listed settings, from the best tool down


def trade_off(result: Tuning) -> Iterator[Chart]:
    names, tools = shown_names(result.tools), [tool for tool in best_first(result) if tool.hull]
    if result.timeline:
        yield _workload(result)
    if not tools:
        return
    drawn = tools[:MOST_CURVES]
    sizes = list(accumulate(len(listed(tool)) for tool in drawn))
    roc, *of_curves = curve_charts(
        lambda: [
            _trace(t, names[t.name], size <= _MOST_MARKS)
            for t, size in zip(drawn, sizes, strict=True)
        ],
        *_guide(result, tools[0].best),
        only_first(MOST_CURVES, len(tools)),
    )
    if any(0 < size <= _MOST_MARKS for size in sizes):
        marked = "Small marks have the names or numbers under Every listed setting."
        roc = replace(roc, caption=f"{roc.caption} {marked}")
    yield roc
    yield from of_curves if any(map(_thresholds, drawn)) else ()


def _workload(result: Tuning) -> Chart:
    points = {
        tool.name: [(point.false_alarms_per_day or 0, point.tpr) for point in _own(tool)]
        for tool in best_first(result)[:MOST_CURVES]
    }
    most = result.objective.target if result.objective.name == "max-false-alarms" else None
    caption = "Each point is a setting."
    if most is not None:
        caption += " The dashed line is the budget."
    return Chart(
        "recall-against-false-alarms",
        "Incidents caught against false alarms",
        caption + only_first(MOST_CURVES, len(result.tools)),
        partial(timelines.budget, points, most),
    )


def costs(result: Tuning) -> Iterator[Chart]:
    if result.objective.name != "cost":
        return
    names, tools = shown_names(result.tools), best_first(result)
    ends = [(f"({end.setting})", end.cost or 0) for end in without_tool(result)]
    options = [
        (", ".join(filter(None, (names[tool.name], point.setting))), point.cost or 0)
        for tool in tools
        for point in (_own(tool) if not _thresholds(tool) else [tool.best] if tool.best else [])
    ]
    yield Chart(
        "costs",
        "Cost of each choice",
        "Cheapest first. A detector is at its best threshold."
        + (f" The cheapest {MOST_TOOLS} are drawn." if len(options + ends) > MOST_TOOLS else ""),
        partial(
            rows.costs,
            options + ends,
            "Total cost" if is_as_counted(result) else "Expected cost per event",
        ),
    )
    without = min(cost for _, cost in ends)
    detectors = [tool for tool in tools if len(_thresholds(tool)) > 1]
    for place, tool in enumerate(detectors[:_MOST_COST_CURVES], 1):
        yield Chart(
            file_stem("cost", place, tool.name),
            f"{names[tool.name]}: cost against threshold",
            f"The dot is the least cost. Using no tool costs {amount(without)}, the dashed line.",
            partial(_cost_curve, tool, without),
        )


def _own(tool: TunedTool) -> list[Point]:
    return [point for point in tool.points if is_worth_using(point)]


def _thresholds(tool: TunedTool) -> list[Point]:
    return [point for point in tool.points if point.threshold is not None]


def _thinned(tool: TunedTool) -> list[Point]:
    points = sorted(_thresholds(tool), key=lambda point: (point.fpr or 0, point.tpr))
    corners = {each.threshold for each in tool.hull} | {tool.best and tool.best.threshold}
    return curves.thinned(points, [at for at, p in enumerate(points) if p.threshold in corners])


def _roc_point(point: Point) -> RocPoint:
    return RocPoint(point.fpr or 0, point.tpr, point.precision)


def _trace(tool: TunedTool, name: str, is_marked: bool) -> Trace:
    chosen = _roc_point(tool.best) if tool.best else None
    if _thresholds(tool):
        return Trace(
            name, chosen, [RocPoint(0, 0), *map(_roc_point, _thinned(tool)), RocPoint(1, 1)]
        )
    points = listed(tool)
    return Trace(
        name,
        chosen,
        list(map(_roc_point, rising(points))),
        list(map(_roc_point, points or _own(tool))),
        marks=marks(tool) if is_marked else (),
    )


def _guide(result: Tuning, best: Point | None) -> tuple[list[RocPoint], str]:
    objective, target = result.objective.name, result.objective.target or 0
    if objective == "max-fpr":
        return [RocPoint(target, 0), RocPoint(target, 1)], "The upright line is the limit."
    if objective == "min-recall":
        return [RocPoint(0, target), RocPoint(1, target)], "The level line is the target."
    slope = 1 if objective == "informedness" else result.slope
    line = curves.line_through(_roc_point(best), slope) if best and slope is not None else []
    return line, "Every point on the straight indifference line is as good as the winner."


def _cost_curve(tool: TunedTool, without: float) -> Spec:
    points = [(point.threshold or 0, point.cost or 0) for point in _thinned(tool)]
    best = tool.best
    least = (best.threshold, best.cost or 0) if best and best.threshold is not None else None
    return curves.cost_curve(points, least, without)
