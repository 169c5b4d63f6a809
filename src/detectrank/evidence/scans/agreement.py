"""Reports compared with each other, for want of a key."""

from collections.abc import Sequence

from detectrank.evidence.inputs import LoadedInputs
from detectrank.evidence.options import InputOptions
from detectrank.evidence.scans.draft import drafted_reports, findings_to_mark
from detectrank.evidence.scans.reports import (
    check_tolerance,
    open_rule_maps,
    read_reports,
    with_project,
)
from detectrank.evidence.scans.runs import with_runs
from detectrank.methods.matching.agreement import agreement_of
from detectrank.methods.matching.pooling import merge
from detectrank.readers.rule_map import rule_maps
from detectrank.readers.source import Source


def add_agreement(
    loaded: LoadedInputs, reports: Sequence[tuple[str | None, Source]], options: InputOptions
) -> None:
    """Add where the tools agree and differ, if there are several."""
    check_tolerance(tolerance := options.get("line_tolerance") or 0)
    drafted = drafted_reports([with_project(each) for each in with_runs(read_reports(reports))[0]])
    tools = list(dict.fromkeys(each.tool for each in drafted))
    if len(tools) < 2:
        return
    maps = open_rule_maps(options)
    without_dismissed = options.get("without_dismissed", False)
    findings, notes = findings_to_mark(drafted, rule_maps(maps), without_dismissed)
    loaded.agreement = agreement_of(merge(findings, tolerance), tools)
    loaded.notes += notes
    for _, source in reports:
        for file in source.files():
            loaded.record(file, "report")
    for source in maps:
        loaded.record(source, "rule map")
