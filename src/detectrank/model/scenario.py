"""Scenarios, and the metrics that they weigh."""

from detectrank.model.names import normalise
from detectrank.model.result import Value

# The five metrics of the expert panel, with the headings of its consensus table.
PANEL_METRICS = {
    "recall": "Recall",
    "precision": "Precision",
    "f1": "F-Measure",
    "informedness": "Informedness",
    "markedness": "Markedness",
}
# What is weighed in a metric's place where true negatives mean nothing.
STAND_INS = {"informedness": "f2", "markedness": "f0_5"}

UNNAMED_SCENARIO = "custom"


class Scenario(Value, frozen=True):
    """What matters in one situation. The weights sum to 1."""

    name: str
    weights: dict[str, float]
    tie_break: str | None = None
    meaning: str = ""


class Criterion(Value, frozen=True):
    """Something besides detection that matters, such as price, with each tool's value."""

    name: str
    maximize: bool
    weight: float
    values: dict[str, float]
    best: float | None = None
    worst: float | None = None


# The project's own weights, not the study's.
PRESETS = {
    preset.name: preset
    for preset in (
        Scenario(
            "business-critical",
            {"recall": 0.75, "precision": 0.05, "informedness": 0.2},
            "precision",
            "Miss nothing; there are people to sift false alarms",
        ),
        Scenario(
            "heightened-critical",
            {"recall": 0.15, "f1": 0.1, "informedness": 0.75},
            "recall",
            "Find the most, without drowning",
        ),
        Scenario(
            "best-effort",
            {"recall": 0.05, "f1": 0.75, "informedness": 0.2},
            "recall",
            "Find many with few false alarms, on a limited budget",
        ),
        Scenario(
            "minimum-effort",
            {"precision": 0.2, "informedness": 0.2, "markedness": 0.6},
            "precision",
            "Every alarm must be worth the time",
        ),
    )
}

_SCENARIO_SPELLINGS = {
    **{normalise(name): name for name in PRESETS},
    "hightenedcritical": "heightened-critical",  # as the study's files spell it
}


def scenario_name(text: str) -> str:
    """Return our name for a preset scenario in any usual spelling; any other keeps its own."""
    return _SCENARIO_SPELLINGS.get(normalise(text), text.strip())


def study_heading(criterion: str) -> str:
    """Return a criterion's name as the study's tables and the questionnaire print it."""
    return PANEL_METRICS.get(criterion, criterion)


def study_title(scenario: str) -> str:
    """Return a scenario's name as the study's tables and the questionnaire print it."""
    return scenario.replace("-", " ").title() if scenario in PRESETS else scenario
