"""The doubt that is added where the truth of most cases is estimated from a few marked ones."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from detectrank.methods.inference.intervals import Z_CLEAR, Z_POWER
from detectrank.methods.metrics import Confusion
from detectrank.model.arrays import Floats
from detectrank.model.outcomes import EstimatedTruth

_DRAWS_AT_ONCE = 1 << 20
# People look after each batch of marks and stop at a clear verdict, which gives luck many tries.
# So a lead must be larger by this many times the spread that more marks would remove.
_LOOKING_AGAIN = 1.2
_FEWEST_MORE = 10


def with_errors(
    counts: Confusion, truth: EstimatedTruth, generator: np.random.Generator, replicates: int
) -> Confusion:
    """Return each column's counts, moved in each replicate by what the estimates may be off by."""
    cells = np.hstack([truth.flags, 1 - truth.flags]).astype(float)
    step = max(_DRAWS_AT_ONCE // len(cells), 1)
    sizes = [min(step, replicates - start) for start in range(0, replicates, step)]
    errors = np.vstack([truth.errors(generator, size) @ cells for size in sizes])
    flagged, passed = np.split(errors, 2, axis=1)
    moved = counts.tp + flagged, counts.fp - flagged, counts.fn + passed, counts.tn - passed
    return Confusion(*(each.clip(0) for each in moved))


class OnceMarked(NamedTuple):
    """A tool's counts if every case were marked: draws of them, where the `truth` is estimated."""

    counts: Confusion
    truth: EstimatedTruth | None


class Lead(NamedTuple):
    """One tool's lead over another, with draws of it that hold every kind of luck."""

    leader: int
    rival: int
    size: float
    draws: Floats


class MarkingDoubt(Struct, frozen=True):
    """Draws of the tools' scores, in the last axis, as they could be once every case is marked."""

    draws: Floats
    marked: int
    unmarked: int

    @classmethod
    def of(
        cls, tools: Sequence[OnceMarked], score: Callable[[Confusion], Floats]
    ) -> "MarkingDoubt | None":
        if (truth := next((each.truth for each in tools if each.truth), None)) is None:
            return None
        by_cell = zip(*(each.counts.cells for each in tools), strict=True)
        counts = Confusion(*(np.stack(np.broadcast_arrays(*cells), -1) for cells in by_cell))
        return cls(score(counts), truth.marked, truth.unmarked)

    def allows(self, lead: Lead) -> bool:
        """Tell whether a lead is large enough to be trusted by someone who stops at it."""
        return bool(min(lead.size, lead.draws.mean()) >= _least_clear(*self._variances(lead)))

    def marks_needed(self, lead: Lead) -> int:
        """Return how many more marks would show a true lead of this size, 4 times in 5.

        Where no number would, it is all that are left.
        """
        of_marks, of_cases = self._variances(lead)
        marked, unmarked = max(self.marked, 1), self.unmarked
        more = np.arange(min(max(marked // 4, _FEWEST_MORE), unmarked), unmarked + 1)
        left = of_marks * (1 - more / unmarked) * marked / (marked + more)
        needed = _least_clear(left, of_cases) + Z_POWER * np.sqrt(left)
        return int(more[needed <= lead.size].min(initial=unmarked))

    def _variances(self, lead: Lead) -> tuple[float, float]:
        """Return the part of a lead's variance that marks would remove, and the part that stays."""
        of_marks = float((self.draws[:, lead.leader] - self.draws[:, lead.rival]).var())
        return of_marks, max(float(lead.draws.var()) - of_marks, 0)


def _least_clear(of_marks: float | Floats, of_cases: float) -> Floats:
    """Return the least lead that is clear, given the two parts of its variance."""
    least: Floats = Z_CLEAR * np.sqrt(of_marks + of_cases) + _LOOKING_AGAIN * np.sqrt(of_marks)
    return least
