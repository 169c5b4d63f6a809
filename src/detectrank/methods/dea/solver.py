"""HiGHS: how it is set up, and what each status that it returns leads to."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import highspy
import numpy as np

from detectrank.errors import InputError

TOLERANCE = 1e-9
_OPTIONS = {
    "output_flag": False,
    "presolve": "off",
    "solver": "simplex",
    "simplex_dual_edge_weight_strategy": 0,  # Dantzig's rule, which needs no setting up
    "simplex_iteration_limit": 200_000,
    "small_matrix_value": 1e-12,
    "large_matrix_value": np.inf,
}
# The first of each is fastest, as the programs come scaled. Figures that are many orders of
# magnitude apart, or equal to all but their last digits, can need the others.
_TOLERANCES = TOLERANCE, 1e-7, 1e-6
_SCALINGS = 0, 2  # none, equilibration
_METHODS = 1, 4  # dual, primal simplex


class Unsolved(InputError):
    def __init__(self, status: str) -> None:
        cause = f"the solver could not finish a linear program (its status is '{status}')"
        super().__init__(cause, "Check the most extreme figures, or round them to fewer digits")


def new_model() -> Any:
    """Return an empty model. It is untyped, as highspy's stubs lack some of its methods."""
    highs = highspy.Highs()  # type: ignore[no-untyped-call]
    _set(highs, _OPTIONS | _attempt(TOLERANCE, _SCALINGS[0], _METHODS[0]))
    return highs


def solve(highs: highspy.Highs, strictly: bool = False) -> None:
    """Bring a model that has an optimum to it, from its last basis if that works.

    `strictly` rules out the looser tolerances.
    """
    if _is_solved(highs):
        return
    tolerances = [TOLERANCE] if strictly else _TOLERANCES
    for settings in product(tolerances, _SCALINGS, _METHODS):
        accepted(highs.clearSolver())
        _set(highs, _attempt(*settings))
        if _is_solved(highs):
            return
    raise Unsolved(highs.modelStatusToString(highs.getModelStatus()))


def accepted(status: highspy.HighsStatus) -> None:
    """Check a call's status. A warning says that entries too small to matter were dropped."""
    if status == highspy.HighsStatus.kError:
        raise Unsolved("Model error")


def _attempt(tolerance: float, scaling: int, method: int) -> dict[str, float]:
    return {
        "primal_feasibility_tolerance": tolerance,
        "dual_feasibility_tolerance": tolerance,
        "simplex_scale_strategy": scaling,
        "simplex_strategy": method,
    }


def _is_solved(highs: highspy.Highs) -> bool:
    highs.run()
    return highs.getModelStatus() == highspy.HighsModelStatus.kOptimal


def _set(highs: highspy.Highs, options: Mapping[str, Any]) -> None:
    for name, value in options.items():
        accepted(highs.setOptionValue(name, value))
