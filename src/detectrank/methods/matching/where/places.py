"""What every kind of place has in common."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from msgspec import Struct

from detectrank.model.matches import Match
from detectrank.model.scan import Case, Finding, Key


@dataclass(frozen=True)
class LineRule:
    """How lines are compared, in places that have them."""

    tolerance: int = 0
    nearest_only: bool = True  # where the tolerance reaches several cases
    needs_line: bool = True  # a finding without one fits only a case without one
    ranges: bool = True  # a finding's whole range counts, unless it spans several cases


Labels = Sequence[Collection[Hashable]]  # what each case of the key is about
Fit = tuple[str, tuple[int, ...]]  # a finding's fate if it fits no case, and the cases that it fits
MOST_COMPARED = 32  # with more cases at one spot than this, a finding is not compared with each


class _ByLabel:
    def __init__(self, some: Sequence[int], labels: Labels) -> None:
        self._cases: dict[Hashable, list[int]] = defaultdict(list)
        for index in some:
            for label in labels[index]:
                self._cases[label].append(index)
        self._labels = frozenset(self._cases)

    def accepted(self, labels: frozenset[Hashable]) -> list[int]:
        return sorted({index for label in self._labels & labels for index in self._cases[label]})


class CasesAt:
    """The cases at one place, by their index in the key. A subclass tells parts of it apart."""

    __slots__ = ("_by_label", "_cases", "members")

    if_ambiguous: ClassVar[str] = "ambiguous-path"  # the problem of a finding that may be here

    def __init__(self, members: list[int], cases: Sequence[Case], lines: LineRule) -> None:
        self.members, self._cases = members, cases
        self._by_label: dict[int, _ByLabel] | None = None

    def on_line(self, line: int | None) -> Sequence[int]:
        """Return the cases within reach of a finding on this line."""
        return self.members

    def near(self, match: Match) -> Sequence[int]:
        """Return the cases that a finding may have narrowly missed."""
        return self.members if match.line is None else self.on_line(match.line)

    def near_lists(self, match: Match) -> Sequence[Sequence[int]]:
        """Return the cases of `near` as lists that all findings share, and so at no cost."""
        return (self.members,)

    def fit(
        self, finding: Finding, line: int | None, accepted: frozenset[Hashable], labels: Labels
    ) -> Fit:
        """Return the cases here that a finding means, of those with a label that it accepts."""
        return "other-cwe", tuple(self._with_label(self.members, accepted, labels))

    def _with_label(
        self, some: Sequence[int], accepted: frozenset[Hashable], labels: Labels
    ) -> list[int]:
        """Return those that a finding accepts, of one of the lists of cases that are kept here."""
        if len(some) <= MOST_COMPARED:
            return [index for index in some if not accepted.isdisjoint(labels[index])]
        known = self._by_label = self._by_label or {}
        if id(some) not in known:
            known[id(some)] = _ByLabel(some, labels)
        return known[id(some)].accepted(accepted)

    def distance(self, case: Case, line: int | None) -> int | None:
        """Return a finding's lines from a case, or None if it needs a line and has none."""
        return 0


class Place(Struct, frozen=True, eq=False):
    """A path or URL of a report, as a result may show it, and the key's cases there."""

    shown: str | None
    project: str | None = None
    cases: CasesAt | None = None
    name: Hashable = None  # the same in every tool's report, and another in each project
    options: Sequence["Place"] = ()  # the places of the key that it resembles
    ambiguous: bool = False  # it may be one of those; if not, the report's other paths rule it out


class PlaceKind(ABC):
    """One project's cases by one kind of place."""

    fields: ClassVar[tuple[str, ...]]  # those of a finding that name such a place, best first
    cases_at: ClassVar[type[CasesAt]] = CasesAt
    has_lines: ClassVar[bool] = False

    def __init__(self, project: str | None, places: Mapping[str, CasesAt], key: Key) -> None:
        self.project, self.places = project, places

    @staticmethod
    @abstractmethod
    def name_of(case: Case) -> str | None:
        """Return the name of a case's place, if it has one of this kind."""

    @abstractmethod
    def find(self, shown: str) -> CasesAt | None:
        """Return the cases at a place as a result shows it."""

    @abstractmethod
    def locate(self, field: str, written: Collection[Any]) -> dict[Any, Place]:
        """Return the place for each value that one run's findings have in a field."""
