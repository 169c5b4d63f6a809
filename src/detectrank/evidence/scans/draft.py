"""Reports as the findings that a draft key lists."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from detectrank.errors import InputError
from detectrank.evidence.options import FindingOptions
from detectrank.evidence.scans.reports import Report, by_tool, open_rule_maps
from detectrank.methods.matching.categories import Categories
from detectrank.methods.matching.pooling import FindingToMark, PlacedFinding, shared_paths
from detectrank.methods.matching.pooling_topics import CheckFinding, PackageFinding
from detectrank.methods.matching.url_pooling import Attack, shared_urls
from detectrank.methods.matching.weaknesses import ByCwe, Weaknesses
from detectrank.model.locations import shown_rule
from detectrank.model.notes import Note
from detectrank.model.scan import RuleEntry
from detectrank.readers.rule_map import rule_maps


class DraftedReport(NamedTuple):
    tool: str
    report: Report
    paths: dict[str, str]  # what a key calls each of its paths
    urls: dict[Attack, str]  # and each of its URLs


def drafted_reports(
    reports: Sequence[Report],
    key_files: Mapping[str | None, Collection[str]] | None = None,
    key_urls: Mapping[str | None, set[Attack]] | None = None,
) -> list[DraftedReport]:
    """Return the reports with one name for each file. Those of a key, by project, come first."""
    if len({report.projects[0] is None for report in reports}) > 1:
        raise InputError("only some reports name a project", "Write each as TOOL@PROJECT=PATH")
    projects = defaultdict(list)
    for tool, some in by_tool(reports).items():
        for report in some:
            projects[report.projects[0]].append((tool, report))
    drafted = []
    for project, some_tools in projects.items():
        known = (key_files or {}).get(project, ())
        paths = shared_paths([paths_in(each) for _, each in some_tools], str(Path.cwd()), known)
        urls = shared_urls(
            [_attacks(each) for _, each in some_tools], (key_urls or {}).get(project, ())
        )
        for (tool, report), its_paths, its_urls in zip(some_tools, paths, urls, strict=True):
            drafted.append(DraftedReport(tool, report, its_paths, its_urls))
    return drafted


def rule_entries(options: FindingOptions) -> list[RuleEntry]:
    return rule_maps(open_rule_maps(options))


def findings_to_mark(
    reports: Sequence[DraftedReport], rules: list[RuleEntry], without_dismissed: bool
) -> tuple[list[FindingToMark], list[Note]]:
    """Return the live findings that a key can list, and notes on the others."""
    findings: list[FindingToMark] = []
    notes: list[Note] = []
    for tool, report, paths, urls in reports:
        live = list(_live_findings(tool, report, paths, urls, rules, without_dismissed))
        findings += [each for each in live if not isinstance(each, PlacedFinding)]
        seen = [each for each in live if isinstance(each, PlacedFinding)]
        findings += [each for each in seen if each.cwes and (each.file or each.url)]
        notes += _left_out(tool, report, seen)
    checks = [each for each in findings if isinstance(each, CheckFinding)]
    if len({each.tool for each in checks if not each.category}) > 1:
        notes.append(Note("checks-not-mapped"))
    return findings, notes


def triaged_findings(
    reports: Sequence[DraftedReport], rules: list[RuleEntry]
) -> list[FindingToMark]:
    """Return the live findings with a place on which someone decided, with a CWE or without."""
    return [
        each
        for tool, report, paths, urls in reports
        for each in _live_findings(tool, report, paths, urls, rules, without_dismissed=False)
        if each.triage and (not isinstance(each, PlacedFinding) or each.file or each.url)
    ]


def paths_in(report: Report) -> set[str]:
    paths = {f.sink[0] if f.sink else f.file for run in report.runs for f in run.findings}
    return {path for path in paths if path}


def _attacks(report: Report) -> set[Attack]:
    return {(f.url, f.parameter) for run in report.runs for f in run.findings if f.url}


def _live_findings(
    tool: str,
    report: Report,
    paths: dict[str, str],
    urls: dict[Attack, str],
    rules: list[RuleEntry],
    without_dismissed: bool,
) -> Iterator[FindingToMark]:
    project = report.projects[0] or ""
    for run in report.runs:
        weaknesses = Weaknesses(run, ByCwe(), rules)
        categories = Categories(run.tool, rules)
        for each in run.findings:
            if each.left_out_as(without_dismissed):
                continue
            sorts = categories.of(each)
            if each.package and each.rule:
                names = each.rule, *each.aliases
                yield PackageFinding(project, each.package, names, tool, each.triage or "")
            elif (
                (sorts or each.is_check)
                and each.rule
                and (each.file or each.resource)
                and not weaknesses.is_mapped(each)
            ):
                yield CheckFinding(
                    project,
                    paths.get(each.file or "", ""),
                    max(each.line or 0, 0),
                    each.end_line or 0,
                    each.resource or "",
                    "".join(sorts[:1]),
                    shown_rule(each.rule),
                    "".join(each.tags[:1]) if each.is_check else "",
                    tool,
                    each.triage or "",
                )
            else:
                file, line = each.sink or (each.file, each.line)  # most tools report the sink
                yield PlacedFinding(
                    project,
                    paths[file] if file and not each.url else "",
                    urls[each.url, each.parameter] if each.url else "",
                    each.parameter or "",
                    max(line or 0, 0),
                    weaknesses.of(each),
                    tool,
                    shown_rule(each.rule or ""),
                    each.triage or "",
                )


def _left_out(tool: str, report: Report, seen: list[PlacedFinding]) -> Iterator[Note]:
    if unmapped := Counter(each.rule for each in seen if not each.cwes):
        values = {"tool": tool, "findings": unmapped.total(), "rules": sorted(unmapped)}
        yield Note("draft-without-cwe", values)
    if nowhere := sum(not (each.file or each.url) for each in seen if each.cwes):
        yield Note("draft-without-place", {"tool": tool, "findings": nowhere})
    if any(run.failed or run.errors for run in report.runs):
        yield Note("draft-incomplete", {"tool": tool})
