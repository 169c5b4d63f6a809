"""Which projects of a key each report is for, and what to do where a tool lacks some."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import compress

from detectrank.errors import InputError, listed, quoted
from detectrank.evidence.scans.reports import Report, with_project
from detectrank.methods.matching.projects import ProjectFinder
from detectrank.methods.matching.where.index import KeyIndex
from detectrank.model.notes import Note
from detectrank.model.scan import Case, Key
from detectrank.model.scored import ScoredScan

Tools = dict[str, list[Report]]


def assigned(reports: Sequence[Report], index: KeyIndex, drop_unknown: bool) -> list[Report]:
    """Return the reports with their projects. One of a project without a key may be dropped."""
    if index.projects == [None]:
        return list(reports)
    return list(_assigned(reports, index, drop_unknown))


def _assigned(reports: Sequence[Report], index: KeyIndex, drop_unknown: bool) -> Iterator[Report]:
    known, finder = set(index.projects), ProjectFinder(index)
    for report in map(with_project, reports):
        projects: Sequence[str | None] = report.projects
        if (named := projects[0]) is None:
            is_lone = len(known) == 1
            projects = index.projects if is_lone else finder.of(report.runs, report.source.label)
        elif named not in known:
            projects = named.split("+")
        remedy = f"Write TOOL@PROJECT=PATH, with one of {listed(index.projects)}"
        if not projects:
            raise report.source.error("its paths do not show which project it is for", remedy)
        if not (unknown := [project for project in projects if project not in known]):
            yield replace(report, projects=projects)
        elif not drop_unknown or len(unknown) < len(projects):
            raise report.source.error(f"the key has no project {quoted(unknown[0])}", remedy)


def missed_projects(scans: Sequence[ScoredScan]) -> list[Note]:
    """Return a note on the tools that lack a report, if several do."""
    lacking = [
        (scan.name, len(problem.values["projects"]))
        for scan in scans
        for problem in scan.problems
        if problem.code == "missing-projects"
    ]
    return [Note("missed-projects", {"tools": lacking})] if len(lacking) > 1 else []


def on_common_projects(key: Key, tools: Tools) -> tuple[Key, Tools, Note] | None:
    """Return the key and the reports of just the projects that every tool has, if any lacks one."""
    covered = {
        name: {project for report in reports for project in report.projects}
        for name, reports in tools.items()
    }
    every = list(dict.fromkeys(case.project for case in key.cases))
    common = set(every).intersection(*covered.values())
    if not common or not tools:
        remedy = "Leave out the tools with few reports, or pass --missing missed"
        raise InputError("no project of the key has a report from every tool", remedy)
    if len(common) == len(every):
        return None
    kept: Tools = {}
    for name, reports in tools.items():
        kept[name] = [report for report in reports if common.intersection(report.projects)]
        for report in kept[name]:
            if not common.issuperset(report.projects):
                cause = "this report also covers projects that --missing common would leave out"
                raise report.source.error(cause, "Give one report for each project")
    values = {
        "kept": len(common),
        "left_out": [project for project in every if project not in common],
        "tools": [name for name in tools if not covered[name].issuperset(every)],
    }
    return _of_projects(key, common), kept, Note("common-projects", values)


def _of_projects(key: Key, projects: Container[str | None]) -> Key:
    """Return a key with only these projects' rows, and only their cells in its columns."""

    def own(cases: list[Case]) -> list[Case]:
        return [case for case in cases if case.project in projects]

    is_kept = [case.project in projects for case in key.cases + key.unmarked]
    return replace(
        key,
        cases=own(key.cases),
        unmarked=own(key.unmarked),
        other_places=own(key.other_places),
        groups=key.groups and list(compress(key.groups, is_kept)),
        found_by=list(compress(key.found_by, is_kept)),
    )
