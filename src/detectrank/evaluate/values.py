"""Arrays as the plain values of a result."""

import numpy as np

from detectrank.methods.metrics import Confusion, defined
from detectrank.model.arrays import Floats
from detectrank.model.evaluation import Counts, Metrics, Part
from detectrank.model.points import Setting


def counts_of(matrix: Confusion) -> Counts:
    tp, fp, fn, tn = (_count(cell) for cell in matrix.cells)
    return Counts(tp or 0, fp, fn or 0, tn if matrix.quiet is None else _count(matrix.quiet))


def metrics_of(matrix: Confusion, base_rate: float | None = None, beta: float = 2.0) -> Metrics:
    return {name: defined(value) for name, value in matrix.measures(base_rate, beta).items()}


def part_of(name: str, matrix: Confusion, base_rate: float | None, beta: float = 2.0) -> Part:
    return Part(name, counts_of(matrix), metrics_of(matrix, base_rate, beta))


def parts_of(
    names: list[str], counts: Confusion, base_rate: float | None, beta: float
) -> list[Part]:
    """Return a part for each of a row of matrices, working out each metric once for them all."""
    measures = {name: optional(row) for name, row in counts.measures(base_rate, beta).items()}
    return [
        Part(name, counts_of(counts[at]), {metric: row[at] for metric, row in measures.items()})
        for at, name in enumerate(names)
    ]


def threshold_in(setting: Setting) -> float | None:
    return None if isinstance(setting, str) else setting


def name_in(setting: Setting) -> str | None:
    return setting if isinstance(setting, str) and setting else None


def optional(values: Floats) -> list[float | None]:
    """Return a row of values with None for each that is undefined."""
    listed: list[float | None] = np.where(np.isnan(values), None, values).tolist()  # type: ignore[call-overload]
    return listed


def _count(cell: Floats) -> int | float | None:
    value = defined(cell)
    return int(value) if value is not None and value.is_integer() else value
