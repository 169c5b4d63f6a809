"""HiGHS: how it is set up, and what each status that it returns leads to."""

from typing import Any, NamedTuple

import highspy
import numpy as np

from detectrank.errors import InputError
from detectrank.model.arrays import Floats, Ints

_TOLERANCE = 1e-9
_OPTIONS: dict[str, float | str] = {
    "output_flag": False,
    "presolve": "off",
    "solver": "simplex",
    "simplex_strategy": 1,  # dual
    "simplex_scale_strategy": 0,  # none, as the programs come scaled
    "simplex_dual_edge_weight_strategy": 0,  # Dantzig's rule, which needs no setting up
    "simplex_iteration_limit": 200_000,
    "primal_feasibility_tolerance": _TOLERANCE,
    "dual_feasibility_tolerance": _TOLERANCE,
    "small_matrix_value": 1e-12,
    "large_matrix_value": np.inf,
}


class Optimum(NamedTuple):
    values: Floats  # of the columns
    duals: Floats  # of the rows
    basic: Ints  # columns, and for the slack of row r, -1 - r


class Unsolved(InputError):
    def __init__(self, status: str) -> None:
        cause = f"the solver could not finish a linear program (its status is '{status}')"
        super().__init__(cause, "Check the most extreme figures, or round them to fewer digits")


def new_model() -> Any:
    """Return an empty model. It is untyped, as highspy's stubs lack some of its methods."""
    highs = highspy.Highs()  # type: ignore[no-untyped-call]
    for name, value in _OPTIONS.items():
        accepted(highs.setOptionValue(name, value))
    return highs


def solve(highs: Any) -> Optimum:
    """Return the optimum of a model, starting from its last basis."""
    highs.run()
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        raise Unsolved(highs.modelStatusToString(highs.getModelStatus()))
    solution, (status, basic) = highs.getSolution(), highs.getBasicVariables()
    accepted(status)
    return Optimum(np.array(solution.col_value), np.array(solution.row_dual), basic)


def accepted(status: highspy.HighsStatus) -> None:
    """Check a call's status. A warning says that entries too small to matter were dropped."""
    if status == highspy.HighsStatus.kError:
        raise Unsolved("Model error")
