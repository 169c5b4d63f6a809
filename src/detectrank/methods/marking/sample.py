"""A draft's rows as a stratified sample. A stratum is the rows that one set of tools raised."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log

import numpy as np

from detectrank import limits
from detectrank.model.arrays import Bools, Floats, Ints
from detectrank.model.scan import Case
from detectrank.model.triage import AND

_BY_CHANCE = 0.001  # how often random marks may be taken for marks made in order


@dataclass(frozen=True)
class DraftSample:
    """Each row's case, its mark if it has one, and the tools that raised it."""

    cases: Sequence[Case]
    is_marked: Bools
    found_by: Sequence[str]  # empty for a row that was added from elsewhere
    part: Sequence[int] | None = None  # which file each row is in, where they are marked apart

    @cached_property
    def is_true(self) -> Bools:
        return np.where(self.is_marked, [case.vulnerable for case in self.cases], False)

    @cached_property
    def is_drafted(self) -> Bools:
        return np.array(self.found_by, dtype=bool)

    @cached_property
    def stratum(self) -> Ints:
        stratum = self._tool_sets[1]
        return stratum if self.part is None else crossed(stratum, np.array(self.part))

    @cached_property
    def weakness(self) -> Ints:
        return np.array([case.cwes[0] if case.cwes else 0 for case in self.cases], dtype=np.int64)

    @cached_property
    def parts(self) -> list[Ints]:
        """Each row's category and project, as numbers, if the rows have more than one."""
        names = [case.category for case in self.cases], [case.project or "" for case in self.cases]
        return [np.unique(each, return_inverse=True)[1] for each in names if len(set(each)) > 1]

    @cached_property
    def raised(self) -> Bools:
        """Whether each tool, in a column, raised each row."""
        sets, numbers = self._tool_sets
        tools = sorted({tool for some in sets for tool in some})
        limits.TOOLS.check(len(tools))
        return np.array([[tool in some for tool in tools] for some in sets], dtype=bool)[numbers]

    @cached_property
    def is_sampled(self) -> Bools:
        """Which marks can speak for unmarked rows.

        Someone who works down the table, or through one weakness, leaves runs of marks that are
        far too long for chance. Those rows are unlike the rest, and stand only for themselves.
        """
        shares = np.bincount(self.stratum, self.is_marked) / np.bincount(self.stratum)
        surprise = -np.log(np.where(self.is_marked, shares[self.stratum], 1))
        places = [(c.project or "", c.file or c.url or "", c.line or 0, c.id) for c in self.cases]
        place = np.argsort(sorted(range(len(places)), key=places.__getitem__))
        sampled = self.is_marked.copy()
        for first in ((), (self.weakness,), (self.stratum,), (self.weakness, self.stratum)):
            order = np.lexsort((place, *first))
            sampled[order[_in_long_run(self.is_marked[order], surprise[order])]] = False
        sampled[self.is_marked & (surprise == 0)] = True  # its whole stratum is marked
        return sampled

    @cached_property
    def _tool_sets(self) -> tuple[list[tuple[str, ...]], Ints]:
        tools = {
            text: tuple(sorted({name.strip() for name in text.split(AND)} - {""}))
            for text in set(self.found_by)
        }
        sets = sorted(set(tools.values()))
        numbers: dict[Hashable, int] = {some: number for number, some in enumerate(sets)}
        return sets, np.array([numbers[tools[text]] for text in self.found_by], dtype=np.int64)


def crossed(first: Ints, second: Ints) -> Ints:
    """Return numbers from 0 for the pairs of these numbers that occur."""
    return np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]


def _in_long_run(is_marked: Bools, surprise: Floats) -> Bools:
    """Tell which rows lie in a run of marks whose chance, by each mark's surprise, is too small."""
    run = np.cumsum(~is_marked)
    in_long: Bools = is_marked & (np.bincount(run, surprise)[run] > log(len(run) / _BY_CHANCE))
    return in_long
