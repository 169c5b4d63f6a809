"""Pieces of Vega-Lite that the charts share. Users' text is only ever a value in the data."""

from collections.abc import Iterable
from typing import Any

from detectrank.render.words import INCOMPLETE

Spec = dict[str, Any]
Row = dict[str, Any]

MOST_TOOLS = 20  # in one chart
WIDTH = 440  # of a chart that shares a row with another, with its labels
_LETTER = 6.3  # pixels, on average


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
    return {"field": field, "type": "nominal", "sort": None, "axis": axis}


def labels(names: Iterable[str], most: int = 26) -> dict[str, str]:
    """Return a short, distinct label for each name. Long names often differ only at the end."""
    short: dict[str, str] = {}
    for place, whole in enumerate(names, 1):
        label = whole.removesuffix(INCOMPLETE)
        mark = whole[len(label) :]
        if len(label) > most:
            label = f"{label[: most // 2 - 1]}…{label[-(most // 2) :]}"
        label += mark
        short[whole] = f"{label} ({place})" if label in short.values() else label
    return short


def room(texts: Iterable[str]) -> int:
    """Return about how wide the longest of some labels is."""
    return round(_LETTER * max(map(len, texts), default=0)) + 10
