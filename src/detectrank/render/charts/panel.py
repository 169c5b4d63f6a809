"""A panel's weights, and its experts' consistency."""

from math import ceil

from detectrank.model.panel import Consensus, Expert, Panel
from detectrank.model.scenario import study_heading
from detectrank.render.charts.parts import Row, Spec, number
from detectrank.render.numbers import decimal, percent

_WIDTH = 285
_ROOM_FOR_FIGURES, _ROOM_PAST_LIMIT = 1.14, 1.25  # times the longest bar, and the limit
_GOLDEN = 0.6180339887  # its multiples spread dots evenly, and the same way every time
_MANY_POINTS = 100  # experts, past which dots are small
_TIP = {"field": "tip"}


def weights_chart(panel: Panel) -> Spec:
    """Return a bar for each criterion in each scenario, with its interval and its figure."""
    rows = [_bar(scenario, name) for scenario in panel.scenarios for name in scenario.weights]
    order = list(dict.fromkeys(row["criterion"] for row in rows))
    weights = number(
        "weight",
        title="Weight",
        axis={"format": ".0%", "tickCount": 5},
        scale={"domain": [0, _ROOM_FOR_FIGURES * max(row["high"] for row in rows)], "nice": False},
    )
    chart = {
        "width": _WIDTH,
        "height": {"step": 20},
        "encoding": {"y": {"field": "criterion", "type": "nominal", "sort": order, "title": None}},
        "layer": [
            {"mark": {"type": "bar"}, "encoding": {"x": weights, "description": _TIP}},
            {
                "mark": {"type": "rule", "aria": False},
                "encoding": {"x": number("low"), "x2": {"field": "high"}},
            },
            {
                "mark": {"type": "text", "align": "left", "dx": 5, "aria": False},
                "encoding": {"x": number("high"), "text": number("weight", format=".1%")},
            },
        ],
    }
    return _by_scenario(panel, rows, chart, 12) | {"resolve": {"scale": {"y": "independent"}}}


def consistency_chart(panel: Panel, most: int) -> Spec:
    """Return a dot for each expert, or for `most` of them, and a line at the limit."""
    rows = [
        _dot(scenario, expert, place)
        for scenario in panel.scenarios
        for place, expert in enumerate(_thinned(scenario, most))
    ]
    crowded = max(len(scenario.experts) for scenario in panel.scenarios) > _MANY_POINTS
    limit = panel.procedure.cr_limit
    end = max(_ROOM_PAST_LIMIT * limit, *(row["cr"] for row in rows))
    verdict, verdicts = {"field": "verdict", "type": "nominal"}, ["accepted", "rejected"]
    legend = {"orient": "bottom", "title": None, "symbolOpacity": 1}
    dots = {
        "mark": {"type": "point", "filled": True, "size": 14 if crowded else 60},
        "encoding": {
            "x": number(
                "cr",
                title=f"Consistency ratio (accepted under {limit:g})",
                axis={"tickCount": 6},
                scale={"domain": [0, end], "nice": True},
            ),
            "y": number("offset", axis=None, scale={"domain": [-0.15, 1.15]}),
            "color": {**verdict, "scale": {"domain": verdicts}, "legend": legend},
            "shape": {**verdict, "scale": {"domain": verdicts, "range": ["circle", "triangle"]}},
            "description": _TIP,
        },
    }
    line = {
        "transform": [{"aggregate": [{"op": "count", "as": "experts"}]}],  # so that there is one
        "mark": {"type": "rule", "strokeDash": [4, 3], "aria": False},
        "encoding": {"x": {"datum": limit}},
    }
    chart = {"width": _WIDTH + 80, "height": 70 if crowded else 40, "layer": [dots, line]}
    return _by_scenario(panel, rows, chart, 8)


def _bar(scenario: Consensus, criterion: str) -> Row:
    weight = scenario.weights[criterion]
    low, high = scenario.intervals.get(criterion, (weight, weight))
    span = f" ({percent(low)} to {percent(high)})" if criterion in scenario.intervals else ""
    return {
        "scenario": scenario.name,
        "criterion": study_heading(criterion),
        "weight": weight,
        "low": low,
        "high": high,
        "tip": f"{study_heading(criterion)}: {percent(weight)}{span}",
    }


def _dot(scenario: Consensus, expert: Expert, place: int) -> Row:
    verdict = "accepted" if expert.accepted else "rejected"
    return {
        "scenario": scenario.name,
        "cr": expert.cr,
        "verdict": verdict,
        "offset": (0.5 + place * _GOLDEN) % 1,
        "tip": f"Expert {expert.id}: CR {decimal(expert.cr)}, {verdict}",
    }


def _thinned(scenario: Consensus, most: int) -> list[Expert]:
    """Return evenly spaced experts in order of their CR, the least consistent among them."""
    worst_first = sorted(scenario.experts, key=lambda expert: -expert.cr)
    return worst_first[:: ceil(len(worst_first) / most)]


def _by_scenario(panel: Panel, rows: list[Row], chart: Spec, spacing: int) -> Spec:
    """Return a chart for each scenario, one under another."""
    above = {
        "labelOrient": "top",
        "labelAnchor": "start",
        "labelAngle": 0,
        "labelLimit": _WIDTH,
        "labelPadding": 2,
    }
    order = [scenario.name for scenario in panel.scenarios]
    row = {"field": "scenario", "type": "nominal", "sort": order, "title": None, "header": above}
    return {"data": {"values": rows}, "facet": {"row": row}, "spec": chart, "spacing": spacing}
