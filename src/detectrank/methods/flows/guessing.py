"""Whether a tool is shown to beat guessing, where a few attacks hold all the attack flows.

A test that estimates its variance from those few cannot show it even for a tool that catches half
of them and raises no false alarm. The many benign groups tell far better what guessing looks like.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from detectrank.methods.flows.cases import FlowCases
from detectrank.methods.inference.guessing import p_guessing
from detectrank.model.arrays import Bools
from detectrank.model.outcomes import OutcomeCounts

_MANY_ATTACKS = 30  # of equal size, from which on they can tell their own variance
_DRAWS = 10_000
_LARGEST = 100  # attacks that are drawn anew; the rest keep their rates, which errs towards doubt


def p_guessing_flows(cases: FlowCases, columns: Sequence[Bools], outcomes: OutcomeCounts) -> float:
    """Return how often guessing would look as good as the best of some settings.

    It must beat both one who guesses for each flow and one who guesses for each group. The second
    gives each attack the flagged share of a group that is drawn at random, attack or benign.
    """
    weight = cases.weights.weight_sum
    sizes, attack_flows = (
        np.bincount(cases.group, each) for each in (weight, weight * cases.attack)
    )
    is_mixed = ((attack_flows > 0) & (attack_flows < sizes)).any()  # as the user's groups may be
    if is_mixed or not outcomes.knows_tn or cases.independent[0] >= _MANY_ATTACKS:
        return p_guessing(outcomes)
    largest = (-attack_flows).argsort(kind="stable")[:_LARGEST]
    largest = largest[attack_flows[largest] > 0]
    drawn = np.random.default_rng(0).integers(len(sizes), size=(_DRAWS, len(largest)))
    least = 1.0
    for column, flags in enumerate(columns):
        shares = np.bincount(cases.group, weight * flags) / sizes
        caught = shares[largest] @ attack_flows[largest]
        as_good = np.count_nonzero(shares[drawn] @ attack_flows[largest] >= caught - 1e-9)
        by_flow = p_guessing(replace(outcomes, flags=outcomes.flags[:, [column]], groups=None))
        least = min(least, max((as_good + 1) / (_DRAWS + 1), by_flow))
    return min(least * len(columns), 1.0)
