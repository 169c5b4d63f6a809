"""The scenarios as they apply to the datasets at hand."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from detectrank.errors import InputError, quoted
from detectrank.methods.dataset import Dataset
from detectrank.methods.metrics import Confusion
from detectrank.methods.ranking import ScenarioScorer
from detectrank.model.arrays import Floats
from detectrank.model.scenario import STAND_INS, Criterion, Scenario


def adapted(
    scenario: Scenario, datasets: Sequence[Dataset], extra: Mapping[str, Floats], is_preset: bool
) -> Scenario:
    """Return a scenario with stand-ins for the metrics that none of the datasets can give."""
    if any(dataset.has_true_negatives for dataset in datasets):
        return scenario
    if is_preset and not any(dataset.has_false_alarms for dataset in datasets):
        return _by_recall_alone(scenario, extra)
    return without_true_negatives(scenario)


def on_defined_metrics(scorer: ScenarioScorer, counts: Confusion) -> ScenarioScorer:
    """Return the scorer without the metrics that the inputs cannot give for any tool."""
    # With a case in every known cell, what is still undefined needs a cell that is not known.
    known = ~np.isnan(scorer.values(counts.map(lambda cells: cells + 1)))
    kept = [name for at, name in enumerate(scorer.scenario.weights) if known[:, at].any()]
    if (narrowed := _only_criteria(scorer.scenario, kept)) is None:
        cause = f"no metric that {quoted(scorer.scenario.name)} weighs is defined for these tools"
        raise InputError(cause, "Give true negatives (safe cases), or weigh recall")
    return replace(scorer, scenario=narrowed)


def with_criteria(scenario: Scenario, criteria: Iterable[Criterion]) -> Scenario:
    """Return the scenario with further criteria, whose weights are shares of the new whole."""
    added = {each.name: each.weight for each in criteria if each.name not in scenario.weights}
    rest = max(1 - sum(added.values()), 0.0)  # rounding can take a sum of 1 past it
    weights = {name: weight * rest for name, weight in scenario.weights.items()} | added
    return structs.replace(scenario, weights=weights)


def _only_criteria(scenario: Scenario, kept: Iterable[str]) -> Scenario | None:
    """Return the scenario with just these criteria sharing all the weight, if any has some."""
    weights = {name: scenario.weights[name] for name in kept}
    if not (total := sum(weights.values())):
        return None
    if len(weights) == len(scenario.weights):
        return scenario
    weights = {name: weight / total for name, weight in weights.items()}
    return structs.replace(scenario, weights=weights)


def without_true_negatives(scenario: Scenario) -> Scenario:
    """Return the scenario with F-measures standing in for the metrics that need true negatives."""
    weights: dict[str, float] = {}
    for name, weight in scenario.weights.items():
        stand_in = STAND_INS.get(name, name)
        weights[stand_in] = weights.get(stand_in, 0) + weight
    return structs.replace(scenario, weights=weights)


def _by_recall_alone(scenario: Scenario, criteria: Container[str]) -> Scenario:
    """Return the scenario with all its metrics' weight on recall, and its further criteria kept."""
    kept = {name: weight for name, weight in scenario.weights.items() if name in criteria}
    weights = {"recall": max(1 - sum(kept.values()), 0.0)} | kept
    return structs.replace(scenario, weights=weights)
