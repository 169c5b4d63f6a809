"""The cases of a key by where they are, and where in it a run's findings lie."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any

from msgspec import Struct

from detectrank.methods.matching.where.files import Files
from detectrank.methods.matching.where.numbered_tests import NumberedTests
from detectrank.methods.matching.where.packages import Packages
from detectrank.methods.matching.where.places import CasesAt, LineRule, Place, PlaceKind
from detectrank.methods.matching.where.resources import Resources
from detectrank.methods.matching.where.urls import Urls
from detectrank.model.scan import Case, Finding, Key, ToolRun

# A finding that names several kinds of place lies at the first.
PLACE_KINDS: tuple[type[PlaceKind], ...] = (Packages, Resources, Urls, Files)


class UnplacedCaseError(ValueError):
    """A case has no place of a kind that the policy matches by."""


@dataclass(frozen=True)
class Where:
    """A policy's choice of places. A case with none of them must be a numbered test."""

    kinds: tuple[type[PlaceKind], ...] = PLACE_KINDS
    lines: LineRule = field(default_factory=LineRule)
    either_end: bool = True  # if not, a flow's end counts only when its start is outside the key

    def with_tolerance(self, lines: int) -> "Where":
        if not any(kind.has_lines for kind in self.kinds):
            return self
        return replace(self, lines=replace(self.lines, tolerance=lines))


class Places(Struct, frozen=True):
    """The places of one run: by the field of a finding, then by what the report has in it."""

    by_field: dict[str, dict[Any, Place]]
    nowhere: Place

    def of(self, findings: Sequence[Finding]) -> list[Place]:
        places = [self.nowhere] * len(findings)
        for name, located in reversed(self.by_field.items()):
            if located:
                places = list(map(located.get, map(attrgetter(name), findings), places))
        return places

    def of_file(self, path: str | None) -> Place:
        return self.by_field["file"][path] if path else self.nowhere


class KeyIndex:
    """A key made ready for matching. It lists the cases, the unmarked rows, then other places."""

    def __init__(self, key: Key, where: Where) -> None:
        self.key, self.where = key, where
        rows = key.cases + key.unmarked
        self.cases = rows + key.other_places
        ids = {case.id: index for index, case in enumerate(rows)} if key.other_places else {}
        self._owners = {at: ids[place.id] for at, place in enumerate(key.other_places, len(rows))}
        members = defaultdict(list)
        for index, case in enumerate(self.cases):
            members[case.project].append(index)
        self.projects, self._members = list(members), members
        self._kinds = {project: self._indexed(project, some) for project, some in members.items()}
        self._url_places: dict[tuple[PlaceKind, frozenset[str]], dict[str, Place]] = {}

    def owner(self, index: int) -> int:
        """Return the case of which this is a place: nearly always, itself."""
        return self._owners.get(index, index)

    def cases_of(self, projects: Sequence[str | None]) -> list[Case]:
        return [self.cases[index] for project in projects for index in self._members[project]]

    def is_numbered(self, project: str | None) -> bool:
        return isinstance(self._kinds[project][0], NumberedTests)

    def places(self, projects: Sequence[str | None]) -> Iterator[tuple[str, CasesAt]]:
        """Yield the name of each place that has cases, and those cases."""
        for project in projects:
            for kind in self._kinds[project]:
                yield from kind.places.items()

    def find(self, project: str | None, shown: str) -> CasesAt | None:
        """Return the cases at a place as a result shows it."""
        for kind in reversed(self._kinds.get(project, ())):  # any path could be read as a URL
            if kind.places and (cases := kind.find(shown)):
                return cases
        return None

    def locate(self, run: ToolRun, projects: Sequence[str | None]) -> list[Places]:
        """Return where a run's findings are in each of these projects."""
        fields = {name for each in projects for kind in self._kinds[each] for name in kind.fields}
        written = {name: set(filter(None, map(attrgetter(name), run.findings))) for name in fields}
        written["file"].update(run.errors, [each.sink[0] for each in run.findings if each.sink])
        return [
            Places(
                {
                    name: self._located(kind, name, list(filter(None, written[name])), run)
                    for kind in self._kinds[project]
                    for name in kind.fields
                },
                Place(None, project),
            )
            for project in projects
        ]

    def _located(
        self, kind: PlaceKind, name: str, written: list[Any], run: ToolRun
    ) -> dict[Any, Place]:
        """Return the places of one field. Which host a URL means is settled for a whole report."""
        if name != "url" or not run.report_urls:
            return kind.locate(name, written)
        if (known := (kind, run.report_urls)) not in self._url_places:
            self._url_places[known] = kind.locate(name, run.report_urls)
        return {url: self._url_places[known][url] for url in written}

    def _indexed(self, project: str | None, members: list[int]) -> list[PlaceKind]:
        kinds, unplaced = self._by_kind(self.where.kinds, project, members)
        if unplaced:
            kinds, unplaced = self._by_kind([NumberedTests], project, unplaced)
        if unplaced:
            raise UnplacedCaseError(self.cases[unplaced[0]].id)
        return kinds

    def _by_kind(
        self, kinds: Sequence[type[PlaceKind]], project: str | None, members: list[int]
    ) -> tuple[list[PlaceKind], list[int]]:
        """Return these cases by each kind of place, and the cases that have none."""
        indexed, unplaced = [], set(members)
        cases = [self.cases[index] for index in members]
        for kind in kinds:
            named = defaultdict(list)
            for index, name in zip(members, map(kind.name_of, cases), strict=True):
                if name:
                    named[name].append(index)
            unplaced.difference_update(*named.values())
            places = {
                n: kind.cases_at(some, self.cases, self.where.lines) for n, some in named.items()
            }
            indexed.append(kind(project, places, self.key))
        return indexed, sorted(unplaced)


def merged(each_project: Sequence[Places]) -> Places:
    """Return the places of a run that covers several projects, each path where it has cases."""
    if len(each_project) == 1:
        return each_project[0]

    def best(places: list[Place]) -> Place:
        known = [place for place in places if place.cases]
        if len(known) == 1:
            return known[0]
        options = known or [each for place in places if place.ambiguous for each in place.options]
        return Place(places[0].shown, None, None, places[0].name, options, bool(options))

    located: dict[str, dict[Any, list[Place]]] = defaultdict(lambda: defaultdict(list))
    for each in each_project:
        for name, written in each.by_field.items():
            some = located[name]
            for one, place in written.items():
                some[one].append(place)
    by_field = {
        name: {one: best(places) for one, places in some.items()} for name, some in located.items()
    }
    return Places(by_field, Place(None))
