"""People's decisions on findings, as the marks of a key's rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from msgspec import structs

from detectrank.evidence.scans.draft import DraftedReport, triaged_findings
from detectrank.evidence.scans.reports import Report
from detectrank.evidence.scans.update.rows import KeyRows
from detectrank.methods.matching.pooling import PlacedFinding, merge
from detectrank.model.key_sheet import CHANGED, FIXED, OUT_OF_USE, RETIRED, UNMAPPED
from detectrank.model.scan import Finding, RuleEntry
from detectrank.model.triage import AND, marks_in


@dataclass
class Triaged:
    """Rows by their positions."""

    marked: list[int] = field(default_factory=list)
    set_aside: list[int] = field(default_factory=list)
    conflicts: list[int] = field(default_factory=list)


def apply_decisions(rows: KeyRows, decisions: Mapping[int, set[str]]) -> Triaged:
    """Record the decisions in their rows, and mark those on which nobody disagrees."""
    done = Triaged()
    for row, entries in sorted(decisions.items()):
        are_new = not entries.issubset(rows.items(row, "triage"))
        rows.include(row, "triage", entries)
        mark, implied = rows.marks[row], marks_in(rows.cell(row, "triage"))
        if len(implied.union(() if mark is None else [mark])) > 1:
            if are_new or mark is None:  # a mark that was made in sight of them has settled it
                done.conflicts.append(row)
        # A decision on code that has changed since is as stale as the row's own mark.
        elif are_new and mark is None and rows.statuses[row] != CHANGED:
            (done.marked if implied else done.set_aside).append(row)
            if implied:
                rows.mark(row, implied.pop())
    return done


def with_fixed_as_live(report: Report) -> Report:
    return _with_findings(
        report,
        lambda findings: [_as_live(each) if each.triage == "fixed" else each for each in findings],
    )


def add_uncounted(
    rows: KeyRows, reports: Sequence[DraftedReport], rules: list[RuleEntry]
) -> list[int]:
    """Keep the decisions that no scan can be held to, in rows that do not count.

    A closed finding's line is that of code that is gone, so it is never taken for a row in use.
    """

    def closed(findings: list[Finding]) -> list[Finding]:
        return [_as_live(each) for each in findings if each.status == "absent"]

    gone = [each._replace(report=_with_findings(each.report, closed)) for each in reports]
    unmapped = [
        each
        for each in triaged_findings(reports, rules)
        if isinstance(each, PlacedFinding) and not each.cwes
    ]
    told_by = "rules", "triage", "package", "version", "advisory", "resource", "check"
    kept = {
        (case.project, case.file or case.url, case.line, *(rows.cell(row, c) for c in told_by))
        for row, case in enumerate(rows.cases)
        if rows.statuses[row] in OUT_OF_USE
    }
    added = []
    for findings, status in ((triaged_findings(gone, rules), RETIRED), (unmapped, UNMAPPED)):
        for drafted in merge(findings, 0):
            place = drafted.project, drafted.file or drafted.url, drafted.line
            if (*place, *(getattr(drafted, column) or "" for column in told_by)) not in kept:
                added.append(row := rows.add(drafted))
                rows.include(row, "triage", drafted.triage.split(AND))
                rows.set_status(row, FIXED if status == RETIRED and drafted.vulnerable else status)
                if drafted.vulnerable is not None:
                    rows.mark(row, drafted.vulnerable)
    return added


def _as_live(finding: Finding) -> Finding:
    return structs.replace(finding, status=None)


def _with_findings(report: Report, change: Callable[[list[Finding]], list[Finding]]) -> Report:
    return replace(report, runs=[replace(r, findings=change(r.findings)) for r in report.runs])
