"""The reports that a user gave: read, and sorted into tools with names of their own."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from detectrank import limits
from detectrank.errors import InputError, one_line
from detectrank.evidence.options import FindingOptions
from detectrank.methods.matching.checks import did_not_run
from detectrank.model.scan import ToolRun
from detectrank.progress import track
from detectrank.readers.empty_outputs import open_output
from detectrank.readers.reports.formats import read_report
from detectrank.readers.source import Source, named_inputs, open_source


@dataclass(frozen=True)
class Report:
    name: str | None  # the tool's, if the user gave one
    source: Source
    runs: list[ToolRun]
    projects: Sequence[str | None] = (None,)
    run: str | None = None  # which of its tool's repeated runs it is
    given: int = 0  # which input it came from: the files of a glob share one

    @property
    def stem(self) -> str:
        return Path(self.source.name.removesuffix(".gz")).stem

    @property
    def scanner(self) -> str:
        """The name that the report itself gives, if any."""
        names = dict.fromkeys(run.tool for run in self.runs if run.tool)
        return one_line(" + ".join(names)).strip()[:80]

    @property
    def tool(self) -> str:
        return self.scanner or self.stem

    @property
    def version(self) -> str | None:
        versions = {run.version for run in self.runs}
        return one_line(versions.pop() or "")[:40] or None if len(versions) == 1 else None


def open_reports(given: Any, sheet: str | None) -> list[tuple[str | None, Source]]:
    """Return the name and source of each report: one, a list, or a mapping from names."""
    if not (named := named_inputs(given)):
        raise InputError("no report was given", "Name at least one scanner's report")
    return [(name, open_output(name, each, sheet, may_be_log=False)) for name, each in named]


def check_tolerance(lines: int) -> None:
    if lines < 0:
        raise InputError("--line-tolerance is negative", "Give a number of lines, 0 or more")


def read_reports(given: Sequence[tuple[str | None, Source]]) -> list[Report]:
    """Return a report for each file, and for each tool of a findings table that has several."""
    files = [(at, name, part) for at, (name, source) in enumerate(given) for part in source.files()]
    reports = []
    for at, name, source in track(files, "Reading reports"):
        runs = read_report(source)
        if did_not_run(runs):
            cause = "the scan did not run: the report says that it failed or looked at nothing"
            raise source.error(cause, "Check the scanner's log and scan again")
        if runs[0].format in ("findings-table", "github-alerts") and len(runs) > 1:
            reports += [Report(name, source, [run], given=at) for run in runs]
        else:
            reports.append(Report(name, source, _knowing_all_urls(runs), given=at))
    return reports


def _knowing_all_urls(runs: list[ToolRun]) -> list[ToolRun]:
    """Return one report's runs. A run for each host must not make each host look the only one."""
    if len(runs) == 1:
        return runs
    urls = frozenset(each.url for run in runs for each in run.findings if each.url)
    return [replace(run, report_urls=urls) for run in runs]


def by_tool(reports: Sequence[Report]) -> dict[str, list[Report]]:
    """Return each tool's reports: those of one given name, or of one scanner on other projects."""
    alike = defaultdict(list)
    for report in reports:
        alike[report.name, None if report.name else report.tool].append(report)
    tools: dict[str, list[Report]] = {}
    given = {report.name for report in reports}
    for (name, _), group in alike.items():
        for title, each in [(name, group)] if name else _apart(group):
            free, times = title, 1
            while free in tools or (not name and free in given):
                times += 1
                free = f"{title} ({times})"
            tools[free] = each
    limits.TOOLS.check(len(tools))
    return tools


def with_project(report: Report) -> Report:
    """Return a report with the project that its name gives, as in TOOL@PROJECT or @PROJECT."""
    tool, at, project = (report.name or "").rpartition("@")
    return replace(report, name=tool or None, projects=[project]) if at else report


def _apart(group: list[Report]) -> list[tuple[str, list[Report]]]:
    """Name the reports of one scanner: by version, else by file, else by folder."""
    tool = group[0].tool
    for mark in (
        lambda report: "",
        lambda report: report.version and f" {report.version}",
        lambda report: f" ({report.stem})",
        lambda report: f" ({report.source.name})",
        lambda report: f" ({Path(report.source.label).parent.name or report.stem})",
    ):
        marks = list(map(mark, group))
        claims = Counter((m, p) for m, r in zip(marks, group, strict=True) for p in r.projects)
        if None not in marks and max(claims.values()) == 1:
            return [
                (f"{tool}{each}", [r for m, r in zip(marks, group, strict=True) if m == each])
                for each in dict.fromkeys(marks)
            ]
    return [(tool, [report]) for report in group]


def open_rule_maps(options: FindingOptions) -> list[Source]:
    """Return the user's own rule map, if there is one."""
    given = options.get("rule_map")
    return [] if given is None else [open_source(given, options.get("sheet"))]
