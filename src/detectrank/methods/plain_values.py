"""Arrays as the plain values of a result."""

from math import isclose

import numpy as np

from detectrank.methods.metric_options import MetricOptions
from detectrank.methods.metrics import Confusion, defined
from detectrank.model.arrays import Floats
from detectrank.model.evaluation import Breakdown, Counts, Metrics
from detectrank.model.points import Setting

_ROUNDING = 1e-13  # of a sum of means, which may be whole


def counts_of(matrix: Confusion, is_counted: bool = True) -> Counts:
    if not is_counted:
        return Counts(None, None, None, None)
    tp, fp, fn, tn = (_count(cell) for cell in matrix.cells[:4])
    return Counts(tp or 0, fp, fn or 0, tn if matrix.quiet is None else _count(matrix.quiet))


def metrics_of(matrix: Confusion, options: MetricOptions) -> Metrics:
    measures = matrix.measures(options.base_rate, options.beta)
    return {name: defined(value) for name, value in measures.items()}


def breakdown_of(name: str, matrix: Confusion, options: MetricOptions) -> Breakdown:
    return Breakdown(name, counts_of(matrix), metrics_of(matrix, options))


def breakdowns_of(names: list[str], counts: Confusion, options: MetricOptions) -> list[Breakdown]:
    """Return one for each of a row of matrices, working out each metric once for them all."""
    measures = counts.measures(options.base_rate, options.beta)
    rows = {metric: optional(row) for metric, row in measures.items()}
    return [
        Breakdown(name, counts_of(counts[at]), {metric: row[at] for metric, row in rows.items()})
        for at, name in enumerate(names)
    ]


def threshold_in(setting: Setting) -> float | None:
    return None if isinstance(setting, str) else setting


def name_in(setting: Setting) -> str | None:
    """Return a setting's name as a plain string, since JSON takes no subclass of one."""
    return str(setting) if isinstance(setting, str) and setting else None


def optional(values: Floats) -> list[float | None]:
    """Return a row of values with None for each that is undefined."""
    listed: list[float | None] = np.where(np.isnan(values), None, values).tolist()  # type: ignore[call-overload]
    return listed


def _count(cell: Floats) -> int | float | None:
    if (value := defined(cell)) is None:
        return None
    return round(value) if isclose(value, round(value), rel_tol=_ROUNDING) else value
