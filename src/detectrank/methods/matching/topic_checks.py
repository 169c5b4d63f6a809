"""What a user should know when a key is of packages, of places alone, or of categories."""

from collections.abc import Iterator, Sequence

from detectrank.methods.matching.advisories import names_of
from detectrank.methods.matching.categories import Categories
from detectrank.methods.matching.matcher import MatchedRuns
from detectrank.model.notes import Note, Problem
from detectrank.model.scan import NO_CATEGORY, Case, RuleEntry
from detectrank.model.scored import ScoredScan


def other_kind(matched: MatchedRuns, cases: Sequence[Case]) -> Problem | None:
    """Return the problem of a report on packages with a key of other things, or the reverse."""
    findings = [finding for run in matched.runs for finding in run.findings]
    if not findings or any(match.cases for match in matched.table.rows):
        return None
    if all(case.package for case in cases) and not any(each.package for each in findings):
        return Problem("key-without-packages", blocking=True)
    if all(f.package and not f.file for f in findings) and not any(c.package for c in cases):
        return Problem("packages-without-key", blocking=True)
    return None


def problems(matched: MatchedRuns, cases: Sequence[Case]) -> Iterator[Problem]:
    rule_map = matched.rule_map
    if number := matched.table.fates.get("other-version"):
        first = next(match for match in matched.table.rows if match.fate == "other-version")
        yield Problem("other-versions", {"findings": number, "theirs": first.location})
    if all(map(_needs_category, cases)) and _gives_categories(rule_map):
        for run in matched.runs[:1]:
            if run.findings and not Categories(run.tool, rule_map):
                yield Problem("no-rule-in-map", {"tool": run.tool or ""}, blocking=True)


def notes(
    cases: Sequence[Case], scans: Sequence[ScoredScan], rule_map: Sequence[RuleEntry]
) -> Iterator[Note]:
    own = {at: names_of(case.advisories) for at, case in enumerate(cases) if case.reported_aliases}
    for scan in scans if own else ():
        hits = [(at, match) for match in scan.table.rows for at in match.cases if at in own]
        direct = {at for at, match in hits if not match.accepted.isdisjoint(own[at])}
        if linked := len({at for at, _ in hits} - direct):
            yield Note("aliases-of-others", {"tool": scan.name, "cases": linked})
    unsorted = any(case.checks and case.category == NO_CATEGORY for case in cases)
    if unsorted and len(scans) > 1 and not _gives_categories(rule_map):
        yield Note("checks-not-mapped")
    if any(case.cwes or case.package or case.checks for case in cases):
        return
    if not _gives_categories(rule_map) and any(case.resource for case in cases):
        yield Note("by-place-without-map")
    elif not (_gives_categories(rule_map) and any(map(_needs_category, cases))):
        yield Note("by-place")


def _gives_categories(rule_map: Sequence[RuleEntry]) -> bool:
    return any(entry.category for entry in rule_map)


def _needs_category(case: Case) -> bool:
    return not (case.cwes or case.package or case.checks) and case.category != NO_CATEGORY
