"""The settings that a tool has by name: a table of them all, and their marks on the ROC chart."""

from collections.abc import Iterable

from detectrank.model.tuning import Point, TunedTool, Tuning
from detectrank.render.document import DASH, Section, Table
from detectrank.render.numbers import amount, percent
from detectrank.render.views.tuning.settings import best_first, is_worth_using
from detectrank.render.words import shown_names

_LONGEST_MARK = 8  # letters
_MOST_ROWS_IN_VIEW = 8


def listed(tool: TunedTool) -> list[Point]:
    """Return a tool's named settings, strictest first, if it has more than one."""
    points = [point for point in tool.points if point.setting and is_worth_using(point)]
    return sorted(points, key=lambda point: (point.fpr or 0, point.tpr)) if len(points) > 1 else []


def marks(tool: TunedTool) -> list[str]:
    """Return each listed setting's name or, where those are too long for a chart, its number."""
    names = [point.setting or "" for point in listed(tool)]
    if all(len(name) <= _LONGEST_MARK for name in names):
        return names
    return [str(place) for place in range(1, len(names) + 1)]


def rising(points: Iterable[Point]) -> list[Point]:
    """Return the listed settings that catch as much as any stricter one, which a line can join."""
    joined: list[Point] = []
    for point in points:
        if not joined or point.tpr >= joined[-1].tpr:
            joined.append(point)
    return joined


def every_setting(result: Tuning) -> Section:
    names = shown_names(result.tools)
    rows = [
        {
            "Tool": names[tool.name],
            "Setting": (point.setting or "") + (" (best)" if _is_best(tool, point) else ""),
            "Number": DASH if mark == point.setting else mark,
            "Recall": percent(point.tpr),
            "FPR": percent(point.fpr, 2),
            "Precision": percent(point.precision),
            "Cost": amount(point.cost),
        }
        for tool in best_first(result)
        for point, mark in zip(listed(tool), marks(tool), strict=True)
    ]
    table = [Table.of(rows, words=("Tool", "Setting"))] if rows else []
    is_brief = result.objective.name == "cost" and len(rows) <= _MOST_ROWS_IN_VIEW
    return Section("Every listed setting", table, detail=not is_brief)


def _is_best(tool: TunedTool, point: Point) -> bool:
    return tool.best is not None and tool.best.setting == point.setting
