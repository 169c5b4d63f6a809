"""Pieces of Vega-Lite that the charts share. Users' text is only ever a value in the data."""

from collections.abc import Iterable
from textwrap import wrap
from typing import Any

from detectrank.render.charts.theme import LINE_BREAK

Spec = dict[str, Any]
Row = dict[str, Any]

MOST_TOOLS = 20  # in one chart
ROW_COLOUR = {"field": "colour", "type": "nominal", "scale": None}
WIDTH = 370  # of a chart that fits a phone, with its labels
_LETTER = 6.3  # pixels, on average
LINE_HEIGHT = 14
_LETTERS_IN_LINE, _USUAL_LINES = 26, 3


def layer(rows: Iterable[Row], mark: Spec, **encoding: Spec) -> Spec:
    """Return marks for rows. Those with a `tip` describe themselves with it; others are silent."""
    values = list(rows)
    if values and "tip" in values[0]:
        encoding["description"] = {"field": "tip"}
    else:
        mark = mark | {"aria": False}
    return {"data": {"values": values}, "mark": mark, "encoding": encoding}


def number(field: str, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", **more}


def name(field: str, **axis: Any) -> Spec:
    """Return an axis of names, in the order of the rows."""
    axis = {"title": None, "labelLimit": 0, **axis}
    if axis.get("labelAngle") != 0:  # a label of several lines would hang from its first
        more_lines = f"(length(split(datum.value, '{LINE_BREAK}')) - 1)"
        axis["labelOffset"] = {"expr": f"{-LINE_HEIGHT / 2} * {more_lines}"}
    return {"field": field, "type": "nominal", "sort": None, "axis": axis}


def label(whole: str) -> str:
    """Return a name in short lines. Nothing is cut, as names may differ anywhere."""
    return LINE_BREAK.join(wrap(whole, max(_LETTERS_IN_LINE, len(whole) // _USUAL_LINES)))


def labels(names: Iterable[str]) -> dict[str, str]:
    return {whole: label(whole) for whole in names}


def room(texts: Iterable[str]) -> int:
    """Return about how wide the widest of some labels is."""
    lines = (line for text in texts for line in text.split(LINE_BREAK))
    return round(_LETTER * max(map(len, lines), default=0)) + 10


def row_height(texts: Iterable[str], least: int = 0) -> int:
    """Return a height that holds the tallest of some labels."""
    lines = 1 + max((text.count(LINE_BREAK) for text in texts), default=0)
    return max(least, LINE_HEIGHT * lines + 6)
