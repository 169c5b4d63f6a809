"""Places that are a file and a range of lines."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence

from detectrank.methods.matching.where.paths import KeyFiles
from detectrank.methods.matching.where.places import (
    CasesAt,
    Fit,
    Labels,
    LineRule,
    Place,
    PlaceKind,
)
from detectrank.methods.matching.where.resources import ByResource
from detectrank.model.matches import Match
from detectrank.model.scan import Case, Finding, Key


def lines_apart(case: Case, line: int | None) -> int:
    """Return how far a line is from a case's range."""
    if case.line is None or line is None:
        return 0
    return case.line - line if line < case.line else max(0, line - (case.end_line or case.line))


class CasesInFile(CasesAt):
    __slots__ = ("_cuts", "_lineless", "_lines", "_resources", "_stretches")

    def __init__(self, members: list[int], cases: Sequence[Case], lines: LineRule) -> None:
        super().__init__(members, cases, lines)
        edges = defaultdict(list)
        lineless = []
        for index in members:
            if (case := cases[index]).line is None:
                if not case.resource:  # which is somewhere in the file, and not all of it
                    lineless.append(index)
            else:
                edges[case.line - lines.tolerance].append(index)
                edges[max(case.end_line or 0, case.line) + lines.tolerance + 1].append(index)
        self._lines = lines
        named = [index for index in members if cases[index].resource]
        self._resources = ByResource(named, cases) if named else None
        self._lineless = tuple(lineless if lines.needs_line else members)
        # The lines are cut wherever a case starts or ends, and each stretch lists its cases.
        self._cuts = sorted(edges)
        self._stretches = [tuple(lineless)]
        in_reach = set(lineless)
        for cut in self._cuts:
            in_reach.symmetric_difference_update(edges[cut])
            self._stretches.append(tuple(sorted(in_reach)))

    def on_line(self, line: int | None) -> Sequence[int]:
        return self._lineless if line is None else self._stretches[bisect(self._cuts, line)]

    def near(self, match: Match) -> Sequence[int]:
        if not self._resources:
            return super().near(match)
        return sorted({*self.on_line(match.line), *self._resources.of(match.resource or "")})

    def near_lists(self, match: Match) -> Sequence[Sequence[int]]:
        if not self._resources:
            return (super().near(match),)
        return self.on_line(match.line), self._resources.of(match.resource or "")

    def fit(
        self, finding: Finding, line: int | None, accepted: frozenset[Hashable], labels: Labels
    ) -> Fit:
        named = self._resources.of(finding.resource) if finding.resource and self._resources else ()
        if named and (own := self._of_resource(named, line, accepted, labels)):
            return "other-cwe", own
        if finding.resource and self._resources and self._resources.tells_apart(finding.resource):
            return "other-cwe", ()  # its lines are those of the resource's other instances too
        if line is None:
            in_reach = self._lineless
        else:
            if finding.end_line and self._lines.ranges and not finding.sink:
                line = self._line_at_case(finding, accepted, labels) or line
            in_reach = self._stretches[bisect(self._cuts, line)]
        if not in_reach:
            return "other-cwe" if named else "other-line", ()
        if len(in_reach) == 1:
            return "other-cwe", () if accepted.isdisjoint(labels[in_reach[0]]) else in_reach
        fitting = self._with_label(in_reach, accepted, labels)
        return "other-cwe", tuple(self._nearest(fitting, line) if len(fitting) > 1 else fitting)

    def distance(self, case: Case, line: int | None) -> int | None:
        lacks_line = self._lines.needs_line and case.line and not line
        return None if lacks_line else lines_apart(case, line)

    def _line_at_case(
        self, finding: Finding, accepted: frozenset[Hashable], labels: Labels
    ) -> int | None:
        """Return the line of a finding's range nearest to a case, unless it spans several."""
        first, last = finding.start_line or finding.line or 0, finding.end_line or 0
        if last <= first:
            return None
        nearest: tuple[int, int] | None = None  # the distance, and the line
        covered = set()
        for stretch in range(bisect(self._cuts, first), bisect(self._cuts, last) + 1):
            for index in self._with_label(self._stretches[stretch], accepted, labels):
                case = self._cases[index]
                if case.line is None:
                    continue
                line = min(max(case.line, first), last)
                here = lines_apart(case, line), line
                nearest = min(nearest or here, here)
                if not here[0]:
                    covered.add((case.line, case.end_line or case.line))
            if len(covered) > 1:
                return None
        return nearest[1] if nearest else None

    def _of_resource(
        self, named: Sequence[int], line: int | None, accepted: frozenset[Hashable], labels: Labels
    ) -> tuple[int, ...]:
        """Return a resource's cases that a finding fits. Of several alike, its line decides."""
        alike = defaultdict(list)
        for index in self._with_label(named, accepted, labels):
            alike[tuple(labels[index])].append(index)
        return tuple(
            sorted(index for some in alike.values() for index in self._nearest(some, line))
        )

    def _nearest(self, fitting: list[int], line: int | None) -> list[int]:
        """Keep the tolerance from letting a finding on one case flag its neighbour too."""
        if not self._lines.nearest_only:
            return fitting
        apart = {index: lines_apart(self._cases[index], line) for index in fitting}
        least = min((apart[i] for i in fitting if self._cases[i].line is not None), default=0)
        return [index for index in fitting if apart[index] <= least]


class Files(PlaceKind):
    fields = ("file",)
    cases_at = CasesInFile
    has_lines = True

    def __init__(self, project: str | None, places: Mapping[str, CasesAt], key: Key) -> None:
        super().__init__(project, places, key)
        self._files = KeyFiles(places.keys(), project, key.by_file_name)

    @staticmethod
    def name_of(case: Case) -> str | None:
        return case.file

    def find(self, shown: str) -> CasesAt | None:
        return self.places.get(shown)

    def locate(self, field: str, written: Collection[str]) -> dict[str, Place]:
        found = self._files.resolve(written)
        in_key = {file: self._place(file) for file in found.files.values()}
        located = {}
        for path, shown in found.shown.items():
            if path in found.files:
                located[path] = in_key[shown]
            else:
                like = found.ambiguous.get(path) or found.namesakes.get(path, [])
                options = [self._place(file) for file in like]
                located[path] = Place(
                    shown,
                    self.project,
                    None,
                    (self.project, shown),
                    options,
                    path in found.ambiguous,
                )
        return located

    def _place(self, file: str) -> Place:
        return Place(file, self.project, self.places[file], (self.project, file))
