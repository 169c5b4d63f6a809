"""Scanner reports scored against an answer key."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

import msgspec
from msgspec import structs

from detectrank.errors import listed, quoted
from detectrank.evaluate.reports import Report, by_tool, check_tolerance, read_reports, with_project
from detectrank.methods.matching import checks
from detectrank.methods.matching.checks import Problem, counted
from detectrank.methods.matching.ledger import Matcher, Tally
from detectrank.methods.matching.places import KeyIndex, merged
from detectrank.methods.matching.policies import Policy, policy_named
from detectrank.methods.matching.pooling import shared_rows
from detectrank.methods.matching.projects import projects_of
from detectrank.methods.matching.settings import settings_of
from detectrank.model.locations import shown_url
from detectrank.model.scan import (
    FATES,
    Key,
    KeySummary,
    RuleEntry,
    ScoredScan,
    ScoredScans,
    ToolRun,
)
from detectrank.progress import track
from detectrank.readers.keys.read import read_key
from detectrank.readers.reports.formats import is_report
from detectrank.readers.rule_map import rule_maps
from detectrank.readers.source import Source, named_inputs, open_source

__all__ = ["Matching", "is_report", "score_scans"]


@dataclass(frozen=True, kw_only=True)
class Matching:
    """How findings are matched to cases. The fields are the commands' options."""

    truth: Any = None  # a key, a list of keys, or {project: key}
    match: str | None = None  # None is the policy that suits the key
    rule_map: Any = None
    line_tolerance: int | None = None
    complete_key: bool = False
    accept_unmatched: bool = False
    without_dismissed: bool = False


def score_scans(
    reports: Sequence[tuple[str | None, Source]],
    matching: Matching,
    *,
    sheet: str | None = None,
    group: str | None = None,
) -> ScoredScans:
    """Return what each tool flags. A report comes with its tool's name, or with None."""
    return score_with_index(reports, matching, sheet, group)[0]


def score_with_index(
    reports: Sequence[tuple[str | None, Source]],
    matching: Matching,
    sheet: str | None = None,
    group: str | None = None,
) -> tuple[ScoredScans, KeyIndex]:
    given = [] if matching.truth is None else named_inputs(matching.truth)
    keys = [(project, open_source(each, sheet)) for project, each in given]
    maps = [] if matching.rule_map is None else [open_source(matching.rule_map, sheet)]
    with ThreadPoolExecutor(1) as hashing:
        roles = (("report", reports), ("key", keys), ("rule map", [(None, m) for m in maps]))
        inputs = [hashing.submit(s.provenance, role) for role, each in roles for _, s in each]
        read = read_reports(reports)
        if not keys:
            remedy = "Add --truth KEY; detectrank key draft makes one from the reports"
            raise reports[0][1].error("a scanner's report is scored against an answer key", remedy)
        key = read_key(keys, group)
        index = KeyIndex(key, _policy(matching, key))
        rule_map = rule_maps(maps)
        tools = by_tool([_assigned(report, index) for report in read])
        matched = [
            _score(name, tools[name], index, rule_map, matching)
            for name in track(tools, "Matching findings")
        ]
    rows = shared_rows(row for _, t in matched for some in t.unlisted.values() for row in some)
    scans = [replace(s, settings=settings_of(t, len(key.cases), rows)) for s, t in matched]
    policy = index.policy
    complete = matching.complete_key or policy.uses_up
    summary = KeySummary(
        key.name,
        _digest(key),
        policy.name,
        policy.line_tolerance,
        complete,
        key.pooled,
        counts_dismissed=not matching.without_dismissed,
    )
    notes = _notes(key, complete, tools)
    results = [each.result() for each in inputs]
    cases = [structs.replace(c, url=shown_url(c.url)) if c.url else c for c in key.cases]
    return ScoredScans(summary, cases, scans, results, notes, key.groups), index


def _policy(matching: Matching, key: Key) -> Policy:
    policy, tolerance = policy_named(matching.match or key.policy), matching.line_tolerance
    if tolerance is None or policy.by_test_number:
        return policy
    check_tolerance(tolerance)
    return replace(policy, line_tolerance=tolerance)


