"""The cases of which a report and a key do not say for sure whether the tool flags them."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import permutations

from msgspec import structs

from detectrank.methods.matching.advisories import names_of
from detectrank.methods.matching.matcher import MatchedRuns
from detectrank.methods.matching.package_names import (
    PackageIndex,
    has_version,
    identity,
    same_name,
)
from detectrank.methods.matching.topics import is_by_place
from detectrank.methods.matching.weaknesses import ByCwe, Weaknesses
from detectrank.methods.matching.where.index import KeyIndex
from detectrank.methods.matching.where.resources import declared_name
from detectrank.model.evaluation import Miss
from detectrank.model.matches import Match, MatchTable
from detectrank.model.notes import BY_PLACE, Doubt, Problem
from detectrank.model.scan import LEFT_OUT, NO_CATEGORY, Case, Finding, Package

_SECRET = 798  # the CWE of all that secret scanners report
_SCHEME = re.compile(r"[A-Z]*")
_LINES_OF_A_FLAW = 10  # as far as RealVuln's scorer looks


def unseen(matched: MatchedRuns, index: KeyIndex, findings: int | None) -> tuple[Doubt]:
    """Return the doubt that comes of findings which could not be matched, or of any number."""
    cases = {at for _, there in index.places(matched.projects) for at in there.members}
    return (Doubt(cases, findings),)


def flags_by_place(matched: MatchedRuns, index: KeyIndex) -> Iterator[Problem]:
    """Yield the problem of flags that may be about any other fault of the same place.

    A secret, or a single line of code, is hardly about two things. Nor is there a doubt where a key
    names no fault and has safe places too: it asks only which places have one.
    """
    has_map = any(entry.category for entry in matched.rule_map)
    cases = index.cases
    if not any(is_by_place(case, has_map) for case in index.cases_of(matched.projects)):
        return
    has_safe = not all(case.vulnerable for case in index.key.cases)
    weaknesses = [Weaknesses(run, ByCwe(), matched.rule_map) for run in matched.runs]
    of_run = (
        each for each, run in zip(weaknesses, matched.runs, strict=True) for _ in run.findings
    )
    doubted: set[int] = set()
    for (finding, match), weakness in zip(_with_findings(matched), of_run, strict=True):
        for at in match.cases:
            case = cases[at]
            names_fault = case.category != NO_CATEGORY
            if at in doubted or not is_by_place(case, has_map) or (has_safe and not names_fault):
                continue
            is_wide = (
                names_fault and not case.url and (case.end_line or case.line) != (case.line or 0)
            )
            if finding.is_check or (
                (case.resource or is_wide) and _SECRET not in weakness.of(finding)
            ):
                doubted.add(at)
    if doubted:
        doubt = Doubt(doubted, are_flagged=True)
        yield Problem(BY_PLACE, {"cases": len(doubted)}, doubts=(doubt,))


def unknown_versions(matched: MatchedRuns, index: KeyIndex) -> Iterator[Problem]:
    """Yield the problem of findings with no version that fit more versions than are installed."""
    cases, doubts = index.cases, {}
    rows = list(_with_findings(matched))
    sure = {at for f, match in rows if f.package and f.package.version for at in match.cases}
    for finding, match in rows:
        if len(match.cases) > 1 and (package := finding.package) and not package.version:
            versions = {identity(each)[1] for at in match.cases if (each := cases[at].package)}
            if len(versions) > (package.copies or 1) and (open_ := set(match.cases) - sure):
                doubt = Doubt(open_, len(match.cases) - 1, are_flagged=True)
                doubts[match.cases] = package.name, doubt
    if doubts:
        names, some = zip(*doubts.values(), strict=True)
        yield Problem("unknown-versions", {"packages": sorted(set(names))}, doubts=some)


def altered_versions(matched: MatchedRuns, index: KeyIndex) -> Iterator[Problem]:
    """Yield the problem of a missed case with a finding's version as a spreadsheet saves it."""
    flagged = {at for match in matched.table.rows for at in match.cases}
    for finding, match in _with_findings(matched):
        if match.fate != "other-version" or not (package := finding.package):
            continue
        saved = _as_spreadsheet_saves(package.version or "")
        if saved and (there := index.find(match.project, str(package))):
            altered = structs.replace(finding, package=structs.replace(package, version=saved))
            if not flagged.issuperset(there.fit(altered, None, match.accepted, ())[1]):
                values = {"theirs": str(package), "ours": saved}
                yield Problem("altered-version", values, blocking=True)
                return


