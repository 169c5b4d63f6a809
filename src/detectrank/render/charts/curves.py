"""Operating points and curves: ROC, precision-recall, DET, and cost against threshold."""

from collections.abc import Callable, Collection, Sequence
from itertools import pairwise
from statistics import NormalDist
from typing import NamedTuple, TypeVar

from msgspec import Struct

from detectrank.methods.roc.precision import benign_per_attack, precision_at
from detectrank.render.charts.parts import WIDTH, Row, Spec, labels, layer, number, room
from detectrank.render.charts.theme import BLUE, COLOURS, INK, LINE, PAPER
from detectrank.render.numbers import amount, percent

T = TypeVar("T")

MOST_CURVES = len(COLOURS)
_MOST_POINTS = 250  # on a curve, besides those that must be kept
_SIZE = {"width": WIDTH - 65, "height": 280}
_SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down")
_DASHES = ((1, 0), (7, 2), (2, 2), (9, 2, 2, 2), (4, 4))
_GUIDE = {"type": "line", "strokeWidth": 1.2, "clip": True}
_DOT = {"type": "point", "filled": True, "size": 120, "opacity": 1}
_DET_TICKS = (0.0001, 0.001, 0.01, 0.05, 0.2, 0.5, 0.8)
_LONG_STEP, _ALONG = 0.05, (0.001, 0.003, 0.01, 0.03, *(n / 10 for n in range(1, 10)), 0.97, 0.99)
_probit = NormalDist().inv_cdf


class RocPoint(NamedTuple):
    fpr: float
    tpr: float
    precision: float | None = None


class Trace(Struct, frozen=True):
    """A tool: the point chosen for it, its curve, and settings that no curve passes through."""

    name: str
    chosen: RocPoint | None
    curve: Sequence[RocPoint] = ()
    others: Sequence[RocPoint] = ()
    intervals: tuple[tuple[float, float], tuple[float, float]] | None = None  # of FPR and recall
    marks: Sequence[str] = ()  # what to write beside each of `others`


Coordinates = Callable[[RocPoint], tuple[float, float | None]]


