"""What follows from a panel's criteria, and from its finished consensus."""

from collections.abc import Iterable
from typing import Literal

from detectrank.methods.metrics import RANKING_METRICS, known_metric
from detectrank.model.panel import Consensus, Panel

Strength = Literal["strong", "moderate", "weak"]

_TIED_WEIGHTS = 1e-9
_FEWEST_FOR_FULL_COVERAGE = 10  # experts; with fewer, a plain bootstrap's intervals are narrow
_STRONG, _MODERATE = 0.7, 0.5  # the least Kendall's W of each


def unweighable(criteria: Iterable[str]) -> list[str]:
    """Return the criteria that name a metric which no scenario can weigh."""
    return [name for name in criteria if known_metric(name) not in (None, *RANKING_METRICS)]


def heaviest(scenario: Consensus) -> list[str]:
    """Return the criterion that weighs most, or all that tie for it."""
    most = max(scenario.weights.values())
    return [name for name, weight in scenario.weights.items() if most - weight < _TIED_WEIGHTS]


def passing_matched_cr(scenario: Consensus, cr_limit: float) -> int:
    """Return how many experts the stricter matched CR would accept."""
    return sum(expert.matched_cr < cr_limit for expert in scenario.experts)


def has_narrow_intervals(panel: Panel) -> bool:
    """Tell whether a saved panel is small, and has intervals that do not allow for that."""
    if panel.procedure.widened:
        return False
    resampled = (scenario for scenario in panel.scenarios if scenario.intervals)
    return any(len(scenario.accepted) < _FEWEST_FOR_FULL_COVERAGE for scenario in resampled)


def strength_of(concordance: float) -> Strength:
    """Return the class of Kendall's W, as rounded to the two decimals that are shown."""
    shown = round(concordance, 2)
    return "strong" if shown >= _STRONG else "moderate" if shown >= _MODERATE else "weak"
