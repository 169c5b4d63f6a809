"""The match table: what became of each finding of one tool."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct

from detectrank.model.result import Value
from detectrank.model.scan import FATE_ORDER, LedgerEntry

Grade = tuple[str | None, str | None]  # severity and confidence
# A finding flags cases, is a false alarm outside them, awaits a person's mark, or is left out.
CountsAs = Literal["flag", "stray", "unjudged", "nothing"]
COUNTED = frozenset({"flag", "stray"})


class Match(Value, frozen=True, gc=False):
    """One row of the table. A case is given by its index: the marked cases, then the unmarked."""

    run: int  # which of the tool's runs
    rule: str | None
    grade: Grade
    cases: tuple[int, ...]
    fate: str
    counts_as: CountsAs
    candidates: tuple[int, ...]  # the cases that it would flag if there were no other finding
    cwes: tuple[int, ...]
    project: str | None
    location: str | None
    line: int | None
    parameter: str | None
    case_ids: tuple[str, ...]
    # Where a draft would list it: a name that is the same in every tool's report, and a line.
    draft_place: Hashable
    draft_line: int | None
    accepted: frozenset[Hashable] = frozenset()  # the labels of the cases that it can flag
    topic: str | None = None  # its advisory, category or check, where that matters and no CWE
    resource: str | None = None


class MatchTable(Struct, frozen=True, dict=True):
    """A tool's findings, in the order of its reports."""

    rows: Sequence[Match]

    @classmethod
    def joined(cls, tables: Sequence["MatchTable"]) -> "MatchTable":
        return tables[0] if len(tables) == 1 else cls([row for t in tables for row in t.rows])

    def counted(self) -> list[Match]:
        """Return the rows that flag a case or are false alarms outside the cases."""
        return [row for row in self.rows if row.counts_as in COUNTED]

    @cached_property
    def ledger(self) -> list[LedgerEntry]:
        """The rows as a result saves them."""
        return [
            LedgerEntry(
                m.fate, m.rule, m.cwes, m.location, m.line, m.case_ids, m.parameter, m.project
            )
            for m in self.rows
        ]

    @cached_property
    def fates(self) -> dict[str, int]:
        counts = Counter([row.fate for row in self.rows])
        return {fate: counts[fate] for fate in FATE_ORDER if counts[fate]}

    @cached_property
    def unjudged_by_rule(self) -> dict[str, int]:
        """The rules with unjudged findings, those with the most first."""
        rules = [row.rule or "" for row in self.rows if row.counts_as == "unjudged"]
        return dict(Counter(rules).most_common())
