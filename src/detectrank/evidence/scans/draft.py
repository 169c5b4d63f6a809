"""Reports as the findings that a draft key lists."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from detectrank.errors import InputError
from detectrank.evidence.options import FindingOptions
from detectrank.evidence.scans.reports import Report, by_tool
from detectrank.methods.matching.pooling import PlacedFinding, shared_paths
from detectrank.methods.matching.weaknesses import ByCwe, Weaknesses
from detectrank.model.locations import shown_rule, shown_url
from detectrank.model.notes import Note
from detectrank.model.scan import RuleEntry
from detectrank.readers.rule_map import rule_maps
from detectrank.readers.source import open_source


def findings_to_mark(
    reports: Sequence[Report], options: FindingOptions
) -> tuple[list[PlacedFinding], list[Note]]:
    """Return the live findings that have a place and a CWE, and notes on those that lack one."""
    if len({report.projects[0] is None for report in reports}) > 1:
        raise InputError("only some reports name a project", "Write each as TOOL@PROJECT=PATH")
    own_map, without_dismissed = options.get("rule_map"), options.get("without_dismissed", False)
    rules = rule_maps([] if own_map is None else [open_source(own_map, options.get("sheet"))])
    projects = defaultdict(list)
    for tool, some in by_tool(reports).items():
        for report in some:
            projects[report.projects[0]].append((tool, report))
    findings: list[PlacedFinding] = []
    notes: list[Note] = []
    for some_tools in projects.values():
        paths = shared_paths([_paths(report) for _, report in some_tools], str(Path.cwd()))
        for (tool, report), shared in zip(some_tools, paths, strict=True):
            seen = list(_live_findings(tool, report, shared, rules, without_dismissed))
            findings += [each for each in seen if each.cwes and (each.file or each.url)]
            notes += _left_out(tool, report, seen)
    return findings, notes


def _paths(report: Report) -> set[str]:
    paths = {f.sink[0] if f.sink else f.file for run in report.runs for f in run.findings}
    return {path for path in paths if path}


def _live_findings(
    tool: str,
    report: Report,
    paths: dict[str, str],
    rules: list[RuleEntry],
    without_dismissed: bool,
) -> Iterator[PlacedFinding]:
    for run in report.runs:
        weaknesses = Weaknesses(run, ByCwe(), rules)
        for each in run.findings:
            if not each.left_out_as(without_dismissed):
                file, line = each.sink or (each.file, each.line)  # most tools report the sink
                yield PlacedFinding(
                    report.projects[0] or "",
                    paths[file] if file and not each.url else "",
                    shown_url(each.url or ""),
                    each.parameter or "",
                    max(line or 0, 0),
                    weaknesses.of(each),
                    tool,
                    shown_rule(each.rule or ""),
                )


def _left_out(tool: str, report: Report, seen: list[PlacedFinding]) -> Iterator[Note]:
    if unmapped := Counter(each.rule for each in seen if not each.cwes):
        values = {"tool": tool, "findings": unmapped.total(), "rules": sorted(unmapped)}
        yield Note("draft-without-cwe", values)
    if nowhere := sum(not (each.file or each.url) for each in seen if each.cwes):
        yield Note("draft-without-place", {"tool": tool, "findings": nowhere})
    if any(run.failed or run.errors for run in report.runs):
        yield Note("draft-incomplete", {"tool": tool})
