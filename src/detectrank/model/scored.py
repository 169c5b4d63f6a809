"""Scanners scored against a key."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from detectrank.model.arrays import Bools, Floats
from detectrank.model.matches import MatchTable
from detectrank.model.notes import Note, Problem
from detectrank.model.result import Input
from detectrank.model.scan import Case, KeySummary, LedgerEntry


class RunOutcome(NamedTuple):
    flagged: set[int]  # cases, by their index in the key
    strays: Counter[str | None]  # false alarms that belong to no case, by project


class ScanRun(Struct, frozen=True):
    """One of several runs of a scanner, on the projects of one report."""

    name: str
    projects: tuple[str | None, ...]
    table: MatchTable


@dataclass(frozen=True)
class ScanSetting:
    """What a scanner flags when it keeps only findings of some severity or confidence."""

    name: str
    share: Bools | Floats  # for each of `ScoredScans.rows`: its flag, or its share of the runs
    strays: Mapping[str | None, float]  # false alarms on no case by project: the mean of the runs
    by_run: Sequence[RunOutcome]
    # Finding these takes as long as matching does, and only a drafted key needs them.
    find_unjudged: Callable[[], frozenset[Hashable]]

    @cached_property
    def unjudged(self) -> frozenset[Hashable]:
        """The rows that a person could still mark. Tools share one where a draft merges theirs."""
        return self.find_unjudged()

    @property
    def stray_alarms(self) -> float:
        return sum(self.strays.values())

    @cached_property
    def flagged(self) -> Bools:
        """The cases that any run flags."""
        return self.share > 0


@dataclass(frozen=True, kw_only=True)
class ScoredScan:
    """One scanner against the key. The first setting keeps all findings."""

    name: str
    version: str | None
    table: MatchTable
    runs: Sequence[ScanRun] = ()  # where there are several; `table` has the rows of them all
    settings: list[ScanSetting]
    unread: list[str]  # the cases in files that it could not read
    problems: list[Problem]

    @property
    def each_run(self) -> Sequence[ScanRun]:
        """Its runs, or the whole table as the only one."""
        return self.runs or [ScanRun("", (), self.table)]

    @property
    def incomplete(self) -> bool:
        return any(problem.incomplete for problem in self.problems)

    @property
    def ledger(self) -> list[LedgerEntry]:
        return self.table.ledger

    @property
    def findings(self) -> dict[str, int]:
        """The total, and the number with each fate."""
        return {"total": len(self.table.rows), **self.table.fates}

    @property
    def unjudged_by_rule(self) -> dict[str, int]:
        return self.table.unjudged_by_rule

    @property
    def unjudged(self) -> int:
        """The live findings that match no marked case and are not counted as false alarms."""
        return sum(self.unjudged_by_rule.values())


@dataclass(frozen=True, kw_only=True)
class ScoredScans:
    """Several scanners against one key."""

    key: KeySummary
    cases: list[Case]
    scans: list[ScoredScan]
    inputs: list[Input]
    groups: list[str] | None  # one per row, where a group column was asked for
    notes: list[Note]
    unmarked: Sequence[Case] = ()  # only where they are estimated
    found_by: Sequence[str] = ()  # one per row of a draft

    @cached_property
    def rows(self) -> list[Case]:
        """The cases, and then any rows whose truth is estimated."""
        return [*self.cases, *self.unmarked]
