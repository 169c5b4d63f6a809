"""What stands in the way of a fair score: a scan that failed, is partial, or cannot be matched."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from detectrank.errors import listed, quoted
from detectrank.methods.matching.benchmark import agrees_by_chance, other_benchmark
from detectrank.methods.matching.moved import FileOutcome, Unmatched, moved_findings
from detectrank.methods.matching.places import KeyIndex, Place, Places
from detectrank.model.locations import benchmark_test
from detectrank.model.scan import NOT_LIVE, LedgerEntry, ToolRun

_ELSEWHERE = ("outside-key", "no-location", "ambiguous-path")


class Problem(NamedTuple):
    cause: str
    remedy: str = ""  # one with a remedy stops the work, unless the user accepts it
    incomplete: bool = False


def did_not_run(runs: Sequence[ToolRun]) -> bool:
    """Tell whether a report is of a scan that failed and found nothing."""
    return all(not run.findings and (run.failed or None in run.errors) for run in runs)


def gaps(runs: Sequence[ToolRun], places: Sequence[Places], sites: int) -> Iterator[Problem]:
    """Yield what the scanner says that it left out. `sites` is how many places the key has."""
    found = sum(len(run.findings) for run in runs)
    if any(run.failed for run in runs):
        yield Problem("the scanner says that it did not finish", incomplete=True)
    if general := sum(run.errors.count(None) for run in runs):
        yield Problem(f"the scanner reported {counted(general, 'error')}", incomplete=True)
    unread = {
        each.files[path].shown: each.files[path].site
        for run, each in zip(runs, places, strict=True)
        for path in filter(None, run.errors)
    }
    if in_key := sorted(name or "" for name, site in unread.items() if site):
        cause = f"the scanner could not fully read {counted(len(in_key), 'file')} of the key"
        if not found and len(in_key) >= sites:
            yield Problem(f"the scan did not run: {cause}", "Fix that and scan again", True)
        else:
            yield Problem(f"{cause} ({listed(in_key, 2)})", incomplete=True)
    elif unread:
        cause = f"the scanner could not fully read {counted(len(unread), 'file')} outside the key"
        yield Problem(cause, incomplete=not found)
    pages = [run for run in runs if run.total is not None]
    here, total = sum(len(run.findings) for run in pages), sum({run.total or 0 for run in pages})
    if here < total:
        cause = f"the report holds {here:,} of {total:,} findings; give every page the same NAME="
        yield Problem(cause, incomplete=True)


def mismatches(
    runs: Sequence[ToolRun],
    ledger: Sequence[LedgerEntry],
    fates: Counter[str],
    index: KeyIndex,
    projects: Sequence[str | None],
) -> Iterator[Problem]:
    """Yield the signs that a low score would come from the report's form and not from the tool."""
    cases = [case for case in index.cases if case.project in projects]
    if index.numbered.issuperset(projects):
        tests = {benchmark_test(case.id) or case.id: case for case in cases}
        if cause := other_benchmark(runs, ledger, tests):
            yield Problem(f"the report is of another benchmark: {cause}", "Use its own key")
            return
        if agrees_by_chance(ledger, tests):
            yield Problem(
                "its CWEs agree with the key's no more than chance would have it; check that "
                "the key is for the version of the benchmark that was scanned"
            )
    live = fates.total() - sum(fates[fate] for fate in NOT_LIVE)
    judged = live - fates["no-cwe"] - fates["filtered"]
    if live and not judged and fates["filtered"]:
        cause = f"the {index.policy.name} policy leaves out every finding that has a CWE"
        yield Problem(cause, "Use --match related, or name the rules in a --rule-map")
    elif live and not judged:
        cause = f"none of its {counted(live, 'finding')} has a CWE (rules {_rules(ledger)})"
        yield Problem(cause, "Give --rule-map a table with the columns rule and cwe")
    elif judged and judged == sum(fates[fate] for fate in _ELSEWHERE):
        first = next(entry for entry in ledger if entry.fate in _ELSEWHERE)
        theirs = quoted(first.location) if first.location else "no location"
        ours = quoted(cases[0].file or cases[0].url or cases[0].id)
        which = "finding with a CWE" if fates["no-cwe"] else "finding"
        cause = f"no {which} lies in a file or URL of the key (it has {theirs}; the key has {ours})"
        yield Problem(cause, "Check that the report and the key are of the same code")
    elif judged and not (fates["caught"] or fates["false-alarm"] or fates["unmarked"]):
        yield Problem("no finding matches a case; detectrank explain shows the near misses")
    if judged and fates["no-cwe"]:
        yield Problem(
            f"{counted(fates['no-cwe'], 'finding')} with no CWE cannot match a case "
            f"(rules {_rules(ledger)}); --rule-map can give them one"
        )


def out_of_date(ledger: Sequence[LedgerEntry], index: KeyIndex) -> Iterator[Problem]:
    """Yield the sign that the code has changed since the key was written."""
    unmatched = defaultdict(list)
    accepted = cache(index.policy.accepted)
    for entry in ledger:
        if entry.fate == "other-line" and entry.line:
            unmatched[entry.project, entry.location or ""].append(
                Unmatched(entry.line, accepted(entry.cwes))
            )
    flagged = {case for entry in ledger for case in entry.cases} if unmatched else set()
    files = []
    for file, findings in unmatched.items():
        cases = [index.cases[at] for at in index.sites[file].members]
        unflagged = [case for case in cases if case.id not in flagged]
        files.append(FileOutcome(findings, unflagged, [c for c in cases if c.id in flagged]))
    if moved := moved_findings(files):
        yield Problem(f"the key looks out of date: {moved:,} findings have moved off its lines")


def ambiguity(undecided: set[Place]) -> Iterator[Problem]:
    """Yield the paths that would flag a case if they were a file of the key that they resemble."""
    if not undecided:
        return
    first = min(undecided, key=lambda place: (not place.ambiguous, place.shown or ""))
    files = [f"{o.project}: {o.shown}" if o.project else o.shown for o in first.options]
    more = f" (and {len(undecided) - 1:,} more like it)" if len(undecided) > 1 else ""
    cause = (
        f"the path {quoted(first.shown)}{more} is ambiguous: it may be the key's {listed(files, 4)}"
    )
    if first.ambiguous:
        yield Problem(cause, "Scan from the folder at which the key's paths start", incomplete=True)
    else:
        yield Problem(f"{cause}, but is read as another file, going by the report's other paths")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _rules(ledger: Sequence[LedgerEntry]) -> str:
    return listed(sorted({entry.rule or "" for entry in ledger if entry.fate == "no-cwe"}), 2)
