"""What a user should know when a key is of packages, of places alone, or of categories."""

from collections.abc import Iterator, Sequence

from detectrank.methods.matching import doubts
from detectrank.methods.matching.advisories import names_of
from detectrank.methods.matching.categories import Categories
from detectrank.methods.matching.matcher import MatchedRuns
from detectrank.methods.matching.where.index import KeyIndex
from detectrank.model.notes import BY_PLACE, Note, Problem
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


def problems(matched: MatchedRuns, index: KeyIndex, cases: Sequence[Case]) -> Iterator[Problem]:
    if all(case.cwes for case in cases):
        return
    rule_map = matched.rule_map
    yield from doubts.flags_by_place(matched, index)
    if any(case.package for case in cases):
        yield from doubts.unknown_versions(matched, index)
        yield from doubts.unlinked_advisories(matched, index)
    if number := matched.table.fates.get("other-version"):
        yield from doubts.altered_versions(matched, index)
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
    if any(case.cwes or case.package or case.checks for case in cases):
        return
    is_said = any(problem.code == BY_PLACE for scan in scans for problem in scan.problems)
    if not (is_said or (_gives_categories(rule_map) and any(map(_needs_category, cases)))):
        yield Note("by-place")


def _gives_categories(rule_map: Sequence[RuleEntry]) -> bool:
    return any(entry.category for entry in rule_map)


def _needs_category(case: Case) -> bool:
    return not (case.cwes or case.package or case.checks) and case.category != NO_CATEGORY
