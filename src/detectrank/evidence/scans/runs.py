"""Which reports are runs of one tool."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from detectrank.errors import quoted
from detectrank.evidence.scans.reports import Report
from detectrank.model.notes import Note

_RUN_IN_NAME = re.compile(r"(?<!\s)#([^#@\s]+)(?=@|$)")
_RUN_IN_FILE = re.compile(r"[-_. ]?(?<![a-z])run[-_ ]?(\d+)(?![a-z])", re.IGNORECASE)
_NAMELESS = "scanner"


def with_runs(reports: Sequence[Report]) -> tuple[list[Report], list[Note]]:
    """Return the reports with their runs: as in NAME#RUN, or as files such as run-2.json show."""
    named = _from_names(reports)
    by_file = _from_files(named)
    taken = {new.name: None for old, new in zip(named, by_file, strict=True) if new is not old}
    return by_file, [Note("runs-by-file-name", {"tools": list(taken)})] if taken else []


def names_a_run(name: str | None) -> bool:
    return bool((found := _RUN_IN_NAME.search(name or "")) and found[1].isdigit())


def check_runs(tool: str, reports: Sequence[Report]) -> None:
    """Refuse reports of one tool that could be either its runs or parts of one run."""
    together = defaultdict(list)
    for report in reports:
        together[report.run, tuple(report.projects)].append(report)
    for some in together.values():
        if repeated := _repeating(some):
            cause = f"this and another report named {quoted(tool)} have findings in common"
            remedy = (
                f"If they are runs of one tool, name them {tool}#1=PATH, {tool}#2=PATH; "
                "to take them together, give them as one quoted glob"
            )
            raise repeated.source.error(cause, remedy)
    blocks = Counter(project for projects in {key[1] for key in together} for project in projects)
    if len({report.run for report in reports}) > 1 and max(blocks.values()) > 1:
        cause = f"the runs of {quoted(tool)} divide the projects among their reports differently"
        raise reports[0].source.error(cause, "Give each run one report for each project")


def _from_names(reports: Sequence[Report]) -> list[Report]:
    """A # is part of a name, as in C#, unless a number follows it or some name has several runs."""
    parts = [_RUN_IN_NAME.subn("", report.name or "", 1) for report in reports]
    runs = [_RUN_IN_NAME.search(report.name or "") for report in reports]
    labels = {(name, run[1]) for (name, _), run in zip(parts, runs, strict=True) if run}
    has_runs = len({name.partition("@")[0] for name, _ in labels}) < len(labels)
    return [
        replace(report, name=_named(name, report, run[1]), run=run[1])
        if run and (has_runs or run[1].isdigit())
        else report
        for report, (name, _), run in zip(reports, parts, runs, strict=True)
    ]


def _named(name: str, report: Report, run: str) -> str:
    """Return a run's name with its tool's, which must be the same for each of its runs."""
    tool, at, project = name.partition("@")
    if not tool and not (tool := report.scanner):
        stem = _RUN_IN_FILE.sub("", report.stem).replace(run, "").replace(project, "")
        folder = Path(report.source.label).parent.name
        is_tools = folder not in (project, run) and not _RUN_IN_FILE.search(folder)
        tool = stem.strip("-_. ") or (folder if is_tools else "") or _NAMELESS
    return tool + at + project


def _from_files(reports: Sequence[Report]) -> list[Report]:
    """Take as runs a scanner's unnamed files in a folder that differ only in a run's number."""

    def family(report: Report) -> tuple[Path, str, str, str | None] | None:
        if report.name or not _RUN_IN_FILE.search(report.stem):
            return None
        folder = Path(report.source.label).absolute().parent
        return folder, _RUN_IN_FILE.sub("", report.stem), report.scanner, report.version

    families = list(map(family, reports))
    sizes = Counter(filter(None, families))
    repeated = [each for each in sizes if sizes[each] > 1]
    scanners = Counter(scanner for _, _, scanner, _ in repeated)
    found = []
    for report, own in zip(reports, families, strict=True):
        if own in repeated and own and (run := _RUN_IN_FILE.search(report.stem)):
            folder, stem, scanner, _ = own
            is_alone = scanners[scanner] == 1
            name = (scanner if is_alone else "") or stem.strip("-_. ") or folder.name
            report = replace(report, name=name or _NAMELESS, run=run[1])
        found.append(report)
    return found


def _repeating(reports: Sequence[Report]) -> Report | None:
    """Return a report that has a finding which one of the same scanner, given apart, has too."""
    if len({report.given for report in reports}) < 2:
        return None
    raised_in: dict[Hashable, int] = {}
    for report in reports:
        for finding in _findings(report):
            if raised_in.setdefault((report.scanner, finding), report.given) != report.given:
                return report
    return None


def _findings(report: Report) -> Iterator[Hashable]:
    """Yield a report's findings, unless it says that it is one page of several."""
    for run in (run for run in report.runs if (run.total or 0) <= len(run.findings)):
        yield from ((f.file, f.line, f.url, f.parameter, f.cwes or f.rule) for f in run.findings)
