"""What a finding must report to match a case. `weaknesses` answers with CWEs, `topics` without."""

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import ClassVar, NamedTuple, Protocol

from detectrank.model.matches import Match
from detectrank.model.scan import Case, Finding, RuleEntry, ToolRun


class Subject(NamedTuple):
    """What a finding is taken to report."""

    cwes: tuple[int, ...]
    accepted: frozenset[Hashable]  # it fits a case that has any of these labels
    fate: str | None = None  # where it can fit no case, wherever it lies
    can_be_stray: bool = True  # whether a complete key makes it a false alarm, if it fits no case
    topic: str | None = None  # the advisory, category or check that tells it from others there
    misfit: str = "other-cwe"  # its fate at cases that are about something else


class What(Protocol):
    fields: ClassVar[tuple[str, ...]]  # findings that agree in these have the same subjects

    def labels(self, case: Case) -> Collection[Hashable]:
        """Return what a case is about."""

    def subjects(
        self, run: ToolRun, rule_map: Sequence[RuleEntry]
    ) -> Callable[[Finding, str | None], list[Subject]]:
        """Return what gives a finding's subjects, each of which is a row of the match table.

        Its second argument is the status for which the finding is left out, if there is one.
        """

    def accepted_by(self, match: Match) -> frozenset[Hashable]:
        """Return the labels that a finding fits, whichever tool made it."""

    def mismatch(self, match: Match, case: Case) -> str | None:
        """Return the reason that a finding is not about what a case is, if it is not."""
