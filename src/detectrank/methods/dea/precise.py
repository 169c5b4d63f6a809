"""One small program in 150 digits, for near ties that the 16 digits of HiGHS cannot tell apart."""

from decimal import Decimal, localcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from detectrank.methods.dea.solver import Optimum, Unsolved
from detectrank.model.arrays import Floats, Ints

_DIGITS = 150
_ZERO = Decimal("1e-70")
_PENALTY = 1e50  # the cost of an artificial variable
_ROUNDING = 2e-15  # the share by which scaling may have moved a row
_LEAST_EASING = 1e-50
_MOST_PIVOTS = 10_000


def solve_precisely(highs: Any, matrix: Floats) -> Optimum:
    """Return the optimum of a HiGHS model of one program, by the tableau simplex method.

    Its rows are upper bounds or equations. Its columns are free, at least 0, or fixed at 0.
    `matrix` has its entries, of which HiGHS drops the smallest.
    """
    model = highs.getLp()
    rows = np.arange(len(matrix))
    is_bound = np.isinf(model.row_lower_)
    # Each row is eased by its own amount, which also keeps the pivots from going in a circle.
    easing = (np.abs(model.row_upper_) * _ROUNDING + _LEAST_EASING) * np.sqrt(rows + 2)
    limits = model.row_upper_ + is_bound * easing

    rising, falling = (np.flatnonzero(each) for each in (model.col_upper_, model.col_lower_))
    columns = np.append(rising, falling)
    signs = np.repeat([1, -1], [len(rising), len(falling)])
    slacks, turned = np.eye(len(rows)), np.where(limits < 0, -1, 1)
    table = np.column_stack(
        [matrix[:, columns] * signs, slacks, slacks * turned, model.row_upper_, limits]
    )
    costs = np.concatenate(
        [
            np.take(model.col_cost_, columns) * signs,
            np.where(is_bound, 0, _PENALTY),
            np.full(len(rows), _PENALTY),
        ]
    )
    basis = len(columns) + rows + len(rows) * (limits < 0)
    (levels, eased), reduced_costs = _simplex(table * turned[:, None], costs, basis)
    if eased[costs[basis] == _PENALTY].any():
        raise Unsolved("Infeasible")
    if levels.min() < -_ROUNDING:  # the basis holds only with the easing
        levels = eased

    values, is_column = np.zeros(matrix.shape[1]), basis < len(columns)
    values[columns[basis[is_column]]] = levels[is_column] * signs[basis[is_column]]
    of_slacks = len(columns) + rows
    duals = [Decimal(costs[each]) - reduced_costs[each] for each in of_slacks]
    return Optimum(values, np.array(duals, float), np.r_[columns, -1 - rows, -1 - rows][basis])


def _simplex(table: Floats, costs: Floats, basis: Ints) -> tuple[Floats, NDArray[Any]]:
    """Move `basis` to the optimum for the limits in the table's last column.

    Return its levels for each of the last two columns, and the reduced costs.
    """
    with localcontext(prec=_DIGITS):
        to_decimals: Any = np.frompyfunc(Decimal, 1, 1)
        cells, reduced = to_decimals(table), to_decimals(costs)
        reduced -= reduced[basis] @ cells[:, :-2]
        for _ in range(_MOST_PIVOTS):
            if reduced[column := reduced.argmin()] > -_ZERO:
                return cells[:, -2:].T.astype(float), reduced
            if not len(rows := np.flatnonzero(cells[:, column] > _ZERO)):
                raise Unsolved("Unbounded")
            row = rows[(cells[rows, -1] / cells[rows, column]).argmin()]
            pivot = cells[row] / cells[row, column]
            cells -= np.outer(cells[:, column], pivot)
            reduced -= reduced[column] * pivot[:-2]
            cells[row], basis[row] = pivot, column
    raise Unsolved("Iteration limit reached")
