"""Charts with a row for each tool or setting: rankings, costs and a gate's checks."""

from collections.abc import Mapping, Sequence

from detectrank.model.evaluation import Ranking
from detectrank.model.gate import Check
from detectrank.render.charts.parts import (
    MOST_TOOLS,
    ROW_COLOUR,
    WIDTH,
    Row,
    Spec,
    label,
    labels,
    layer,
    name,
    number,
    room,
    row_height,
)
from detectrank.render.charts.theme import BLUE, INK, LINE, MUTED, ORANGE, PAPER
from detectrank.render.numbers import amount, decimal
from detectrank.render.words import figure, heading, span

_DOT = {"type": "point", "filled": True, "size": 110, "opacity": 1, "stroke": PAPER}


def ranking(result: Ranking, names: Mapping[str, str], title: str) -> Spec:
    """Return each tool's score and its interval, best first."""
    placings = result.order[:MOST_TOOLS]
    short = labels(names[placing.tool] for placing in placings)
    rows = [
        {
            "label": short[names[each.tool]],
            "value": each.score,
            "low": (each.score_interval or [each.score])[0],
            "high": (each.score_interval or [each.score])[-1],
            "text": decimal(each.score),
            "colour": BLUE if each.rank == 1 else MUTED,
            "tip": f"{each.rank}. {names[each.tool]}: {decimal(each.score)}"
            + (f" ({span('score', each.score_interval)})" if each.score_interval else ""),
        }
        for each in placings
    ]
    bar = {"type": "rule", "strokeWidth": 5, "strokeCap": "round", "opacity": 0.35}
    scores = number("low", title=title, scale={"zero": False, "padding": 8}, axis={"tickCount": 5})
    return _rows(
        rows,
        layer(rows, bar, x=scores, x2={"field": "high"}, color=ROW_COLOUR),
        layer(rows, _DOT, x=number("value"), color=ROW_COLOUR),
    )


def costs(options: Sequence[tuple[str, float]], unit: str) -> Spec:
    """Return a bar for the cost of each named option, cheapest first."""
    cheapest = sorted(options, key=lambda option: option[1])[:MOST_TOOLS]
    short = labels((option for option, _ in cheapest))
    rows = [
        {
            "label": short[option],
            "value": cost,
            "text": amount(cost),
            "colour": BLUE if cost == cheapest[0][1] else LINE,
            "tip": f"{option}: {amount(cost)}",
        }
        for option, cost in cheapest
    ]
    across = number("value", title=unit, axis={"tickCount": 4})
    return _rows(rows, layer(rows, {"type": "bar", "height": 12}, x=across, color=ROW_COLOUR))


def checks(checked: Sequence[tuple[str, Check]]) -> Spec:
    """Return each tool's metrics beside their bounds, failures first."""
    shown = sorted(checked, key=lambda each: each[1].passed)[:MOST_TOOLS]
    rows = [
        {
            "label": label(
                f"{tool}: {heading(check.metric)}"
                + ("" if check.against == "baseline" else f" ({check.against})")
            ),
            "value": check.value,
            "bound": check.bound,
            "text": figure(check.metric, check.value) + ("" if check.passed else " FAIL"),
            "colour": BLUE if check.passed else ORANGE,
            "tip": f"{figure(check.metric, check.value)} now, "
            f"against {figure(check.metric, check.bound)}",
        }
        for tool, check in shown
    ]
    bounds = number("bound", title=None, scale={"zero": False, "padding": 8}, axis={"tickCount": 5})
    return _rows(
        rows,
        layer(rows, {"type": "tick", "color": INK, "thickness": 2, "size": 18}, x=bounds),
        layer(
            rows,
            {"type": "rule", "strokeWidth": 2},
            x=number("value"),
            x2={"field": "bound"},
            color=ROW_COLOUR,
        ),
        layer(rows, _DOT, x=number("value"), color=ROW_COLOUR),
    )


def _rows(rows: list[Row], *layers: Spec) -> Spec:
    """Return layers between a column of labels and a column of figures."""
    width = max(WIDTH - room(row["label"] for row in rows) - room(row["text"] for row in rows), 120)
    figures = layer(
        [{"label": row["label"], "text": row["text"]} for row in rows],
        {"type": "text", "align": "left", "x": width + 10},
        text={"field": "text"},
    )
    return {
        "width": width,
        "height": {
            "step": row_height((row["label"] for row in rows), 28 if len(rows) < 10 else 21)
        },
        "encoding": {"y": name("label")},
        "layer": [*layers, figures],
    }
