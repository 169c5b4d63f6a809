"""The charts of a comparison, and what each shows."""

from collections.abc import Iterator
from functools import partial

from detectrank.model.evaluation import Evaluation, Tool
from detectrank.render.charts import curves, grids, rows
from detectrank.render.charts.curves import MOST_CURVES, RocPoint, Trace
from detectrank.render.charts.parts import MOST_TOOLS
from detectrank.render.document import Chart
from detectrank.render.views.comparison.settings import best_first
from detectrank.render.views.curves import curve_charts
from detectrank.render.words import file_stem, only_first, shown_name, shown_names

LOWEST_IS_BEST = "VIKOR's Q (lowest is best)"


def rankings(result: Evaluation) -> Iterator[Chart]:
    names = shown_names(result.tools)
    title = LOWEST_IS_BEST if result.method == "vikor" else "Score"
    for place, ranking in enumerate(result.rankings, 1):
        has_intervals = any(placing.score_interval for placing in ranking.order)
        caption = "Best first, with 95% intervals." if has_intervals else "Best first."
        yield Chart(
            file_stem("ranking", place, ranking.scenario),
            ranking.scenario,
            caption + only_first(MOST_TOOLS, len(names)),
            partial(rows.ranking, ranking, names, title),
        )


def operating_points(result: Evaluation) -> Iterator[Chart]:
    tools = [tool for tool in best_first(result) if _roc_point(tool)]
    detectors = [tool for tool in tools if tool.curve]
    if len(tools) > len(detectors[:MOST_CURVES]):
        has_intervals = any("fpr" in tool.intervals for tool in tools)
        crosses = " Crosses are 95% intervals." if has_intervals else ""
        yield Chart(
            "recall-against-fpr",
            "Recall against false alarms",
            f"Nearer the top left is better; the dotted diagonal is guessing.{crosses}"
            + only_first(MOST_TOOLS, len(tools)),
            lambda: curves.roc([_without_curve(tool) for tool in tools[:MOST_TOOLS]]),
        )
    if detectors:
        drawn = detectors[:MOST_CURVES]
        chosen = [point for tool in drawn if tool.threshold_chosen and (point := _roc_point(tool))]
        best = max(chosen, key=lambda point: point.tpr - point.fpr, default=None)
        yield from curve_charts(
            lambda: [_curve(tool) for tool in drawn],
            curves.line_through(best, 1) if best else [],
            "Every point on the straight indifference line has the best informedness.",
            only_first(MOST_CURVES, len(detectors)),
        )


def confusion(result: Evaluation) -> Iterator[Chart]:
    tools = [tool for tool in best_first(result) if tool.counts.are_known][:MOST_TOOLS]
    if not tools:
        return
    matrices = dict(zip(shown_names(tools).values(), (t.counts for t in tools), strict=True))
    yield Chart(
        "confusion",
        "Confusion matrices",
        "Attacks or vulnerabilities above, safe cases below. Blue is right and orange is wrong; "
        "the stronger the shade, the greater the share of its row."
        + only_first(MOST_TOOLS, len(result.tools)),
        partial(grids.confusion, matrices),
    )


def categories(result: Evaluation) -> Iterator[Chart]:
    tools = [tool for tool in best_first(result) if len(tool.categories) > 1]
    if not tools:
        return
    names = shown_names(tools)
    parts = {names[tool.name]: tool.categories for tool in tools[:MOST_TOOLS]}
    defined = [part.metrics["informedness"] is not None for part in tools[0].categories]
    metric, caption = "recall", "The share of each category's positives that each tool catches."
    if sum(defined) > len(defined) / 2:
        metric = "informedness"
        caption = "Recall less false-positive rate: 1 is perfect, 0 is guessing, orange is worse."
    if len(defined) > grids.MOST_CATEGORIES:
        caption += f" These are the {grids.MOST_CATEGORIES} largest categories."
    yield Chart(
        "categories",
        f"{metric.capitalize()} by category",
        caption + only_first(MOST_TOOLS, len(tools)),
        partial(grids.categories, parts, metric),
    )


def overlaps(result: Evaluation) -> Iterator[Chart]:
    names = shown_names(best_first(result))
    for place, overlap in enumerate(result.overlaps, 1):
        yield Chart(
            f"overlap-{place}" if place > 1 else "overlap",
            "Caught by both",
            "The stronger a cell's shade, the more of what its row's tool catches is also "
            "caught by its column's." + only_first(MOST_TOOLS, len(overlap.tools)),
            partial(grids.overlap, overlap, names),
        )


def _roc_point(tool: Tool) -> RocPoint | None:
    fpr, recall, precision = (tool.metrics[name] for name in ("fpr", "recall", "precision"))
    return None if fpr is None or recall is None else RocPoint(fpr, recall, precision)


def _without_curve(tool: Tool) -> Trace:
    across, up = tool.intervals.get("fpr"), tool.intervals.get("recall")
    return Trace(shown_name(tool), _roc_point(tool), intervals=across and up and (across, up))


def _curve(tool: Tool) -> Trace:
    assert tool.curve
    points = list(map(RocPoint, tool.curve.fpr, tool.curve.tpr, tool.curve.precision))
    chosen = [at for at, each in enumerate(tool.curve.threshold) if each == tool.threshold]
    kept = curves.thinned(points, [*tool.curve.hull, *chosen])
    return Trace(shown_name(tool), _roc_point(tool), kept)
