"""`scorer`: a scenario or a cost, for scikit-learn's model search to optimise."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import make_scorer

from detectrank.api import checks
from detectrank.api.argument_types import type_checked
from detectrank.errors import InputError, listed, quoted
from detectrank.methods.cost import Costs
from detectrank.methods.counting import count, count_outcomes
from detectrank.methods.metrics import Confusion
from detectrank.methods.ranking import ScenarioScorer
from detectrank.model.arguments import Labels
from detectrank.model.events import SampleWeights
from detectrank.model.scenario import PRESETS, Scenario, scenario_name
from detectrank.readers.scenarios import read_scenarios
from detectrank.readers.scores.arrays import read_predictions
from detectrank.readers.scores.labels import Labelling


@type_checked
def scorer(
    scenario: str | Mapping[str, float] | None = None,
    *,
    miss_cost: float | None = None,
    false_alarm_cost: float | None = None,
    base_rate: float | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
) -> Callable[..., float]:
    """Return a scorer for scikit-learn's `scoring`. Greater is better, so a cost is negated.

    It judges a classifier's predictions. To choose the threshold too, give it to
    `TunedThresholdClassifierCV`.

    Parameters
    ----------
    scenario
        A preset's name, or a mapping of metrics to weights. The score is their weighted product.
    miss_cost
        What one missed attack costs. Give both costs in place of a scenario.
    false_alarm_cost
        What one false alarm costs.
    base_rate
        The share of your own events that are attacks. Costs need it.
    positive
        The label that means attack, where it is not a usual one.
    negative
        The label that means benign; every other then means attack.

    Examples
    --------
    >>> from sklearn.model_selection import GridSearchCV
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> features, labels = [[n % 10] for n in range(100)], [n % 10 in (2, 7) for n in range(100)]
    >>> scoring = detectrank.scorer("best-effort", base_rate=0.01)
    >>> search = GridSearchCV(DecisionTreeClassifier(), {"max_depth": [1, 5]}, scoring=scoring)
    >>> search.fit(features, labels).best_params_
    {'max_depth': 5}
    """
    checks.check_base_rate(base_rate)
    goal: ScenarioScorer | Costs
    if (scenario is None) == (miss_cost is None and false_alarm_cost is None):
        remedy = "Give a scenario, or miss_cost and false_alarm_cost with base_rate"
        raise InputError("a scorer needs exactly one objective", remedy)
    if scenario is not None:
        goal = ScenarioScorer(_scenario(scenario), base_rate=base_rate)
    elif base_rate is None:
        cause = "costs need base_rate, since a benchmark's share of attacks is not yours"
        raise InputError(cause, f"{checks.GIVE_BASE_RATE}, such as 0.001")
    else:
        goal = checks.costs_of(miss_cost, false_alarm_cost, base_rate)
    made: Callable[..., float] = make_scorer(
        _score, goal=goal, labelling=Labelling.of(positive, negative)
    )
    return made


def _scenario(given: str | Mapping[str, float]) -> Scenario:
    if not isinstance(given, str):
        (scenario,), _ = read_scenarios(given, ())
        return scenario
    if (preset := PRESETS.get(scenario_name(given))) is None:
        remedy = f"Choose from {listed(PRESETS)}, or give a mapping of metrics to weights"
        raise InputError(f"scenario is {quoted(given)}", remedy)
    return preset


def _score(
    labels: ArrayLike,
    predictions: ArrayLike,
    *,
    goal: ScenarioScorer | Costs,
    labelling: Labelling,
    sample_weight: ArrayLike | None = None,
) -> float:
    attack, flagged = read_predictions(labels, predictions, labelling)
    weights = None if sample_weight is None else SampleWeights(np.asarray(sample_weight, float))
    counts: Confusion = count(count_outcomes(attack, [flagged], weights))
    (score,) = -goal.of(counts) if isinstance(goal, Costs) else goal.scores(counts)
    return float(score)
