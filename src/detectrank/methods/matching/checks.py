"""What stands in the way of a fair score: a scan that failed, is partial, or cannot be matched."""

from collections import Counter
from collections.abc import Iterator, Sequence

from detectrank.methods.matching import topic_checks
from detectrank.methods.matching.benchmark import agrees_by_chance, other_benchmark
from detectrank.methods.matching.doubts import unseen
from detectrank.methods.matching.matcher import MatchedRuns
from detectrank.methods.matching.moved import moved_findings
from detectrank.methods.matching.policies import Policy
from detectrank.methods.matching.where.index import KeyIndex
from detectrank.methods.matching.where.places import Place
from detectrank.model.locations import benchmark_test
from detectrank.model.notes import EMPTY_FILE, Problem
from detectrank.model.scan import NOT_LIVE, ToolRun

_ELSEWHERE = ("outside-key", "no-location", "ambiguous-path")


def did_not_run(runs: Sequence[ToolRun]) -> bool:
    """Tell whether a report is of a scan that failed and found nothing."""
    return all(
        not run.findings and (run.failed or (None in run.errors and not run.scanned))
        for run in runs
    )


def problems(matched: MatchedRuns, index: KeyIndex, policy: Policy) -> Iterator[Problem]:
    if matched.undecided:
        yield _ambiguity(matched.undecided)
    if moved := moved_findings(matched.table.rows, index, policy.what):
        yield Problem("key-out-of-date", {"findings": moved}, doubts=unseen(matched, index, moved))
    yield from _mismatches(matched, index, policy)
    yield from _gaps(matched, index)


def unread_places(matched: MatchedRuns) -> list[Place]:
    """Return the files that the scanner says that it could not read."""
    return [
        places.of_file(path)
        for run, places in zip(matched.runs, matched.places, strict=True)
        for path in filter(None, run.errors)
    ]


def _gaps(matched: MatchedRuns, index: KeyIndex) -> Iterator[Problem]:
    """Yield what the scanner says that it left out."""
    runs = matched.runs
    found = sum(len(run.findings) for run in runs)
    if any(run.format == "empty" for run in runs):
        yield Problem(EMPTY_FILE, doubts=unseen(matched, index, None))
    if any(run.failed for run in runs):
        yield Problem("unfinished", incomplete=True)
    if errors := sum(run.errors.count(None) for run in runs):
        yield Problem("scanner-errors", {"errors": errors}, incomplete=True)
    unread = {place.shown: place.cases for place in unread_places(matched)}
    if in_key := sorted(name or "" for name, cases in unread.items() if cases):
        if not found and len(in_key) >= len(list(index.places(matched.projects))):
            yield Problem("nothing-read", {"files": in_key}, blocking=True, incomplete=True)
        else:
            yield Problem("unread-in-key", {"files": in_key}, incomplete=True)
    elif unread:
        yield Problem("unread-outside-key", {"files": len(unread)}, incomplete=not found)
    pages = [run for run in runs if run.total is not None]
    here, total = sum(len(run.findings) for run in pages), sum({run.total or 0 for run in pages})
    if here < total:
        values, doubts = {"here": here, "total": total}, unseen(matched, index, total - here)
        yield Problem("missing-pages", values, incomplete=True, doubts=doubts)


def _mismatches(matched: MatchedRuns, index: KeyIndex, policy: Policy) -> Iterator[Problem]:
    """Yield the signs that a low score would come from the report's form and not from the tool."""
    matches = matched.table.rows
    cases = index.cases_of(matched.projects)
    if other := topic_checks.other_kind(matched, cases):
        yield other
        return
    yield from topic_checks.problems(matched, index, cases)
    if all(map(index.is_numbered, matched.projects)):
        tests = {benchmark_test(case.id) or case.id: case for case in cases}
        if sign := other_benchmark(matched.runs, matches, tests):
            yield Problem("other-benchmark", {"sign": sign}, blocking=True)
            return
        if agrees_by_chance(matches, tests):
            yield Problem("agrees-by-chance")
    fates = Counter(matched.table.fates)
    live = fates.total() - sum(fates[fate] for fate in NOT_LIVE)
    usable = live - fates["no-cwe"] - fates["filtered"]
    unmapped = {m.rule or "" for m in matches if m.fate == "no-cwe"} if fates["no-cwe"] else set()
    without_cwe = {"findings": fates["no-cwe"], "rules": sorted(unmapped)}
    if live and not usable and fates["filtered"]:
        yield Problem("all-filtered", {"policy": policy.name}, blocking=True)
    elif live and not usable:
        yield Problem("all-without-cwe", without_cwe, blocking=True)
    elif usable and usable == sum(fates[fate] for fate in _ELSEWHERE):
        values = {
            "theirs": next(match.location for match in matches if match.fate in _ELSEWHERE),
            "ours": str(
                cases[0].package
                or cases[0].file
                or cases[0].url
                or cases[0].resource
                or cases[0].id
            ),
            "some_without_cwe": bool(unmapped),
        }
        yield Problem("all-outside-key", values, blocking=True)
    elif usable and not (fates["caught"] or fates["false-alarm"] or fates["unmarked"]):
        yield Problem("no-match")
    if usable and unmapped:
        yield Problem("some-without-cwe", without_cwe)


def _ambiguity(undecided: set[Place]) -> Problem:
    first = min(undecided, key=lambda place: (not place.ambiguous, place.shown or ""))
    options = [(option.project, option.shown) for option in first.options]
    values = {"path": first.shown, "more": len(undecided) - 1, "options": options}
    if first.ambiguous:
        cases = first.options[0].cases
        code = cases.if_ambiguous if cases else "ambiguous-path"
        return Problem(code, values, blocking=True, incomplete=True)
    return Problem("namesake-path", values)
