"""Cases counted by their outcomes, which is all that resampling needs of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import NDArray

from detectrank.model.arrays import Floats, Ints

# A stray is a false alarm on no listed case: where it is not raised, no true negative is earned.
KINDS = ATTACK, BENIGN, STRAY = range(3)


@dataclass(frozen=True)
class RunNoise:
    """How the mean counts of a tool that ran several times could have come out otherwise."""

    columns: list[int]  # the tool's
    # For each run, for caught and false alarms, and for each column: its share of the mean's error.
    errors: Floats
    degrees_of_freedom: int


@dataclass(frozen=True, kw_only=True)
class EstimatedTruth:
    """How far off counts may be, where most cases are only estimated to be attacks or benign."""

    flags: NDArray[Any]  # for each stratum and column
    # From a random generator and a number of draws: each stratum's attacks less their estimate.
    errors: Callable[[Any, int], Floats]
    marks: Floats  # for each row but the strays: on how many marked cases its weight rests
    marked: int
    unmarked: int


@dataclass(frozen=True)
class OutcomeCounts:
    """One row for all the cases of one kind that the same columns flag.

    A column is a tool at a setting. The two sums are those of `SampleWeights`. Where a tool
    ran several times, its flags are the shares of its runs that flag those cases.
    """

    kind: Ints
    flags: NDArray[Any]  # booleans, or shares
    weight_sum: Floats
    squared_weight_sum: Floats
    subset: Ints | None = None  # which category and project the row's cases are in
    groups: Any = None  # a sparse matrix of each group's weight in each row, if cases are grouped
    group_total: int = 0  # how many groups there are, before very many are merged
    knows_fp: bool = True
    knows_tn: bool = True
    place: Ints | None = None  # where one tool's scores put each row, from the most suspicious
    run_noise: Sequence[RunNoise] = ()
    # Against incidents, for each row and column and per unit of weight: an incident's timeliness,
    # or a stretch's false alarms.
    amounts: Floats | None = None
    estimated: EstimatedTruth | None = None
    has_bursts: bool = False  # a few of the groups may hold most of the alarms

    def only(self, columns: list[int] | slice) -> "OutcomeCounts":
        amounts = None if self.amounts is None else self.amounts[:, columns]
        return replace(self, flags=self.flags[:, columns], amounts=amounts)

    @property
    def is_in_group(self) -> NDArray[Any]:
        """Which rows belong to groups. False alarms on no case may belong to none."""
        in_group: NDArray[Any] = self.groups.sum(0) > 0
        return in_group
