"""Cases counted by their outcomes, which is all that resampling needs of them."""

from dataclasses import dataclass
from typing import Any

from detectrank.model.arrays import Bools, Floats, Ints

# A stray is a false alarm on no listed case: where it is not raised, no true negative is earned.
ATTACK, BENIGN, STRAY = range(3)


@dataclass(frozen=True)
class OutcomeCounts:
    """One row for all the cases of one kind that the same columns flag.

    A column is a tool at a setting. The two sums are those of `SampleWeights`.
    """

    kind: Ints
    flags: Bools
    weight_sum: Floats
    squared_weight_sum: Floats
    subset: Ints | None = None  # which category and project the row's cases are in
    groups: Any = None  # a sparse matrix of each group's weight in each row, if cases are grouped
    group_total: int = 0  # how many groups there are, before very many are merged
    knows_fp: bool = True
    knows_tn: bool = True
    place: Ints | None = None  # where one tool's scores put each row, from the most suspicious
