"""The textbook programs in exact fractions, for small tables of positive figures."""

from fractions import Fraction

import numpy as np


def least(rows, limits, costs):
    """Return the least `costs @ x` with `rows @ x == limits` and x ≥ 0; None if there is no x."""
    height, width = rows.shape
    rows = np.column_stack([rows, limits]) * np.where(limits < 0, -1, 1)[:, None]
    table = np.column_stack([rows[:, :-1], np.eye(height, dtype=int), rows[:, -1]]) * Fraction(1)
    basis = np.arange(width, width + height)

    def pivot(row, column):
        scaled = table[row] / table[row, column]
        table[:] -= np.outer(table[:, column], scaled)
        table[row], basis[row] = scaled, column

    def descend(costs):
        while len(better := np.flatnonzero(costs[:width] < costs[basis] @ table[:, :width])):
            column = table[:, better[0]]
            steps = [(table[r, -1] / column[r], basis[r], r) for r in np.flatnonzero(column > 0)]
            pivot(min(steps)[2], better[0])
        return costs[basis] @ table[:, -1]

    if descend(np.repeat([0, 1], [width, height]).astype(object)):
        return None
    for row in np.flatnonzero(basis >= width):
        pivot(row, np.flatnonzero(table[row])[0])
    return descend(np.append(costs, np.zeros(height, int)))


def score_and_slack(unit, table, model):
    """Return a unit's score, and its slacks summed as shares. Figures are whole numbers."""
    is_input = np.arange(len(unit)) < model.inputs
    signs, convex = np.where(is_input, 1, -1), int(model.variable)
    points = np.column_stack([table * signs, np.ones((len(table), convex), int)]).astype(object)
    rows = np.hstack([points.T, np.eye(points.shape[1], len(unit), dtype=int)])
    own = np.append(unit * signs, np.ones(convex, int)).astype(object)
    radial = own * np.append(is_input == model.by_input, np.zeros(convex, bool))
    costs = np.append(np.zeros(rows.shape[1], object), 1 if model.by_input else -1)
    if not (factor := least(np.column_stack([rows, -radial]), own - radial, costs)):
        return np.inf, 0.0
    target = own + (abs(factor) - 1) * radial
    costs = np.append(np.zeros(len(table), int), -1 / abs(target[: len(unit)]))
    return float(factor if model.by_input else -1 / factor), float(-least(rows, target, costs))
