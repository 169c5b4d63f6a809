"""The result of `efficiency`."""

from typing import Literal

from detectrank.model.result import Result, Value

Returns = Literal["constant", "variable"]
Orientation = Literal["input", "output"]
Kernel = Literal["linear", "polynomial", "rbf", "sigmoid"]
Status = Literal["efficient", "weakly efficient", "inefficient"]
ReturnsToScale = Literal["increasing", "constant", "decreasing"]


class UnitColumn(Value, frozen=True):
    """An output where less is better has the role of an output, and is treated as an input."""

    name: str
    role: Literal["input", "output"]
    treated_as: Literal["input", "output"]


class NextTier(Value, frozen=True):
    """The least change in proportion that lifts a unit one tier: -0.1 cuts each input by 10%."""

    tier: int
    change: float
    targets: dict[str, float]
    peers: dict[str, float]


class Prediction(Value, frozen=True):
    """An SVM's guess at a new unit's tier, when there are `tiers` and the last holds the rest."""

    kernel: Kernel
    tiers: int
    tier: int


class Unit(Value, frozen=True):
    """Where a unit stands. Its `targets` are the sum of its `peers`, each times its weight."""

    name: str
    score: float
    tier: int
    status: Status
    peers: dict[str, float]
    values: dict[str, float]
    targets: dict[str, float]
    slacks: dict[str, float]
    next_tier: NextTier | None
    super_efficiency: float | Literal["infeasible"]
    constant_score: float
    variable_score: float
    scale_efficiency: float | None
    returns_to_scale: ReturnsToScale | None
    predictions: list[Prediction]


class Tier(Value, frozen=True):
    tier: int
    units: int
    lowest_score: float
    highest_score: float


class Classifier(Value, frozen=True):
    """One SVM, cross-validated. Lists run from tier 1; `confusion` has a row for each true tier."""

    kernel: Kernel
    tiers: int
    accuracy: float
    baseline: float
    folds: int
    precision: list[float | None]
    recall: list[float | None]
    confusion: list[list[int]]


class Efficiency(Result, frozen=True, kw_only=True, tag="efficiency"):
    """Units are in the order of their rows. New units take no part in any frontier."""

    returns: Returns
    orientation: Orientation
    columns: list[UnitColumn]
    units: list[Unit]
    tiers: list[Tier]
    max_tiers: int | None = None  # the tier that holds all the units that are left
    new: list[Unit]
    classifier: list[Classifier]
    score_as_feature: bool
    warnings: list[str]
