"""The charts of a rating of units: frontier, tiers and targets."""

from collections.abc import Callable, Sequence
from math import inf
from typing import TypeVar

from detectrank.methods.dea.summary import frontier_corners, relative_change
from detectrank.model.efficiency import Efficiency, Unit
from detectrank.render.charts.parts import WIDTH, Row, Spec, label, layer, name, number, row_height
from detectrank.render.charts.theme import BLUE
from detectrank.render.numbers import amount
from detectrank.render.views.efficiency_tables import marked_new, score_text

T = TypeVar("T")

_WIDTH = WIDTH - 65
_MOST_POINTS, _MOST_TIERS, _MOST_TARGETS, _MOST_LABELLED_COLUMNS = 1500, 20, 15, 9
_MANY_POINTS = 300  # points, from which they are small
# Colours from Okabe and Ito's palette, and a shape for each so that none depends on colour.
_KINDS = {
    "Tier 1": (BLUE, "circle"),
    "Lower tiers": ("#e69f00", "square"),
    "New": ("#009e73", "triangle-up"),
}
_SHADES = {
    "domain": [-1, 0, 1],
    "range": ["#e69f00", "#f7f7f7", "#56b4e9"],
    "clamp": True,
    "interpolate": "rgb",
}
_TICKS = {"tickCount": 6}


def frontier(result: Efficiency) -> Spec:
    """Return the units beside their frontier.

    With one input and one output that is the frontier itself. With more it cannot be drawn, so the
    first figure that should change is set against its target, and the frontier is the diagonal.
    """
    if len(result.columns) == 2:
        across, up = (column.name for column in result.columns)
        points = _points(result, lambda unit: (unit.values[across], unit.values[up]))
        *corners, last = frontier_corners(result)
        line = [*_thinned(corners), last]
    else:
        first = next(each.name for each in result.columns if each.treated_as == result.orientation)
        across, up = f"{first}: today", f"{first}: on the frontier"
        points = _points(result, lambda unit: (unit.values[first], unit.targets[first]))
        end = max(point["x"] for point in points)
        line = [(0, 0), (end, end)]
    axes = {"x": number("x", title=across, axis=_TICKS), "y": number("y", title=up, axis=_TICKS)}
    edge = layer(({"x": x, "y": y} for x, y in line), {"type": "line", "color": BLUE}, **axes)
    return {"width": _WIDTH, "height": 320, "layer": [edge, _marks(result, points, **axes)]}


def tiers(result: Efficiency) -> Spec:
    """Return the scores in each of the first tiers."""
    points = _points(result, lambda unit: (unit.score, unit.tier), _MOST_TIERS)
    count = len(result.tiers)
    title = f"Tier (first {_MOST_TIERS} of {count:,})" if count > _MOST_TIERS else "Tier"
    across = number("x", title="Score against tier 1", scale={"zero": False}, axis=_TICKS)
    marks = _marks(result, points, x=across, y={"field": "y", "type": "ordinal", "title": title})
    return {"width": _WIDTH, "height": {"step": 24}, **marks}


def targets(result: Efficiency) -> Spec:
    """Return a grid of the changes that the lowest-scoring units' targets ask for."""
    behind = [unit for unit in result.units + marked_new(result) if unit.status != "efficient"]
    units = sorted(behind, key=lambda unit: unit.score)[:_MOST_TARGETS]
    cells = [_cell(unit, column) for unit in units for column in unit.values]
    axes = {"x": name("column", labelAngle=-35, labelAlign="right"), "y": name("unit")}
    shade = number(
        "share", title="Change", scale=_SHADES, legend={"format": "+.0%", "orient": "bottom"}
    )
    layers = [layer(cells, {"type": "rect"}, color=shade, **axes)]
    if len(result.columns) <= _MOST_LABELLED_COLUMNS:
        labels = ({field: cell[field] for field in ("unit", "column", "text")} for cell in cells)
        layers += [
            layer(labels, {"type": "text", "color": "black"}, text={"field": "text"}, **axes)
        ]
    height = row_height((cell["unit"] for cell in cells), 22)
    width = 52 if len(layers) > 1 else row_height((cell["column"] for cell in cells), 28)
    return {"width": {"step": width}, "height": {"step": height}, "layer": layers}


def _cell(unit: Unit, column: str) -> Row:
    value, target = unit.values[column], unit.targets[column]
    share = relative_change(unit, column)
    text = f"{share:+z,.0%}" if value else f"+{amount(target)}"
    return {
        "unit": label(unit.name),
        "column": label(column),
        "share": share,
        "text": text if share else "",
        "tip": f"{unit.name}, {column}: {amount(value)} today, with a target of {amount(target)}",
    }


def _points(
    result: Efficiency, place: Callable[[Unit], tuple[float, float]], last_tier: float = inf
) -> list[Row]:
    """Return the units to draw, those that matter most last so that they are on top."""
    groups = {
        "Lower tiers": [unit for unit in result.units if unit.tier > 1],
        "Tier 1": [unit for unit in result.units if unit.tier == 1],
        "New": result.new,
    }
    points = []
    for kind, units in groups.items():
        shown = (unit for unit in units if unit.tier <= last_tier)
        for unit in _thinned(sorted(shown, key=lambda unit: unit.score)):
            x, y = place(unit)
            tip = f"{unit.name}: score {score_text(unit.score)}, tier {unit.tier}"
            points.append({"x": x, "y": y, "kind": kind, "tip": tip})
    return points


def _thinned(ordered: Sequence[T]) -> Sequence[T]:
    """Return no more than can be told apart, evenly spread."""
    return ordered[:: len(ordered) // _MOST_POINTS + 1]


def _marks(result: Efficiency, points: list[Row], **axes: Spec) -> Spec:
    kinds = [kind for kind in _KINDS if any(point["kind"] == kind for point in points)]
    colours, shapes = zip(*map(_KINDS.__getitem__, kinds), strict=True)
    title = "A sample" if len(points) < len(result.units) + len(result.new) else None
    by_kind = {"field": "kind", "type": "nominal", "legend": {"title": title, "orient": "bottom"}}
    return layer(
        points,
        {"type": "point", "filled": True, "size": 70 if len(points) < _MANY_POINTS else 16},
        color={**by_kind, "scale": {"domain": kinds, "range": colours}},
        shape={**by_kind, "scale": {"domain": kinds, "range": shapes}},
        **axes,
    )
