"""Figures that follow from a finished rating. They need no solver."""

from collections import Counter
from collections.abc import Iterable
from math import floor, inf
from statistics import fmean

from detectrank.model.efficiency import Classifier, Efficiency, Unit, UnitColumn
from detectrank.model.efficiency_notes import LessIsBetter, NoOutput, TooFewUnits

_UNITS_PER_COLUMN = 3
BANDS = 10  # of scores below 1, each as wide as the others


def ranked(units: Iterable[Unit]) -> list[Unit]:
    """Return the units by tier, and within a tier by super-efficiency."""

    def key(unit: Unit) -> tuple[int, float, str]:
        score = unit.super_efficiency
        return unit.tier, -(inf if score == "infeasible" else score), unit.name

    return sorted(units, key=key)


def peer_counts(units: Iterable[Unit]) -> Counter[str]:
    """Return how many of the units that are not efficient have each peer."""
    return Counter(peer for unit in units if unit.status != "efficient" for peer in unit.peers)


def score_bands(units: Iterable[Unit]) -> dict[float, int]:
    """Return the number of units from each band's lower end, from 1 down to the lowest score."""
    # A score of 0.8 may come from the solver as 0.7999999999.
    bands = Counter(floor(round(unit.score * BANDS, 6)) for unit in units)
    return {band / BANDS: bands[band] for band in range(BANDS, min(bands) - 1, -1)}


def mean_accuracies(classifiers: Iterable[Classifier]) -> dict[str, tuple[float, float]]:
    """Return each kernel's accuracy and baseline, as means over the numbers of tiers."""
    by_kernel: dict[str, list[Classifier]] = {}
    for each in classifiers:
        by_kernel.setdefault(each.kernel, []).append(each)
    return {
        kernel: (fmean(each.accuracy for each in own), fmean(each.baseline for each in own))
        for kernel, own in by_kernel.items()
    }


def relative_change(unit: Unit, column: str) -> float:
    """Return the change to a target as a share of today's figure. A rise from 0 counts as 1."""
    value, target = unit.values[column], unit.targets[column]
    return target / value - 1 if value else float(target > 0)


def frontier_corners(result: Efficiency) -> list[tuple[float, float]]:
    """Return the frontier of one input and one output, as far as it has units or targets."""
    spent, achieved = (column.name for column in result.columns)
    if result.returns == "constant":
        return [(0, 0), max((unit.targets[spent], unit.targets[achieved]) for unit in result.units)]
    efficient = (unit for unit in result.units if unit.status == "efficient")
    corners = sorted((unit.values[spent], unit.values[achieved]) for unit in efficient)
    most_spent = max(unit.values[spent] for unit in result.units + result.new)
    return [*corners, (most_spent, corners[-1][1])]


def treatments(columns: Iterable[UnitColumn]) -> list[LessIsBetter]:
    return [LessIsBetter(column.name) for column in columns if column.role != column.treated_as]


def diagnose(units: list[Unit], columns: list[UnitColumn]) -> list[TooFewUnits | NoOutput]:
    """Return what makes a rating doubtful.

    The number of units needed is the rule of thumb of Cooper, Seiford and Tone (2007).
    """
    found: list[TooFewUnits | NoOutput] = []
    inputs = sum(column.treated_as == "input" for column in columns)
    needed = max(inputs * (len(columns) - inputs), _UNITS_PER_COLUMN * len(columns))
    if len(units) < needed:
        found.append(TooFewUnits(columns=len(columns), units=len(units), needed=needed))
    if names := [unit.name for unit in units if not unit.score]:
        found.append(NoOutput(names))
    return found