def thinned(points: Sequence[T], kept: Collection[int]) -> list[T]:
    """Return evenly spaced points, the last, and those at the positions in `kept`."""
    even = range(0, len(points), len(points) // _MOST_POINTS + 1)
    return [points[at] for at in sorted({*even, *kept, len(points) - 1})]


def line_through(point: RocPoint, slope: float) -> list[RocPoint]:
    """Return the ends of a line across ROC space."""
    if slope > 1:
        return [RocPoint(point.fpr + (tpr - point.tpr) / slope, tpr) for tpr in (0, 1)]
    return [RocPoint(fpr, point.tpr + slope * (fpr - point.fpr)) for fpr in (0, 1)]


def roc(traces: Sequence[Trace], guide: Sequence[RocPoint] = ()) -> Spec:
    """Return recall against false-positive rate, with the diagonal of guessing and a `guide`."""
    guides = [
        _guide([(0, 0), (1, 1)], LINE, (2, 3)),
        _guide([point[:2] for point in guide], INK, (1, 0)),
    ]
    axes = _shares("x", "False-positive rate"), _shares("y", "Recall")
    plane = _plane(traces, lambda point: (point.fpr, point.tpr), *axes, guides)
    marks = [
        {"x": point.fpr, "y": point.tpr, "text": mark}
        for trace in traces
        for point, mark in zip(trace.others, trace.marks, strict=False)
    ]
    if marks:
        beside = {"type": "text", "align": "left", "dx": 7, "dy": 9}
        plane["layer"].append(layer(marks, beside, text={"field": "text"}))
    return plane


def precision_recall(traces: Sequence[Trace]) -> Spec:
    axes = _shares("x", "Recall"), _shares("y", "Precision")
    return _plane(traces, lambda point: (point.tpr, point.precision), *axes, [])


def det(traces: Sequence[Trace]) -> Spec:
    """Return both error rates on normal-deviate scales (Martin et al., 1997)."""
    ticks = [_probit(tick) for tick in _DET_TICKS]
    least, most = _DET_TICKS[0], 0.9

    def place(point: RocPoint) -> tuple[float, float]:
        across, up = (min(max(rate, least), most) for rate in (point.fpr, 1 - point.tpr))
        return _probit(across), _probit(up)

    scale = {"domain": [_probit(least), _probit(most)], "nice": False}
    rate = "format(cumulativeNormal(datum.value), '.1~p')"
    axis = {"values": ticks, "labelExpr": rate, "labelFlush": False}
    x = number("x", title="False-positive rate", scale=scale, axis=axis)
    return _plane(traces, place, x, x | {"field": "y", "title": "Miss rate"}, [])


def cost_curve(
    costs: Sequence[tuple[float, float]], best: tuple[float, float] | None, without: float
) -> Spec:
    """Return a detector's cost at each threshold, against the cost `without` any tool."""
    rows = [{"x": threshold, "y": cost} for threshold, cost in costs]
    marked = [{"x": best[0], "y": best[1], "tip": f"Least cost: {amount(best[1])}"}] if best else []
    ticks = {"tickCount": 5}
    x = number("x", title="Threshold", scale={"zero": False}, axis=ticks)
    y = number("y", title="Expected cost per event", axis=ticks)
    y["scale"] = {"domain": [0, 1.5 * without or 1]}
    line = {"type": "line", "color": BLUE, "clip": True, "point": len(rows) < 30}
    return {
        **_SIZE,
        "height": 200,
        "layer": [
            layer(rows, line, x=x, y=y),
            layer([{"y": without}], {"type": "rule", "strokeDash": [6, 4]}, y=y),
            layer(marked, _DOT | {"color": BLUE, "stroke": PAPER}, x=x, y=y),
        ],
    }


def _plane(
    traces: Sequence[Trace], place: Coordinates, x: Spec, y: Spec, guides: list[Spec]
) -> Spec:
    short = labels(trace.name for trace in traces)

    def rows(trace: Trace, points: Sequence[RocPoint]) -> list[Row]:
        placed = enumerate(map(place, points))
        tool = short[trace.name]
        return [{"tool": tool, "x": a, "y": b, "at": at} for at, (a, b) in placed if b is not None]

    def by_tool(values: Sequence[object], **more: object) -> Spec:
        scale = {"domain": list(short.values()), "range": list(values)}
        return {"field": "tool", "type": "nominal", "scale": scale, **more}

    columns = max(1, min(3, WIDTH // (room(short.values()) + 20)))
    legend = {"orient": "bottom", "title": None, "columns": columns, "labelLimit": 0}
    legend |= {"rowPadding": 4, "gridAlign": "each"}
    legend["symbolStrokeWidth"] = 0  # or a curve's dashes would fray its symbol
    colour, shape = by_tool(COLOURS, legend=legend), by_tool(_SHAPES, legend=legend)
    curves = [row for trace in traces for row in rows(trace, _filled(trace.curve))]
    others = [row for trace in traces for row in rows(trace, trace.others)]
    crosses = [row for trace in traces for row in _cross(trace, short[trace.name])]
    chosen = [
        row | {"tip": f"{trace.name}: recall {percent(point.tpr)}, FPR {percent(point.fpr, 2)}"}
        for trace in traces
        if (point := trace.chosen)
        for row in rows(trace, [point])
    ]
    dash, ends = by_tool(_DASHES, legend=None), {end: {"field": end} for end in ("x2", "y2")}
    layers = [
        *guides,
        layer(crosses, {"type": "rule", "opacity": 0.5}, color=colour, **ends),
        layer(curves, {"type": "line"}, color=colour, strokeDash=dash, order=number("at")),
        layer(others, _DOT | {"size": 36, "opacity": 0.6}, color=colour, shape=shape),
        layer(chosen, _DOT | {"stroke": PAPER, "strokeWidth": 1}, color=colour, shape=shape),
    ]
    drawn = [each for each in layers if each["data"]["values"]]
    return {**_SIZE, "encoding": {"x": x, "y": y}, "layer": drawn or layers}


def _filled(curve: Sequence[RocPoint]) -> list[RocPoint]:
    """Return a curve with points along its long steps, which are straight only in ROC space.

    A straight line would flatter the tool in the other charts (Davis and Goadrich, 2006).
    """
    odds = benign_per_attack(curve)
    filled = list(curve[:1])
    for start, end in pairwise(curve):
        across, up = end.fpr - start.fpr, end.tpr - start.tpr
        for share in _ALONG if min(across, up) > 0 and across + up > _LONG_STEP else ():
            fpr, tpr = start.fpr + share * across, start.tpr + share * up
            filled.append(RocPoint(fpr, tpr, odds and precision_at(fpr, tpr, odds)))
        filled.append(end)
    return filled


def _cross(trace: Trace, tool: str) -> list[Row]:
    if not (trace.chosen and trace.intervals):
        return []
    (left, right), (low, high), (fpr, tpr, _) = *trace.intervals, trace.chosen
    return [
        {"tool": tool, "x": left, "x2": right, "y": tpr, "y2": tpr},
        {"tool": tool, "x": fpr, "x2": fpr, "y": low, "y2": high},
    ]


def _guide(ends: Sequence[tuple[float, float]], colour: str, dash: Sequence[int]) -> Spec:
    rows = [{"x": x, "y": y} for x, y in ends]
    return layer(rows, _GUIDE | {"color": colour, "strokeDash": dash})


def _shares(field: str, title: str) -> Spec:
    axis = {"format": ".0%", "tickCount": 5}
    return number(field, title=title, scale={"domain": [0, 1]}, axis=axis)