def _assigned(report: Report, index: KeyIndex) -> Report:
    """Return a report with the projects that it is for."""
    if index.projects == [None]:
        return report
    report = with_project(report)
    projects: Sequence[str | None] = report.projects
    if (named := projects[0]) is None:
        lone = len(index.projects) == 1
        projects = index.projects if lone else projects_of(report.runs, report.source.label, index)
    elif named not in index.projects:
        projects = named.split("+")
    if unknown := [project for project in projects if project not in index.projects]:
        cause = f"the key has no project {quoted(unknown[0])}"
    elif not projects:
        cause = "its paths do not show which project it is for"
    else:
        return replace(report, projects=projects)
    remedy = f"Write TOOL@PROJECT=PATH, with one of {listed(index.projects)}"
    raise report.source.error(cause, remedy)


def _score(
    name: str, reports: list[Report], index: KeyIndex, rule_map: list[RuleEntry], matching: Matching
) -> tuple[ScoredScan, Tally]:
    matcher = Matcher(index, rule_map, matching.complete_key, matching.without_dismissed)
    by_projects = defaultdict(list)
    for report in reports:
        by_projects[tuple(report.projects)].append(report)
    problems: list[tuple[Source, Problem]] = []
    fates: Counter[str] = Counter()
    for projects, some in by_projects.items():
        found = _match([run for report in some for run in report.runs], projects, matcher, fates)
        where = f"in {listed(projects)}, " if len(projects) < len(index.projects) else ""
        problems += [(some[0].source, each._replace(cause=where + each.cause)) for each in found]
    covered = {project for projects in by_projects for project in projects}
    if missing := [project for project in index.projects if project not in covered]:
        cause = f"{quoted(name)} has no report for {listed(missing)}, so all is missed there"
        remedy = "Add it as TOOL@PROJECT=PATH (TOOL@A+B=PATH for a report of several)"
        problems.append((reports[0].source, Problem(cause, remedy, incomplete=True)))
    for source, problem in problems:
        if problem.remedy and not matching.accept_unmatched:
            remedy = f"{problem.remedy}; --accept-unmatched scores it as it is"
            raise source.error(problem.cause, remedy)
    versions = {report.version for report in reports}
    return ScoredScan(
        name,
        versions.pop() if len(versions) == 1 else None,
        [],
        matcher.tally.ledger,
        {"total": fates.total(), **{fate: fates[fate] for fate in FATES if fates[fate]}},
        [f"{each.cause[0].upper()}{each.cause[1:]}." for _, each in problems],
        any(each.incomplete for _, each in problems),
        [index.cases[each].id for each in sorted(matcher.tally.unread)],
        dict(matcher.tally.unjudged.most_common()),
    ), matcher.tally


def _match(
    runs: list[ToolRun], projects: Sequence[str | None], matcher: Matcher, fates: Counter[str]
) -> list[Problem]:
    """Match a tool's runs on these projects, count their fates, and return their problems."""
    index, tally = matcher.index, matcher.tally
    before = len(tally.ledger)
    places = [merged(index.locate(run, projects)) for run in runs]
    tally.undecided.clear()
    for run, each in zip(runs, places, strict=True):
        matcher.add(run, each)
    ledger = tally.ledger[before:]
    counts = Counter(map(attrgetter("fate"), ledger))
    fates.update(counts)
    return [
        *checks.ambiguity(tally.undecided),
        *checks.out_of_date(ledger, index),
        *checks.mismatches(runs, ledger, counts, index, projects),
        *checks.gaps(runs, places, sum(project in projects for project, _ in index.sites)),
    ]


def _digest(key: Key) -> str:
    return hashlib.sha256(msgspec.json.encode(sorted(key.cases, key=attrgetter("id")))).hexdigest()


def _notes(key: Key, complete: bool, tools: dict[str, list[Report]]) -> list[str]:
    notes = []
    if key.pooled:
        notes.append(
            "The key was drafted from the tools' findings, so recall is relative to what any tool "
            "found, and the safe cases are only those that some tool flagged."
        )
    if key.unmarked:
        rows = counted(len(key.unmarked), "unmarked row")
        notes.append(f"Left out, as neither vulnerable nor safe: {rows} of the key.")
    if all(case.vulnerable for case in key.cases):
        hint = "" if complete else " Findings outside it are false alarms only with --complete-key."
        notes.append(f"The key has no safe cases, so there are no true negatives.{hint}")
    for name, reports in tools.items():
        if max(Counter(each for report in reports for each in report.projects).values()) > 1:
            notes.append(f"{name} is {len(reports)} reports taken together, as they share a name.")
    return notes
