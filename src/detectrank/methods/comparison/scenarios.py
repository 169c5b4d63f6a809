"""The scenarios as they apply to the datasets at hand."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from detectrank.errors import InputError, quoted
from detectrank.methods.dataset import Dataset
from detectrank.methods.metrics import Confusion
from detectrank.methods.ranking import (
    ScenarioScorer,
    by_recall_alone,
    only_criteria,
    without_true_negatives,
)
from detectrank.model.arrays import Floats
from detectrank.model.scenario import Scenario


def adapted(
    scenario: Scenario, datasets: Sequence[Dataset], extra: Mapping[str, Floats], is_preset: bool
) -> Scenario:
    """Return a scenario with stand-ins for the metrics that none of the datasets can give."""
    if any(dataset.has_true_negatives for dataset in datasets):
        return scenario
    if is_preset and not any(dataset.has_false_alarms for dataset in datasets):
        return by_recall_alone(scenario, extra)
    return without_true_negatives(scenario)


def on_defined_metrics(scorer: ScenarioScorer, counts: Confusion) -> ScenarioScorer:
    """Return the scorer without the metrics that the inputs cannot give for any tool."""
    # With a case in every known cell, what is still undefined needs a cell that is not known.
    known = ~np.isnan(scorer.values(counts.map(lambda cells: cells + 1)))
    kept = [name for at, name in enumerate(scorer.scenario.weights) if known[:, at].any()]
    if (narrowed := only_criteria(scorer.scenario, kept)) is None:
        cause = f"no metric that {quoted(scorer.scenario.name)} weighs is defined for these tools"
        raise InputError(cause, "Give true negatives (safe cases), or weigh recall")
    return replace(scorer, scenario=narrowed)
