"""Tools used together: a case is flagged when at least so many of them flag it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from math import comb

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from detectrank.methods.counting import count
from detectrank.methods.inference.bootstrap import ResamplingPlan
from detectrank.methods.inference.crossfit import Folds, folds_of, split
from detectrank.methods.metrics import Confusion
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.outcomes import ATTACK, STRAY, OutcomeCounts

_MOST_WORK = 10**8  # ensembles times outcome counts
_MOST_ENSEMBLES = 5000
_REPEATS = 3
_CELLS_AT_ONCE = 1 << 21


class Ensemble(Struct, frozen=True):
    members: tuple[int, ...]
    needed: int


def quorums(outcomes: OutcomeCounts, size: int) -> range:
    """Return the numbers of votes that can be judged.

    Nobody knows whether two tools' stray false alarms coincide, so with strays only "any" can.
    """
    return range(1, 2 if (outcomes.kind == STRAY).any() else size + 1)


def count_ensembles(
    outcomes: OutcomeCounts, ensembles: Sequence[Ensemble], weight_sum: Floats | None = None
) -> Confusion:
    """Return the counts of ensembles of one size."""
    by_tool = np.ascontiguousarray(outcomes.flags.T)
    members = np.array([ensemble.members for ensemble in ensembles])
    needed = np.array([[ensemble.needed] for ensemble in ensembles], dtype=np.uint8)
    step = max(1, _CELLS_AT_ONCE // len(outcomes.weight_sum))
    batches = []
    for start in range(0, len(ensembles), step):
        batch = slice(start, start + step)
        flags = _votes_reach(by_tool[members[batch]], needed[batch])
        amounts = _joint_amounts(outcomes, members[batch], needed[batch], flags)
        batches.append(count(replace(outcomes, flags=flags.T, amounts=amounts), weight_sum))
    return Confusion.joined(batches)


def _joint_amounts(
    outcomes: OutcomeCounts, members: Ints, needed: NDArray[np.uint8], flags: Bools | Floats
) -> Floats | None:
    """Return ensembles' timeliness, which is that of the deciding vote, and their false alarms.

    In a stretch that an ensemble flags, it takes `needed` of its members' alarms to make one.
    """
    if outcomes.amounts is None:
        return None
    own = outcomes.amounts.T[members]
    deciding = np.sort(own, 1)[np.arange(len(own)), -needed[:, 0].astype(int)]
    amounts: Floats = np.where(outcomes.kind == ATTACK, deciding, own.sum(1) / needed * flags).T
    return amounts


def _votes_reach(flags: Bools | Floats, needed: NDArray[np.uint8]) -> Bools | Floats:
    """Tell, for each ensemble and row, whether enough members flag it; or how likely that is."""
    if flags.dtype == bool:
        reached: Bools = flags.view(np.uint8).sum(1, dtype=np.uint8) >= needed
        return reached
    too_few = np.arange(needed.max())[:, None, None] < needed
    chance: Floats = 1 - (_chance_of_votes(flags.swapaxes(0, 1), len(too_few)) * too_few).sum(0)
    return chance


def _chance_of_votes(flags: Bools | Floats, fewer_than: int) -> Floats:
    """Return the chance of 0, 1, 2... votes from one run each of the tools in the first axis."""
    chances = np.zeros((fewer_than, *flags.shape[1:]))
    chances[0] = 1
    for flagged in flags:
        moved = chances * flagged
        chances -= moved
        chances[1:] += moved[:-1]
    return chances


def fold_ensembles(
    outcomes: OutcomeCounts, tools: Sequence[int], size: int, plan: ResamplingPlan
) -> tuple[list[Ensemble], Folds]:
    """Return every ensemble of a size, with folds for choosing among them."""
    needs = quorums(outcomes, size)
    ensembles = [
        Ensemble(members, needed) for members in combinations(tools, size) for needed in needs
    ]
    held_out = count_ensembles(outcomes, ensembles, split(outcomes, plan, _REPEATS))
    return ensembles, folds_of(held_out.map(lambda cells: cells[0].sum(0)), held_out)


def most_tools(outcomes: OutcomeCounts) -> int:
    """Return among how many tools every triple can be tried in reasonable time."""
    most_ensembles = min(_MOST_ENSEMBLES, _MOST_WORK // len(outcomes.weight_sum))
    return max(
        tools for tools in range(4, 30) if tools == 4 or 3 * comb(tools, 3) <= most_ensembles
    )


def overlap(outcomes: OutcomeCounts) -> tuple[Floats, Floats, float]:
    """Return the attacks that each pair both catch, that each alone catches, and that all miss."""
    rows = outcomes.kind == ATTACK
    flags, weight_sum = outcomes.flags[rows].astype(float), outcomes.weight_sum[rows]
    both = (flags.T * weight_sum) @ flags
    np.fill_diagonal(both, weight_sum @ flags)
    # What all the tools before one miss, and all those after it.
    before, after = (
        np.cumulative_prod(1 - each, axis=1, include_initial=True)
        for each in (flags, flags[:, ::-1])
    )
    alone = weight_sum @ (flags * before[:, :-1] * after[:, -2::-1])
    return both, alone, float(weight_sum @ before[:, -1])
