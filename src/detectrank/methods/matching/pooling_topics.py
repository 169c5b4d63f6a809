"""Several tools' findings on packages and on configuration, merged into the rows of a draft key."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from detectrank.methods.matching import advisories
from detectrank.methods.matching.categories import check_name
from detectrank.methods.matching.linking import linked
from detectrank.methods.matching.package_names import (
    PackageIndex,
    has_version,
    identity,
    same_name,
    short_name,
)
from detectrank.methods.matching.where.resources import declared_name
from detectrank.model.draft import DraftRow
from detectrank.model.names import normalise
from detectrank.model.scan import Package
from detectrank.model.triage import AND, cell_of, mark_of


class PackageFinding(NamedTuple):
    project: str
    package: Package
    advisories: tuple[str, ...]  # its own id, then its aliases
    tool: str
    triage: str = ""


class CheckFinding(NamedTuple):
    """A failed check, at a path that may be shown."""

    project: str
    file: str
    line: int  # 0 for none
    end_line: int
    resource: str
    category: str
    check: str
    title: str
    tool: str
    triage: str = ""


def package_rows(findings: Iterable[PackageFinding]) -> list[DraftRow]:
    """Return a row, as yet without an id, for each vulnerability of each package and version."""
    namesakes = defaultdict(list)
    for each in set(findings):
        namesakes[each.project, short_name(each.package.name)].append(each)
    places = defaultdict(list)
    for some in namesakes.values():
        meant = _meant({each.package for each in some})
        for each in some:
            for package in meant[each.package]:
                places[each.project, identity(package)].append(each._replace(package=package))
    return [row for place in sorted(places) for row in _rows_of_package(places[place])]


def _meant(packages: set[Package]) -> dict[Package, list[Package]]:
    """Return, for a package that lacks its version or group, those of other reports that it is."""
    if len(packages) == 1:
        return {each: [each] for each in packages}
    versioned = PackageIndex((each, each) for each in packages if each.version)
    grouped = PackageIndex((each, each) for each in packages if each.version and ":" in each.name)
    meant = {}
    for each in packages:
        fuller = versioned if not each.version else None if ":" in each.name else grouped
        alike = fuller.like(each) if fuller else ()
        meant[each] = [one for one in alike if same_name(each, one) and has_version(each, one)]
    return {each: others or [each] for each, others in meant.items()}


def _rows_of_package(here: list[PackageFinding]) -> list[DraftRow]:
    """Join findings by their ids. One that names several CVEs never makes two rows into one."""
    names = [advisories.identifying(advisories.names_of(each.advisories)) for each in here]
    single = [at for at, some in enumerate(names) if advisories.count_cves(some) <= 1]
    groups = [[single[at] for at in group] for group in linked([names[at] for at in single])]
    raised = [{here[at] for at in group} for group in groups]
    row_of = {name: row for row, group in enumerate(groups) for at in group for name in names[at]}
    rest = []
    for at in set(range(len(here))).difference(single):
        for row in (rows := {row_of[name] for name in names[at] if name in row_of}):
            raised[row].add(here[at])
        if not rows:
            rest.append(at)
    for group in linked([names[at] for at in rest]):
        groups.append([rest[at] for at in group])
        raised.append({here[at] for at in groups[-1]})
    spellings = Counter(each.package for each in here)
    package = min(spellings, key=lambda each: (-spellings[each], each.name, each.version or ""))
    ecosystems = {each.ecosystem for each in spellings} - {None}
    drafted = []
    for group, findings in zip(groups, raised, strict=True):
        written = {name.upper(): name for at in group for name in here[at].advisories}
        ids = {written.get(name, name) for at in group for name in names[at]}
        first, *others = advisories.best_first(ids)
        triage = cell_of((each.tool, each.triage) for each in findings)
        drafted.append(
            DraftRow(
                project=here[0].project or None,
                package=package.name,
                version=package.version,
                ecosystem=next(iter(ecosystems)) if len(ecosystems) == 1 else None,
                advisory=first,
                aliases=" ".join(others) or None,
                vulnerable=mark_of(triage),
                found_by=AND.join(sorted({each.tool for each in findings})),
                triage=triage,
            )
        )
    return sorted(drafted, key=lambda row: row.advisory or "")


def check_rows(findings: Iterable[CheckFinding]) -> list[DraftRow]:
    """Return a row, as yet without an id, for each category or other check of each resource."""
    alike = defaultdict(list)
    for each in sorted(set(findings)):
        topic = normalise(each.category) or check_name(each.check)
        alike[each.project, each.file, bool(each.category), topic].append(each)
    groups = [
        [some[at] for at in group]
        for some in alike.values()
        for group in linked(list(_places(some)))
    ]
    return [_check_row(group) for group in sorted(groups)]


def _places(by_line: list[CheckFinding]) -> Iterator[list[object]]:
    """Yield what links each finding to others: its resource, and a run of overlapping lines."""
    start = end = -1
    for each in by_line:
        if each.line > end:
            start = each.line
        end = max(end, each.line, each.end_line)
        resource = declared_name(each.resource)
        yield [start] if not resource else [resource, start] if each.line else [resource]


def _check_row(group: list[CheckFinding]) -> DraftRow:
    first = group[0]
    lines = [line for each in group for line in (each.line, each.end_line) if line]
    resources = Counter(filter(None, (declared_name(each.resource) for each in group)))
    triage = cell_of((each.tool, each.triage) for each in group)
    return DraftRow(
        project=first.project or None,
        file=first.file or None,
        line=min(lines, default=None),
        end_line=max(lines) if len(set(lines)) > 1 else None,
        resource=resources.most_common(1)[0][0] if resources else None,
        category=first.category or None,
        check=AND.join(sorted({each.check for each in group})),
        found_by=AND.join(sorted({each.tool for each in group})),
        rules=AND.join(sorted({each.title for each in group} - {""})),
        vulnerable=mark_of(triage),
        triage=triage,
    )
