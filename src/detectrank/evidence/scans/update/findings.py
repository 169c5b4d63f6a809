"""Reports merged into a key: findings credit the rows that they match, and add the others."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

from msgspec import structs

from detectrank.errors import listed
from detectrank.evidence.scans.draft import DraftedReport, drafted_reports, findings_to_mark
from detectrank.evidence.scans.reports import Report, with_project
from detectrank.evidence.scans.update.rows import KeyRows
from detectrank.methods.matching import checks
from detectrank.methods.matching.advisories import with_reported_aliases
from detectrank.methods.matching.matcher import Matcher
from detectrank.methods.matching.policies import POLICIES
from detectrank.methods.matching.pooling import PlacedFinding, merge
from detectrank.methods.matching.projects import ProjectFinder
from detectrank.methods.matching.same_flaw import same_flaw
from detectrank.methods.matching.url_pooling import is_same_route
from detectrank.methods.matching.where.files import lines_apart
from detectrank.methods.matching.where.index import KeyIndex
from detectrank.model.draft import DraftRow
from detectrank.model.key_sheet import CHANGED
from detectrank.model.notes import Note, Problem
from detectrank.model.scan import Key, RuleEntry
from detectrank.model.triage import AND, entry
from detectrank.progress import track
from detectrank.readers.cwes import cwes_in
from detectrank.readers.keys.read import placed

_POLICY = POLICIES["related"]
OUT_OF_DATE = "key-out-of-date"
_BEAR_ON_A_KEY = ("ambiguous-path", "ambiguous-host", OUT_OF_DATE, "missing-pages")


@dataclass
class Merged:
    """Rows by their positions."""

    added: list[int] = field(default_factory=list)
    widened: set[int] = field(default_factory=set)
    decisions: dict[int, set[str]] = field(default_factory=lambda: defaultdict(set))
    notes: list[Note] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


class FindingsMerger:
    """Matches as `compare` does, so that a finding gets a new row just when it has none there."""

    def __init__(
        self, rows: KeyRows, rules: list[RuleEntry], without_dismissed: bool, tolerance: int
    ) -> None:
        self._rows, self._rules, self._tolerance = rows, rules, tolerance
        self._without_dismissed = without_dismissed
        self._in_use = rows.in_use()
        self._key = Key("", placed([rows.cases[row] for row in self._in_use], None, None))
        self._index = KeyIndex(self._key, _POLICY.where)
        self._projects = list(dict.fromkeys(case.project for case in rows.cases))
        self._flagged: dict[tuple[str, str | None], set[int]] = defaultdict(set)
        self.merged = Merged()

    def drafted(self, reports: Sequence[Report]) -> list[DraftedReport]:
        """Return the reports, each with its project and with the key's names for its paths."""
        files, urls = defaultdict(set), defaultdict(set)
        for case in self._key.cases:
            if case.file:
                files[case.project].add(case.file)
            if case.url:
                urls[case.project].add((case.url, case.parameter))
        return drafted_reports(list(map(self._with_project, reports)), files, urls)

    def add(self, reports: Sequence[DraftedReport]) -> None:
        runs = (run for each in reports for run in each.report.runs)
        if (key := with_reported_aliases(self._key, runs, ())) is not self._key:
            self._key, self._index = key, KeyIndex(key, _POLICY.where)
        unmatched = [self._credit(each) for each in track(reports, "Matching findings")]
        findings, notes = findings_to_mark(unmatched, self._rules, self._without_dismissed)
        self.merged.notes += notes
        self._look_for_moves([each for each in findings if isinstance(each, PlacedFinding)])
        near = self._index
        if self._tolerance:
            near = KeyIndex(self._key, _POLICY.where.with_tolerance(self._tolerance))
        for drafted in self._as_the_key_has_them(merge(findings, self._tolerance)):
            if (row := self._row_of_same_flaw(drafted, near)) is None:
                self.merged.added.append(row := self._rows.add(drafted))
            else:
                self._widen(row, drafted)
            if drafted.triage:
                self.merged.decisions[row].update(drafted.triage.split(AND))

    def flagged(self) -> set[int]:
        """Return the rows that were in the key and that the reports flag."""
        matched = {self._in_use[at] for some in self._flagged.values() for at in some}
        return matched | self.merged.widened

    def dropped(self, some: Iterable[int]) -> list[int]:
        """Return those of some rows that a tool raised before, and that its new report lacks."""
        flagged = {scan: {self._in_use[at] for at in own} for scan, own in self._flagged.items()}
        rows = self._rows
        return [
            row
            for row in set(some) - self.merged.widened
            if any(
                (scan := (tool, rows.cases[row].project)) in flagged and row not in flagged[scan]
                for tool in rows.items(row, "found_by")
            )
        ]

    @cached_property
    def _is_by_place(self) -> bool:
        return any(not (c.cwes or c.package or c.resource or c.checks) for c in self._key.cases)

    def _as_the_key_has_them(self, drafted: list[DraftRow]) -> list[DraftRow]:
        """Return new rows. A key that matches by place alone goes on doing so."""
        return [structs.replace(row, cwe="") for row in drafted] if self._is_by_place else drafted

    def _with_project(self, report: Report) -> Report:
        if self._projects == [None]:
            return report
        report = with_project(report)
        if report.projects[0] or not self._projects:
            return report
        projects = self._projects
        if len(projects) > 1:
            projects = ProjectFinder(self._index).of(report.runs, report.source.label)
        if len(projects) != 1:
            remedy = f"Write TOOL@PROJECT=PATH, with one of {listed(self._projects)} or a new one"
            raise report.source.error("its paths do not show which one project it is for", remedy)
        return replace(report, projects=projects)

    def _credit(self, drafted: DraftedReport) -> DraftedReport:
        """Name a tool in the rows that it flags, and return its report with the other findings."""
        tool, report = drafted.tool, drafted.report
        if report.projects[0] not in self._index.projects:
            return drafted
        matcher = Matcher(self._index, _POLICY, self._rules, self._without_dismissed)
        matched = matcher.add(report.runs, report.projects)
        self.merged.problems += [
            replace(each, file=report.source.label)
            for each in checks.problems(matched, self._index, _POLICY)
            if each.code in _BEAR_ON_A_KEY
        ]
        flagged = self._flagged[tool, report.projects[0]]
        flagged.update(*(match.cases for match in matched.table.rows))
        matches, runs = iter(matched.table.rows), []
        for run in report.runs:
            others = []
            for finding, match in zip(run.findings, matches, strict=False):
                for case in match.cases:
                    self._name_finder(case, tool, match.rule or "")
                    if finding.triage:
                        self.merged.decisions[self._in_use[case]].add(entry(tool, finding.triage))
                if not match.cases:
                    others.append(finding)
            runs.append(replace(run, findings=others))
        return drafted._replace(report=replace(report, runs=runs))

    def _name_finder(self, at: int, tool: str, rule: str) -> None:
        """Add a tool to a row. The ids of checks and advisories have columns of their own."""
        case, row = self._key.cases[at], self._in_use[at]
        self._rows.name_finder(row, tool, "" if case.checks or case.package else rule)
        if case.checks:
            self._rows.include(row, "check", [rule])

    def _look_for_moves(self, new: Sequence[PlacedFinding]) -> None:
        """Count the new findings whose tool has left a row of their CWE in the same file."""
        arrived = Counter(
            (f.tool, f.project or None, f.file, f.cwes[:1]) for f in set(new) if f.line
        )
        moved = 0
        for (tool, project), flagged in self._flagged.items() if arrived else ():
            for at, case in enumerate(self._key.cases):
                if at not in flagged and case.project == project and case.line:
                    places = ((tool, project, case.file or "", (cwe,)) for cwe in case.cwes)
                    place = next((each for each in places if arrived[each]), None)
                    if place and self._was_raised_by(tool, self._in_use[at]):
                        arrived[place] -= 1
                        moved += 1
        if moved and not any(each.code == OUT_OF_DATE for each in self.merged.problems):
            self.merged.problems.append(Problem(OUT_OF_DATE, {"findings": moved}))

    def _was_raised_by(self, tool: str, row: int) -> bool:
        return self._rows.statuses[row] != CHANGED and tool in self._rows.items(row, "found_by")

    def _row_of_same_flaw(self, drafted: DraftRow, near: KeyIndex) -> int | None:
        """Return the nearest row that a draft would have merged these findings into."""
        if not (cwes := frozenset().union(*map(same_flaw, cwes_in(drafted.cwe)))):
            return None
        alike = [
            at
            for at in self._in_reach(drafted, near)
            if not cwes.isdisjoint((case := near.cases[at]).cwes)
            and (bool(case.line), case.parameter) == (bool(drafted.line), drafted.parameter)
            and (not drafted.url or is_same_route(case.url or "", drafted.url, drafted.parameter))
        ]
        if not alike:
            return None
        return self._in_use[min(alike, key=lambda at: lines_apart(near.cases[at], drafted.line))]

    @staticmethod
    def _in_reach(drafted: DraftRow, near: KeyIndex) -> Iterator[int]:
        if (place := drafted.file or drafted.url) and (here := near.find(drafted.project, place)):
            yield from here.on_line(drafted.line)
            yield from here.on_line(drafted.end_line) if drafted.end_line else ()

    def _widen(self, row: int, drafted: DraftRow) -> None:
        rows, case = self._rows, self._rows.cases[row]
        rows.accept(row, cwes_in(drafted.cwe))
        if case.line and drafted.line:
            first = min(case.line, drafted.line)
            last = max(case.end_line or case.line, drafted.end_line or drafted.line)
            rows.move(row, case.file, first, last if last > first else case.end_line)
        for tool, rule in product(drafted.found_by.split(AND), drafted.rules.split(AND)):
            rows.name_finder(row, tool, rule)
        self.merged.widened.add(row)
