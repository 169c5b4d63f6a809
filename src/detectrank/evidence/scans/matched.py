"""Scanner reports scored against an answer key."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from operator import attrgetter

import msgspec
from msgspec import structs

from detectrank.errors import InputError
from detectrank.evidence.options import MatchingOptions
from detectrank.evidence.scans.estimated import rows_to_estimate, with_estimated_rows
from detectrank.evidence.scans.projects import assigned, missed_projects, on_common_projects
from detectrank.evidence.scans.reports import (
    Report,
    by_tool,
    check_tolerance,
    open_rule_maps,
    read_reports,
)
from detectrank.evidence.scans.runs import check_runs, with_runs
from detectrank.garbage import collector_paused
from detectrank.methods.matching import checks, topic_checks
from detectrank.methods.matching.advisories import with_reported_aliases
from detectrank.methods.matching.fixes import without_expected_silence
from detectrank.methods.matching.matcher import Matcher
from detectrank.methods.matching.merged_problems import merged_problems
from detectrank.methods.matching.policies import POLICIES, Policy
from detectrank.methods.matching.settings import settings_of
from detectrank.methods.matching.unjudged import RowsToMark
from detectrank.methods.matching.weaknesses import unused_rule_map
from detectrank.methods.matching.where.index import KeyIndex, UnplacedCaseError
from detectrank.model.matches import MatchTable
from detectrank.model.notes import Note, Problem
from detectrank.model.scan import Case, Key, KeySummary
from detectrank.model.scored import ScanRun, ScoredScan, ScoredScans
from detectrank.model.urls import shown_url
from detectrank.progress import track
from detectrank.readers.keys.read import read_key
from detectrank.readers.rule_map import rule_maps
from detectrank.readers.source import Source, named_inputs, open_source


@collector_paused()
def match_reports(
    reports: Sequence[tuple[str | None, Source]],
    options: MatchingOptions,
    group: str | None = None,
    earlier: Sequence[Case] = (),
) -> tuple[ScoredScans, Key, Policy]:
    """Return what each tool flags, with the key and the policy that were used.

    Problems and notes are codes. It is for the caller to refuse a problem that is blocking.
    `earlier` are the cases of a baseline, whose aliases of advisories still hold.
    """
    truth, sheet = options.get("truth"), options.get("sheet")
    without_dismissed = options.get("without_dismissed", False)
    given = [] if truth is None else named_inputs(truth)
    keys = [(_project_in(project), open_source(each, sheet)) for project, each in given]
    maps = open_rule_maps(options)
    with ThreadPoolExecutor(1) as hashing:
        files = [(name, part) for name, source in reports for part in source.files()]
        roles = (("report", files), ("key", keys), ("rule map", [(None, m) for m in maps]))
        inputs = [hashing.submit(s.provenance, role) for role, each in roles for _, s in each]
        read, notes = with_runs(read_reports(reports))
        if not keys:
            remedy = "Add --truth KEY; detectrank key draft makes one from the reports"
            raise reports[0][1].error("a scanner's report is scored against an answer key", remedy)
        runs = (run for report in read for run in report.runs)
        key = with_reported_aliases(read_key(keys, group), runs, earlier)
        policy = _policy(options, key)
        index = _index(key, policy)
        rule_map = rule_maps(maps)
        notes = [*notes, *unused_rule_map(rule_map, [run for each in read for run in each.runs])]
        missing = options.get("missing")
        tools = by_tool(assigned(read, index, drop_unknown=missing == "common"))
        if missing == "common" and (common := on_common_projects(key, tools)):
            key, tools, note = common
            index, notes = _index(key, policy), [*notes, note]
        new_matcher = partial(Matcher, index, policy, rule_map, without_dismissed)
        scans = [
            _matched(name, tools[name], new_matcher, may_lack=missing == "missed")
            for name in track(tools, "Matching findings")
        ]
    to_mark = RowsToMark([scan.table for scan in scans])
    unmarked = key.unmarked if (estimated := rows_to_estimate(key)) else []
    rows = len(key.cases) + len(unmarked)
    scored = ScoredScans(
        key=KeySummary(
            key.name,
            _digest(key),
            policy.name,
            policy.line_tolerance,
            policy.complete_key,
            key.pooled,
            counts_dismissed=not without_dismissed,
            marked_rows=len(key.cases),
            estimated_rows=estimated,
        ),
        cases=[structs.replace(c, url=shown_url(c.url)) if c.url else c for c in key.cases],
        scans=[replace(s, settings=settings_of(s, policy.how_many, rows, to_mark)) for s in scans],
        inputs=[each.result() for each in inputs],
        groups=key.groups and key.groups[:rows],
        unmarked=unmarked,
        found_by=key.found_by,
        notes=[
            *_notes(key, policy, tools),
            *topic_checks.notes(key.cases, scans, rule_map),
            *notes,
            *missed_projects(scans),
        ],
    )
    return scored, key, policy


def _policy(options: MatchingOptions, key: Key) -> Policy:
    policy = POLICIES[options.get("match") or key.policy].for_cases(key.cases + key.unmarked)
    if (tolerance := options.get("line_tolerance")) is not None:
        check_tolerance(tolerance)
        policy = replace(policy, where=policy.where.with_tolerance(tolerance))
    return replace(policy, complete_key=True) if options.get("complete_key") else policy


def _index(key: Key, policy: Policy) -> KeyIndex:
    try:
        return KeyIndex(key, policy.where)
    except UnplacedCaseError as error:
        cause = "the owasp policy needs cases that are named BenchmarkTest and a number"
        raise InputError(cause, "Use --match related or exact", file=key.name) from error


def _project_in(name: str | None) -> str | None:
    """Return the project that a key was given for. A pattern names it as @PROJECT."""
    return name and name.removeprefix("@")


def _matched(
    name: str, reports: list[Report], new_matcher: Callable[[], Matcher], may_lack: bool
) -> ScoredScan:
    """Return one tool's match table and problems. Its settings need the other tools' tables."""
    check_runs(name, reports)
    together = defaultdict(list)
    for report in reports:
        together[report.run, tuple(report.projects)].append(report)
    matchers = {run: new_matcher() for run in dict.fromkeys(run for run, _ in together)}
    index = next(iter(matchers.values())).index
    runs, tables = [], []
    problems: list[Problem] = []
    unread: set[int] = set()
    for (run, projects), some in together.items():
        matched = matchers[run].add([each for report in some for each in report.runs], projects)
        runs.append(ScanRun(run or "", projects, with_estimated_rows(matched.table, index.key)))
        tables.append(matched.table)
        only = projects if len(projects) < len(index.projects) else ()
        for problem in checks.problems(matched, index, matchers[run].policy):
            problems.append(replace(problem, projects=only, file=some[0].source.label))
        unread.update(*(p.cases.members for p in checks.unread_places(matched) if p.cases))
    problems = merged_problems(without_expected_silence(problems, tables, index.projects), tables)
    covered = {project for _, projects in together for project in projects}
    if missing := [project for project in index.projects if project not in covered]:
        values, file = {"tool": name, "projects": missing}, reports[0].source.label
        problems.append(
            Problem("missing-projects", values, blocking=not may_lack, incomplete=True, file=file)
        )
    versions = {report.version for report in reports}
    return ScoredScan(
        name=name,
        version=versions.pop() if len(versions) == 1 else None,
        table=MatchTable.joined([run.table for run in runs]),
        runs=runs if len({run.projects for run in runs}) < len(runs) else (),
        settings=[],
        unread=[index.cases[each].id for each in sorted(unread)],
        problems=problems,
    )


def _digest(key: Key) -> str:
    """Return a hash of what the key says that decides the counts, which a severity does not."""
    marked = {case.id for case in key.cases} if key.other_places else ()
    others = sorted((each for each in key.other_places if each.id in marked), key=repr)
    cases = [
        structs.replace(c, severity=None, reported_aliases=())
        if c.severity or c.reported_aliases
        else c
        for c in key.cases + others
    ]
    return hashlib.sha256(msgspec.json.encode(sorted(cases, key=attrgetter("id")))).hexdigest()


def _notes(key: Key, policy: Policy, tools: dict[str, list[Report]]) -> Iterator[Note]:
    if key.pooled:
        yield Note("drafted-key")
    if left_out := len(key.unmarked) - rows_to_estimate(key):
        yield Note("unmarked-rows", {"rows": left_out})
    if not rows_to_estimate(key) and all(case.vulnerable for case in key.cases):
        yield Note("no-safe-cases", {"complete": policy.complete_key})
    for name, reports in tools.items():
        if max(Counter((r.run, each) for r in reports for each in r.projects).values()) > 1:
            yield Note("reports-pooled", {"tool": name, "reports": len(reports)})
