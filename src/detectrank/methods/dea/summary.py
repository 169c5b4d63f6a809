"""Figures that follow from a finished rating. They need no solver."""

from collections import Counter
from collections.abc import Iterable
from math import inf

from detectrank.model.efficiency import Efficiency, Unit, UnitColumn
from detectrank.model.efficiency_notes import LessIsBetter, NoOutput, TooFewUnits

_UNITS_PER_COLUMN = 3


def ranked(units: Iterable[Unit]) -> list[Unit]:
    """Return the units by tier, and within a tier by super-efficiency."""

    def key(unit: Unit) -> tuple[int, float, str]:
        score = unit.super_efficiency
        return unit.tier, -(inf if score == "infeasible" else score), unit.name

    return sorted(units, key=key)


def peer_counts(units: Iterable[Unit]) -> Counter[str]:
    """Return how many of the units that are not efficient have each peer."""
    return Counter(peer for unit in units if unit.status != "efficient" for peer in unit.peers)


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