def unlinked_advisories(matched: MatchedRuns, index: KeyIndex) -> Iterator[Problem]:
    """Yield the problem of findings that may be of a missed case, under another kind of id."""
    key, cases = index.key, index.cases
    flagged = {at for match in matched.table.rows for at in match.cases}
    members = (at for _, there in index.places(matched.projects) for at in there.members)
    kinds = {
        at: _kinds_of_id(cases[at].advisories + cases[at].reported_aliases, key.with_known_cve)
        for at in members
        if at not in flagged and cases[at].package
    }
    if not kinds:
        return
    spare: dict[tuple[Package, frozenset[str]], set[str]] = defaultdict(set)
    known: dict[Hashable, frozenset[str]] = {}
    for finding, match in _with_findings(matched):
        # In a draft every finding has a row, which may be another tool's under another id.
        is_spare = match.fate not in LEFT_OUT and (key.pooled or not match.cases)
        if is_spare and finding.package and finding.rule:
            ids = (finding.rule, *finding.aliases)
            for at in match.cases:
                ids += cases[at].advisories + cases[at].reported_aliases
            own = known.get(ids) or known.setdefault(ids, _kinds_of_id(ids, key.with_known_cve))
            spare[finding.package, own].add(finding.rule)
    by_kinds = defaultdict(list)
    for at, theirs in kinds.items():
        by_kinds[theirs].append(at)
    doubts, examples = [], []
    for theirs, some in by_kinds.items():
        missed = PackageIndex((package, at) for at in some if (package := cases[at].package))
        for (package, own), rules in spare.items():
            if own.isdisjoint(theirs) and (alike := _of_version(package, missed, cases)):
                doubts.append(Doubt(alike, len(rules) * (package.copies or 1)))
                examples.append((str(package), min(rules), cases[alike[0]].advisories[0]))
    if doubts:
        values = dict(zip(("package", "theirs", "ours"), min(examples), strict=True))
        yield Problem("unlinked-advisories", values, doubts=tuple(doubts))


def unpaired_checks(tables: Sequence[MatchTable], cases: Sequence[Case]) -> list[Problem | None]:
    """Return, for each tool, the problem of missing another tool's check where it has its own.

    There is none between tools that share a check or a case, or whose rules are all in a map.
    """
    checks = [[m for m in table.rows if m.topic and m.fate not in LEFT_OUT] for table in tables]
    labels = [set().union(*{match.accepted for match in some}) for some in checks]
    own = [{label for label in some if _is_label(label, "check")} for some in labels]
    is_mapped = [any(_is_label(label, "category") for label in some) for some in labels]
    flags = [{at for m in some for at in m.cases if cases[at].checks} for some in checks]
    places = [{spot for m in some for spot in _spots(m, cases)} for some in checks]
    doubted: list[set[int]] = [set() for _ in tables]
    for one, other in permutations(range(len(tables)), 2):
        is_apart = own[one].isdisjoint(own[other]) and flags[one].isdisjoint(flags[other])
        if is_apart and not (is_mapped[one] and is_mapped[other]):
            there = (m for m in checks[other] if not places[one].isdisjoint(_spots(m, cases)))
            doubted[one].update(flags[other].intersection(at for m in there for at in m.cases))
    return [
        Problem("unpaired-checks", {"cases": len(some)}, doubts=(Doubt(some),)) if some else None
        for some in doubted
    ]


def other_lines(misses: Iterable[Miss], cases: Sequence[Case]) -> Problem | None:
    """Return the problem of findings that may be of a flaw of which the key gives one line."""
    near = [m for m in misses if m.reason == "other-line" and m.lines_apart <= _LINES_OF_A_FLAW]
    if not near:
        return None
    ids = {miss.case for miss in near}
    doubt = Doubt([at for at, case in enumerate(cases) if case.id in ids])
    values = {"cases": len(near), "lines": max(miss.lines_apart for miss in near)}
    return Problem("other-lines", values, doubts=(doubt,))


def _with_findings(matched: MatchedRuns) -> Iterator[tuple[Finding, Match]]:
    """Return each finding with its row. Against a key without CWEs it has just one."""
    findings = (finding for run in matched.runs for finding in run.findings)
    return zip(findings, matched.table.rows, strict=True)


def _as_spreadsheet_saves(version: str) -> str | None:
    """Return a version that was taken for a number or, where dates have dots, for a date."""
    if re.fullmatch(r"\d+\.\d*0", version):
        return version.rstrip("0").rstrip(".")
    if date := re.fullmatch(r"(\d\d?)\.(\d\d?)\.(\d\d?)", version):
        return f"{date[1]:0>2}.{date[2]:0>2}.20{date[3]:0>2}"
    return None


def _kinds_of_id(ids: Iterable[str], with_known_cve: Collection[str]) -> frozenset[str]:
    """Return the schemes, such as GHSA, in which it is known what an advisory is called."""
    names = names_of(ids)
    kinds = {scheme[0] for name in names if (scheme := _SCHEME.match(name))}
    return frozenset(kinds | {"CVE" for name in names if name in with_known_cve})


def _of_version(package: Package, among: PackageIndex[int], cases: Sequence[Case]) -> list[int]:
    return [
        at
        for at in among.like(package)
        if (wanted := cases[at].package) and same_name(package, wanted)
        if not wanted.version or has_version(package, wanted)
    ]


def _is_label(label: Hashable, kind: str) -> bool:
    return isinstance(label, tuple) and label[0] == kind


def _spots(match: Match, cases: Sequence[Case]) -> Iterator[Hashable]:
    """Yield the resource that a check is on, and the first and last lines of its rows."""
    if resource := declared_name(match.resource or ""):
        yield match.draft_place, resource
    for at in match.cases:
        for line in filter(None, (cases[at].line, cases[at].end_line)):
            yield match.draft_place, line
