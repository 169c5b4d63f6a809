"""The rows of a key whose package seems to have been upgraded or removed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from detectrank.evidence.scans.draft import DraftedReport
from detectrank.evidence.scans.update.rows import KeyRows
from detectrank.methods.matching.package_names import (
    PackageIndex,
    has_version,
    same_name,
    short_name,
)
from detectrank.model.scan import Package


def rows_of_old_versions(
    rows: KeyRows, reports: Sequence[DraftedReport], code_changed: bool
) -> Iterator[int]:
    """Yield the marked rows whose version no report has, though a tool that found them ran again.

    Unless the code is known to have changed, it takes another version in a report to show that.
    """
    reported: dict[tuple[str | None, str], set[Package]] = defaultdict(set)
    for _, report, *_ in reports:
        for package in {each.package for run in report.runs for each in run.findings}:
            if package:
                reported[report.projects[0], short_name(package.name)].add(package)
    indexes = {name: PackageIndex((each, each) for each in some) for name, some in reported.items()}
    ran = {(tool, report.projects[0]) for tool, report, *_ in reports}
    for row in rows.in_use():
        case = rows.cases[row]
        if not (case.package and case.package.version) or rows.marks[row] is None:
            continue
        if any((tool, case.project) in ran for tool in rows.items(row, "found_by")):
            name, package = (case.project, short_name(case.package.name)), case.package
            alike = indexes[name].like(package) if name in indexes else ()
            if any(same_name(each, package) and has_version(each, package) for each in alike):
                continue
            if code_changed or (name in indexes and indexes[name].has_name_of(package)):
                yield row
