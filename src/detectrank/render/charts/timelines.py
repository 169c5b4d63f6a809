"""Charts over time: incidents and alerts, delays, periods, and a budget of false alarms."""

from collections.abc import Mapping, Sequence
from math import ceil

from detectrank.model.evaluation import Period
from detectrank.model.incidents import TIMELINE_BINS, IncidentFigures, Timeline
from detectrank.model.times import SECOND, instant_of
from detectrank.render.charts.parts import (
    WIDTH,
    Spec,
    labels,
    layer,
    name,
    number,
    room,
    row_height,
)
from detectrank.render.charts.theme import BLUE, INK, MUTED, ORANGE, PAPER
from detectrank.render.views.incidents.words import duration, moment

_WIDE = 880
_FORMATS = ((6 * 86_400, "%Y-%m-%d"), (600, "%Y-%m-%d %H:%M"), (0, "%H:%M:%S"))
_MOST_INCIDENTS = 300  # drawn in one chart
_DOT = {"type": "point", "filled": True, "size": 60, "opacity": 1, "stroke": PAPER}
_TICKS = {0: "0", 1: "1 s", 10: "10 s", 60: "1 min", 600: "10 min", 3600: "1 h", 21_600: "6 h"}
_TICKS |= {86_400: "1 day", 604_800: "1 week"}


def timeline(whole: Timeline, place: int, tools: Mapping[str, IncidentFigures]) -> Spec:
    """Return one lane's incidents as bands, under a row of alerts for each tool."""
    lane, short = whole.lanes[place], labels(tools)
    start, end = _milliseconds(lane.start), _milliseconds(lane.end)
    width = _WIDE - room(short.values())
    own = [(at, i) for at, i in enumerate(whole.incidents) if lane.stream in (None, i.stream)]
    own = own[:: ceil(len(own) / _MOST_INCIDENTS)]
    bands = [
        {
            "time": (begin := _milliseconds(each.start)),
            "end": max(_milliseconds(each.end), begin + 2 * (end - start) / width),
            "tip": f"{each.name}: {moment(each.start)} to {moment(each.end)}",
        }
        for _, each in own
    ]
    alerts = [
        {"label": short[tool], "time": start + (part + 0.5) * (end - start) / TIMELINE_BINS}
        for tool, figures in tools.items()
        for part in figures.alert_bins[place]
    ]
    firsts = [
        {
            "label": short[tool],
            "time": _milliseconds(each.start) + 1000 * delay,
            "tip": f"{tool} catches {each.name} after {duration(delay)}",
        }
        for tool, figures in tools.items()
        for at, each in own
        if (delay := figures.delays_seconds[at]) is not None
    ]
    time = _time(end - start, domain=[start, end])
    rows = name("label") | {"scale": {"domain": list(short.values())}}
    band = {"type": "rect", "color": ORANGE, "opacity": 0.25}
    return {
        "width": width,
        "height": {"step": row_height(short.values(), 24)},
        "layer": [
            layer(bands, band, x=time, x2={"field": "end"}),
            layer(alerts, {"type": "tick", "color": MUTED, "size": 14}, x=time, y=rows),
            layer(firsts, _DOT | {"color": BLUE}, x=time, y=rows),
        ],
    }


def delays(tools: Mapping[str, IncidentFigures]) -> Spec:
    short = labels(tools)
    dots = [
        {"label": short[tool], "delay": delay}
        for tool, figures in tools.items()
        for delay in figures.delays_seconds[:: ceil(figures.total / _MOST_INCIDENTS)]
        if delay is not None
    ]
    medians = [
        {"label": short[tool], "delay": median, "tip": f"{tool}: a median of {duration(median)}"}
        for tool, figures in tools.items()
        if (median := figures.median_delay_seconds) is not None
    ]
    caught = [{"label": short[t], "text": f"{f.caught:,} of {f.total:,}"} for t, f in tools.items()]
    width = _WIDE - room(short.values()) - room(row["text"] for row in caught)
    ticks = "{" + ", ".join(f"'{at}': '{text}'" for at, text in _TICKS.items()) + "}[datum.value]"
    across = number(
        "delay",
        title="Delay",
        scale={"type": "symlog", "zero": False, "nice": False, "padding": 10},
        axis={"values": list(_TICKS), "labelExpr": ticks},
    )
    return {
        "width": width,
        "height": {"step": row_height(short.values(), 28)},
        "encoding": {"y": name("label") | {"scale": {"domain": list(short.values())}}},
        "layer": [
            layer(dots, _DOT | {"color": BLUE, "opacity": 0.45}, x=across),
            layer(medians, {"type": "tick", "color": INK, "thickness": 2, "size": 20}, x=across),
            layer(
                caught, {"type": "text", "align": "left", "x": width + 10}, text={"field": "text"}
            ),
        ],
    }


def periods(tools: Mapping[str, Sequence[Period]]) -> Spec:
    short = labels(tools)
    rows = [
        {"label": short[tool], "time": _milliseconds(each.start), "recall": each.metrics["recall"]}
        for tool, own in tools.items()
        for each in own
        if each.metrics["recall"] is not None
    ]
    span = max(_milliseconds(own[-1].start) - _milliseconds(own[0].start) for own in tools.values())
    line = {"type": "line", "point": True}
    return _lines(layer(rows, line, x=_time(span, padding=10), y=_recall(), color=_colour()))


def budget(tools: Mapping[str, Sequence[tuple[float, float]]], most: float | None) -> Spec:
    """Return each tool's recall against its false alarms per day, with any limit on those."""
    short = labels(tools)
    rows = [
        {"label": short[tool], "rate": rate, "recall": recall}
        for tool, own in tools.items()
        for rate, recall in own
    ]
    across = number("rate", title="False alarms a day", scale={"type": "sqrt"})
    line = {"type": "line", "point": {"size": 14}}
    limit = [] if most is None else [{"rate": most}]
    return _lines(
        layer(rows, line, x=across, y=_recall(), color=_colour(), order=number("recall")),
        layer(limit, {"type": "rule", "strokeDash": [4, 4]}, x=across),
    )


def _lines(*layers: Spec) -> Spec:
    return {"width": WIDTH - 60, "height": 240, "layer": list(layers)}


def _recall() -> Spec:
    return number("recall", title="Recall", scale={"domain": [0, 1]}, axis={"format": "%"})


def _colour() -> Spec:
    legend = {"orient": "bottom", "columns": 2, "labelLimit": 0}
    return {"field": "label", "type": "nominal", "sort": None, "title": None, "legend": legend}


def _time(milliseconds: float, **scale: object) -> Spec:
    """Return an axis whose labels suit the time that it spans."""
    shown = next(form for least, form in _FORMATS if milliseconds >= 1000 * least)
    axis = {"title": None, "tickCount": 6, "grid": False, "format": shown, "labelOverlap": True}
    return {"field": "time", "type": "temporal", "scale": {"type": "utc", **scale}, "axis": axis}


def _milliseconds(time: str) -> float:
    return instant_of(time) / SECOND * 1000
