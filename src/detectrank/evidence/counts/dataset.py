"""Counts and rates as datasets. Which cases they share is unknown, so each tool is its own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from detectrank.methods.counting import totals
from detectrank.methods.dataset import Dataset, ToolOutcomes, ToolSetting
from detectrank.methods.metrics import Confusion
from detectrank.model.outcomes import ATTACK, BENIGN, STRAY, OutcomeCounts
from detectrank.model.points import OperatingPoints, Setting


@dataclass(frozen=True, kw_only=True)
class CountedTool(ToolOutcomes):
    kind = "counts"

    points: OperatingPoints

    def operating_points(self) -> tuple[list[Setting], Confusion]:
        points = self.points
        return points.settings, Confusion(points.tp, points.fp, points.fn, points.tn)


def counts_datasets(
    tools: dict[str, OperatingPoints],
    prefix: str | None,
    origin: str,
    *,
    row_each: bool,
    is_counted: bool,
) -> list[Dataset]:
    """Return a dataset for each tool or, with `row_each`, for each of its settings."""
    datasets = []
    for own_name, points in tools.items():
        name = own_name if prefix is None else prefix if len(tools) == 1 else f"{prefix} {own_name}"
        settings = points.settings if row_each else points.settings[:1]
        for setting in settings:
            tool = CountedTool(
                name=f"{name} ({setting})" if len(settings) > 1 else name,
                origin=origin,
                reported=setting,
                points=points,
                is_counted=is_counted,
            )
            datasets.append(_dataset(tool))
    return datasets


def _dataset(tool: CountedTool) -> Dataset:
    def outcomes_at(columns: Sequence[ToolSetting]) -> OutcomeCounts:
        ((_, setting),) = columns  # a table does not say how two settings' outcomes go together
        points, row = tool.points, tool.points.settings.index(setting)
        cells = np.array([points.tp[row], points.fn[row], points.fp[row], points.tn[row]])
        knows_tn = not np.isnan(points.tn[row])
        kinds = np.array([ATTACK, ATTACK, BENIGN if knows_tn else STRAY, BENIGN])
        flags = np.array([[True], [False], [True], [False]])
        cells = np.nan_to_num(cells)
        return OutcomeCounts(kinds, flags, cells, cells, knows_tn=knows_tn)

    reported = outcomes_at([(0, tool.reported)])
    return Dataset(
        tools=[tool],
        outcomes_at=outcomes_at,
        totals=totals(reported),
        has_true_negatives=reported.knows_tn,
        can_be_grouped=False,
    )
