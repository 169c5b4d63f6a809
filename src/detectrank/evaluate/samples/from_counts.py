"""Counts and rates as samples. Which cases they share is unknown, so each tool is its own."""

import numpy as np

from detectrank.evaluate.samples.sample import Entrant, Sample
from detectrank.methods.patterns import totals
from detectrank.model.patterns import ATTACK, BENIGN, STRAY, Patterns
from detectrank.model.points import OperatingPoints


def counts_samples(
    tools: dict[str, OperatingPoints],
    prefix: str | None,
    origin: str,
    *,
    row_each: bool = False,
    is_counted: bool = True,
) -> list[Sample]:
    """Return a sample for each tool or, with `row_each`, for each of its settings."""
    samples = []
    for tool, points in tools.items():
        name = tool if prefix is None else prefix if len(tools) == 1 else f"{prefix} {tool}"
        settings = points.settings if row_each else points.settings[:1]
        for row, setting in enumerate(settings):
            entrant = Entrant(
                name=f"{name} ({setting})" if len(settings) > 1 else name,
                origin=origin,
                reported=setting,
                listed=points,
                is_counted=is_counted,
            )
            samples.append(_sample(entrant, points, row))
    return samples


def _sample(entrant: Entrant, points: OperatingPoints, row: int) -> Sample:
    mass = np.array([points.tp[row], points.fn[row], points.fp[row], points.tn[row]])
    knows_tn = not np.isnan(mass[3])
    kinds = np.array([ATTACK, ATTACK, BENIGN if knows_tn else STRAY, BENIGN])
    flags = np.array([[True], [False], [True], [False]])
    mass = np.nan_to_num(mass)
    patterns = Patterns(kinds, flags, mass, mass, knows_tn=knows_tn)
    return Sample([entrant], lambda _: patterns, totals(patterns), knows_tn)
