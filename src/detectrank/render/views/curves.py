"""The three views of detectors' curves, which `compare` and `tune` both show."""

from collections.abc import Callable, Iterator, Sequence

from detectrank.render.charts import curves
from detectrank.render.charts.curves import RocPoint, Trace
from detectrank.render.document import Chart


def curve_charts(
    traces: Callable[[], list[Trace]], guide: Sequence[RocPoint], guide_words: str, left_out: str
) -> Iterator[Chart]:
    """Return the ROC chart, with a line through the points of `guide`, then the other two."""
    yield Chart(
        "roc",
        "ROC",
        "Nearer the top left is better; the dotted diagonal is guessing. Each large mark is a "
        f"tool's chosen setting. {guide_words if guide else ''}".strip()
        + left_out,
        lambda: curves.roc(traces(), guide),
    )
    yield Chart(
        "precision-recall",
        "Precision against recall",
        f"How many alarms are real, as more is caught. Nearer the top right is better.{left_out}",
        lambda: curves.precision_recall(traces()),
    )
    yield Chart(
        "det",
        "Misses against false alarms (DET)",
        "The scales spread out small error rates; rates beyond them lie on the edge. "
        f"Nearer the bottom left is better.{left_out}",
        lambda: curves.det(traces()),
    )
