"""Charts of shaded cells: categories, overlap and confusion matrices."""

from collections.abc import Mapping, Sequence

from detectrank.model.evaluation import Breakdown, Counts, Overlap
from detectrank.render.charts.parts import (
    MOST_TOOLS,
    ROW_COLOUR,
    Row,
    Spec,
    labels,
    layer,
    name,
    number,
    room,
    row_height,
)
from detectrank.render.charts.theme import BLUE, ORANGE, PAPER
from detectrank.render.numbers import amount, decimal, percent
from detectrank.render.words import CELLS, figure, metric_label

MOST_CATEGORIES = 20
# A shade is the opacity of one colour, so that the page's own ink reads on them in light and dark.
_OPACITY = number(
    "shade", scale={"domain": [0, 1], "range": [0.05, 0.6], "clamp": True}, legend=None
)
_CELL = {"type": "rect", "stroke": PAPER, "strokeWidth": 2, "cornerRadius": 3}


def categories(parts: Mapping[str, Sequence[Breakdown]], metric: str) -> Spec:
    """Return each tool's metric in each of the largest categories."""
    every = (part for own in parts.values() for part in own)
    sizes = {part.name: part.counts.positives for part in every}
    largest = sorted(sizes, key=lambda category: -sizes[category])[:MOST_CATEGORIES]
    across, down = labels(largest), labels(parts)
    rows = []
    for tool, own in parts.items():
        values = {part.name: part.metrics.get(metric) for part in own}
        for category in largest:
            value = values.get(category)
            rows.append(
                {
                    "x": across[category],
                    "y": down[tool],
                    "shade": abs(value or 0),
                    "colour": ORANGE if (value or 0) < 0 else BLUE,
                    "text": percent(value, 0) if metric == "recall" else decimal(value, 2),
                    "tip": f"{tool}, {category}: {metric_label(metric)} {figure(metric, value)}",
                }
            )
    return _grid(rows, len(across), 620)


def overlap(shared: Overlap, names: Mapping[str, str]) -> Spec:
    """Return what each two tools both catch, shaded as a share of what the row's tool catches."""
    places = {tool: at for at, tool in enumerate(shared.tools)}
    tools = {shown: places[tool] for tool, shown in names.items() if tool in places}
    short = labels(list(tools)[:MOST_TOOLS])
    rows = []
    for one in short:
        caught = shared.both[tools[one]]
        for other in short:
            both = caught[tools[other]]
            rows.append(
                {
                    "x": short[other],
                    "y": short[one],
                    "shade": both and both / caught[tools[one]],
                    "colour": BLUE,
                    "text": _brief(both),
                    "tip": f"{one} and {other}: {amount(both)}",
                }
            )
    return _grid(rows, len(short), 260)


def confusion(matrices: Mapping[str, Counts]) -> Spec:
    """Return a matrix for each tool: positives above, safe cases below, alarms on the left."""
    across = 2 if len(matrices) <= 4 else 4
    short, titles = labels(matrices), []
    above, apart = row_height(short.values()) + 4, max(186, room(short.values()) + 16)
    rows: list[Row] = []
    for place, (tool, counts) in enumerate(matrices.items()):
        left, top = apart * (place % across), (110 + above) * (place // across)
        titles.append({"x": left, "y": top + 20, "text": short[tool]})
        cells = counts.tp, counts.fn, counts.fp, counts.tn
        for at, (cell, count) in enumerate(zip(CELLS, cells, strict=True)):
            x, y = left + 88 * (at % 2), top + above + 48 * (at // 2)
            beside = cells[at ^ 1]
            rows.append(
                {"x": x, "x2": x + 88, "y": y, "y2": y + 48, "cell": cell, "text": amount(count)}
                | {"shade": count / (count + beside) if count and beside is not None else 0}
                | {"colour": BLUE if at in (0, 3) else ORANGE}
            )
    at_pixels = {axis: number(axis, scale=None, axis=None) for axis in "xy"}
    inside = {"type": "text", "align": "left", "dx": 8}
    ends = {"x2": {"field": "x2"}, "y2": {"field": "y2"}}
    text = {"field": "text"}
    return {
        "width": max(row["x2"] for row in rows),
        "height": max(row["y2"] for row in rows),
        "encoding": at_pixels,
        "layer": [
            layer(rows, _CELL, **ends, color=ROW_COLOUR, fillOpacity=_OPACITY),
            layer(rows, inside | {"dy": 15}, text={"field": "cell"}),
            layer(rows, inside | {"dy": 33, "fontSize": 14, "fontWeight": "bold"}, text=text),
            layer(
                titles, inside | {"dx": 1, "fontWeight": "bold", "baseline": "bottom"}, text=text
            ),
        ],
    }


def _grid(rows: list[Row], columns: int, width: int) -> Spec:
    across = {row["x"] for row in rows}
    step = max(38, min(120, width // columns))
    if not (is_flat := room(across) < step + 8):
        step = max(step, round(1.4 * row_height(across)))
    slant = {"labelAngle": 0} if is_flat else {"labelAngle": -40, "labelAlign": "right"}
    least = 34 if len(rows) < 8 * columns else 26
    figures = [{field: row[field] for field in ("x", "y", "text")} for row in rows]
    return {
        "width": {"step": step},
        "height": {"step": row_height((row["y"] for row in rows), least)},
        "encoding": {"x": name("x", **slant), "y": name("y")},
        "layer": [
            layer(rows, _CELL, color=ROW_COLOUR, fillOpacity=_OPACITY),
            layer(figures, {"type": "text"}, text={"field": "text"}),
        ],
    }


def _brief(count: float) -> str:
    """Return a count in no more letters than a cell holds."""
    if count < 10_000:
        return amount(count)
    return f"{count / 1e3:.0f}k" if count < 999_500 else f"{count / 1e6:.1f}M"
